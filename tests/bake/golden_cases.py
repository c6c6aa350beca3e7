"""The bakes whose bytes golden.json records. Together they use every parameter, member and choice of the schema.

To add one, give it a new name here and run tests/bake/record_golden.py. Prefer PORTABLE, and keep it small.
"""
import hashlib
import json
import tempfile
from pathlib import Path

from bake.golden_font import make_blocks_font
from support.baked import bake
from support.inputs.bdf import make_bdf
from support.paths import (DEJAVU, EMOJI, INTER, LATO, LATO_HAIRLINE, LIBERTINE, NOTO_ARABIC, NOTO_CJK, ROBOTO, ROOT,
                           TERMINUS, ZEN_HEI)


class Case:
    """A font is a path or its bytes. In the parameters, "$0" stands for the font's id and "$1" for a fallback's."""

    def __init__(self, font, params, *fallbacks):
        self.sources = (font, *fallbacks)
        self.template = params

    def read_fonts(self):
        return [font if isinstance(font, bytes) else font.read_bytes() for font in self.sources]

    def get_font_ids(self):
        if not hasattr(self, "_ids"):
            self._ids = [hashlib.sha256(font).hexdigest() for font in self.read_fonts()]
        return self._ids

    def get_params(self):
        text = json.dumps(self.template)
        for index, font_id in enumerate(self.get_font_ids()):
            text = text.replace(f'"${index}"', f'"{font_id}"')
        return json.loads(text)

    def bake(self, *flags, **options):
        """Takes the flags and options of support.baked.bake."""
        with tempfile.TemporaryDirectory() as directory:
            paths = list(self.sources)
            for index, font in enumerate(self.sources):
                if isinstance(font, bytes):
                    paths[index] = Path(directory, f"font{index}")
                    paths[index].write_bytes(font)
            fallbacks = [flag for path in paths[1:] for flag in ("--fallback", path)]
            return bake(paths[0], self.get_params(), *fallbacks, *flags, **options)


class Locked(Case):
    """Its parameter "lock" holds the characters of an earlier bake, whose lock it is given."""

    def get_params(self):
        return {name: value for name, value in super().get_params().items() if name != "lock"}

    def bake(self, *flags, **options):
        earlier = Case(self.sources[0],
                       {**self.get_params(), "stable": True, "charset": {"text": self.template["lock"]}})
        with tempfile.NamedTemporaryFile() as lock:
            lock.write(earlier.bake(**options).files["atlas.lock"])
            lock.flush()
            return super().bake("--lock", lock.name, *flags, **options)


def make_blocks_case(*fallbacks, **params):
    """A bitmap of the test's own font. Keep to multiples of size 16, and leave its Q out."""
    return Case(make_blocks_font(), {"size": 16, "hinting": "none", "charset": {"text": " AVfij"}, **params},
                *fallbacks)


def make_field_case(kind, **params):
    return Case(make_blocks_font(), {"type": kind, "size": 21.5, "charset": {"text": " AVjQ"}, **params})


def make_gradient(start, end):
    return {"gradient": [[0.1, "#fff0a0"], [0.4, "#20c06080"], [1, "#ff8000"]], "from": start, "to": end}


GUIDES = ["ascender", "cap", "baseline", "descender"]
STRIPES = {"image": str(ROOT / "examples/styles/stripes.png")}
DESCRIPTORS = ["json", "fnt", "xml", "csv", "fnt-binary", "fnt-json", "ktx2", "c"]
PRESETS = ["ascii", "latin-1", "latin-extended", "greek", "cyrillic", "kana", "hangul", "all"]
TYPED_PRESETS = ["vietnamese", "japanese", "chinese-simplified", "chinese-traditional", "korean"]
# No two channels are equal, so that any mix-up shows.
EFFECTS = {"color": "#f0a020e0", "outline": {"width": 1.5, "color": "#1040c0d0", "mode": "baked"},
           "shadow": {"x": 2, "y": -1.5, "blur": 2, "color": "#30805090"}}

# These have the same bytes with any version of the system's libraries.
PORTABLE = {
    "alpha-premultiplied": make_blocks_case(**EFFECTS, alpha="premultiplied", mipmaps=1, formats=["ktx2"]),
    "bdf": Case(make_bdf(), {"size": 8, "charset": {"text": "Aé"}, "font": "$0", "missing": "fail"}),
    "bdf-multiple-gamma": Case(make_bdf(4, ("F810", "018F")), {"size": 24, "gamma": 1.8, "charset": {"text": "A"}}),
    "charset-parts": make_blocks_case(charset={"ranges": "41,2018", "spec": "['i', 'j']", "glyphs": "7-8"},
                                      missing="report"),
    "charset-required": make_blocks_case(charset={"ranges": "4e2d", "required": "41"}),
    "charset-presets": make_field_case("sdf", charset={"presets": PRESETS, "glyphs": [7]}, formats=["csv"]),
    "charset-typed-presets": make_field_case("sdf", charset={"presets": TYPED_PRESETS}, formats=["csv"]),
    "colour-layers": make_blocks_case(charset={"text": "A*"}, color="#20c060"),
    "colour-layers-effects": make_blocks_case(**EFFECTS, charset={"text": "A*"}, formats=["json"]),
    "effect-stacks": make_blocks_case(
        outline=[{"width": 1, "color": "#1040c0d0", "join": "round"}, {"width": 2.5, "join": "miter"}],
        shadow=[{"x": 1, "blur": 1, "spread": 0.5, "inner": True}, {"y": 2, "spread": 1.5, "color": "#30805090"}],
        bevel={"width": 1.5, "angle": 50, "highlight": "#f0e0a0c0", "shade": "#20104080"}, formats=["fnt"]),
    "effects": make_blocks_case(**EFFECTS, alpha="straight", formats=DESCRIPTORS),
    "features": make_blocks_case(features=["smcp"], notdef=True, kerning=False, name="small-caps"),
    **{f"fill-from-{start}": make_blocks_case(color=make_gradient(start, end),
                                              outline={"width": 2, "color": make_gradient(start, end)})
       for start, end in zip(GUIDES, GUIDES[1:] + GUIDES[:1])},
    "fill-image": make_blocks_case(color=STRIPES, outline={"width": 2, "color": make_gradient(9.5, -2)}),
    "fill-image-outline": make_blocks_case(color={"gradient": ["#fff0a0", "#ff8000"]},
                                           outline={"width": 2, "color": STRIPES}),
    "formats-bitmap": make_blocks_case(type="bitmap", pixels="rgba", formats=DESCRIPTORS, padding=[1, 2, 3, 4],
                                       spacing=2),
    "formats-gray": make_blocks_case(pixels="gray", formats=DESCRIPTORS, y_origin="top"),
    "effort-fast": make_field_case("sdf", effort="fast", formats=["csv"]),
    "effort-best-msdf": make_field_case("msdf", effort="best", size=9, formats=["json", "csv", "layout"]),
    "effort-best-sdf": make_field_case("sdf", effort="best", size=9, formats=["json"]),
    "effort-best-whole-texels": make_field_case("mtsdf", effort="best", size=9, formats=["fnt"]),
    "effort-best-bitmap": make_blocks_case(effort="best"),
    "formats-msdf": make_field_case("msdf", formats=DESCRIPTORS, y_origin="bottom"),
    "grid": make_blocks_case(layout="grid"),
    "grid-columns": make_blocks_case(layout="grid", gutter=[1, 2, 3, 4], grid={
        "columns": 3, "cell_shape": "square", "cell_multiple_of": 4, "shared_origin": "y", "ink_only": True}),
    "grid-cell": make_blocks_case(layout="grid", grid={"cell": [70, 80], "cell_shape": "free", "shared_origin": "x"}),
    "grid-pot": make_blocks_case(layout="grid", grid={"cell_shape": "pot", "shared_origin": "none"}),
    "grid-pot-square": make_blocks_case(layout="grid", grid={"cell_shape": "pot-square", "shared_origin": "both"}),
    "range-middle": make_blocks_case(type="mtsdf", range=7, range_middle=-2, formats=["json", "layout"]),
    "icons": make_blocks_case(**EFFECTS, formats=DESCRIPTORS, strings={"a": "A\ue000Vf"}, icons=[
        {"image": str(ROOT / "examples/icons/a.png"), "code": "E000", "height": 13, "effects": True},
        {"image": str(ROOT / "examples/icons/heart.png"), "code": "V", "offset": [1, -2], "advance": 9.5}]),
    "layout-format": make_blocks_case(size=[16, 32], formats=["layout"]),
    "metrics": make_blocks_case(line_height=24, base=17, tracking=2, size_by="em", strings={"one": "AV fi"},
                                formats=DESCRIPTORS),
    "metrics-by-cap": make_field_case("sdf", size_by="cap", charset={"glyphs": [2, 3]}, glyph_characters=False),
    "metrics-by-line": make_field_case("msdf", size_by="line", tracking=-0.5),
    "mipmaps-bitmap": make_blocks_case(**EFFECTS, mipmaps=2, formats=["json", "ktx2"]),
    "texture-plain": make_field_case("sdf", texture="plain", max_texture_bytes=1 << 20, formats=["ktx2"]),
    "texture-bc4": make_field_case("sdf", texture="bc4", mipmaps=1, formats=["json"]),
    "texture-eac": make_field_case("sdf", texture="eac", formats=["json"]),
    "texture-gray": make_blocks_case(texture="eac", pixels="gray", mipmaps=1),
    "mipmaps-mtsdf": make_field_case("mtsdf", mipmaps=2, range=6, formats=["json", "ktx2"]),
    "outline-channel": make_blocks_case(outline={"width": 2, "mode": "channel"}),
    "outline-layer": make_blocks_case(outline={"width": 2, "mode": "layer"},
                                      shadow={"x": 2, "blur": 1, "mode": "layer"},
                                      color="#f0a020c0", size=[16, 32], stable=True, formats=DESCRIPTORS),
    "shadow-baked": make_blocks_case(shadow={"y": 1, "mode": "baked"}, formats=["csv"]),
    "auto-size": make_field_case("msdf", size="auto", auto_size={"outliers": 0.25, "effect_width": 0.1}),
    "page-fit": make_field_case("psdf", size="fit", page={"size": [64, 48]}),
    "page-many": make_blocks_case(size=32, layout="packed", page={"max_size": 40, "multiple_of": 4, "max_count": 9}),
    # Many strips of narrow rows, so that a small change in a strip's size moves a boundary.
    "png-strips": make_blocks_case(**EFFECTS, page={"size": [32, 4096]}, formats=["csv"]),
    "scaled-lengths": make_blocks_case(size=16, scales=[1, 1.5], scale_lengths=True, padding=1, outline={"width": 1}),
    "bold-italic": make_blocks_case(size=20, embolden=1.5, slant=12),
    "bold-italic-msdf": make_blocks_case(size=[20, 30], type="msdf", embolden=1, slant=-8),
    "sizes": make_blocks_case(size=[16, 32], scales=[1, 2], formats=["json", "fnt"]),
    "strings": make_blocks_case(strings={"two lines": "AV fi\nfj VA", "empty": ""}, formats=["json"]),
    "placeholders": Case(ROBOTO, {"charset": {"text": "0123456789"}, "strings": {"a": "س<b>لام %s</b> م @n@ %d"},
                                  "placeholders": ["default", "@n@"], "tags": ["default"], "number_placeholders": True,
                                  "direction": "auto"},
                         NOTO_ARABIC),
    "boxes": make_blocks_case(
        formats=["fnt", "messages"], overflow="ellipsis", placeholder_values={"%s": "AV"}, box_widths={"row": 40},
        boxes=[{"ids": "*", "width": 60, "height": 40, "max_lines": 2, "overflow": "report"},
               {"ids": "short", "width": 30, "max_lines": 1, "overflow": "ellipsis"}],
        strings={"all": "AV fi %s fj VA AV fi fj VA AV", "short": "AV fi VA"}, messages={"row": "AV fi VA"}),
    "boxes-reported": make_blocks_case(overflow="report", boxes=[{"ids": "*", "width": 30, "max_lines": 1}],
                                       messages={"row": "AV fi VA"}),
    "strings-wrapped": make_blocks_case(wrap=60,
                                        strings={"all": "AV fi fj VA AV", "own": {"text": "AV fi VA", "wrap": 45}}),
    **{f"charset-{preset}": make_field_case("sdf", charset=preset, formats=["csv"])
       for preset in PRESETS + TYPED_PRESETS},
    **{f"n64-{pixels}": make_blocks_case(pixels=pixels, formats=["n64", "c"], **more) for pixels, more in {
        "i4": {}, "i8": {}, "ia4": {"outline": {"width": 1}}, "ia8": {"outline": {"width": 1.5}},
        "ia16": {"shadow": {"blur": 2}}, "rgba16": {"color": "#f0a020"}, "rgba32": EFFECTS}.items()},
    "n64-sdf": make_field_case("sdf", formats=["n64"]),
    **{f"shape-{shape}": make_blocks_case(page={"shape": shape}, formats=["csv"])
       for shape in ["free", "square", "pot", "pot-square"]},
    **{f"target-{target}": make_blocks_case(target=target)
       for target in ["pixi", "phaser", "love", "godot", "libgdx", "raylib", "n64", "cocos", "defold", "monogame"]},
    "target-lvgl": make_blocks_case(target="lvgl"),
    "lvgl-compressed": make_blocks_case(formats=["lvgl"], lvgl={"bpp": 2, "compress": True}),
    "target-unity": make_blocks_case(target="unity", padding=3, guid_seed="menu"),
    "target-unity-bitmap": make_blocks_case(target="unity", type="bitmap", outline={"width": 1}),
    "lock": Locked(make_blocks_font(), make_blocks_case(lock="Vi", formats=["fnt"]).template),
    "stable": make_blocks_case(stable=True, formats=["fnt"]),
    "target-godot-field": make_field_case("mtsdf", target="godot"),
    "target-three": make_field_case("msdf", target="three"),
    "msdf-rgba": make_field_case("msdf", pixels="rgba", mipmaps=1, formats=["fnt", "ktx2", "c"]),
}

# Debian's fonts, and the way that FreeType, HarfBuzz and FriBidi hint, rasterise and shape them, are in these bytes.
INSTALLED = {
    "bitmap": Case(ROBOTO, {"charset": "latin-1", "padding": 1}),
    "bitmap-strike": Case(TERMINUS, {"size": 16, "charset": {"text": "Ag╬"}}),
    "cjk": Case(NOTO_CJK, {"face": 0, "type": "msdf", "charset": {"ranges": "9e00-9f2b"}, "size": 24}),
    "colour-pictures": Case(ROBOTO, {"charset": {"text": "A😀🎈"}, "mipmaps": 1, **EFFECTS}, EMOJI),
    **{f"embedded-{use}": Case(ZEN_HEI, {"face": 2, "type": "mono", "size": 12, "embedded_bitmaps": use,
                                         "charset": {"text": "中é"}, "formats": ["fnt"]})
       for use in ["auto", "always", "never"]},
    "arfont": Case(ROBOTO, {"type": "msdf", "size": 16, "charset": {"text": "AV"}, "formats": ["arfont"]}),
    "face": Case(NOTO_CJK, {"face": 2, "charset": {"text": "直骨"}}),
    "fallback": Case(LATO, {"charset": {"text": "A→Ѭ骨"}, "fallback": [
        {"font": "$1", "variation": {"wght": 700}}, {"font": "$2", "face": 2}]}, INTER, NOTO_CJK),
    "fallback-placed": Case(LATO, {"charset": {"text": "17骨"}, "equal_digits": True, "fallback": [
        {"font": "$1", "face": 0, "scale": 0.75, "offset": [1, -2]}]}, NOTO_CJK),
    "family": Case(ROBOTO, {"size": 18, "charset": {"text": "AV "}, "formats": ["fnt", "layout"], "stable": True,
                            "family": {"bold": {"font": "$1", "variation": {"wght": 700}},
                                       "italic": {"slant": 12, "size": 22, "embolden": 0.5, "color": "#ffc830"}},
                            "strings": {"mixed": "A <b>bold</b> <i>office</i>"}}, INTER),
    "hairline": Case(LATO_HAIRLINE, {"type": "msdf", "size": 20, "range": 2}),
    "language": Case(NOTO_CJK, {"language": "zh-Hans", "charset": {"text": "直骨"}, "strings": {"one": "直。"}}),
    "large": Case(LIBERTINE, {"type": "msdf", "charset": {"text": "W&"}, "size": 300, "range": 24}),
    "mono": Case(DEJAVU, {"type": "mono", "size": 13, "charset": {"text": "Rag&"}}),
    "msdf": Case(ROBOTO, {"type": "msdf", "charset": {"ranges": "20-17f"}, "page": {"max_size": 256}}),
    "mtsdf": Case(INTER, {"type": "mtsdf", "variation": {"wght": 900}, "size": 41.5, "range": 6}),
    "psdf": Case(LIBERTINE, {"type": "psdf", "size": 48}),
    "sdf": Case(LIBERTINE, {"type": "sdf", "range": 9}),
    "preshape": Case(ROBOTO, {"charset": {}, "size": [14, 21], "preshape": True, "stable": True,
                              "strings": {"mixed": "سَلام (office) 12", "plain": "office"}}, NOTO_ARABIC),
    "text-module": make_blocks_case(target="love", language="ru", strings={"day[0]": "A", "day[1]": "AV"},
                                    messages={"m": "V"},
                                    catalogs=[{"name": "game", "plural_forms": "nplurals=2; plural=n>1;",
                                               "entries": [{"id": "day", "plural": "days"}]}]),
    "catalog-entries": make_blocks_case(
        target="love", language="en", strings={"menu|A": "V", "ui|n[one]": "A", "ui|n[other]": "AV"},
        catalogs=[{"entries": [{"id": "A", "context": "menu"},
                               {"id": "n", "prefix": "ui|", "icu_message": "{n, plural, one {A} other {AV}}"}]}]),
    **{f"direction-{direction}": Case(DEJAVU, {
        "size": 12, "charset": {}, "language": "he", "direction": direction, "formats": ["fnt"],
        "strings": {"default": "ab אב!", "syntax": {"text": "אב a=>b גד", "source": "Use a=>b here"},
                    **{own: {"text": "ab אב!", "direction": own} for own in ("language", "auto", "ltr", "rtl")}}})
       for direction in ("language", "ltr", "rtl")},
    "strings-bidi": Case(ROBOTO, {"charset": {"text": "A"}, "strings": {"mixed": "سَلام (office) 12"}}, NOTO_ARABIC),
    **{f"hinting-{hinting}": Case(DEJAVU, {"hinting": hinting, "size": 13, "charset": {"text": "Rag&"},
                                           "formats": ["fnt"]})
       for hinting in ["light", "none", "full", "auto", "strong"]},
}

CASES = PORTABLE | INSTALLED
