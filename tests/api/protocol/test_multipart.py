"""Forms as real clients write them. tests/unit/test_multipart.c has the grammar."""
import base64
import json
import subprocess

import pytest

from support.paths import ROBOTO, ROOT
from support.service.daemon import TIMEOUT, to_bytes

PARAMS = '{"size": 12}'
FRENCH = '{"ü": "\\u00e9"}'.encode()  # As JSON it adds é; as plain text it would add ü.
WITH_FRENCH = "20-7e,e9"
FORM = "Content-Disposition: form-data; "
OCTETS = "\r\nContent-Type: application/octet-stream"
FONT = (FORM + "name=font", ROBOTO)


def encode_form(parts, boundary="B"):
    """The body for a list of (headers, value)."""
    return b"".join(f"--{boundary}\r\n{headers}\r\n\r\n".encode() + to_bytes(value) + b"\r\n"
                    for headers, value in parts) + f"--{boundary}--\r\n".encode()


def post(daemon, parts, parameters="boundary=B"):
    return daemon.post("/v1/atlases", encode_form(parts), {"Content-Type": f"multipart/form-data; {parameters}"})


def get_charset_ranges(reply):
    return reply.expect(201).json["params"]["charset"]["ranges"]


# The headers that PowerShell 7.6 on .NET 10 and Apache HttpClient 4.5 were seen to send.
RECORDED = {
    "dotnet": ('boundary="B"', [
        (FORM + "name=text; filename=\"=?utf-8?B?ZnJhbsOnYWlzLmpzb24=?=\"; filename*=utf-8''fran%C3%A7ais.json"
         + OCTETS, FRENCH),
        (FORM + "name=font; filename=R.ttf; filename*=utf-8''R.ttf" + OCTETS, ROBOTO),
        (f"Content-Type: text/plain; charset=utf-8\r\n{FORM}name=params", PARAMS)]),
    "apache": ("boundary=B; charset=UTF-8", [
        (f'{FORM}name="font"; filename="R.ttf"{OCTETS}\r\nContent-Transfer-Encoding: binary', ROBOTO),
        (f'{FORM}name="params"\r\nContent-Type: text/plain; charset=ISO-8859-1\r\nContent-Transfer-Encoding: 8bit',
         PARAMS),
        (f'{FORM}name="text"; filename="fr.json"{OCTETS}\r\nContent-Transfer-Encoding: binary', FRENCH)]),
}


@pytest.mark.parametrize("client", RECORDED)
def test_a_recorded_form_bakes(daemon, client):
    parameters, parts = RECORDED[client]
    assert get_charset_ranges(post(daemon, parts, parameters)) == WITH_FRENCH


JAVASCRIPT = """
import { readFileSync } from "node:fs";
const [url, ...paths] = process.argv.slice(1);
const given = [url, ...paths.map((path) => readFileSync(path, "base64")), paths[1]];
async function send([url, font, text, name]) {
  const file = (base64) => new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]);
  const body = new FormData();
  body.append("font", file(font), "R.ttf");
  body.append("text", file(text), name);
  return (await fetch(`${url}/v1/atlases`, { method: "POST", body })).text();
}
"""
IN_NODE = JAVASCRIPT + "console.log(await send(given));"
IN_CHROMIUM = JAVASCRIPT + """
const browser = await (await import("./tests/support/chromium.js")).launchChromium();
const page = await browser.newPage();
await page.goto(`${url}/healthz`);
console.log(await page.evaluate(send, given));
await browser.close();
"""
IN_PYTHON = """
import email.message, email.policy, pathlib, sys, urllib.request
form = email.message.EmailMessage(email.policy.HTTP.clone(max_line_length=60))
form.set_type("multipart/form-data")
for name, path in zip(["font", "text"], sys.argv[2:]):
    part = email.message.MIMEPart(form.policy)
    part.set_content(pathlib.Path(path).read_bytes(), "application", "octet-stream")
    part.add_header("Content-Disposition", "form-data", name=name, filename=path)
    form.attach(part)
body = form.as_bytes().partition(b"\\r\\n\\r\\n")[2]
request = urllib.request.Request(sys.argv[1] + "/v1/atlases", body, {"Content-Type": form["Content-Type"]})
print(urllib.request.urlopen(request).read().decode())
"""


@pytest.mark.parametrize("client", ["curl", "python", "node", pytest.param("chromium", marks=pytest.mark.slow)])
def test_a_real_client_bakes_a_file_with_an_awkward_name(daemon, tmp_path, client):
    text = tmp_path / 'fran"çais 100%.json'
    text.write_bytes(FRENCH)
    given = [daemon.url, ROBOTO, text]
    command = {"curl": ["curl", "-sS", "-F", f"font=@{ROBOTO}", "-F", f"text=@{text}", f"{daemon.url}/v1/atlases"],
               "python": ["/usr/bin/python3", "-c", IN_PYTHON, *given],
               "node": ["node", "--input-type=module", "-e", IN_NODE, *given],
               "chromium": ["node", "--input-type=module", "-e", IN_CHROMIUM, *given]}[client]
    manifest = json.loads(subprocess.check_output(command, cwd=ROOT, timeout=2 * TIMEOUT))
    assert manifest["params"]["charset"]["ranges"] == WITH_FRENCH


@pytest.mark.parametrize("part", [
    (FORM + "name=text; filename=fr.json", FRENCH),
    (FORM + "name=text; filename*=UTF-8''fr.json", FRENCH),
    (FORM + "name=text; filename=fr.json\r\nContent-Transfer-Encoding: base64", base64.encodebytes(FRENCH)),
    (FORM + "name=text\r\nContent-Type: multipart/mixed; boundary=C",
     encode_form([('Content-Disposition: attachment; filename="fr.json"', FRENCH), ("X-Empty: yes", "")], "C")),
], ids=["bare", "extended", "base64", "nested"])
def test_a_text_file_keeps_its_name_and_bytes(daemon, part):
    assert get_charset_ranges(post(daemon, [FONT, part])) == WITH_FRENCH


def test_text_is_never_read_in_the_wrong_charset(daemon):
    def make_parts_with_charset(charset, value):
        return FONT, (f"{FORM}name=text\r\nContent-Type: text/plain; charset={charset}", value)

    reply = post(daemon, [(FORM + "name=_charset_", "UTF-8"), *make_parts_with_charset("ISO-8859-1", "é")])
    assert get_charset_ranges(reply) == WITH_FRENCH
    post(daemon, make_parts_with_charset("Shift_JIS", "plain")).expect(201)
    assert "UTF-8" in post(daemon, make_parts_with_charset("ISO-8859-1", "é".encode("latin-1"))).json["detail"]
    for charset, text in [("GBK", "茅"), ("ISO-2022-JP", "日本")]:  # Both would pass for UTF-8.
        assert charset in post(daemon,
                               make_parts_with_charset(charset, text.encode(charset))).expect(400).json["detail"]
    rejected = post(daemon, [FONT, (FORM + "name=_charset_", "windows-1252")]).expect(400, "unreadable")
    assert '_charset_ is "windows-1252"' in rejected.json["detail"]


def test_another_kind_of_multipart_is_rejected_by_name(daemon):
    rejected = daemon.post("/v1/atlases", encode_form([FONT]), {"Content-Type": "multipart/related; boundary=B"})
    assert "multipart/related" in rejected.expect(400, "unreadable").json["detail"]
