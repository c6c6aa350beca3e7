"""A page's mip levels, from its PNGs or its KTX2 file."""
import json
import math
import struct
import subprocess

from support.paths import ROOT


def read_mip_levels(baked, page=0):
    stem = baked.manifest["pages"][page]["file"].removesuffix(".png")
    names = [f"{stem}.png"] + [f"{stem}.mip{n}.png" for n in range(1, baked.manifest["params"].get("mipmaps", 0) + 1)]
    return [baked.read_image(name) for name in names]


def read_ktx2(data):
    return json.loads(subprocess.run(["node", ROOT / "tests/support/read_ktx2.js"], input=data, check=True,
                                     stdout=subprocess.PIPE).stdout)


def assert_levels_follow_from_the_smallest(data, count, alignment):
    """The specification leaves no choice of offsets, and ktx-parse does not check them."""
    end = sum(struct.unpack_from("<II", data, 56))
    for level in reversed(range(count)):
        offset, size, uncompressed_size = struct.unpack_from("<QQQ", data, 80 + 24 * level)
        assert (offset, uncompressed_size) == (math.ceil(end / alignment) * alignment, size)
        assert not any(data[end:offset])
        end = offset + size
    assert end == len(data)
