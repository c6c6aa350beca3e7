"""A container credential endpoint (GET) and an STS endpoint (POST) on loopback, which issue sessions of a mock S3."""
import json
import threading
import time
from datetime import datetime, timezone
from http.server import ThreadingHTTPServer
from urllib.parse import parse_qsl

from support.service.fake_s3 import KEY_ID, SECRET, Handler

ROLE_ARN = "arn:aws:iam::123456789012:role/font+bake"


class ProviderHandler(Handler):
    do_POST = Handler.do_GET


class MockCredentialProvider(ThreadingHTTPServer):
    def __init__(self, s3, token_path):
        super().__init__(("127.0.0.1", 0), ProviderHandler)
        self.s3, self.token_path = s3, token_path
        self.url = f"http://127.0.0.1:{self.server_port}/credentials"
        self.lifetime_seconds, self.error_response, self.request_count = 3600, None, 0
        self.rotate_token("first+token/=&")
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def rotate_token(self, token):
        self.token = token
        self.token_path.write_text(f"{token}\n")

    def get_environment(self, source):
        variables = {
            "container": {"AWS_CONTAINER_CREDENTIALS_FULL_URI": self.url,
                          "AWS_CONTAINER_AUTHORIZATION_TOKEN": self.token,
                          "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": str(self.token_path)},
            "web_identity": {"AWS_WEB_IDENTITY_TOKEN_FILE": str(self.token_path), "AWS_ROLE_ARN": ROLE_ARN,
                             "AWS_ROLE_SESSION_NAME": "node@1"}}
        return {**self.s3.env, "AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "", "AWS_ENDPOINT_URL_STS": self.url,
                **variables[source]}

    def is_authorized(self, request, body):
        if request.command == "GET":
            return request.headers["Authorization"] == self.token
        return dict(parse_qsl(body.decode())) == {
            "Action": "AssumeRoleWithWebIdentity", "Version": "2011-06-15", "RoleArn": ROLE_ARN,
            "RoleSessionName": "node@1", "WebIdentityToken": self.token}

    def handle_request(self, request, body):
        self.request_count += 1
        if self.error_response:
            return self.error_response
        if not self.is_authorized(request, body):
            return 400, b"<ErrorResponse><Error><Code>InvalidIdentityToken</Code></Error></ErrorResponse>"
        session_token = f"session/{len(self.s3.sessions)}+="
        self.s3.sessions[session_token] = expires_at = int(time.time()) + self.lifetime_seconds
        fields = {"AccessKeyId": KEY_ID, "SecretAccessKey": SECRET,
                  "Expiration": f"{datetime.fromtimestamp(expires_at, timezone.utc):%Y-%m-%dT%H:%M:%SZ}"}
        if request.command == "GET":
            return 200, json.dumps({**fields, "Token": session_token}).encode()
        fields["SessionToken"] = session_token
        xml = "".join(f"<{name}>{value}</{name}>\n" for name, value in fields.items())
        return 200, ("<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult>"
                     f"<Credentials>{xml}</Credentials>"
                     "</AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>").encode()
