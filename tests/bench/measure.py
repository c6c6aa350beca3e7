"""Running a program and reading what it cost from the kernel's accounts."""
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

BUILD = Path(os.environ["FONTBAKE_BUILD"])


@dataclass(frozen=True)
class Run:
    cpu: float  # Seconds, user and system, of all threads.
    wall: float  # Seconds.
    peak_memory: int  # Resident bytes. Never less than this interpreter's, from which the program is started.
    stdout: str
    stderr: str

    def json(self) -> Any:
        return json.loads(self.stdout)


class Runs(list[Run]):
    """Repeats of one measurement."""

    def median(self, figure: Callable[[Run], float]) -> float:
        return median(map(figure, self))

    @property
    def cpu(self) -> float:
        return self.median(lambda run: run.cpu)

    @property
    def wall(self) -> float:
        return self.median(lambda run: run.wall)

    @property
    def reported_cpu(self) -> float:
        """For a driver, which times only a part of its work."""
        return self.median(lambda run: run.json()["cpu_seconds"])


def run(program: str, *arguments: object, env: Mapping[str, str] | None = None) -> Run:
    """Runs a program of the build directory to its end. If it fails, so does the benchmark."""
    command = [str(BUILD / program), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr, env={**os.environ, **(env or {})})
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} ended with status {process.returncode}:\n{stderr.read()}")
        return Run(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024, stdout.read(), stderr.read())


def run_interleaved(repeats: int, measurements: Sequence[Callable[[], Run]]) -> list[Runs]:
    """Repeats the measurements in rotation, so that a change in the machine's load falls on all alike."""
    rounds = [[measure() for measure in measurements] for _ in range(repeats)]
    return [Runs(runs) for runs in zip(*rounds)]
