"""Fonts with seeded corruption, through the HTTP API."""
import collections
import random
import struct

from support.inputs.small_fonts import TEXT, make_small_fonts
from support.paths import ROBOTO

SAMPLES = 200
EDGE_VALUES = [0, 1, 0x7fff, 0x8000, 0xfffe, 0xffff]
BAKES = [{}, {"type": "msdf"}, {"hinting": "full", "outline": {"width": 1}}, {"strings": {"a": TEXT}},
         {"type": "mono", "formats": ["fnt-binary", "csv", "c"]}]


def get_table_spans(data):
    """The start and length of each table, or of the whole file if it has no plain directory."""
    directory = struct.unpack_from(">I", data, 12)[0] if data[:4] == b"ttcf" else 0
    if data[directory:directory + 4] not in (b"\0\1\0\0", b"OTTO"):
        return [(0, len(data))]
    (count,) = struct.unpack_from(">H", data, directory + 4)
    spans = [struct.unpack_from(">II", data, directory + 20 + 16 * index) for index in range(count)]
    return [span for span in spans if span[1] > 2]


def corrupt_font(data, rng):
    """Changes 16-bit words inside tables, more often near their starts, where counts and offsets stand."""
    result, spans = bytearray(data), get_table_spans(data)
    for _ in range(rng.randint(1, 8)):
        start, length = rng.choice(spans)
        at = start + (int(rng.random() ** 2 * (length - 2)) & ~1)
        (old,) = struct.unpack_from(">H", result, at)
        new = rng.choice([rng.choice(EDGE_VALUES), rng.getrandbits(16), old + 2, old - 2, old ^ 0x100])
        struct.pack_into(">H", result, at, new & 0xffff)
    return bytes(result[:rng.randrange(len(result))] if rng.random() < 0.05 else result)


def test_200_corrupt_fonts_are_baked_or_rejected_and_the_daemon_stays_healthy(daemon):
    fonts, outcomes = list(make_small_fonts().items()), collections.Counter()
    for seed in range(SAMPLES):
        rng, (name, data) = random.Random(seed), fonts[seed % len(fonts)]
        params = {"size": 16, "charset": {"text": TEXT}, "missing": "report", **rng.choice(BAKES)}
        reply = daemon.bake(corrupt_font(data, rng), params)
        outcome = "baked" if reply.status < 300 else reply.json["code"]
        assert reply.status < 500, (seed, name, reply.body)
        assert outcome not in ("crashed", "forbidden_call", "timeout"), (seed, name, reply.body)
        if outcome == "baked":
            assert daemon.get(f"{reply.location}/preview", text=TEXT).status in (200, 422), (seed, name)
        outcomes[outcome] += 1
    assert outcomes["baked"] > SAMPLES / 3, outcomes
    assert outcomes["bad_font"] > SAMPLES / 10, outcomes
    daemon.get("/healthz").expect(200)
    daemon.bake(ROBOTO).expect(201)
