"""Compressed KTX2 pages, as WebGL2 in Chromium decodes them."""
import base64
import json
import struct
import subprocess

import numpy as np

from support.paths import ROOT


def decode_in_webgl(files):
    """For each file its levels, as [row, column, channel] from 0 to 255, not rounded."""
    request = json.dumps([base64.b64encode(data).decode() for data in files])
    reply = subprocess.run(["node", ROOT / "tests/support/decode_ktx2.js"], input=request, text=True, check=True,
                           stdout=subprocess.PIPE, timeout=300).stdout
    widths = [struct.unpack_from("<I", data, 20)[0] for data in files]
    return [[255 * np.frombuffer(base64.b64decode(level), "<f4").reshape(-1, width >> number, 1)
             for number, level in enumerate(levels)] for width, levels in zip(widths, json.loads(reply))]
