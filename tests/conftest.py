import contextlib

import pytest

pytest.register_assert_rewrite("support")

from support.service.daemon import Daemon, MockWorker  # noqa: E402
from support.service.fake_s3 import FakeS3  # noqa: E402


@pytest.fixture
def start_daemon(tmp_path_factory):
    """start_daemon(*flags, env=, program=) gives a running Daemon with an empty store. Each must exit cleanly."""
    with contextlib.ExitStack() as stack:
        def start(*flags, **options):
            started = Daemon(tmp_path_factory.mktemp("daemon"), *flags, **options)
            stack.callback(started.stop)
            return started.start()

        yield start


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


@pytest.fixture
def mock_worker(tmp_path_factory):
    """Use it with start_daemon(program=mock_worker.program)."""
    return MockWorker(tmp_path_factory.mktemp("programs"))


@pytest.fixture
def s3():
    with contextlib.closing(FakeS3()) as server:
        yield server


@pytest.fixture
def start_node(s3, start_daemon):
    """As start_daemon, for a daemon on the bucket of the fixture s3."""
    def start(*flags, env=None, **options):
        return start_daemon("--s3-url", s3.url, *flags, env={**s3.env, **(env or {})}, **options)

    return start
