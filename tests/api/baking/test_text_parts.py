"""Translation files as parts: their formats and options, their warnings, and the locations of missing characters."""
import json
import struct
import subprocess

import pytest

from api.baking.test_parts import post_files
from support.baked import bake
from support.paths import FONTBAKED, ROBOTO

QUICK = {"size": 4, "kerning": False, "formats": ["json"], "charset": {"text": "a"}, "missing": "report"}
PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset={}\\n"\n\nmsgid "Dragon"\nmsgstr "{}"\n'
DRAGON = PO.format("UTF-8", "龍")
DRAGON_LOCATION = {"codepoint": 0x9f8d, "character": "龍", "file": "ja.po", "line": 5, "key": "Dragon"}


def make_mo_file(*pairs):
    texts = [text for column in zip(*pairs) for text in column]
    table, offset = b"", 28 + 8 * len(texts)
    for text in texts:
        table += struct.pack("<2I", len(text), offset)
        offset += len(text) + 1
    header = struct.pack("<7I", 0x950412de, 0, len(pairs), 28, 28 + 8 * len(pairs), 0, 0)
    return header + table + b"\0".join(texts) + b"\0"


# Each holds a Я, and nothing else that counts. Most of these encodings are modules that iconv has to load.
FILES = [
    ("ru.po", PO.format("KOI8-R", "Я").encode("koi8-r"), {}),
    ("ja.po", PO.format("EUC-JP", "Я").encode("euc-jp"), {}),
    ("ru.mo", make_mo_file((b"", b"Content-Type: text/plain; charset=CP1251\n"), (b"I", b"\xdf")), {}),
    ("all.csv", "key;de;ru\nme;Ich;Я\n".encode("cp932"), {"column": "ru", "encoding": "CP932"}),
    ("all.tsv", "key\tde\tru\nme\tIch\tЯ\n".encode("utf-16"), {"column": "ru", "encoding": "UTF-16"}),
    ("ru.json", b'{"me": "\\u042f", // I\n}', {}),
    ("ru.arb", '{"me": "Я", "@me": {"description": "I"}}'.encode(), {}),
    ("ru.properties", b"me=\\u042f\n", {}),
    ("ru.xml", '<?xml version="1.0" encoding="windows-1251"?><resources><string name="me">Я</string></resources>'
     .encode("cp1251"), {}),
    ("ru.resx", '<root><data name="me"><value>Я</value></data></root>'.encode("utf-16"), {}),
    ("ru.xlf", '<xliff version="1.2"><file><body><trans-unit id="me"><source>I</source><target>Я</target></trans-unit>'
     '</body></file></xliff>'.encode(), {}),
    ("ru.yml", b'me: "\\u042F"', {}),
    ("ru.strings", '"me" = "Я";'.encode("utf-16"), {}),
    ("all.xcstrings", '{"strings": {"me": {"localizations": {"de": {}, "ru": {"stringUnit": {"value": "Я"}}}}}}'
     .encode(), {"column": "ru"}),
    ("ru.ts", b"<TS><message><source>I</source><translation>&#x42f;</translation></message></TS>", {}),
    ("ru.ftl", b'me = {"\\u042F"}', {}),
]


def post(daemon, texts, options=None, params=None, **query):
    parts = [("font", "f", ROBOTO), ("params", "", {**QUICK, **(params or {})})]
    parts += [("text", name, content) for name, content in texts]
    return post_files(daemon, parts + ([("text_options", "", json.dumps(options))] if options else []), **query)


def test_every_format_and_encoding_gives_the_key_of_the_command(daemon, tmp_path):
    for name, content, options in FILES:
        (tmp_path / name).write_bytes(content)
        flags = [word for option, value in options.items() for word in (f"--{option}", value)]
        offline = bake(ROBOTO, QUICK, "--text-file", tmp_path / name, *flags).manifest
        assert offline["params"]["charset"] == {"ranges": "61,42f"}, name
        assert post(daemon, [(name, content)], options).json == offline, name


def test_options_go_to_the_files_that_they_name_and_others_to_the_rest(daemon):
    table = "key,de,fr,es\nhi,{},{},{}\n"
    options = [{"column": "fr"}, {"file": "a.csv", "column": "de"}, {"file": "a.csv", "column": "es"},
               {"file": "c.txt"}]
    texts = [("a.csv", table.format(*"ceg")), ("b.csv", table.format(*"ikm")), ("c.txt", "o")]
    assert post(daemon, texts, options).expect(201).json["params"]["charset"] == {"ranges": "61,63,67,6b,6f"}


def test_bad_options_are_rejected_by_name(daemon):
    for options, cause in [({"file": "b.csv"}, '"b.csv", but no text part'), ({"colum": "de"}, '"colum"'),
                           ({"column": 2}, "must be a string"), (["a.csv"], "takes objects"),
                           ({"encoding": "../x"}, "unknown encoding"), ({"encoding": "EBCDIC-X"}, "unknown encoding"),
                           ([{}] * 1025, "up to 1024")]:
        assert cause in post(daemon, [("a.csv", "k,de\n")], options).expect(422, "invalid_parameter").json["detail"]
    assert "no part" in post(daemon, [], {"column": "de"}).expect(422).json["detail"]
    broken = [("font", "f", ROBOTO), ("text", "a.txt", "a"), ("text_options", "", "column=de")]
    assert "text_options: line 1" in post_files(daemon, broken).expect(400, "unreadable").json["detail"]


def test_each_request_gets_its_own_locations_and_none_is_stored(daemon):
    baked = post(daemon, [("ja.po", DRAGON)]).expect(201)
    assert baked.json["missing_places"] == [DRAGON_LOCATION]
    cached = post(daemon, [("names.txt", "a\n龍")]).expect(200)
    assert cached.json["missing_places"] == [{**DRAGON_LOCATION, "file": "names.txt", "line": 2, "key": None}]
    stored = daemon.get(baked.location).json
    assert "missing_places" not in stored
    assert {**stored, "missing_places": [DRAGON_LOCATION]} == baked.json
    daemon.restart()
    assert post(daemon, [("ja.po", DRAGON)]).expect(200).json == baked.json


def test_a_rejection_lists_every_missing_character_and_the_first_thousand_locations(daemon):
    many = list(range(0x4e00, 0x4e00 + 1200))
    texts = [("ja.po", DRAGON), ("many.txt", "".join(map(chr, many))), ("none.json", "{}")]
    problem = post(daemon, texts, params={"missing": "fail"}).expect(422, "missing_characters").json
    assert problem["missing"] == [*many, 0x9f8d]
    assert problem["missing_places"][0] == DRAGON_LOCATION
    assert [position["codepoint"] for position in problem["missing_places"][1:]] == many[:999]
    assert [warning["code"] for warning in problem["text_warnings"]] == ["empty_text"]
    bare = post(daemon, [], params={"missing": "fail", "charset": {"text": "a龍"}}).expect(422).json
    assert bare["missing"] == [0x9f8d]
    assert "missing_places" not in bare


def test_warnings_come_with_a_manifest_and_with_an_archive(daemon):
    texts = [("日本.json", "{}"), ("fr.txt", "Caf\\u00e9 " * 20)]
    warnings = post(daemon, texts).expect(201).json["text_warnings"]
    assert [(warning["code"], warning["message"].split(":")[0]) for warning in warnings] == [
        ("empty_text", "日本.json"), ("escaped_text", "fr.txt")]
    assert json.loads(post(daemon, texts, archive="zip").expect(200).headers["Fontbake-Text-Warnings"]) == warnings
    assert len(post(daemon, texts * 200, archive="zip").headers["Fontbake-Text-Warnings"]) <= 2048
    assert "Fontbake-Text-Warnings" not in post(daemon, [("a.txt", "b")], archive="zip").headers


def test_warnings_come_with_a_job(start_daemon, mock_worker):
    daemon = start_daemon(program=mock_worker.program)
    mock_worker.hold()
    job = post(daemon, [("a.json", "{}")], wait=0).expect(202).json
    mock_worker.release()
    assert [warning["code"] for warning in job["text_warnings"]] == ["empty_text"]


@pytest.mark.plain
def test_a_file_that_needs_too_much_memory_fails_alone(start_daemon):
    daemon = start_daemon("--job-memory", "32M")
    post(daemon, [("a.txt", "a\n" * (7 << 20))]).expect(422, "memory_limit")
    post(daemon, [("a.txt", "a")]).expect(201)


@pytest.mark.parametrize("symbol", ["fb_translation_read", "XML_Parse"])
def test_the_daemon_holds_no_parser_of_translation_files(symbol):
    symbols = subprocess.run(["nm", FONTBAKED], capture_output=True, text=True, check=True).stdout
    assert "fb_params_parse" in symbols
    assert symbol not in symbols


def test_a_shaped_part_gives_the_atlas_of_the_command(daemon, tmp_path):
    content, params = PO.format("UTF-8", "Я"), {"formats": ["fnt"], "y_origin": "top"}
    (tmp_path / "ru.po").write_text(content)
    offline = bake(ROBOTO, {**QUICK, **params}, "--text-file", tmp_path / "ru.po", "--shape").manifest
    assert offline["params"]["strings"] == {"Dragon": "Я"}
    assert post(daemon, [("ru.po", content)], {"shape": True}, params).json == offline
    assert "true or false" in post(daemon, [("ru.po", content)], {"shape": "yes"}).json["detail"]


def test_a_part_that_needs_shaping_gets_a_suggestion_also_from_the_cache(daemon):
    for status in (201, 200):
        reply = post(daemon, [("ar.po", PO.format("UTF-8", "تنين"))], {"shape": False})
        [warning] = reply.expect(status).json["text_warnings"]
        assert warning["code"] == "needs_shaping"
        assert '"shape": true in text_options' in warning["message"]
