"""/readyz gives the reason why a node cannot store, and a full disk still lets it start, read and delete."""
import json
import subprocess
from pathlib import Path

import pytest

from support.paths import DEJAVU, ROBOTO
from support.service.daemon import Daemon, wait_until
from support.service.fake_s3 import make_error_response


def test_a_removed_data_directory_rejects_writes_until_it_is_back(daemon, tmp_path):
    atlas = daemon.bake(ROBOTO).expect(201)
    daemon.get("/readyz", {"Host": "balancer.example"}).expect(200)
    daemon.data.rename(tmp_path / "away")
    assert str(daemon.data) not in daemon.get("/readyz").expect(503, "data_removed").json["detail"]
    daemon.delete(atlas.location).expect(503, "data_removed")
    daemon.get(atlas.location).expect(200)
    (tmp_path / "away").rename(daemon.data)
    daemon.get("/readyz").expect(200)
    daemon.delete(atlas.location).expect(204)


def test_a_bucket_that_rejects_fails_readiness_but_not_the_nodes_own(start_node, s3):
    node = start_node()
    node.get("/readyz").expect(200)
    s3.persistent_faults["PUT"] = make_error_response(403, "AccessDenied")
    node.post("/v1/fonts", ROBOTO).expect(503)
    assert "AccessDenied" in node.get("/readyz").expect(503, "bucket_refused").json["detail"]
    node.get("/readyz/node").expect(200)
    s3.persistent_faults.clear()
    wait_until(lambda: node.get("/readyz").status == 200)


@pytest.fixture
def on_small_disk(tmp_path):
    """A daemon on a file system of 32 MiB that outlives it, and the data directory as the test sees it."""
    daemon = Daemon(tmp_path)
    daemon.data.mkdir()
    script = 'mount -t tmpfs -o size=32m small "$0" && echo && read line'
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", script, daemon.data],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        assert owner.stdout.readline()
        daemon.command[:0] = ["nsenter", "--target", str(owner.pid), "--user", "--mount", "--preserve-credentials"]
        yield daemon.start(), Path(f"/proc/{owner.pid}/root{daemon.data}")
        daemon.stop()


def fill_disk(directory):
    with pytest.raises(OSError, match="No space"), (directory / "filler").open("ab") as filler:
        filler.write(bytes(32 << 20))


@pytest.mark.parametrize("when", ["stopped", "running"])
def test_a_full_disk_serves_reads_and_deletes(on_small_disk, when):
    daemon, directory = on_small_disk
    small = daemon.bake(ROBOTO, archive="tar").expect(201)
    large = daemon.bake(ROBOTO, {"page": {"size": [1024, 1600]}, "formats": ["ktx2"]}).expect(201)
    daemon.request("PUT", "/v1/names/large", json.dumps({"key": large.json["key"]})).expect(201)
    daemon.stop() if when == "stopped" else daemon.restart()
    fill_disk(directory)
    if when == "stopped":
        daemon.start()
    wait_until(lambda: fill_disk(directory) or daemon.get("/readyz").status == 503)
    assert daemon.get(small.location, archive="tar").expect(200).body == small.body
    daemon.delete("/v1/names/large").expect(204)
    daemon.delete(large.location).expect(204)
    daemon.get("/readyz").expect(200)
    daemon.post("/v1/fonts", DEJAVU).expect(201)


def test_a_full_disk_with_no_reserve_serves_reads(on_small_disk):
    daemon, directory = on_small_disk
    atlas = daemon.bake(ROBOTO, archive="tar").expect(201)
    daemon.stop()
    (directory / "fontbake.reserve").unlink()
    fill_disk(directory)
    daemon.start().get("/readyz").expect(503, "disk_full")
    assert daemon.get(atlas.location, archive="tar").expect(200).body == atlas.body
    (directory / "filler").unlink()
    daemon.get("/readyz").expect(200)
    daemon.bake(DEJAVU).expect(201)
