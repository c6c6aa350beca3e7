"""What the tests of the installed files and of the container image share."""
import os
import re
import subprocess

from support.baked import bake
from support.paths import ROBOTO, ROOT
from support.service.daemon import MULTIPART, encode_multipart, make_auth_headers

VERSION = re.search(r'#define FB_VERSION "(.*)"', (ROOT / "lib/include/fontbake.h").read_text())[1]
# No more, because a make that runs the tests exports its variables, such as BUILD and DESTDIR.
USER_ENVIRONMENT = {name: value for name, value in os.environ.items()
                    if name.startswith(("PATH", "HOME", "TMPDIR", "BUILDAH_", "CONTAINERS_"))}


def run(*command, cwd=None, env=None, status=0):
    """All that a command prints. It must end with that status."""
    result = subprocess.run([*map(str, command)], cwd=cwd, env={**USER_ENVIRONMENT, **(env or {})}, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=900)
    assert result.returncode == status, result.stdout
    return result.stdout


def bake_main_job():
    """The files of the README's job, from the checkout's own build."""
    return bake(ROBOTO, {"type": "msdf"}).files


def check_main_job(daemon, token=None):
    """Runs the README's job through a daemon, and returns the reply's status."""
    headers = {**MULTIPART, **(make_auth_headers(token) if token else {})}
    body = encode_multipart([("font", ROBOTO), ("params", {"type": "msdf"})])
    reply = daemon.post("/v1/atlases", body, headers, archive="tar")
    assert reply.status in (200, 201), reply.body
    assert reply.files == bake_main_job()
    return reply.status
