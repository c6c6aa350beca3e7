"""Pages of the database are overwritten, as a failing disk would. SQLite's dbstat maps pages to tables."""
import contextlib
import hashlib
import random
import shutil
import sqlite3
from pathlib import Path

import pytest

from support.baked import run_fontbake
from support.inputs.bdf import make_bdf
from support.paths import FONTBAKED, ROBOTO
from support.service.daemon import Daemon


def run_maintenance(daemon, *flags):
    return run_fontbake("--data", daemon.data, *flags, program=FONTBAKED)


def get_pages(daemon, name, kind="leaf"):
    return daemon.execute_sql("SELECT pgoffset, pgsize FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path", name,
                              kind)


def overwrite_database(daemon, offset, data):
    with (daemon.data / "fontbake.db").open("r+b") as file:
        file.seek(offset)
        file.write(data)


def zero_page(daemon, page):
    overwrite_database(daemon, page[0], bytes(page[1]))


def copy_daemon(original, directory):
    daemon = Daemon(directory)
    daemon.data.mkdir(parents=True)
    shutil.copy(original.data / "fontbake.db", daemon.data)
    return daemon


def assert_valid(daemon):
    assert daemon.execute_sql("PRAGMA integrity_check") == [("ok",)]
    assert daemon.execute_sql("PRAGMA foreign_key_check") == []
    assert daemon.execute_sql("SELECT atlases, atlas_bytes FROM totals") == daemon.execute_sql(
        "SELECT count(*), total(cached_bytes) FROM atlases")


def read_all_rows(daemon):
    tables = daemon.execute_sql("SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {name: sorted(daemon.execute_sql(f"SELECT * FROM {name}"), key=repr) for name, in tables}


def name_atlas(daemon, key):
    daemon.execute_sql("INSERT INTO names (name, key) VALUES ('title', ?)", key)


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("current")).start()
    keys = [daemon.bake(ROBOTO, {"size": size}).expect(201).json["key"] for size in (20, 30, 40)]
    daemon.stop()
    name_atlas(daemon, keys[0])
    return daemon


@pytest.fixture(scope="module")
def first_version(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("first"))
    daemon.data.mkdir()
    with contextlib.closing(sqlite3.connect(daemon.data / "fontbake.db")) as database:
        database.create_function("tiny_font", 0, make_bdf)
        database.executescript("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL;")
        database.executescript((Path(__file__).parents[1] / "stores/version-1.sql").read_text())
        database.execute("VACUUM")
    return daemon


@pytest.fixture(params=["current", "first_version"])
def original(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("kind", ["leaf", "internal", "overflow"])
@pytest.mark.parametrize("when", ["stopped", "running"])
def test_corrupt_atlas_files_are_repaired_automatically(start_daemon, tmp_path, kind, when):
    daemon = start_daemon("--cache-size", "1M")
    atlases = [daemon.bake(ROBOTO, {"size": size}, archive="tar").expect(201) for size in (60, 70, 80)]
    daemon.stop()
    page = get_pages(daemon, "file_blobs", kind)[0]
    if when == "stopped":
        zero_page(daemon, page)
    daemon.start()
    if when == "running":
        zero_page(daemon, page)
        daemon.execute_sql("UPDATE atlases SET last_use = last_use + 1")  # The daemon then reads its pages afresh.
    for size in range(100, 112):
        daemon.bake(ROBOTO, {"size": size}).expect(201)
    assert "the database is rebuilt" in daemon.restart().log
    assert len(daemon.list_items("atlases")) == 15
    for atlas in atlases:
        assert daemon.get(atlas.location, archive="tar").expect(200).body == atlas.body
        daemon.delete(atlas.location).expect(204)
    assert run_maintenance(daemon, "--backup", tmp_path / "backup.db").returncode == 0
    daemon.get("/readyz").expect(200)
    assert_valid(daemon)


def test_a_first_version_store_is_repaired_and_migrated(first_version, tmp_path):
    daemon = copy_daemon(first_version, tmp_path)
    zero_page(daemon, get_pages(daemon, "file_blobs")[0])
    daemon.start().get("/readyz").expect(200)
    assert {key for key,
            in first_version.execute_sql("SELECT key FROM atlases")} <= {a["key"] for a in daemon.list_items("atlases")}
    daemon.stop()


def test_a_named_atlas_keeps_the_files_that_can_be_read(current, tmp_path):
    daemon = copy_daemon(current, tmp_path)
    daemon.execute_sql("UPDATE atlases SET engine = ?", "0" * 64)
    (key,), = daemon.execute_sql("SELECT key FROM names")
    files = dict(daemon.execute_sql(
        "SELECT name, data FROM files JOIN file_blobs ON file = seq WHERE atlas = 1 AND role = 1"))
    zero_page(daemon, get_pages(daemon, "file_blobs", "internal")[0])
    stored = (daemon.data / "fontbake.db").read_bytes()
    overwrite_database(daemon, stored.index(files["atlas_0.png"][100:180]), b"wrong")
    daemon.start().get(f"/v1/atlases/{key}/atlas_0.png").expect(410)
    assert daemon.get(f"/v1/atlases/{key}/atlas.fnt").expect(200).body == files["atlas.fnt"]
    daemon.stop()
    assert f"lost atlas_0.png of atlas {key}" in daemon.log


def test_a_backup_leaves_out_corrupt_files(current, tmp_path):
    daemon, restored = copy_daemon(current, tmp_path / "old"), Daemon(tmp_path)
    zero_page(daemon, get_pages(daemon, "file_blobs")[0])
    restored.data.mkdir()
    result = run_maintenance(daemon, "--backup", restored.data / "fontbake.db")
    assert result.returncode == 0
    assert "lost " in result.stderr
    assert [path.name for path in restored.data.iterdir()] == ["fontbake.db"]
    assert_valid(restored)
    assert read_all_rows(restored)["atlases"] == read_all_rows(current)["atlases"]


def test_other_corruption_waits_for_a_repair(current, tmp_path):
    daemon = copy_daemon(current, tmp_path)
    zero_page(daemon, get_pages(daemon, "inputs")[0])
    assert "--repair" in daemon.start().get("/readyz").expect(503, "damaged_store").json["detail"]
    daemon.get("/v1/fonts").expect(503, "damaged_store")
    daemon.get("/v1/atlases/" + current.execute_sql("SELECT key FROM names")[0][0], archive="tar").expect(200)
    assert "another fontbaked" in run_maintenance(daemon, "--repair").stderr
    daemon.stop()
    font = hashlib.sha256(ROBOTO.read_bytes()).hexdigest()
    assert f"lost input {font}" in run_maintenance(daemon, "--repair").stdout
    assert (daemon.data / f"fontbake.db.input-{font}").read_bytes() == ROBOTO.read_bytes()
    daemon.start().get("/readyz").expect(200)
    daemon.stop()


def test_repairing_a_valid_store_changes_no_row(original, tmp_path):
    daemon = copy_daemon(original, tmp_path)
    assert "nothing was lost" in run_maintenance(daemon, "--repair").stdout
    assert read_all_rows(daemon) == read_all_rows(original)


def get_stored_hashes(daemon):
    """Hashes of the fonts, jobs, and atlases with all of their files."""
    is_old = daemon.execute_sql("SELECT 1 FROM sqlite_schema WHERE name = 'fonts'")
    inputs = "fonts JOIN font_blobs ON font = seq" if is_old else "inputs JOIN input_blobs ON input = seq"
    return {name for name, in daemon.execute_sql(
        f"SELECT id FROM {inputs} UNION SELECT key FROM jobs WHERE state != 'done'"
        " UNION SELECT key FROM atlases WHERE cached_bytes = 0 OR NOT EXISTS (SELECT 1 FROM files"
        " WHERE atlas = atlases.seq AND seq NOT IN (SELECT file FROM file_blobs))")}


@pytest.mark.slow
def test_a_corrupt_page_of_every_table_and_index_is_repaired(original, tmp_path):
    trees = original.execute_sql("SELECT name, type FROM sqlite_schema WHERE rootpage") + [("sqlite_schema", "list")]
    for name, kind in trees:
        daemon = copy_daemon(original, tmp_path / name)
        zero_page(daemon, get_pages(daemon, name)[0])
        corrupt = (daemon.data / "fontbake.db").read_bytes()
        result = run_maintenance(daemon, "--repair")
        assert result.returncode == 0, (name, result.stderr)
        assert (daemon.data / "fontbake.db.damaged-1").read_bytes() == corrupt
        assert_valid(daemon)
        if ("names", "table") in trees:
            query = "SELECT name, key FROM names"
            assert daemon.execute_sql(query) == original.execute_sql(query), name
        if kind == "table":
            assert f"table {name}:" in result.stdout
            lost_hashes = get_stored_hashes(original) - get_stored_hashes(daemon)
            assert [lost for lost in lost_hashes if lost not in result.stdout] == [], name
        else:
            assert read_all_rows(daemon) == read_all_rows(original), name
        if name != "file_blobs":
            query = "SELECT * FROM file_blobs WHERE file IN (SELECT seq FROM files WHERE role = 1)"
            assert daemon.execute_sql(query) == original.execute_sql(query), name
        try:
            daemon.start().get("/readyz").expect(200)
            daemon.bake(ROBOTO, {"size": 9}).expect(201)
            assert daemon.list_items("fonts")
            assert daemon.list_items("jobs")
            for atlas in daemon.list_items("atlases"):
                assert daemon.get(f"/v1/atlases/{atlas['key']}", archive="tar").status in (200, 410, 422), name
        finally:
            daemon.stop()


@pytest.mark.slow
def test_noise_in_any_page_is_repaired(current, tmp_path):
    generator = random.Random(5)
    page_spans = current.execute_sql("SELECT pgoffset, pgsize FROM dbstat WHERE pagetype != 'overflow' AND pageno > 1")
    for iteration in range(40):
        daemon = copy_daemon(current, tmp_path / str(iteration))
        for offset, size in generator.sample(page_spans, 4):
            near_an_end = generator.choice([generator.randrange(16), size - 8 - generator.randrange(300)])
            overwrite_database(daemon, offset + near_an_end, generator.randbytes(generator.randrange(1, 8)))
        result = run_maintenance(daemon, "--repair")
        assert result.returncode == 0, (iteration, result.stderr)
        assert_valid(daemon)
