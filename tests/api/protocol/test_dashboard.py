"""The routes that serve the dashboard's files, and those that it uses to inspect texts and inputs."""
import hashlib

from support.paths import ROBOTO, ROOT

DIRECTORY = ROOT / "server" / "dashboard"
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def test_every_file_is_served_without_a_token_and_revalidated(start_daemon, tmp_path):
    (tmp_path / "tokens").write_text("write 0123456789abcdef\n")
    daemon = start_daemon("--tokens", tmp_path / "tokens")
    for file in DIRECTORY.rglob("*.*"):
        path = "/" if file.name == "index.html" else f"/dashboard/{file.relative_to(DIRECTORY)}"
        reply = daemon.get(path).expect(200)
        assert (reply.body, reply.headers.get_content_type()) == (file.read_bytes(), TYPES[file.suffix])
        assert reply.headers["Cache-Control"] == "no-cache"
        daemon.get(path, {"If-None-Match": reply.headers["ETag"]}).expect(304)
        daemon.get(path, {"If-None-Match": '"older"'}).expect(200)


def test_the_example_styles_are_served_as_they_are(daemon):
    for name, kind in [("fontbake.json", "text/plain"), ("stripes.png", "image/png")]:
        reply = daemon.get(f"/dashboard/styles/{name}").expect(200)
        assert (reply.body, reply.headers.get_content_type()) == ((ROOT / "examples/styles" / name).read_bytes(), kind)
    daemon.get("/dashboard/styles/absent.png").expect(404)


def test_the_policy_allows_nothing_inline_and_no_other_host(daemon):
    policy = dict(rule.split(maxsplit=1) for rule in daemon.get("/").headers["Content-Security-Policy"].split(";"))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(" ".join(policy.values()).split()) == {"'none'", "'self'", "'script'", "blob:"}


def test_other_paths_are_not_found(daemon):
    for path in ("", "absent.js", "index.html", "preview", "preview/..", "../../schema/openapi.json"):
        daemon.get(f"/dashboard/{path}").expect(404)


def test_line_breaks_are_indices_of_code_points(daemon):
    reply = daemon.get("/v1/line-breaks?text=%F0%9F%98%80+e%CC%81a-b").expect(200).json
    assert reply == {"lines": [2, 6], "graphemes": [1, 2, 4, 5, 6]}
    for query, status in (("", 400), ("?text=%ff", 400), ("?text=" + "a" * 4097, 413)):
        daemon.get(f"/v1/line-breaks{query}").expect(status)


def test_coverage_lists_the_characters_that_a_font_has(daemon):
    font_id = daemon.post("/v1/fonts", ROBOTO.read_bytes()).json["id"]
    reply = daemon.get(f"/v1/fonts/{font_id}/coverage?text=%E6%BC%A2A%D0%96").expect(200)
    assert reply.json == {"faces": [[65, 0x416]]}
    daemon.get(f"/v1/fonts/{font_id}/coverage?text=%ff").expect(400)
    daemon.get(f"/v1/fonts/{'0' * 64}/coverage?text=A").expect(404)


def test_an_image_can_be_downloaded_but_not_a_font(daemon):
    image = (ROOT / "examples/icons/heart.png").read_bytes()
    image_id = hashlib.sha256(image).hexdigest()
    daemon.get(f"/v1/inputs/{image_id}/content").expect(404)
    daemon.request("PUT", f"/v1/inputs/{image_id}?kind=image", body=image).expect(201)
    assert daemon.get(f"/v1/inputs/{image_id}/content").expect(200).body == image
    font_id = daemon.post("/v1/fonts", ROBOTO.read_bytes()).json["id"]
    daemon.get(f"/v1/inputs/{font_id}/content").expect(409, "is_font")
