"""What the daemon has acknowledged stays, through kills, a full disk, backups and upgrades."""
import hashlib
import http.client
import random
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.baked import run_fontbake
from support.paths import DEJAVU, FONTBAKED, LATO, NOTO_CJK, ROBOTO
from support.service.daemon import Daemon, wait_until


class AcknowledgedWrites:
    """Clients that upload and bake at random, and record every write that the daemon acknowledges."""

    def __init__(self):
        self.fonts, self.atlases, self.jobs = set(), {}, set()

    def act(self, daemon, rng):
        font = LATO.read_bytes() + rng.randbytes(8)
        params = {"type": rng.choice(["bitmap", "msdf"]), "size": rng.randrange(8, 100),
                  "charset": {"text": "Hamburg"}}
        action = rng.choice(["upload", "bake", "queue"])
        reply = daemon.post("/v1/fonts", font) if action == "upload" else daemon.bake(
            font, params, **({"wait": 0} if action == "queue" else {}))
        assert reply.status in (201, 202), reply.body
        self.fonts.add(hashlib.sha256(font).hexdigest())
        if reply.status == 202:
            self.jobs.add(reply.location)
        elif action != "upload":
            self.atlases[reply.location] = reply.body

    def act_until(self, stop, daemon, seed):
        rng = random.Random(seed)
        try:
            while not stop.is_set():
                self.act(daemon, rng)
        except (ConnectionError, http.client.HTTPException):
            assert stop.is_set()

    def check(self, daemon):
        for job in self.jobs:
            done = daemon.get(job, wait=100).expect(200).json
            assert done["state"] == "done"
            daemon.get(f"/v1/atlases/{done['key']}", archive="tar").expect(200)
        wait_until(lambda: (queue := daemon.get_status()["queue"])["queued"] + queue["running"] == 0)
        bakes = daemon.get_status()["queue"]["done"]
        for location, manifest in self.atlases.items():
            files = daemon.get(location, archive="tar").expect(200).files
            assert files["atlas.manifest.json"] == manifest
            assert all(hashlib.sha256(data).hexdigest().encode() in manifest
                       for data in files.values() if data != manifest)
        assert daemon.get_status()["queue"]["done"] == bakes, "an atlas had to be baked again"
        stored = {hashlib.sha256(data).hexdigest() for data, in daemon.execute_sql("SELECT data FROM input_blobs")}
        assert self.fonts <= stored
        assert daemon.execute_sql("PRAGMA integrity_check") == [("ok",)]
        assert daemon.execute_sql("PRAGMA foreign_key_check") == []


def test_nothing_acknowledged_is_lost_to_a_kill_at_any_moment(daemon):
    writes, rng = AcknowledgedWrites(), random.Random(9)
    kills = 0
    while kills < 15 or min(len(writes.jobs), len(writes.atlases)) < 10:
        stop = threading.Event()
        with ThreadPoolExecutor(4) as pool:
            clients = [pool.submit(writes.act_until, stop, daemon, rng.random()) for _ in range(4)]
            # A slow build needs longer, since each start resumes the jobs that the kills have cut short.
            time.sleep(rng.uniform(0, 0.15) * 1.2 ** max(kills - 15, 0))
            stop.set()
            daemon.stop(signal.SIGKILL)
        for client in clients:
            client.result()
        daemon.start()
        kills += 1
    writes.check(daemon)


def test_stopping_lets_a_running_bake_end_and_answers_a_queued_one_at_once(start_daemon, mock_worker):
    mock_worker.hold()
    daemon = start_daemon("--workers", 1, program=mock_worker.program)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(daemon.bake, ROBOTO, {"size": 8}, archive="tar")
        wait_until(lambda: any(job["progress"] == 1 for job in daemon.list_items("jobs")))
        queued = pool.submit(daemon.bake, LATO)
        wait_until(lambda: daemon.get_status()["queue"]["waiting"] == 2)
        daemon.process.terminate()
        queued.result().expect(503, "stopping")
        mock_worker.release()
        assert "atlas_0.png" in running.result().expect(201).files


class SmallDisk:
    """A daemon whose data directory is a file system of 24 MiB, in a mount namespace of its own."""

    def __init__(self, directory, program):
        self.daemon = Daemon(directory, program=program)
        self.daemon.data.mkdir()
        self.daemon.command[:0] = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                                   'mount -t tmpfs -o size=24m small "$0" && exec "$@"', self.daemon.data]
        self.filler = Path(f"/proc/{self.daemon.start().process.pid}/root{self.daemon.data}/filler")

    def fill(self):
        with pytest.raises(OSError, match="No space"):
            self.filler.write_bytes(bytes(24 << 20))


@pytest.fixture
def small_disk(tmp_path, mock_worker):
    disk = SmallDisk(tmp_path, mock_worker.program)
    yield disk
    disk.daemon.stop()


def test_a_full_disk_rejects_writes_serves_reads_and_recovers(small_disk):
    daemon = small_disk.daemon
    font = daemon.add_font(ROBOTO)
    atlas = daemon.bake(font, {"page": {"size": [1024, 1024]}, "formats": ["ktx2"]}, archive="tar").expect(201)
    assert len(atlas.body) > 4 << 20
    daemon.post("/v1/fonts", NOTO_CJK.read_bytes() + bytes(8 << 20)).expect(507, "disk_full")
    small_disk.fill()
    daemon.post("/v1/fonts", DEJAVU).expect(507, "disk_full")
    large = {"page": {"size": [1024, 1200]}, "formats": ["ktx2"]}
    daemon.bake(font, large).expect(507, "disk_full")
    assert daemon.get(atlas.location, archive="tar").expect(200).body == atlas.body
    assert daemon.get(f"{atlas.location}/atlas_0.png").expect(200).body == atlas.files["atlas_0.png"]
    daemon.get(f"{atlas.location}/preview", text="full").expect(200)
    assert len(daemon.list_items("fonts")) == len(daemon.list_items("atlases")) == 1
    small_disk.filler.unlink()
    daemon.post("/v1/fonts", DEJAVU).expect(201)
    daemon.bake(font, large).expect(201)


def test_an_accepted_job_outlasts_a_full_disk(small_disk, mock_worker):
    daemon = small_disk.daemon
    mock_worker.hold()
    accepted = daemon.bake(ROBOTO, {"page": {"size": [1024, 1024]}, "formats": ["ktx2"]}, wait=0).expect(202)
    small_disk.fill()
    mock_worker.release()
    wait_until(lambda: "will run again" in daemon.log)
    assert daemon.get(accepted.location).json["state"] in ("queued", "running")
    small_disk.filler.unlink()
    assert daemon.get(accepted.location, wait=100).json["state"] == "done"


def back_up(data, destination):
    return run_fontbake("--data", data, "--backup", destination, program=FONTBAKED)


def test_a_backup_taken_under_load_restores_all_that_came_before_it(daemon, tmp_path):
    before, rng, stop = AcknowledgedWrites(), random.Random(3), threading.Event()
    for _ in range(12):
        before.act(daemon, rng)
    with ThreadPoolExecutor() as pool:
        load = pool.submit(AcknowledgedWrites().act_until, stop, daemon, 4)
        results = [back_up(daemon.data, tmp_path / "backup.db") for _ in range(3)]
        stop.set()
        load.result()
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 3
    restored = Daemon(tmp_path)
    restored.data.mkdir()
    shutil.copy(tmp_path / "backup.db", restored.data / "fontbake.db")
    try:
        before.check(restored.start())
        assert restored.execute_sql("PRAGMA auto_vacuum") == daemon.execute_sql("PRAGMA auto_vacuum")
    finally:
        restored.stop()


def test_a_backup_that_cannot_be_made_reports_why_and_changes_nothing(daemon, tmp_path):
    earlier = tmp_path / "earlier.db"
    earlier.write_text("kept")
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad/fontbake.db").write_text("this is no database, though its name is right")
    for data, destination, cause in [(tmp_path, earlier, "No such file"), (tmp_path / "bad", earlier, "not a database"),
                                     (daemon.data, daemon.data / "fontbake.db", "itself"),
                                     (daemon.data, tmp_path, "name of a file")]:
        result = back_up(data, destination)
        assert result.returncode == 1
        assert cause in result.stderr
    assert earlier.read_text() == "kept"
    assert {path.name for path in tmp_path.iterdir()} == {"earlier.db", "bad"}
