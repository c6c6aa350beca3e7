"""Seeded bit flips in every table and index. A response is right, or is an error that names the corruption."""
import contextlib
import json
import random
import shutil
import signal
import sqlite3
import struct
from pathlib import Path

import pytest

from support.baked import run_fontbake
from support.inputs.bdf import make_bdf
from support.paths import FONTBAKED
from support.service.checksums import PAGE_SIZE
from support.service.daemon import Daemon, wait_until
from support.service.old_release import OldRelease

STARTUP_TABLES = ["sqlite_schema", "atlases", "accepted_jobs"]  # The daemon cannot start without reading these.


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A stopped daemon, with the bodies that it served in `responses`."""
    daemon = Daemon(tmp_path_factory.mktemp("original")).start()
    fonts = [daemon.add_font(make_bdf(rows=rows)) for rows in (("F0", "90"), ("60", "60"))]
    paths = ["/v1/fonts", "/v1/atlases", "/v1/atlases?q=name", "/v1/jobs", "/v1/names"]
    for index, font in enumerate(fonts):
        key = daemon.bake(font, {"size": 8}).expect(201).json["key"]
        daemon.request("PUT", f"/v1/names/name-{index}", json.dumps({"key": key})).expect(201)
        paths += [f"/v1/fonts/{font}", f"/v1/atlases/{key}?archive=tar", f"/v1/names/name-{index}", f"/v1/jobs/{key}"]
    daemon.restart()
    daemon.responses = {path: daemon.get(path).body for path in paths}
    daemon.stop()
    return daemon


@contextlib.contextmanager
def copy_daemon(original, directory):
    daemon = Daemon(directory)
    daemon.data.mkdir(parents=True)
    shutil.copy(original.data / "fontbake.db", daemon.data)
    try:
        yield daemon
    finally:
        daemon.stop()


def get_pages(daemon):
    """The name and file offset of each page of a table or index."""
    return daemon.execute_sql("SELECT name, pgoffset FROM dbstat WHERE pagetype != 'overflow'")


def flip_bits(daemon, page_offset, bit_count, generator):
    """Flips distinct bits in the page's cells, or in its header if it has none."""
    with (daemon.data / "fontbake.db").open("r+b") as file:
        file.seek(page_offset)
        page = bytearray(file.read(PAGE_SIZE))
        cell_count, cells_start = struct.unpack_from(">HH", page, 3 if page_offset else 103)
        bits = range(8 * cells_start, 8 * (PAGE_SIZE - 8)) if cell_count else range(64)
        for bit in generator.sample(bits, bit_count):
            page[bit // 8] ^= 1 << bit % 8
        file.seek(page_offset)
        file.write(page)


def clear_page_caches(daemon):
    """A commit by another process makes each of the daemon's connections read its pages again."""
    daemon.execute_sql("PRAGMA application_id = 1")


def get_responses(daemon, original):
    return {path: daemon.get(path) for path in original.responses}


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_one_flipped_bit_in_every_page_is_corrected(original, tmp_path, is_running, seed):
    generator = random.Random(seed)
    with copy_daemon(original, tmp_path) as daemon:
        if is_running:
            clear_page_caches(daemon.start())
        for _, offset in get_pages(original):
            flip_bits(daemon, offset, 1, generator)
        if not is_running:
            daemon.start()
        assert {path: reply.body for path, reply in get_responses(daemon, original).items()} == original.responses
        daemon.get("/readyz").expect(200)
        daemon.restart().stop()
        assert "corrected a flipped bit" in daemon.log
        assert "rebuilt" not in daemon.log
        assert daemon.execute_sql("PRAGMA integrity_check") == [("ok",)]


def test_a_flipped_bit_in_the_header_is_corrected(original, tmp_path):
    content = (original.data / "fontbake.db").read_bytes()
    for offset, mask in [(0, 1), (16, 0x40), (16, 0x20), (18, 2), (20, 8), (31, 1), (63, 1), (PAGE_SIZE - 8, 1)]:
        with copy_daemon(original, tmp_path / f"{offset}-{mask}") as daemon:
            corrupt_content = bytearray(content)
            corrupt_content[offset] ^= mask
            (daemon.data / "fontbake.db").write_bytes(corrupt_content)
            assert daemon.start().get("/v1/names").body == original.responses["/v1/names"]


@pytest.mark.slow
@pytest.mark.parametrize("is_running", [False, True])
def test_several_flipped_bits_in_a_page_are_repaired_or_reported(original, tmp_path, is_running):
    generator = random.Random(1)
    for name, offset in get_pages(original):
        if name == "sqlite_schema" or (name in STARTUP_TABLES and not is_running):
            continue
        with copy_daemon(original, tmp_path / f"{name}-{offset}") as daemon:
            if is_running:
                clear_page_caches(daemon.start())
            flip_bits(daemon, offset, 3, generator)
            if not is_running:
                daemon.start()
            for path, reply in get_responses(daemon, original).items():
                if name == "input_blobs" and path.startswith("/v1/fonts") and reply.body != original.responses[path]:
                    wait_until(lambda: "lost font " in daemon.log)
                elif reply.status < 400:
                    assert reply.body == original.responses[path], (name, path)
                else:
                    assert reply.json["code"] in ("damaged_store", "healed"), (name, path)
            if daemon.get("/readyz").status != 200:
                daemon.stop()
                assert f"table {name}:" in run_repair(daemon).stdout


def run_repair(daemon):
    return run_fontbake("--data", daemon.data, "--repair", program=FONTBAKED)


def start_and_get_error(daemon):
    result = run_fontbake(*daemon.command[1:], program=FONTBAKED)
    assert result.returncode == 1
    return result.stderr


@pytest.mark.parametrize("table", STARTUP_TABLES)
def test_a_corrupt_table_that_the_start_needs_is_reported(original, tmp_path, table):
    with copy_daemon(original, tmp_path) as daemon:
        flip_bits(daemon, dict(get_pages(original))[table], 3, random.Random(1))
        assert "--repair" in start_and_get_error(daemon)
        assert run_repair(daemon).returncode == 0
        assert daemon.start().get("/v1/names").body == original.responses["/v1/names"]


def misspell(daemon, table, text, replacement):
    (offset, size), = daemon.execute_sql("SELECT pgoffset, pgsize FROM dbstat WHERE name = ?", table)
    content = bytearray((daemon.data / "fontbake.db").read_bytes())
    content[offset:offset + size] = content[offset:offset + size].replace(text, replacement)
    (daemon.data / "fontbake.db").write_bytes(content)


def test_a_misspelt_name_is_restored_from_the_index(original, tmp_path):
    with copy_daemon(original, tmp_path) as daemon:
        misspell(daemon, "names", b"name-0", b"nope-0")
        daemon.start().get("/v1/names/nope-0").expect(503, "damaged_store")
        daemon.stop()
        assert "restored the name name-0" in run_repair(daemon).stdout
        assert daemon.execute_sql("SELECT name, key FROM names") == original.execute_sql("SELECT name, key FROM names")


def test_a_flip_in_a_store_without_checksums_stops_the_start_and_is_reported(tmp_path):
    daemon = Daemon(tmp_path)
    OldRelease(Path(__file__).parents[1] / "stores/0.2.0").restore_store(daemon.data)
    (name,), = daemon.execute_sql("SELECT name FROM names")
    misspell(daemon, "names", name.encode(), name[:-1].encode() + bytes([ord(name[-1]) ^ 1]))
    assert "--repair" in start_and_get_error(daemon)
    report = run_repair(daemon).stdout
    assert "table names: a row differs from its index entry" in report
    assert f"restored the name {name} " in report
    assert "nothing was lost" not in report


def test_an_old_store_gets_checksums(tmp_path):
    daemon = Daemon(tmp_path)
    OldRelease(Path(__file__).parents[1] / "stores/0.2.0").restore_store(daemon.data)
    daemon.start().stop()
    flip_bits(daemon, dict(get_pages(daemon))["names"], 1, random.Random(1))
    daemon.start().stop()
    assert "corrected a flipped bit" in daemon.log


@pytest.mark.parametrize("size", [0, 1, 3 * PAGE_SIZE])
def test_a_truncated_database_stops_the_start(original, tmp_path, size):
    with copy_daemon(original, tmp_path) as daemon:
        with (daemon.data / "fontbake.db").open("r+b") as file:
            file.truncate(size)
        assert ("--repair" if size > 1 else "is truncated") in start_and_get_error(daemon)


def test_a_database_that_is_emptied_under_the_daemon_is_reported(original, tmp_path):
    with copy_daemon(original, tmp_path) as daemon:
        daemon.start()
        (daemon.data / "fontbake.db").write_bytes(b"")
        daemon.get("/readyz").expect(503, "damaged_store")
        daemon.post("/v1/fonts", make_bdf()).expect(503, "damaged_store")


@pytest.mark.parametrize("statement", ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"])
def test_another_program_may_vacuum_or_checkpoint_after_a_crash(original, tmp_path, statement):
    with copy_daemon(original, tmp_path) as daemon:
        daemon.start().delete("/v1/names/name-1").expect(204)
        daemon.stop(signal.SIGKILL)
        with contextlib.closing(sqlite3.connect(daemon.data / "fontbake.db")) as database:
            database.execute(statement)
        daemon.start().get("/readyz").expect(200)
        assert [item["name"] for item in daemon.list_items("names")] == ["name-0"]
