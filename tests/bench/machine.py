"""What the benchmarks run on."""
import os
import platform
import re
from pathlib import Path


def _read_cpuinfo(key: str) -> str:
    found = re.search(rf"^{key}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def has_flags(flags: set[str]) -> bool:
    return flags <= set(_read_cpuinfo("flags").split())


def describe_machine() -> str:
    return f"{_read_cpuinfo('model name') or platform.machine()}, {len(os.sched_getaffinity(0))} logical cores"
