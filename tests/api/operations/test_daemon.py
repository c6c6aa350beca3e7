import os
import signal
import subprocess

import pytest
from jsonschema import Draft202012Validator

from support.baked import run_fontbake
from support.paths import BUILD, FONTBAKED, ROBOTO, ROOT
from support.service.contract import DOCUMENTS, OPENAPI
from support.service.daemon import TIMEOUT


def get_startup_error(data, *flags):
    result = run_fontbake("--listen", "127.0.0.1:0", "--data", data, *flags, program=FONTBAKED)
    assert result.returncode in (1, 2), result.stderr
    assert result.stderr.startswith("fontbaked: error: "), result.stderr
    return result.stderr


def test_the_service_is_alive_and_serves_its_contract(daemon):
    assert daemon.get("/healthz").body == b"ok\n"
    for name in ("openapi.json", "params.schema.json", "manifest.schema.json", "strings.schema.json"):
        assert daemon.get(f"/v1/{name}").json == DOCUMENTS[name]
    for schema in OPENAPI["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)


def test_every_documented_operation_has_a_route(daemon):
    for template, item in OPENAPI["paths"].items():
        for method in item.keys() - {"parameters", "head"}:
            reply = daemon.request(method.upper(), template.format(id="0" * 64, key="0" * 64, name="a", file="a.png"))
            assert reply.status != 405, (method, template)
            assert b"nothing is at" not in reply.body, (method, template)


def test_variables_set_flags_and_flags_win(start_daemon):
    queue = start_daemon("--workers=3", env={"FONTBAKE_WORKERS": "5", "FONTBAKE_MAX_QUEUE": "7"}).get_status()["queue"]
    assert (queue["workers"], queue["capacity"]) == (3, 7)


@pytest.mark.parametrize("flags", [["--wrokers", "2"], ["--workers", "0"], ["--workers"], ["--max-upload", "1X"],
                                   ["--job-timeout", "soon"], ["--listen", "8080"], ["--listen", "0.0.0.0:0"]])
def test_a_bad_flag_is_rejected_by_name(tmp_path, flags):
    assert flags[0] in get_startup_error(tmp_path, *flags)


def test_a_taken_port_a_directory_in_use_and_a_newer_database_are_rejected(daemon, tmp_path):
    assert "port is taken" in get_startup_error(tmp_path, "--listen", f"127.0.0.1:{daemon.port}")
    assert "another fontbaked" in get_startup_error(daemon.data)
    daemon.stop()
    daemon.execute_sql("PRAGMA user_version = 999")
    assert "newer fontbaked" in get_startup_error(daemon.data)


def test_the_daemon_links_no_font_library():
    libraries = subprocess.check_output(["readelf", "--dynamic", FONTBAKED], text=True)
    assert "libsqlite3" in libraries
    assert "freetype" not in libraries
    assert "harfbuzz" not in libraries
    assert "fribidi" not in libraries


def test_the_command_that_the_demo_prints_works(tmp_path):
    env = {**os.environ, "FONTBAKE_LISTEN": "127.0.0.1:0", "no_proxy": "127.0.0.1"}
    with subprocess.Popen([ROOT / "scripts/run-demo", BUILD], cwd=tmp_path, env=env, stdout=subprocess.PIPE,
                          text=True) as demo:
        try:
            for line in demo.stdout:
                if line.startswith(("  cp ", "  curl ")):
                    subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=tmp_path, env=env, check=True)
                if "Ctrl-C" in line:
                    break
        finally:
            demo.send_signal(signal.SIGTERM)
        assert demo.wait(TIMEOUT) == 0
    assert {ROBOTO.name, "atlas_0.png", "atlas.json", "data"} <= {path.name for path in tmp_path.iterdir()}
