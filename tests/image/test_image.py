"""The container image. tests/image/run builds it, and runs these in a network of their own."""
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
import yaml

from support.paths import ROOT
from support.service.daemon import TIMEOUT, Daemon, make_auth_headers
from support.shipped import USER_ENVIRONMENT, check_main_job, run

IMAGE = "localhost/fontbake"
TOKEN = "image-test"


class Container:
    """buildah runs commands in an image, but leaves its entry point, volumes and health check to the caller."""

    def __init__(self):
        self.settings = json.loads(run("buildah", "inspect", "--type=image", IMAGE))["Docker"]["config"]
        self.name = run("buildah", "from", "--pull-never", IMAGE).strip()

    def make_command(self, *words, options=()):
        return ["buildah", "run", "--cap-drop=ALL", *options, self.name, "--", *words]

    def check_health(self, status, options=()):
        kind, line = self.settings["Healthcheck"]["Test"]
        assert kind == "CMD-SHELL"
        run(*self.make_command("sh", "-c", line, options=options), status=status)


class ContainedDaemon(Daemon):
    def __init__(self, directory, container, options):
        super().__init__(directory)
        self.command = container.make_command(*container.settings["Entrypoint"], options=options)
        self.env = USER_ENVIRONMENT

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        os.kill(self.pid, signal.SIGTERM)
        self.process.communicate(timeout=TIMEOUT)
        assert self.process.returncode == 0, self.log

    @property
    def pid(self):
        """Of the daemon, below buildah's own processes."""
        pid = self.process.pid
        while Path(f"/proc/{pid}/comm").read_text() != "fontbaked\n":
            [pid] = "".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
        return int(pid)


@pytest.fixture(scope="module")
def container():
    return Container()


@pytest.fixture
def compose_options(container, tmp_path):
    """The variables, secret and volume of the Compose file, as Compose reads it."""
    resolved = subprocess.check_output(["docker-compose", "-f", ROOT / "docker/compose.yaml", "config"])
    service = yaml.safe_load(resolved)["services"]["fontbake"]
    [target] = container.settings["Volumes"]
    assert service["volumes"] == [f"data:{target}:rw"]
    tokens, volume = tmp_path / "tokens", tmp_path / "volume"
    tokens.write_text(f"write {TOKEN}\n")
    tokens.chmod(0o644)
    # An engine makes a new volume as a copy of the image's directory, with its owner.
    run("cp", "-a", run("buildah", "mount", container.name).strip() + target, volume)
    [secret] = service["secrets"]
    return [f"--volume={volume}:{target}", f"--volume={tokens}:/run/secrets/{secret['source']}:ro",
            *(f"--env={name}={value}" for name, value in service["environment"].items())]


def test_without_tokens_it_rejects_to_start(container):
    assert "give --tokens FILE" in run(*container.make_command(*container.settings["Entrypoint"]), status=1)


def test_it_bakes_without_root_and_keeps_the_atlas_in_the_volume(container, compose_options, tmp_path):
    with ContainedDaemon(tmp_path, container, compose_options) as daemon:
        assert list(container.settings["ExposedPorts"]) == [f"{daemon.port}/tcp"]
        assert "Uid:\t10001\t10001\t" in Path(f"/proc/{daemon.pid}/status").read_text()
        daemon.get("/v1/status").expect(401)
        assert check_main_job(daemon, TOKEN) == 201
    with ContainedDaemon(tmp_path, Container(), compose_options) as daemon:
        assert len(daemon.get("/v1/atlases", make_auth_headers(TOKEN)).json["items"]) == 1
        assert check_main_job(daemon, TOKEN) == 200


@pytest.mark.parametrize("listen", [[], ["--env=FONTBAKE_LISTEN=0.0.0.0:9000"]], ids=["default port", "other port"])
def test_the_health_check_passes_only_while_the_daemon_runs(container, compose_options, listen, tmp_path):
    with ContainedDaemon(tmp_path, container, compose_options + listen):
        container.check_health(0, listen)
    container.check_health(1, listen)


def test_it_has_certificates_and_no_compiler_or_source(container):
    run(*container.make_command("sh", "-ec",
                                "test -s /etc/ssl/certs/ca-certificates.crt; test ! -e /src; ! command -v cc"))
