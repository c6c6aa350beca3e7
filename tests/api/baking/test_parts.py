"""Text files and fallback fonts as parts of a request."""
import hashlib
import json
import signal
import socket

import pytest

from support.baked import bake, get_bake_error
from support.paths import DEJAVU, INTER, LATO, NOTO_ARABIC, ROBOTO
from support.service.daemon import BOUNDARY, MULTIPART, TIMEOUT, to_bytes

MIXED = {"size": 12, "charset": {"text": "A☃ب"}, "missing": "report"}
FONT_SET = [("font", ROBOTO), ("fallback", NOTO_ARABIC), ("fallback", DEJAVU)]


def compute_font_id(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def encode_parts_with_file_names(parts):
    """The body for a list of (name, file name, value)."""
    header = '--{}\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n'
    body = b"".join(header.format(BOUNDARY, name, file).encode() + to_bytes(value) + b"\r\n"
                    for name, file, value in parts)
    return body + f"--{BOUNDARY}--\r\n".encode()


def post_files(daemon, parts, **query):
    return daemon.post("/v1/atlases", encode_parts_with_file_names(parts), MULTIPART, **query)


def test_the_service_and_the_command_give_the_same_bytes(daemon, tmp_path):
    params = {"size": 12, "fallback": [{"font": compute_font_id(INTER), "variation": {"wght": 700}}]}
    texts = {"empty.txt": "", "ar.json": '{"ü": "\\u0628"}', "signs.txt": "\ufeff☃→\r\n"}
    fallbacks = [DEJAVU, INTER, DEJAVU, ROBOTO]
    flags = [flag for path in fallbacks for flag in ("--fallback", path)]
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
        flags += ["--text-file", tmp_path / name]
    parts = [*(("text", *text) for text in texts.items()), ("fallback", "", b""),
             *(("fallback", path.name, path) for path in fallbacks), ("params", "p", params), ("font", "f", ROBOTO)]
    offline = bake(ROBOTO, params, *flags)
    assert post_files(daemon, parts, archive="tar").expect(201).files == offline.files
    assert offline.manifest["params"]["fallback"] == [*params["fallback"], compute_font_id(DEJAVU),
                                                      compute_font_id(ROBOTO)]
    assert offline.manifest["params"]["charset"]["ranges"] == "20-7e,628,2192,2603"
    assert offline.manifest["missing"] == []


def test_scaled_lengths_and_a_made_bold_italic_match_the_command(daemon):
    params = {"size": 16, "scales": [1, 2], "scale_lengths": True, "embolden": 0.5, "slant": 12, "padding": 1}
    parts = [("params", "p", params), ("font", "f", ROBOTO)]
    assert post_files(daemon, parts, archive="tar").expect(201).files == bake(ROBOTO, params).files


def test_every_font_and_their_order_are_in_the_key(daemon):
    chains = [FONT_SET[:1], FONT_SET[:2], FONT_SET, [FONT_SET[0], FONT_SET[2], FONT_SET[1]]]
    keys = [daemon.post_parts("/v1/atlases", [*chain, ("params", MIXED)]).expect(201).json["key"] for chain in chains]
    assert len(set(keys)) == len(chains)
    by_id = daemon.bake(compute_font_id(ROBOTO),
                        {**MIXED, "fallback": [compute_font_id(NOTO_ARABIC), compute_font_id(DEJAVU)]})
    assert by_id.expect(200).json["key"] == keys[2]


def test_deleting_any_font_of_the_font_set_deletes_the_atlas(daemon):
    for _, path in FONT_SET:
        atlas = daemon.post_parts("/v1/atlases", [*FONT_SET, ("params", MIXED)]).expect(201).location
        daemon.delete(f"/v1/fonts/{compute_font_id(path)}").expect(204)
        daemon.get(atlas).expect(404)


def test_missing_fail_stops_on_what_no_font_covers(daemon):
    parts = [*FONT_SET, ("params", {**MIXED, "missing": "fail"})]
    daemon.post_parts("/v1/atlases", parts).expect(201)
    rejected = daemon.post_parts("/v1/atlases", [*parts, ("text", "中")]).expect(422, "missing_characters")
    assert "1 character is in no font: U+4E2D" in rejected.json["detail"]


def test_an_accepted_job_keeps_its_fallbacks_and_text_over_a_restart(start_daemon, mock_worker):
    mock_worker.hold()
    daemon = start_daemon(program=mock_worker.program)
    accepted = daemon.post_parts("/v1/atlases", [*FONT_SET, ("text", "☃Ա")], wait=0).expect(202)
    daemon.delete(f"/v1/fonts/{compute_font_id(DEJAVU)}").expect(409, "font_in_use")
    daemon.stop(signal.SIGKILL)
    mock_worker.release()
    assert daemon.start().get(accepted.location, wait=100).json["state"] == "done"
    manifest = daemon.get(f"/v1/atlases/{accepted.json['key']}").expect(200).json
    assert (manifest["glyph_count"], manifest["missing"]) == (97, [])


@pytest.mark.parametrize("contents", [b"", b"not a font"])
def test_a_bad_fallback_is_named(daemon, tmp_path, contents):
    parts = [("font", "a.ttf", ROBOTO), ("fallback", "b.ttf", LATO), ("fallback", "bad.ttf", contents),
             ("fallback", "d.ttf", DEJAVU)]
    problem = post_files(daemon, parts).expect(422, "bad_font").json
    assert problem["field"] == "/fallback/1"
    assert "bad.ttf" in problem["detail"]
    assert daemon.list_items("fonts") == []
    (tmp_path / "bad.ttf").write_bytes(contents)
    assert "bad.ttf" in get_bake_error(ROBOTO, {}, "--fallback", LATO, "--fallback", tmp_path / "bad.ttf")


def test_a_bad_text_is_named(daemon):
    parts = [("font", "a.ttf", ROBOTO), ("text", "empty.txt", b""), ("text", "de.txt", b"a\n\xe4b")]
    assert "de.txt: line 2, column 1" in post_files(daemon, parts).expect(400, "unreadable").json["detail"]
    nameless = daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("text", "a"), ("text", b"\xff")])
    assert "text part 2: line 1" in nameless.expect(400).json["detail"]


def test_limits_span_the_parts(daemon):
    half = ("text", b"a" * (8 << 20))
    daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("params", {}), half, half]).expect(413, "too_large")
    many = [("fallback", bytes([number])) for number in range(17)]
    assert "up to 16" in daemon.post_parts("/v1/atlases", [("font", ROBOTO), *many]).expect(422).json["detail"]


def test_thousands_of_texts_all_count(daemon):
    texts = [("text", f"{number}.json", [chr(0x4e00 + number)]) for number in reversed(range(20000))]
    parts = [("font", "a.ttf", ROBOTO), ("params", "p", {"missing": "report"}), *texts]
    manifest = post_files(daemon, parts).expect(201).json
    assert manifest["params"]["charset"] == {"ranges": "20-7e,4e00-9c1f"}


def test_parts_may_arrive_byte_by_byte(daemon):
    params = {"font": daemon.add_font(ROBOTO), "charset": {}}
    body = encode_parts_with_file_names([("text", "a.txt", ""), ("text", "b.json", ["é"]), ("text", "c.txt", "я\r\n--"),
                                         ("params", "p", params), ("text", "d.txt", "")])
    with socket.create_connection(("127.0.0.1", daemon.port), TIMEOUT) as connection:
        connection.sendall(f"POST /v1/atlases HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                           f"Content-Type: {MULTIPART['Content-Type']}\r\nTransfer-Encoding: chunked\r\n\r\n".encode())
        connection.sendall(b"".join(b"1\r\n%c\r\n" % byte for byte in body) + b"0\r\n\r\n")
        reply = json.loads(connection.makefile("rb").read().partition(b"\r\n\r\n")[2])
    assert reply["params"]["charset"]["ranges"] == "2d,e9,44f"
