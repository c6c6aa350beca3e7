"""The daemon's own CPU time and memory for the most expensive request bodies."""
import json
import os
import re
from pathlib import Path

import pytest

from support.paths import ROBOTO

MIB = 1 << 20


def get_cpu_seconds(daemon):
    fields = Path(f"/proc/{daemon.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def get_peak_memory(daemon):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1]) << 10


def repeat_in_list(item, size):
    return "[" + ",".join([item] * (size // (len(item) + 1) - 1)) + "]"


@pytest.mark.plain
@pytest.mark.parametrize("boundary", ["-", "-" * 70, "-" * 1024, "-" * 100 + "x" + "-" * 100], ids=len)
def test_a_body_of_dashes_takes_little_cpu_time(daemon, boundary):
    before = get_cpu_seconds(daemon)
    daemon.post("/v1/atlases", b"-" * (4 * MIB), {"Content-Type": f"multipart/form-data; boundary={boundary}"}) \
        .expect(400, "unreadable")
    assert get_cpu_seconds(daemon) - before < 1


@pytest.mark.plain
@pytest.mark.parametrize("item, status", [
    ("{}", 413), ("[]", 413), ("0", 413), ('""', 413), ('{"\\"":0}', 413),
    # Padded so that they are just within the limit, and are parsed.
    ("{}".ljust(43), 422), ("[]".ljust(31), 422), ("0".ljust(8), 422), ('""'.ljust(19), 422)])
def test_json_takes_at_most_ten_times_its_size(daemon, item, status):
    body, before = repeat_in_list(item, 15 * MIB), get_peak_memory(daemon)
    daemon.post("/v1/atlases", body).expect(status)
    daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("params", '{"size":' + body + "}")]).expect(status)
    assert get_peak_memory(daemon) - before < 10 * len(body)


def test_dense_valid_parameters_are_accepted(daemon):
    params = {"charset": {"glyphs": [40] * 65536}, "strings": {f"s{index}": "a" for index in range(20000)}}
    daemon.bake(ROBOTO, json.dumps(params, separators=(",", ":"))).expect(201)


def test_punctuation_in_a_string_does_not_count_as_values(daemon):
    daemon.bake(ROBOTO, {"charset": {"text": '"' + "{[," * 100000}}).expect(201)


def test_the_body_of_a_name_has_a_small_limit(daemon):
    key = daemon.bake(ROBOTO).expect(201).json["key"]
    daemon.request("PUT", "/v1/names/ui", json.dumps({"key": key}).ljust(MIB)).expect(201)
    detail = daemon.request("PUT", "/v1/names/ui", " " * (MIB + 1)).expect(413, "too_large").json["detail"]
    assert "1048576 bytes" in detail
    daemon.request("PUT", "/v1/names/ui", repeat_in_list("{}", MIB)).expect(413, "too_large")
