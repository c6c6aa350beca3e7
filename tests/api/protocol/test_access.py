import signal

import pytest

from support.baked import run_fontbake
from support.paths import FONTBAKED, ROBOTO
from support.service.contract import OPENAPI
from support.service.daemon import make_auth_headers, wait_until
from support.service.observe import await_event, make_request_head, read_events, send_raw_request

READ, WRITE = "r3ad-s3cret", "wr1te-s3cret"
GAME, FOREIGN_ORIGIN = "https://game.example", "https://stranger.example"
EMBED = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}


def get_rejection(directory, *flags):
    result = run_fontbake("--listen", "127.0.0.1:0", "--data", directory / "data", *flags, program=FONTBAKED)
    assert result.returncode in (1, 2), result.stderr
    assert result.stderr.startswith("fontbaked: error: "), result.stderr
    return result.stderr


def bake_file_path(daemon, headers):
    """The path of a file of a new atlas."""
    font = daemon.post("/v1/fonts", ROBOTO, headers).expect(201).json["id"]
    return daemon.post("/v1/atlases", {"font": font}, headers).expect(201).location + "/atlas.json"


@pytest.fixture
def tokens(tmp_path):
    path = tmp_path / "tokens"
    path.write_text(f"read {READ}\nwrite {WRITE}\n")
    return path


def test_every_operation_needs_the_token_that_its_method_calls_for(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens)
    for template, item in OPENAPI["paths"].items():
        path = template.format(id="0" * 64, key="0" * 64, file="a.png", name="title")
        for method in item.keys() - {"parameters"}:
            statuses = [daemon.request(method.upper(), path, headers=headers).status
                        for headers in ({}, make_auth_headers("wrong"), make_auth_headers(READ),
                                        make_auth_headers(WRITE))]
            rejections = [status if status in (401, 403) else None for status in statuses]
            if item[method].get("security") == []:
                assert rejections == [None] * 4, (method, path)
            else:
                assert rejections == [401, 401, None if method in ("get", "head") else 403, None], (method, path)
    daemon.get("/healthz").expect(200)
    assert send_raw_request(daemon, make_request_head("GET", "/nowhere")).status == 401
    daemon.get("/nowhere", make_auth_headers(READ)).expect(404)


def test_only_a_complete_token_counts_and_none_is_logged(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens)
    for near in (WRITE[:-1], WRITE + "x", WRITE.upper(), f"{WRITE} {WRITE}"):
        reply = daemon.get("/v1/status", make_auth_headers(near)).expect(401, "bad_token")
        assert reply.headers["WWW-Authenticate"] == 'Bearer realm="fontbake", error="invalid_token"'
    for header in (WRITE, f"Basic {WRITE}", "Bearer", ""):
        reply = daemon.get("/v1/status", {"Authorization": header}, token=WRITE).expect(401, "no_token")
        assert reply.headers["WWW-Authenticate"] == 'Bearer realm="fontbake"'
    daemon.get("/v1/status", {"Authorization": f"bearer  {READ} "}).expect(200)
    daemon.get("/v1/fonts", make_auth_headers(READ), limit=WRITE).expect(400)
    daemon.stop()
    assert len(read_events(daemon, "request")) == 10
    assert "s3cre" not in daemon.log.lower()


def test_the_status_tells_what_a_token_allows(start_daemon, tokens):
    public = start_daemon("--tokens", tokens, "--public-read")
    reported = [public.get("/v1/status", headers).json["access"]
                for headers in ({}, *map(make_auth_headers, ("wrong", READ, WRITE)))]
    assert reported == ["public", "public", "read", "write"]
    assert start_daemon().get("/v1/status").json["access"] == "write"


def test_a_rejected_upload_is_not_stored(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens)
    daemon.post("/v1/fonts", ROBOTO).expect(401)
    daemon.post("/v1/fonts", ROBOTO, make_auth_headers(READ)).expect(403, "read_only")
    send_raw_request(daemon, make_request_head("POST", "/v1/fonts", "Content-Length: 1000000",
                                               "Expect: 100-continue")).expect(401)
    assert daemon.get("/v1/status", make_auth_headers(READ)).json["fonts"] == {"count": 0, "bytes": 0, "inspections": 0}


def test_files_are_private_unless_reads_are_public(start_daemon, tokens):
    private, public = start_daemon("--tokens", tokens), start_daemon("--public-read", "--tokens", tokens)
    reply = private.get(bake_file_path(private, make_auth_headers(WRITE)), make_auth_headers(READ)).expect(200)
    assert reply.headers["Cache-Control"] == "private, max-age=31536000, immutable"
    reply = public.get(bake_file_path(public, make_auth_headers(WRITE))).expect(200)
    assert reply.headers["Cache-Control"] == "max-age=31536000, immutable"
    public.bake(ROBOTO).expect(401)
    public.delete("/v1/atlases/" + "0" * 64).expect(401)


def test_a_tokens_file_may_be_saved_by_any_editor(start_daemon, tokens):
    tokens.write_bytes(f"\ufeffREAD\t{READ}  \r\n\r\n# write old\r\n  Write {WRITE} # farm\r\nread {WRITE}".encode())
    daemon = start_daemon(env={"FONTBAKE_TOKENS": str(tokens), "FONTBAKE_PUBLIC_READ": "False"})
    statuses = [daemon.post("/v1/fonts", ROBOTO, make_auth_headers(token)).status for token in ("old", READ, WRITE)]
    assert statuses == [401, 403, 201]
    daemon.get("/v1/status").expect(401)


@pytest.mark.parametrize("text, cause", [
    (f"read a\n{WRITE}\n".encode(), "line 2"), (f"{WRITE} write".encode(), "line 1"),
    (f"write {WRITE} more".encode(), "line 1"), (f'write "{WRITE}"'.encode(), "without quotes"),
    (f"write {WRITE}\u00a0".encode(), "ASCII"), (f"write {WRITE}".encode("utf-16"), "UTF-16"),
    (b"# nobody\n", "no token"), (b"read a\n" * 1025, "1024 tokens"), (b"\n" * (2 << 20), "1 MiB"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_tokens_file_is_rejected_without_being_quoted(tmp_path, tokens, text, cause):
    tokens.write_bytes(text)
    message = get_rejection(tmp_path, "--tokens", tokens)
    assert cause in message
    assert WRITE not in message


def test_a_token_given_as_a_flag_is_not_quoted(tmp_path):
    assert WRITE not in get_rejection(tmp_path, "--tokens", WRITE) + get_rejection(tmp_path, f"--token={WRITE}")


def test_sighup_reloads_the_tokens_unless_the_file_is_bad(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens)
    tokens.write_text("read n3w-s3cret\n")
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: daemon.get("/v1/status", make_auth_headers("n3w-s3cret")).status == 200)
    daemon.get("/v1/status", make_auth_headers(WRITE)).expect(401)
    tokens.write_text(f"read {READ}\nwirte {WRITE}\n")
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "kept the old tokens: --tokens: line 2" in daemon.log)
    daemon.get("/v1/status", make_auth_headers("n3w-s3cret")).expect(200)
    daemon.get("/v1/status", make_auth_headers(READ)).expect(401)
    assert "s3cret" not in daemon.log


def test_sighup_without_tokens_does_not_stop_the_service(daemon):
    daemon.process.send_signal(signal.SIGHUP)
    assert "no --tokens" in await_event(daemon, "message")["message"]
    daemon.get("/healthz").expect(200)


def test_an_address_beyond_loopback_needs_tokens_or_no_auth(tmp_path, tokens):
    listen = ["--listen", "[fe80::1]:0"]  # Without an interface, no machine can bind a link-local address.
    assert "--tokens FILE, or --no-auth" in get_rejection(tmp_path, *listen)
    assert "cannot listen" in get_rejection(tmp_path, *listen, "--no-auth")
    assert "cannot listen" in get_rejection(tmp_path, *listen, "--tokens", tokens)
    assert "contradict" in get_rejection(tmp_path, "--no-auth", "--tokens", tokens)


@pytest.mark.parametrize("flags", [
    ["--public-read"], ["--no-auth=maybe"], ["--allow-origin"], ["--allow-origin", "game.example"],
    ["--allow-origin", "null"], ["--allow-origin", f"{GAME}/play"], ["--allow-origin", "https://*.example"],
    ["--allow-host", "http://fonts.example"], ["--allow-host", "*.example"], ["--allow-host", "a," * 33]])
def test_a_flag_that_could_not_work_is_rejected_by_name(tmp_path, flags):
    assert flags[0].partition("=")[0] in get_rejection(tmp_path, *flags)


def test_foreign_origins_are_rejected_and_the_own_one_is_not(start_daemon):
    daemon = start_daemon("--allow-host", "fonts.example")
    for origin in (FOREIGN_ORIGIN, "null", "", "http://127.0.0.1", f"{daemon.url}.example", f"{daemon.url}@a.example"):
        reply = daemon.post("/v1/fonts", ROBOTO, {"Origin": origin}).expect(403, "foreign_origin")
        assert "--allow-origin" in reply.json["detail"]
        assert "Access-Control-Allow-Origin" not in reply.headers
    assert daemon.list_items("fonts") == []
    daemon.post("/v1/fonts", ROBOTO, {"Origin": daemon.url}).expect(201)
    for host, status in (("fonts.example", 200), ("Fonts.Example:443", 200), ("fonts.example:8080", 403)):
        daemon.get("/v1/fonts", {"Origin": "https://fonts.example", "Host": host}).expect(status)


def test_another_site_may_link_to_the_service_but_not_embed_it(start_daemon):
    daemon = start_daemon("--allow-origin", GAME)
    preview = daemon.bake(ROBOTO).location + "/preview?text=a"
    for headers in (EMBED, {"Sec-Fetch-Site": "same-site"}, {**EMBED, "Sec-Fetch-Mode": "navigate"},
                    {**EMBED, "Referer": f"{FOREIGN_ORIGIN}/{GAME}/"}):
        daemon.get(preview, headers).expect(403, "foreign_origin")
    for headers in ({"Sec-Fetch-Site": "same-origin"}, {"Sec-Fetch-Site": "none"}, {**EMBED, "Referer": f"{GAME}/a"},
                    {**EMBED, "Sec-Fetch-Mode": "navigate", "Sec-Fetch-User": "?1"}):
        daemon.get(preview, headers).expect(200)
    daemon.get("/healthz", EMBED).expect(200)


def test_foreign_hosts_are_rejected_unless_there_are_tokens(start_daemon, tokens):
    daemon = start_daemon(env={"FONTBAKE_ALLOW_HOST": "fonts.example, Bake.example:8080"})
    for host in ("localhost", "LOCALHOST.:1", "127.0.0.2:80", "[::1]:8080", "fonts.example:99", "bake.example"):
        daemon.get("/v1/status", {"Host": host}).expect(200)
    for host in ("stranger.example", "localhost.stranger.example", "127.0.0.1.stranger.example", "0.0.0.0:8080",
                 "fonts.example.org", "localhost@stranger.example", "[::]", "[", ""):
        daemon.get("/v1/status", {"Host": host, "Origin": f"http://{host}"}).expect(403)
        reply = daemon.get("/v1/status", {"Host": host}).expect(403, "foreign_host")
        assert "--allow-host" in reply.json["detail"]
        daemon.get("/healthz", {"Host": host}).expect(200)
    start_daemon("--tokens", tokens).get("/v1/status",
                                         {"Host": "stranger.example", **make_auth_headers(READ)}).expect(200)


def test_an_allowed_origin_may_read_replies_and_errors(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens, "--allow-origin", "HTTPS://Game.example:443/", "--allow-origin",
                          "http://localhost:5173", env={"FONTBAKE_ALLOW_ORIGIN": FOREIGN_ORIGIN})
    path = bake_file_path(daemon, make_auth_headers(WRITE))
    for origin in (GAME, "http://localhost:5173"):
        for headers, status in ((make_auth_headers(READ), 200),
                                ({**make_auth_headers(READ), "If-None-Match": "*"}, 304), ({}, 401)):
            reply = daemon.get(path, {"Origin": origin, **headers}).expect(status)
            assert (reply.headers["Access-Control-Allow-Origin"], reply.headers["Vary"]) == (origin, "Origin")
            exposed = reply.headers["Access-Control-Expose-Headers"].split(", ")
            assert {"ETag", "Location", "Retry-After"} <= set(exposed)
    for origin in (FOREIGN_ORIGIN, "http://game.example", f"{GAME}:8443", f"{GAME}.org", "null"):
        daemon.get(path, {"Origin": origin, **make_auth_headers(WRITE)}).expect(403, "foreign_origin")
    plain = daemon.get(path, make_auth_headers(READ)).headers
    assert plain["Vary"] == "Origin"
    assert "Access-Control-Allow-Origin" not in plain


def test_a_preflight_needs_an_allowed_origin_but_no_token(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens, "--allow-origin", GAME)
    allowed, foreign = (send_raw_request(daemon, make_request_head("OPTIONS", "/v1/atlases?wait=1", f"Origin: {origin}",
                                                                   "Access-Control-Request-Method: POST"))
                        for origin in (GAME, FOREIGN_ORIGIN))
    assert allowed.expect(204).headers["Access-Control-Allow-Origin"] == GAME
    assert "POST" in allowed.headers["Access-Control-Allow-Methods"]
    assert "Authorization" in allowed.headers["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Origin" not in foreign.expect(403).headers


def test_a_star_allows_everything(start_daemon):
    daemon = start_daemon("--allow-origin", "*", "--allow-host", "*")
    for origin in (FOREIGN_ORIGIN, "null"):
        reply = daemon.get("/v1/status", {"Origin": origin, "Host": "any.example"}).expect(200)
        assert reply.headers["Access-Control-Allow-Origin"] == origin
    daemon.get("/v1/status", EMBED).expect(200)
