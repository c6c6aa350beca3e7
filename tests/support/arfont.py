"""Reads an Artery Font file, and checks its lengths and its checksum."""
import struct
import zlib


def read_arfont(data):
    """Its variants and its images."""
    assert data[:16] == b"ARTERY/FONT".ljust(16, b"\0")
    assert struct.unpack_from("<4I", data, 16) == (0x4d276a5c, 1, 0, 0x14)
    variant_count, variants_length, image_count, images_length = struct.unpack_from("<4I", data, 56)
    at, variants, images = 112, [], []
    for _ in range(variant_count):
        code_type, image_type, *metrics, name_length, _, glyph_count, pair_count = struct.unpack_from(
            "<8x2I32x9f92x4I", data, at)
        name = data[at + 192:][:name_length].decode()
        at += 192 + (name_length and name_length // 4 * 4 + 4)
        glyphs = list(struct.iter_unpack("<2I10f", data[at:at + 48 * glyph_count]))
        at += 48 * glyph_count
        pairs = list(struct.iter_unpack("<2I2f", data[at:at + 16 * pair_count]))
        at += 16 * pair_count
        variants.append({"name": name, "types": (code_type, image_type), "metrics": metrics, "glyphs": glyphs,
                         "pairs": pairs})
    assert at == 112 + variants_length
    for _ in range(image_count):
        *header, size = struct.unpack_from("<4x7Ii24xI", data, at)
        images.append((header, data[at + 64:][:size]))
        at += 64 + (size + 3) // 4 * 4
    assert at == 112 + variants_length + images_length
    assert struct.unpack("<4xI16x2I", data[at:]) == (0x55ccb363, len(data), zlib.crc32(data[:-4]) ^ 0xffffffff)
    return variants, images
