"""MinIO, and nginx with the shipped configuration, on loopback. `make test-cluster` sets MINIO to the server's path."""
import contextlib
import http.client
import os
import re
import socket
import ssl
import subprocess

from support.paths import ROOT
from support.service.daemon import TIMEOUT, Client, wait_until

USER, PASSWORD = "fontbake", "a/secret+for:tests"


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def make_certificate(certificate, key):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key], check=True,
                   capture_output=True)


class Server:
    process = None

    def launch(self, command, directory, is_ready, env=None):
        with (directory / "log").open("ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=env)
        wait_until(lambda: self.process.poll() is not None or is_ready())
        assert self.process.poll() is None, (directory / "log").read_text()

    def close(self):
        if self.process:
            self.process.terminate()
            self.process.wait(TIMEOUT)


class Minio(Server):
    """With TLS, as a real bucket has it."""

    def __init__(self, directory):
        self.directory, self.address = directory, f"127.0.0.1:{find_free_port()}"
        self.url, self.certificate = f"https://{self.address}/fonts", directory / "public.crt"
        make_certificate(self.certificate, directory / "private.key")
        self.env = {"AWS_ACCESS_KEY_ID": USER, "AWS_SECRET_ACCESS_KEY": PASSWORD, "AWS_REGION": "us-east-1",
                    "AWS_SESSION_TOKEN": "", "AWS_CA_BUNDLE": str(self.certificate), "no_proxy": "*"}

    def run_curl(self, *arguments):
        return subprocess.run(["curl", "-fsS", "--noproxy", "*", "--cacert", self.certificate, "--aws-sigv4",
                               "aws:amz:us-east-1:s3", "-u", f"{USER}:{PASSWORD}", "-H",
                               "x-amz-content-sha256: UNSIGNED-PAYLOAD", *arguments], capture_output=True, text=True)

    def has_bucket(self):
        return self.run_curl(self.url).returncode == 0 or self.run_curl("-X", "PUT", self.url).returncode == 0

    def start(self):
        env = {"HOME": self.directory, "MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_ROOT_USER": USER,
               "MINIO_ROOT_PASSWORD": PASSWORD}
        self.launch([os.environ["MINIO"], "server", "--address", self.address, "--certs-dir", self.directory,
                     self.directory / "data"], self.directory, self.has_bucket, env)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def list_object_names(self):
        return re.findall("<Key>(.*?)</Key>", self.run_curl(self.url).stdout)


class Nginx(Server, Client):
    """deploy/nginx.conf, with only its addresses and its certificate's directory changed."""

    def __init__(self, directory, nodes):
        self.directory, self.port = directory, find_free_port()
        make_certificate(directory / "fullchain.pem", directory / "privkey.pem")
        self.tls = ssl.create_default_context(cafile=directory / "fullchain.pem")
        ports = (node.port for node in nodes)
        site = re.sub(r"10\.0\.0\.\d+:8080", lambda _: f"127.0.0.1:{next(ports)}",
                      (ROOT / "deploy/nginx.conf").read_text())
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}").replace("/etc/fontbake/tls", str(directory))
        assert re.findall(r"listen (\S+)", site) == [f"127.0.0.1:{self.port}"]
        paths = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        user = "user root;" * (os.getuid() == 0)  # Its workers must reach the test's own directory.
        (directory / "nginx.conf").write_text(
            f"daemon off; pid pid; {user} worker_processes 2; events {{}} http {{ access_log off; {paths}\n{site} }}")

    def start(self):
        self.launch(["/usr/sbin/nginx", "-p", self.directory, "-c", "nginx.conf", "-e", "stderr"], self.directory,
                    (self.directory / "pid").exists)

    def connect(self):
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=TIMEOUT, context=self.tls)


@contextlib.contextmanager
def run_server(server):
    with contextlib.closing(server):
        server.start()
        yield server
