"""Single glyphs of a `bitmap` or `mono` bake, by way of its `json` descriptor."""


def find_glyph(baked, character, stem=None):
    return next(glyph for glyph in baked.read_layout(stem)["glyphs"] if glyph.get("unicode") == ord(character))


def get_glyph_image(baked, character, stem=None):
    """The glyph's texels, and its left and top edges in pixels from the pen."""
    atlas, glyph = baked.read_layout(stem)["atlas"], find_glyph(baked, character, stem)
    box, plane = glyph["atlasBounds"], glyph["planeBounds"]
    rows = slice(int(atlas["height"] - box["top"]), int(atlas["height"] - box["bottom"] + 0.5))
    image = baked.read_pages()[glyph["page"]][rows, int(box["left"]):int(box["right"] + 0.5)]
    inset = box["left"] % 1
    return image, round(plane["left"] * atlas["size"] - inset), round(plane["top"] * atlas["size"] + inset)
