"""The commands of docs/guides/build-farm.md, as they stand."""
import os
import shutil
import subprocess

import pytest

from support.docs import read_example
from support.paths import ROBOTO
from support.service.daemon import make_auth_headers, wait_until
from support.service.fake_s3 import make_error_response, sha256
from support.service.observe import read_events

RECIPE = "docs/guides/build-farm.md"


@pytest.fixture
def make(tmp_path):
    (tmp_path / "Makefile").write_text(read_example(RECIPE, "Bake from parameters in the repository"))
    shutil.copy(ROBOTO, tmp_path)

    def run(daemon, name, params, token=""):
        (tmp_path / f"{name}.json").write_text(params, encoding="utf-8")
        env = {"PATH": os.environ["PATH"], "SERVICE": daemon.url, "FONTBAKE_TOKEN": token}
        return subprocess.run(["make", "-B", f"{name}.tar"], cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def list_posts(daemon, count):
    """Each one's status, and whether it carried the font."""
    def find_logged():
        return [event for event in read_events(daemon, "request") if event["method"] == "POST"]
    wait_until(lambda: len(find_logged()) == count)
    return sorted((event["status"], event["received"] > ROBOTO.stat().st_size) for event in find_logged())


def test_machines_follow_a_published_name_and_download_only_what_changed(start_daemon, tmp_path):
    writer, reader = "a-token-for-the-artist", "a-token-for-the-farm"
    (tmp_path / "tokens").write_text(f"write {writer}\nread {reader}\n")
    daemon = start_daemon("--tokens", tmp_path / "tokens")
    (tmp_path / "Makefile").write_text(read_example(RECIPE, "The Make rule"))
    shutil.copy(ROBOTO, tmp_path)
    archive = tmp_path / "title.tar"

    def run(command, token):
        env = {"PATH": os.environ["PATH"], "SERVICE": daemon.url, "FONTBAKE_TOKEN": token}
        return subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert "no atlas has the name" in run("make title.tar", reader).stderr
    assert not archive.exists()
    for size in (12, 13):
        (tmp_path / "title.json").write_text(f'{{"size": {size}}}')
        assert run(read_example(RECIPE, "Publish an atlas"), writer).returncode == 0
        assert ["archive=tar" in run("make title.tar", reader).stdout for _ in range(2)] == [True, False]
        params = {"font": sha256(ROBOTO.read_bytes()), "size": size}
        assert archive.read_bytes() == daemon.post("/v1/atlases", params, make_auth_headers(writer), archive="tar").body
    rejected = run("make title.tar", "wrong")
    assert rejected.returncode != 0
    assert "bad_token" in rejected.stderr
    assert archive.exists()


def test_the_font_is_sent_only_while_the_service_lacks_it(make, daemon, tmp_path):
    for name, params in (("title", '{"size": 48}'), ("body", '\ufeff{"size": 12}\r\n'), ("title", '{"size": 48}')):
        assert make(daemon, name, params).returncode == 0
    assert list_posts(daemon, 4) == [(200, False), (201, False), (201, True), (422, False)]
    assert (tmp_path / "body.tar").read_bytes() == daemon.bake(ROBOTO, {"size": 12}, archive="tar").body


def test_a_rejection_stops_the_build_with_its_reason_and_keeps_the_old_file(make, start_daemon, tmp_path):
    (tmp_path / "tokens").write_text("write a-token-for-the-farm")
    daemon = start_daemon("--tokens", tmp_path / "tokens")
    assert make(daemon, "title", "{}", "a-token-for-the-farm").returncode == 0
    before = {path.name: path.read_bytes() for path in tmp_path.glob("title.tar*")}
    missing = '{"charset": {"text": "\u4e00"}, "missing": "fail"}'
    for params, token, reason in ((missing, "a-token-for-the-farm", "U+4E00"), ("{}", "wrong", "bad_token")):
        result = make(daemon, "title", params, token)
        assert result.returncode != 0
        assert reason in result.stderr
        assert token not in result.stdout
    assert before == {path.name: path.read_bytes() for path in tmp_path.glob("title.tar*")}


def test_a_font_deleted_through_another_node_is_sent_again(make, start_node):
    owner, other = start_node(), start_node()
    other.delete(f"/v1/fonts/{owner.add_font(ROBOTO)}").expect(204)
    assert make(owner, "title", "{}").returncode == 0


def test_a_503_is_retried_and_leaves_nothing_in_the_archive(make, start_node, s3, tmp_path):
    node = start_node()
    s3.fail("PUT", make_error_response(403, "AccessDenied"))
    assert make(node, "title", "{}").returncode == 0
    assert list_posts(node, 3) == [(201, True), (422, False), (503, True)]
    assert (tmp_path / "title.tar").read_bytes() == node.bake(ROBOTO, archive="tar").body
