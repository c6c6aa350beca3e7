"""Hits, lists and searches in a store of 100,000 real bakes, beside the same in one of 10,000.

Nearly all of its time goes to those bakes, each of which starts a worker process and syncs the store, however few
the repeats.
"""
import json
import random
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from .bakes import LATIN
from .servers import Service, make_scratch_directory, run_daemon, run_wrk
from .table import Table

PROGRAMS = ["fontbake", "fontbaked"]
SMALL, LARGE, HOT_KEY_COUNT, CLIENTS = 10_000, 100_000, 1000, 4
# Each bake leaves a job too. A search that matches nothing, or only the oldest item, reads every row.
SEARCHES = {
    "Atlases, a word that all have": "/v1/atlases?q=n",
    "Atlases, the same with `brief`": "/v1/atlases?q=n&brief=true",
    "Atlases, only the oldest": "/v1/atlases?q=n0",
    "Atlases, no match": "/v1/atlases?q=n+nothing",
    "Jobs, no match": "/v1/jobs?q=n+nothing",
    "Jobs, a state that all have": "/v1/jobs?state=done",
    "Jobs, states that none has": "/v1/jobs?state=queued,running,failed",
}
SEARCH_REPEATS = 21
REPORT_EVERY = 5000


def fill_store(directory: Path, numbers: range) -> list[str]:
    """Bakes a tiny atlas for each number, and returns the requests that ask for them again."""
    with run_daemon(directory) as service:
        font = service.json("POST", "/v1/fonts", LATIN.font.read_bytes())["id"]
        bodies = [json.dumps({"font": font, "size": 8, "charset": {"text": "ab"}, "name": f"n{n}"}) for n in numbers]

        def bake_share(index: int) -> None:
            client = Service(service.port, service.pid)
            for number, body in zip(numbers[index::CLIENTS], bodies[index::CLIENTS]):
                client.request("POST", "/v1/atlases", body, expect=201)
                if number % REPORT_EVERY == 0:
                    print(f"large_store: baked {number:,} of {LARGE:,} atlases", file=sys.stderr)

        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(bake_share, range(CLIENTS)))
    return [f"/v1/atlases {body}" for body in bodies]


def measure(directory: Path, hits: list[str]) -> list[float]:
    rng = random.Random(1)
    pages = [f"/v1/atlases?cursor={rng.randrange(200, len(hits))}" for _ in range(HOT_KEY_COUNT)]
    with run_daemon(directory) as service:
        return [run_wrk(service.port, requests).per_second
                for requests in (rng.sample(hits, HOT_KEY_COUNT), rng.sample(hits, len(hits)), pages)]


def time_search_ms(service: Service, target: str) -> float:
    started = time.perf_counter()
    service.request("GET", target, expect=200)
    return (time.perf_counter() - started) * 1000


def make_search_table(directory: Path) -> Table:
    table = Table(f"Searching {LARGE:,} atlases and jobs", ["Request", "Milliseconds"])
    with run_daemon(directory) as service:
        for name, target in SEARCHES.items():
            taken = median(time_search_ms(service, target) for _ in range(SEARCH_REPEATS))
            table.add(name, f"{taken:.1f}")
    return table


def make_tables(repeats: int) -> Iterator[Table]:
    with make_scratch_directory() as small, make_scratch_directory() as large:
        small_hits = fill_store(small, range(SMALL))
        shutil.copy(small / "fontbake.db", large)
        large_hits = small_hits + fill_store(large, range(SMALL, LARGE))
        rounds = [measure(small, small_hits) + measure(large, large_hits) for _ in range(repeats)]
        searches = make_search_table(large)
    rates = [median(column) for column in zip(*rounds)]
    table = Table("A large store", ["Requests a second", f"{SMALL:,} atlases", f"{LARGE:,} atlases", "Times as slow"])
    names = [f"Hits on {HOT_KEY_COUNT:,} atlases", "Hits on all atlases in turn", "Lists of 100, from anywhere"]
    for name, few, many in zip(names, rates, rates[len(names):]):
        table.add(name, f"{few:,.0f}", f"{many:,.0f}", f"{few / many:.2f}")
    yield table
    yield searches
