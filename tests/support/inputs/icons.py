"""Images for the tests of icons."""
import io
import struct
import zlib

import numpy as np
from PIL import Image


def make_noise(width, height, seed=0):
    """Straight RGBA as [row, column, channel], without a clear texel."""
    return np.random.default_rng(seed).integers(1, 256, (height, width, 4), dtype=np.uint8)


def encode_png(image, **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, **{"format": "PNG", **options})
    return file.getvalue()


def make_raw_png(width, height, depth, color_type, rows, interlaced=False, **chunks):
    """For what Pillow cannot write."""
    def make_chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, interlaced)
    more = b"".join(make_chunk(kind.encode(), data) for kind, data in chunks.items())
    texels = zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + make_chunk(b"IHDR", header) + more + make_chunk(b"IDAT", texels) + make_chunk(b"IEND",
                                                                                                                b"")
