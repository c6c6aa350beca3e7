import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString

from support.baked import bake
from support.inputs.small_fonts import make_small_fonts, open_font, serialize_font
from support.paths import BUILD, DEJAVU, FONTBAKED, NOTO_CJK, ROBOTO
from support.service.daemon import TIMEOUT, wait_until

PROBE = BUILD / "tests/sandbox_probe"
LONG_BAKE = {"face": 0, "type": "msdf", "size": 48, "charset": "all", "kerning": False}  # Of NOTO_CJK: many seconds.


@pytest.fixture
def probe(start_daemon, mock_worker):
    """probe(action, target) is the reply to a bake whose worker process then runs action. See sandbox_probe.c."""
    def run(action, target="-", mode="confined"):
        mock_worker.set_post_bake_commands(shlex.join(["exec", str(PROBE), mode, action, str(target)]))
        return run.daemon.bake(ROBOTO)

    run.daemon = start_daemon(program=mock_worker.program)
    return run


def get_status(pid):
    try:
        return dict(re.findall(r"(\w+):\s*(.*)", Path(f"/proc/{pid}/status").read_text()))
    except (FileNotFoundError, ProcessLookupError):
        return {}


def start_long_bake(daemon):
    """The job's address and the pid of its worker process, which is running."""
    job = daemon.bake(NOTO_CJK, LONG_BAKE, wait=0).expect(202).location
    wait_until(lambda: daemon.get(job).json["progress"] > 0)
    (pid,) = (int(path.name) for path in Path("/proc").glob("[0-9]*")
              if get_status(path.name).get("PPid") == str(daemon.process.pid))
    return job, pid


@pytest.mark.parametrize("action", ["stat", "remove", "run", "fork", "connect", "signal", "signal-thread", "outlive",
                                    "map-code", "map-uncounted"])
def test_a_forbidden_call_fails_the_job_by_name(probe, tmp_path, action):
    file = shutil.copy("/bin/true", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        target = {"connect": listener.getsockname()[1], "signal": os.getpid(), "signal-thread": os.getpid()}
        target = target.get(action, file)
        assert "system call" in probe(action, target).expect(422, "forbidden_call").json["detail"]
        probe(action, target, mode="free").expect(201)


def test_no_file_can_be_opened(probe, tmp_path):
    (tmp_path / "secret").touch()
    assert "status 3" in probe("read", tmp_path / "secret").expect(422, "crashed").json["detail"]
    probe("read", tmp_path / "secret", mode="free").expect(201)


def test_64_threads_with_stacks_and_heaps_fit_in_32_mib(probe):
    probe("threads").expect(201)


def test_a_crash_is_named(probe):
    assert "crashed (Aborted)" in probe("crash").expect(422, "crashed").json["detail"]


def test_the_reply_is_bounded(probe):
    probe("flood-reply").expect(422, "memory_limit")


def test_a_worker_process_can_neither_flood_nor_forge_the_log(probe):
    probe("flood-log", '{"forged":1}\r\x1b[2J\n').expect(201)
    wait_until(lambda: "forged" in probe.daemon.log)
    probe.daemon.stop()
    lines = [line for line in probe.daemon.log.split("\n") if "forged" in line]
    assert len(lines) < 30
    assert all("worker stderr: " in line and line.isprintable() for line in lines)


@pytest.mark.skipif(not PROBE.exists() or b"__asan_init" not in PROBE.read_bytes(), reason="runs in `make test-asan`")
def test_a_sanitizers_report_reaches_the_log(probe):
    probe("read-past-end").expect(422, "crashed")
    wait_until(lambda: "AddressSanitizer: heap-buffer-overflow" in probe.daemon.log)
    probe.daemon.process.terminate()
    probe.daemon.process.wait(TIMEOUT)
    probe.daemon.log_path.write_text("")  # Or the report would fail this test, as it does any other.


def test_the_daemon_does_not_start_without_a_sandbox(tmp_path):
    result = subprocess.run([PROBE, "no-seccomp", FONTBAKED, "--listen", "127.0.0.1:0", "--data", tmp_path],
                            capture_output=True, text=True, timeout=TIMEOUT)
    assert result.returncode == 1
    assert "sandbox cannot be set up (cannot load the seccomp filter" in result.stderr


def test_a_running_worker_process_is_confined_and_yields_to_the_daemon(daemon):
    _, pid = start_long_bake(daemon)
    assert (get_status(pid)["Seccomp"], get_status(pid)["NoNewPrivs"]) == ("2", "1")
    assert re.search(r"core file size +0 +0 ", Path(f"/proc/{pid}/limits").read_text())
    assert os.getpriority(os.PRIO_PROCESS, pid) == min(os.getpriority(os.PRIO_PROCESS, daemon.process.pid) + 10, 19)


def test_a_hanging_worker_process_dies_with_the_daemon(daemon):
    _, pid = start_long_bake(daemon)
    os.kill(pid, signal.SIGSTOP)  # So it can neither finish, nor notice the closed pipe.
    wait_until(lambda: get_status(pid)["State"].startswith("T"))
    daemon.stop(signal.SIGKILL)
    wait_until(lambda: get_status(pid).get("State", "Z").startswith("Z"))


def test_a_worker_process_whose_daemon_has_died_already_does_nothing():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(["sh", "-c", '"$0" confined threads - 5>&1', PROBE], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.returncode != 0
    assert b"cannot set the parent death signal" in result.stderr


def test_a_long_bake_is_stopped_and_the_error_names_the_flag(start_daemon):
    reply = start_daemon("--job-timeout", 0.2).bake(NOTO_CJK, LONG_BAKE)
    assert "--job-timeout" in reply.expect(422, "timeout").json["detail"]


def test_time_without_the_cpu_does_not_count_toward_the_timeout(start_daemon, mock_worker):
    mock_worker.set_post_bake_commands("sleep 1")
    start_daemon("--job-timeout", 0.2, program=mock_worker.program).bake(ROBOTO).expect(201)


def test_inputs_count_as_memory(start_daemon):
    start_daemon("--job-memory", "16M").post("/v1/fonts", NOTO_CJK).expect(422, "memory_limit")


@pytest.mark.plain
def test_a_bake_past_its_memory_fails_alone_and_the_error_names_the_flag(start_daemon):
    # 64 MiB of texels. A white page would keep only its alpha, and fit.
    daemon, large = start_daemon("--job-memory", "32M"), {"page": {"size": [4096, 4096]}, "color": "#ff0000"}
    detail = daemon.bake(ROBOTO, large).expect(422, "memory_limit").json["detail"]
    assert "32 MiB" in detail
    assert "--job-memory" in detail
    daemon.bake(ROBOTO).expect(201)
    start_daemon("--job-memory", "256M").bake(ROBOTO, large).expect(201)


@pytest.mark.plain
def test_short_memory_never_gives_another_atlas_or_a_font_error(start_daemon):
    params = {"size": 8, "charset": "latin-1", "strings": {"a": "office سلام"}}
    expected, outcomes = bake(DEJAVU, params).files, set()
    for kib in range(1536, 6144, 384):
        daemon = start_daemon("--job-memory", f"{kib}K")
        reply = daemon.bake(DEJAVU, params, archive="tar")
        daemon.stop()
        outcomes.add(reply.files == expected if reply.status == 201 else reply.json["code"])
    assert outcomes == {"memory_limit", True}


def test_every_kind_of_font_bakes_as_it_does_outside(daemon, tmp_path):
    params = {"size": 16, "charset": {"text": "AVé😀س"}, "missing": "report"}
    for name, data in make_small_fonts().items():
        (tmp_path / name).write_bytes(data)
        assert daemon.bake_files(data, params).files == bake(tmp_path / name, params).files, name


@pytest.mark.plain
@pytest.mark.parametrize("font, params, limit", [
    (ROBOTO, {"size": list(range(10, 43))}, "32"),
    (ROBOTO, {"page": {"size": [16385, 16]}}, "16384"),
    (NOTO_CJK, {"size": 1024, "charset": "hangul", "type": "mtsdf"}, "256 Mi texels"),
    (NOTO_CJK, {"size": 1024, "charset": "hangul"}, "256 Mi texels"),
    (ROBOTO, {"page": {"size": [16384, 16384]}, "formats": ["ktx2"]}, "512 MiB"),
], ids=["sizes", "side", "field", "bitmap", "file"])
def test_a_default_limit_is_named_before_memory_runs_out(daemon, font, params, limit):
    assert limit in daemon.bake(font, params).expect(422).json["detail"]


@pytest.mark.plain
def test_too_many_kerning_pairs_are_rejected_by_name(daemon):
    face = open_font(DEJAVU.read_bytes())
    glyphs = " ".join(sorted(set(face.getBestCmap().values())))
    addOpenTypeFeaturesFromString(face, f"@all = [{glyphs}]; feature kern {{ pos @all @all -9; }} kern;")
    assert "2000000 kerning pairs" in daemon.bake(serialize_font(face), {"charset": "all"}).expect(422).json["detail"]
