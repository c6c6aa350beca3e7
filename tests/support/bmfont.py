"""Readers of BMFont's text, XML and binary forms, which give one structure: {tag: [attributes, ...]}."""
import re
import struct
from collections import defaultdict
from xml.etree import ElementTree


def _parse_values(attributes):
    return {key: int(value) if re.fullmatch(r"-?\d+", value) else value for key, value in attributes}


def read_fnt(data):
    tags = defaultdict(list)
    for line in data.decode().split("\n")[:-1]:
        pairs = re.findall(r' (\w+)=(?:"([^"]*)"|(\S+))', line)
        tags[line.split(" ")[0]].append(_parse_values((key, quoted or bare) for key, quoted, bare in pairs))
    return dict(tags)


def read_xml(data):
    tags = defaultdict(list)
    for element in ElementTree.fromstring(data).iter():
        if element.attrib:
            tags[element.tag].append(_parse_values(element.attrib.items()))
    return dict(tags)


def _split_blocks(data):
    assert data[:4] == b"BMF\3"
    blocks, offset = {}, 4
    while offset < len(data):
        kind, size = struct.unpack_from("<BI", data, offset)
        blocks[kind] = data[offset + 5:offset + 5 + size]
        offset += 5 + size
    assert offset == len(data)
    return blocks


def _unpack_records(layout, keys, data):
    return [dict(zip(keys.split(), values, strict=True)) for values in struct.iter_unpack(layout, data)]


def _parse_binary_info(block):
    size, flags, charset, stretch, aa, *sides, outline = struct.unpack_from("<hBBHB7B", block)
    assert block[-1] == 0
    return {"face": block[14:-1].decode(), "size": size, "bold": flags >> 4 & 1, "italic": flags >> 5 & 1,
            "charset": charset or "", "unicode": flags >> 6 & 1, "stretchH": stretch, "smooth": flags >> 7, "aa": aa,
            "padding": ",".join(map(str, sides[:4])), "spacing": ",".join(map(str, sides[4:])), "outline": outline}


def read_binary(data):
    blocks = _split_blocks(data)
    chars = _unpack_records("<i4H3h2B", "id x y width height xoffset yoffset xadvance page chnl", blocks[4])
    pairs = _unpack_records("<IIh", "first second amount", blocks.get(5, b""))
    common = "lineHeight base scaleW scaleH pages packed alphaChnl redChnl greenChnl blueChnl"
    tags = {"info": [_parse_binary_info(blocks[1])], "common": _unpack_records("<5H5B", common, blocks[2]),
            "page": [{"id": i, "file": name} for i, name in enumerate(blocks[3].decode().split("\0")[:-1])],
            "chars": [{"count": len(chars)}], "char": chars, "kernings": [{"count": len(pairs)}], "kerning": pairs}
    return {tag: records for tag, records in tags.items() if records}


def index_chars(tags):
    return {char["id"]: char for char in tags["char"]}


def crop_char(pages, char):
    """A character's rectangle of texels."""
    return pages[char["page"]][char["y"]:char["y"] + char["height"], char["x"]:char["x"] + char["width"]]
