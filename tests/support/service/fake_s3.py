"""As much of S3 as the daemon uses, in memory and on loopback, with fault injection. It checks every signature."""
import contextlib
import hashlib
import hmac
import re
import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, urlsplit

KEY_ID, SECRET, REGION = "TESTKEY", "a/secret+with:marks", "eu-north-1"
PAGE_SIZE = 2  # S3 may give fewer names than were asked for.
TOKEN_MARKS = "1+/="  # Its continuation tokens are base64.
ACCESS_CHECK_PREFIX = "v1/uses/none/"  # Where a node checks its permissions.
CANCEL_REQUEST_PREFIX = "v1/recalls/"  # Which a busy node lists each second.
# Cleared, so that no test reaches a real credential provider.
ROLE_VARIABLES = ("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
                  "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE")
LOST = "lost"  # As a fault: the request is carried out, and the connection closes without a reply.


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def compute_etag(data):
    return f'"{hashlib.md5(data).hexdigest()}"'


def compute_signature(request, scope, names):
    """AWS Signature Version 4."""
    url = urlsplit(request.path)
    query = sorted(f"{quote(name, '')}={quote(value, '')}" for name, value in parse_qsl(url.query, True))
    headers = [f"{name}:{request.headers[name].strip()}" for name in names.split(";")]
    canonical = [request.command, url.path, "&".join(query), *headers, "", names,
                 request.headers["x-amz-content-sha256"]]
    text = ["AWS4-HMAC-SHA256", request.headers["x-amz-date"], scope, sha256("\n".join(canonical).encode())]
    key = f"AWS4{SECRET}".encode()
    for part in [*scope.split("/"), "\n".join(text)]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


def make_error_response(status, code, more=""):
    return status, f'<?xml version="1.0"?>\n<Error><Code>{code}</Code>{more}</Error>'.encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        response = self.server.handle_request(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.close_connection = response is None
        if response:
            status, body, *more = response
            headers = more.pop() if more and isinstance(more[-1], dict) else {}
            promised_size = more
            self.close_connection = bool(promised_size)
            self.send_response(status)
            self.send_header("Content-Length", sum(promised_size) or len(body))
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_PUT = do_DELETE = do_GET

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class FakeS3(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/fonts"
        self.env = {"AWS_ACCESS_KEY_ID": KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET, "AWS_REGION": REGION,
                    "AWS_SESSION_TOKEN": "", "no_proxy": "*", **dict.fromkeys(ROLE_VARIABLES, "")}
        self.objects, self.requests, self.faults, self.token = {}, [], [], None
        self.deleted = set()
        self.ignored_headers = set()
        self.sessions, self.used_tokens = {}, []  # The first maps a role's session tokens to their expiration times.
        self.persistent_faults = {}  # Answers by pattern, for every request that matches, access checks too.
        self.lock = threading.Lock()
        self.responsive = threading.Event()  # Requests hang while it is clear.
        self.responsive.set()
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def close(self):
        self.responsive.set()
        self.shutdown()
        self.server_close()

    def fail(self, pattern, *responses):
        """The next requests that match "METHOD name" get these: (status, body[, its stated size][, headers]), LOST, or
        None for no reply. Access checks and cancel polls are asynchronous, so they are "CHECK METHOD" here, and
        self.requests leaves them out."""
        self.faults += [(pattern, response) for response in responses]

    def count(self, pattern):
        return sum(bool(re.match(pattern, line)) for line in self.requests)

    def handle_request(self, request, body):
        url = urlsplit(request.path)
        bucket, _, name = url.path[1:].partition("/")
        line = f"{request.command} {name}"
        target = name or dict(parse_qsl(url.query)).get("prefix", "")
        is_check = target.startswith((ACCESS_CHECK_PREFIX, CANCEL_REQUEST_PREFIX))
        if not is_check:
            self.requests.append(line)
        self.responsive.wait()
        for pattern, response in list(self.persistent_faults.items()):
            if re.match(pattern, line):
                return response
        line = f"CHECK {request.command}" if is_check else line
        with self.lock:
            if fault := next((fault for fault in self.faults if re.match(fault[0], line)), None):
                self.faults.remove(fault)
                if fault[1] != LOST:
                    return fault[1]
            response = self.serve(request, bucket, name, body)
            return None if fault else response

    def serve(self, request, bucket, name, body):
        url = urlsplit(request.path)
        if bucket != "fonts":
            return make_error_response(404, "NoSuchBucket")
        if auth_error := self.get_auth_error(request, body):
            return auth_error
        return self.apply_operation(request, name, body) if name else self.list(url.query)

    def get_auth_error(self, request, body):
        key_id, scope, names, given = re.fullmatch(
            r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), ?SignedHeaders=(\S+), ?Signature=(\w+)",
            request.headers["Authorization"]).groups()
        if not scope.endswith(f"/{REGION}/s3/aws4_request"):
            return make_error_response(400, "AuthorizationHeaderMalformed", f"<Region>{REGION}</Region>")
        must_be_signed = {name.lower() for name in request.headers if re.match("(?i)host|x-amz-", name)}
        if key_id != KEY_ID or given != compute_signature(request, scope,
                                                          names) or must_be_signed - set(names.split(";")):
            return make_error_response(403, "SignatureDoesNotMatch")
        token = request.headers["x-amz-security-token"]
        self.used_tokens.append(token)
        if token not in (self.sessions or [self.token]):
            return make_error_response(400, "InvalidToken")
        if self.sessions and time.time() >= self.sessions[token]:
            return make_error_response(400, "ExpiredToken")
        if request.headers["x-amz-content-sha256"] != sha256(body):
            return make_error_response(400, "XAmzContentSHA256Mismatch")
        return None

    def check_preconditions(self, request, name):
        for header in self.ignored_headers:
            del request.headers[header]
        if request.command == "DELETE":  # MinIO ignores conditions on it.
            return None
        if request.headers["If-None-Match"] == "*" and name in self.objects:
            return make_error_response(412, "PreconditionFailed")
        if expected := request.headers["If-Match"]:
            if name not in self.objects:
                return make_error_response(404, "NoSuchKey")
            if expected != compute_etag(self.objects[name]):
                return make_error_response(412, "PreconditionFailed")
        return None

    def apply_operation(self, request, name, body):
        if unmet := self.check_preconditions(request, name):
            return unmet
        if request.command == "PUT":
            self.objects[name] = body
            return 200, b"", {"ETag": compute_etag(body)}
        if request.command == "DELETE":
            self.objects.pop(name, None)
            self.deleted.add(name)
            return 204, b""
        if name not in self.objects:
            return make_error_response(404, "NoSuchKey")
        if request.headers["Range"] == "bytes=0-0":
            return (206, self.objects[name][:1]) if self.objects[name] else make_error_response(416, "InvalidRange")
        return 200, self.objects[name], {"ETag": compute_etag(self.objects[name])}

    def list(self, query):
        """Names in self.deleted count towards a page of a listing but are omitted from it, as a versioned bucket's
        delete markers do."""
        query = dict(parse_qsl(query))
        after = query.get("continuation-token", "").removeprefix(TOKEN_MARKS) or query.get("start-after", "")
        names = [name for name in sorted({*self.objects, *self.deleted})
                 if name.startswith(query["prefix"]) and name > after]
        page, more = names[:PAGE_SIZE], len(names) > PAGE_SIZE
        items = "".join(f"<Contents><Key>{escape(name)}</Key><ETag>{escape(compute_etag(self.objects[name]))}</ETag>"
                        f"<Size>{len(self.objects[name])}</Size></Contents>" for name in page if name in self.objects)
        items += f"<NextContinuationToken>{TOKEN_MARKS}{page[-1]}</NextContinuationToken>" if more else ""
        items += f"<IsTruncated>{str(more).lower()}</IsTruncated>"
        return 200, f"<ListBucketResult>{items}</ListBucketResult>".encode()
