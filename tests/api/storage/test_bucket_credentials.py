"""Roles. Every provider here is a mock on loopback; tests/unit/test_aws_config.c covers the default URLs."""
import contextlib
import time

import pytest

from support.baked import run_fontbake
from support.paths import FONTBAKED, ROBOTO
from support.service.daemon import wait_until
from support.service.fake_s3 import SECRET, make_error_response
from support.service.mock_credentials import MockCredentialProvider


@pytest.fixture
def provider(s3, tmp_path):
    with contextlib.closing(MockCredentialProvider(s3, tmp_path / "token")) as server:
        yield server


@pytest.fixture(params=["container", "web_identity"])
def environment(request, provider, s3):
    return {**provider.get_environment(request.param), "FONTBAKE_S3_URL": s3.url}


def query_bucket(node):
    return node.get(f"/v1/fonts/{'0' * 64}")


def start_and_get_error(tmp_path, environment):
    result = run_fontbake("--listen", "127.0.0.1:0", "--data", tmp_path / "data", env=environment, program=FONTBAKED)
    assert result.returncode == 1
    return result.stderr


def test_credentials_are_fetched_once_and_never_logged(start_daemon, environment, provider, s3):
    node = start_daemon(env=environment)
    font = node.add_font(ROBOTO)
    node.stop()
    assert f"v1/fonts/{font}" in s3.objects
    assert provider.request_count == 1
    assert [secret for secret in (SECRET, provider.token, *s3.sessions) if secret in node.log] == []


def test_credentials_are_refreshed_before_they_expire_with_the_rotated_token(start_daemon, environment, provider, s3):
    provider.lifetime_seconds = 4
    node = start_daemon(env=environment)
    provider.lifetime_seconds = 3600
    provider.rotate_token("second")
    wait_until(lambda: query_bucket(node).expect(404) and s3.sessions[s3.used_tokens[-1]] > time.time() + 60)
    assert node.get_status()["bucket"]["failures"] == 0


def test_a_session_that_the_bucket_reports_as_expired_is_replaced(start_daemon, environment, s3):
    node = start_daemon(env=environment)
    s3.sessions.update(dict.fromkeys(s3.sessions, 0))
    wait_until(lambda: query_bucket(node).status == 404)
    assert len(s3.sessions) == 2


def test_a_provider_outage_matters_only_after_the_expiration(start_daemon, environment, provider, s3):
    provider.lifetime_seconds = 4
    node = start_daemon(env=environment)
    provider.error_response = (500, b"")
    wait_until(lambda: query_bucket(node).status == 503)
    assert time.time() >= max(s3.sessions.values())
    assert "returned 500" in wait_until(lambda: node.get_status()["bucket"]["reason"])
    provider.error_response, provider.lifetime_seconds = None, 3600
    wait_until(lambda: node.get("/readyz").status == 200)


@pytest.mark.parametrize("response, cause", [
    (make_error_response(403, "AccessDenied"), "403 AccessDenied"), ((200, b"{}"), "malformed credentials"),
    ((302, b"", {"Location": "/other"}), "returned 302")])
def test_a_permanent_provider_error_stops_the_start(tmp_path, environment, provider, response, cause):
    provider.error_response = response
    assert cause in start_and_get_error(tmp_path, environment)


def test_a_missing_token_file_stops_the_start(tmp_path, environment, provider):
    provider.token_path.unlink()
    assert "_TOKEN_FILE: No such file" in start_and_get_error(tmp_path, environment)


def test_the_container_endpoint_is_reached_without_a_proxy_and_with_a_token_variable(start_daemon, provider, s3):
    environment = {**provider.get_environment("container"), "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": "",
                   "AWS_CONTAINER_CREDENTIALS_FULL_URI": provider.url.replace("127.0.0.1", "localhost"),
                   "http_proxy": f"http://127.0.0.1:{s3.server_port}", "no_proxy": "127.0.0.1"}
    start_daemon("--s3-url", s3.url, env=environment).get("/readyz").expect(200)
