"""A bake through HTTP, stored durably, beside msdfgen's field generation alone."""
import json
import time
from collections.abc import Iterator
from statistics import median

from .bakes import LATIN
from .fields import PEER
from .measure import run
from .servers import Service, make_scratch_directory, run_daemon
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake", "fontbaked", PEER]
BAKES_A_ROUND = 10


def time_bake(service: Service, params: dict[str, object]) -> float:
    start = time.perf_counter()
    manifest = service.request("POST", "/v1/atlases", json.dumps(params), expect=201)
    seconds = time.perf_counter() - start
    service.request("DELETE", f"/v1/atlases/{json.loads(manifest)['key']}")
    return seconds


def make_tables(repeats: int) -> Iterator[Table]:
    theirs, ours = [], []
    with make_scratch_directory() as directory, run_daemon(directory) as service:
        params = {"font": service.json("POST", "/v1/fonts", LATIN.font.read_bytes())["id"], "type": "msdf",
                  "size": 32}
        for _ in range(repeats):
            theirs.append(run(PEER, LATIN.font, "20-7e", 32, 4).json()["cpu_seconds"])
            ours += [time_bake(service, params) for _ in range(BAKES_A_ROUND)]
    share = median(ours) / median(theirs)
    table = Table("A cold bake through HTTP", ["Bake", "msdfgen", "fontbaked, wall time", "Share"])
    table.add("Roboto ASCII, 32 px", format_milliseconds(median(theirs)), format_milliseconds(median(ours)),
              f"{share:.2f}")
    yield table
