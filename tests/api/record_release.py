#!/usr/bin/python3
"""Records a release's store and bucket, for test_old_releases.py. Run it once for each release, on that build:

    FONTBAKE_BUILD=path/to/its/build PYTHONPATH=tests tests/api/record_release.py tests/api/stores/VERSION
"""
import contextlib
import json
import signal
import sys
import tempfile
from pathlib import Path
from unittest import mock

from support.service.daemon import Daemon, MockWorker
from support.service.fake_s3 import FakeS3, sha256
from support.service.old_release import FONTS, OldRelease

AWKWARD_TEXT = 'A\u00e9 "\\/\t\u2603\U0001f600'


def bake_atlases(node):
    """The hashes of all that each atlas serves, by key and path."""
    first, second = (node.add_font(font) for font in FONTS[:2])
    served = {}
    for font, params in [(first, {"name": "expired"}),
                         (second, {"name": "evicted", "charset": {"text": AWKWARD_TEXT}, "fallback": [first],
                                   "missing": "report"}),
                         (first, {"name": "kept", "formats": ["xml", "fnt-binary", "ktx2"]}),
                         (second, {"name": "outlined", "outline": {"width": 1}})]:
        atlas = node.bake(font, {"size": 8, **params}).expect(201)
        paths = ["", *(f"/{file['name']}" for file in atlas.json["files"])]
        served[atlas.json["key"]] = {path: sha256(node.get(atlas.location + path).expect(200).body) for path in paths}
    return served


def evict_the_older_two(node):
    (size,), = node.execute_sql("SELECT sum(cached_bytes) FROM atlases WHERE seq > 2")
    node.command += ["--cache-size", str(size)]
    node.restart().restart()  # Stopping waits for the maintenance thread.
    assert node.get_status()["cache"]["evicted"] == 2


def leave_jobs(node, mock_worker):
    """One job fails and one is cancelled. Returns the names of two that were accepted and are unfinished, by key."""
    font = sha256(FONTS[0])
    node.bake(font, {"size": 8, "charset": {"text": "AB"}, "missing": "fail"}).expect(422, "missing_characters")
    mock_worker.hold()
    jobs = {name: node.bake(source, {"size": 8, "name": name}, wait=0).expect(202)
            for name, source in [("running", font), ("cancelled", font), ("queued", FONTS[2])]}
    assert node.delete(jobs.pop("cancelled").location).status < 300
    return {job.json["key"]: name for name, job in jobs.items()}


def record(release, directory, s3):
    mock_worker = MockWorker(directory)
    node = Daemon(directory, "--workers", 1, "--s3-url", s3.url, env=s3.env, program=mock_worker.program).start()
    try:
        served = bake_atlases(node)
        evict_the_older_two(node)
        names = {"title": list(served)[-1]}
        node.request("PUT", "/v1/names/title", json.dumps({"key": names["title"]})).expect(201)
        accepted = leave_jobs(node, mock_worker)
        lists = {collection: node.list_items(collection) for collection in ("fonts", "atlases", "jobs")}
        release.write("replies.json", {**lists, "served": served, "accepted": accepted, "names": names,
                                       "engine": node.get_status()["engine"]})
    finally:
        node.stop(signal.SIGKILL)
    del s3.objects[f"v1/atlases/{next(iter(served))}"]  # As a lifecycle rule would.
    release.save_store(node.data)
    release.save_bucket(s3)


if __name__ == "__main__":
    destination = Path(sys.argv[1])
    destination.mkdir()
    # An earlier release does not answer by today's OpenAPI document.
    with tempfile.TemporaryDirectory() as scratch, contextlib.closing(FakeS3()) as bucket, \
            mock.patch("support.service.daemon.check_reply"):
        record(OldRelease(destination), Path(scratch), bucket)
