"""Page checksums, for tests that edit the daemon's database with another SQLite client."""
import struct
import zlib

PAGE_SIZE = 16384


def stamp_changed_pages(path, old_content):
    """Computes the checksums of the pages that differ from old_content, if that has checksums."""
    if old_content[20:21] != b"\x08":
        return
    content = bytearray(path.read_bytes())
    for number, start in enumerate(range(0, len(content), PAGE_SIZE), 1):
        end = start + PAGE_SIZE
        if content[start:end] != old_content[start:end]:
            data = content[start:end - 8]
            content[end - 8:end] = struct.pack("<II", zlib.crc32(data, number), zlib.adler32(data))
    path.write_bytes(content)
