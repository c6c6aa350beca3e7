"""The systemd unit and the Kubernetes manifests, as far as they can be tried without root or a cluster."""
import re
import signal
import sys

import pytest
import yaml

from support.paths import FONTBAKED, ROOT
from support.service.daemon import Daemon, make_auth_headers, wait_until
from support.shipped import check_main_job, run

pytestmark = pytest.mark.plain

UNIT = ROOT / "deploy/systemd/fontbaked.service"
DRAIN_SECONDS = 8  # docs/operations/service.md: 3 for bakes, and 5 more for replies.
# As systemd does for SystemCallFilter= with SystemCallErrorNumber=EPERM.
FILTERED = """
import errno, os, seccomp, sys
calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
for name in sys.argv[1].split():
    if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
        calls.add_rule(seccomp.ALLOW, name)
calls.load()
os.execv(sys.argv[2], sys.argv[2:])
"""


def read_unit_values(key):
    return re.findall(rf"^{key}=(.*)", UNIT.read_text(), re.MULTILINE)


def expand_calls(names):
    calls = set()
    for name in names:
        if name.startswith("@"):
            calls |= expand_calls(re.findall(r"^ +([@\w-]+)$", run("systemd-analyze", "syscall-filter", name), re.M))
        else:
            calls.add(name)
    return calls


def list_allowed_calls():
    calls = set()
    for value in read_unit_values("SystemCallFilter"):
        named = expand_calls(value.lstrip("~").split())
        calls = calls - named if value.startswith("~") else calls | named
    return calls


def start_filtered_daemon(directory, calls, *flags):
    daemon = Daemon(directory, *flags)
    daemon.command[:0] = [sys.executable, "-c", FILTERED, " ".join(calls)]
    return daemon


def test_the_daemon_bakes_reloads_and_stops_under_the_units_filter(tmp_path):
    tokens = tmp_path / "tokens"
    tokens.write_text("write first\n")
    daemon = start_filtered_daemon(tmp_path, list_allowed_calls(), "--tokens", tokens).start()
    try:
        check_main_job(daemon, "first")
        tokens.write_text("write second\n")
        daemon.process.send_signal(signal.SIGHUP)
        wait_until(lambda: daemon.get("/v1/status", make_auth_headers("second")).status == 200)
    finally:
        daemon.stop()


def test_a_filter_without_the_sandboxs_calls_stops_the_daemon_from_starting(tmp_path):
    daemon = start_filtered_daemon(tmp_path, list_allowed_calls() - {"seccomp", "prctl"})
    assert "sandbox" in run(*daemon.command, status=1)


def test_systemd_rates_the_units_exposure_at_most_1_5_of_10():
    run("systemd-analyze", "security", "--offline=true", "--threshold=15", UNIT)


@pytest.fixture(scope="module")
def manifests():
    paths = (ROOT / "deploy/kubernetes").glob("*.yaml")
    return {item["kind"]: item for path in paths for item in yaml.safe_load_all(path.read_text())}


@pytest.fixture
def pod(manifests):
    return manifests["Deployment"]["spec"]["template"]["spec"]


@pytest.fixture(scope="module")
def compose():
    return yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]["fontbake"]


def test_every_supervisor_waits_for_the_drain(pod, compose):
    pause = int(pod["containers"][0]["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod["terminationGracePeriodSeconds"] > pause + DRAIN_SECONDS
    assert int(compose["stop_grace_period"].removesuffix("s")) > DRAIN_SECONDS
    assert int(read_unit_values("TimeoutStopSec")[0]) > DRAIN_SECONDS


def test_every_variable_in_the_shipped_files_is_one_that_the_daemon_reads():
    flags = re.findall(r"^  --([\w-]+)", run(FONTBAKED, "--help"), re.MULTILINE)
    known = {"FONTBAKE_" + flag.upper().replace("-", "_") for flag in flags}
    for path in [*ROOT.glob("deploy/*/*"), ROOT / "docker/Dockerfile", ROOT / "docker/compose.yaml"]:
        assert set(re.findall(r"FONTBAKE_\w+", path.read_text())) <= known, path


def test_the_manifests_refer_to_each_other(manifests, pod):
    labels = manifests["Deployment"]["spec"]["template"]["metadata"]["labels"]
    assert manifests["Service"]["spec"]["selector"] == labels
    assert manifests["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"] == labels
    [container] = pod["containers"]
    [volume] = [volume["secret"] for volume in pod["volumes"] if "secret" in volume]
    used = {(volume["secretName"], item["key"]) for item in volume["items"]}
    references = [entry["valueFrom"]["secretKeyRef"] for entry in container["env"] if "valueFrom" in entry]
    used |= {(reference["name"], reference["key"]) for reference in references}
    secret = manifests["Secret"]
    assert used == {(secret["metadata"]["name"], key) for key in secret["stringData"]}


def test_pods_share_the_bucket_once_the_secret_is_filled_in(manifests, pod, s3, start_daemon, tmp_path):
    [container] = pod["containers"]
    tokens = tmp_path / "tokens"
    filled_in = {**s3.env, "FONTBAKE_S3_URL": s3.url, "FONTBAKE_TOKENS": str(tokens)}
    env = {entry["name"]: filled_in.get(entry["name"]) or entry["value"] for entry in container["env"]}
    env |= {"AWS_SESSION_TOKEN": "", "no_proxy": "*"}
    tokens.write_text(manifests["Secret"]["stringData"]["tokens"])
    assert "token" in run(*Daemon(tmp_path).command, env=env, status=1)

    tokens.write_text("write filled-in\n")
    first, second = start_daemon(env=env), start_daemon(env=env)
    assert check_main_job(first, "filled-in") == 201
    assert check_main_job(second, "filled-in") == 200
    s3.responsive.clear()
    for probe in "startupProbe", "readinessProbe", "livenessProbe":
        first.get(container[probe]["httpGet"]["path"], {"Host": "192.0.2.7:8080"}).expect(200)
