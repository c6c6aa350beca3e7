"""Icons, compared with Pillow's decoding and resizing, and against hb-shape."""
import hashlib
import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from support.baked import bake, get_bake_error, run_fontbake
from support.docs import read_example
from support.inputs.icons import encode_png, make_noise, make_raw_png
from support.paths import NOTO_ARABIC, ROBOTO, ROOT, TERMINUS
from support.reference import hb_shape

ICON, ICON_FONT = 0xE000, 255
TEXELS = make_noise(12, 10)
IMAGE = Image.fromarray(TEXELS)


@pytest.fixture
def icon(tmp_path):
    def make(data=encode_png(TEXELS), **members):
        (path := tmp_path / f"{hashlib.sha256(data).hexdigest()[:8]}.png").write_bytes(data)
        return {"image": str(path), "code": "E000", **members}
    return make


def bake_icons(*icons, font=ROBOTO, **params):
    return bake(font, {"charset": {"text": "H"}, "icons": icons, **params})


def get_char_record(baked, code=ICON, stem="atlas"):
    """A character's line in the BMFont text file."""
    lines = baked.files[f"{stem}.fnt"].decode().splitlines()
    line = next(line for line in lines if line.startswith(f"char id={code} "))
    return {name: int(value) for name, value in (word.split("=") for word in line.split()[1:])}


def get_texels(baked, code=ICON, stem="atlas"):
    at = get_char_record(baked, code, stem)
    return baked.read_pages()[at["page"]][at["y"]:at["y"] + at["height"], at["x"]:at["x"] + at["width"]]


def premultiply_alpha(image):
    return np.dstack([image[..., :3] * (image[..., 3:] / 255), image[..., 3:]])


def make_interlaced_png():
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    rows = [row.tobytes() for x, y, across, down in passes for row in TEXELS[y::down, x::across]]
    return make_raw_png(12, 10, 8, 6, rows, interlaced=True)


KINDS = {
    **{mode: encode_png(IMAGE.convert(mode)) for mode in ("RGBA", "RGB", "LA", "L", "1")},
    **{f"palette-{bits}": encode_png(IMAGE.quantize(1 << bits), bits=bits) for bits in (1, 2, 4, 8)},
    "colour-key": encode_png(IMAGE.convert("RGB"), transparency=tuple(TEXELS[0, 0, :3])),
    "grey-key": encode_png(IMAGE.convert("L"), transparency=IMAGE.convert("L").getpixel((0, 0))),
    "16-bit": make_raw_png(12, 10, 16, 6, [row.repeat(2).tobytes() for row in TEXELS]),
    "interlaced": make_interlaced_png(),
    "gamma": make_raw_png(12, 10, 8, 6, [row.tobytes() for row in TEXELS], gAMA=(100000).to_bytes(4, "big")),
    "bad-profile": encode_png(IMAGE, icc_profile=b"none"),
    "animated": encode_png(IMAGE, save_all=True, append_images=[IMAGE.rotate(180)]),
    "trailing-bytes": encode_png(IMAGE) + b"more",
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_png_is_copied_texel_for_texel(icon, kind):
    expected = np.asarray(Image.open(io.BytesIO(KINDS[kind])).convert("RGBA"))
    assert np.array_equal(premultiply_alpha(get_texels(bake_icons(icon(KINDS[kind])))), premultiply_alpha(expected))


@pytest.mark.parametrize("data, cause", [
    (encode_png(IMAGE.convert("RGB"), format="JPEG"), "a JPEG file"), (b"", "empty"), (b"<svg/>", "SVG"),
    (encode_png(IMAGE)[:200], "cut short"), (encode_png(IMAGE).replace(b"\r\n", b"\n"), "copied as text"),
    (encode_png(IMAGE)[:100] + bytes(8) + encode_png(IMAGE)[108:], "damaged"),
    (make_raw_png(4097, 1, 8, 6, []), "limit is 4096"),
], ids=range(7))
def test_a_bad_image_is_rejected_by_its_path(icon, data, cause):
    message = get_bake_error(ROBOTO, {"icons": [icon(code="E001"), icon(data)]})
    assert cause in message
    assert "/icons/1/image" in message
    assert icon(data)["image"] in message


def test_huge_images_are_rejected_from_their_headers(icon):
    icons = [icon(make_raw_png(4096, 4096, 8, 6, []), code=ICON + number, height=8) for number in range(17)]
    assert "256 Mi texels" in get_bake_error(ROBOTO, {"icons": icons})


def test_shrinking_takes_the_mean_of_each_area(icon):
    source = make_noise(30, 21)
    planes = [Image.fromarray(plane.astype(np.float32)) for plane in premultiply_alpha(source).transpose(2, 0, 1)]
    expected = np.dstack([plane.resize((30 * 13, 21 * 9), Image.NEAREST).reduce((30, 21)) for plane in planes])
    assert np.abs(premultiply_alpha(get_texels(bake_icons(icon(encode_png(source), height=9)))) - expected).max() <= 1


def test_the_colour_of_clear_texels_leaves_no_fringe(icon):
    y, x = np.mgrid[-32:32, -32:32]
    disc = np.where((x * x + y * y < 900)[..., None], [255, 0, 0, 255], [0, 255, 0, 0]).astype(np.uint8)
    shrunk = get_texels(bake_icons(icon(encode_png(disc), height=13)))
    assert len(np.unique(shrunk[..., 3])) > 10
    assert (shrunk[shrunk[..., 3] > 0][:, :3] == [255, 0, 0]).all()


def test_whole_multiples_stay_sharp_and_others_warn(icon):
    tripled = bake_icons(icon(height=30))
    assert np.array_equal(get_texels(tripled), TEXELS.repeat(3, 0).repeat(3, 1))
    assert not tripled.warnings
    assert "U+E000" in bake_icons(icon(height=25)).warnings["color_enlarged"]


@pytest.mark.parametrize("font", [ROBOTO, TERMINUS])
def test_an_icon_is_centred_on_the_capitals_and_then_offset(icon, font):
    baked = bake_icons(icon(), icon(code="U+e001", offset=[2, -3], advance=20), font=font, size=16)
    character, plain, moved = (get_char_record(baked, code) for code in (ord("H"), ICON, ICON + 1))
    assert abs(plain["yoffset"] + 5 - (character["yoffset"] + character["height"] / 2)) <= 0.5
    assert (plain["xoffset"], plain["xadvance"]) == (0, 12)
    assert (moved["xoffset"], moved["yoffset"], moved["xadvance"]) == (2, plain["yoffset"] - 3, 20)


def test_effects_come_only_if_asked_and_colour_never(icon):
    blue = np.full((10, 12, 4), [0, 0, 255, 255], np.uint8)
    baked = bake_icons(icon(encode_png(blue)), icon(encode_png(blue), code="E001", effects=True), color="#00ff00",
                       outline={"width": 2, "color": "#ff0000"})
    outlined = get_texels(baked, ICON + 1)
    assert np.array_equal(get_texels(baked), blue)
    assert np.array_equal(outlined[2:-2, 2:-2], blue)
    assert outlined[7, 1].tolist() == [255, 0, 0, 255]


def test_only_an_icon_with_effects_shows_in_the_outline_layer(icon):
    baked = bake_icons(icon(), icon(code="E001", effects=True), outline={"width": 2, "mode": "layer"})
    plain, outlined = (get_char_record(baked, code, "atlas.outline") for code in (ICON, ICON + 1))
    assert (plain["width"], plain["xadvance"], outlined["width"], outlined["xadvance"]) == (0, 12, 16, 12)


def test_premultiplied_pages(icon):
    assert np.abs(get_texels(bake_icons(icon(), alpha="premultiplied")) - premultiply_alpha(TEXELS)).max() <= 0.5


def test_a_replaced_letter_loses_its_kerning_and_others_keep_theirs(icon):
    def get_kerning_pairs(baked):
        return {(chr(pair["unicode1"]), chr(pair["unicode2"]), pair["advance"])
                for pair in baked.read_layout()["kerning"]}

    charset = {"text": "AVTo."}
    before, baked = get_kerning_pairs(bake(ROBOTO, {"charset": charset})), bake_icons(icon(code="A"), charset=charset)
    assert np.array_equal(get_texels(baked, ord("A")), TEXELS)
    assert set() < get_kerning_pairs(baked) == {pair for pair in before if "A" not in pair} < before


def read_shaped_line(baked):
    return json.loads(baked.files["atlas.strings.json"])["strings"]["a"]["lines"][0]


def test_a_string_reserves_width_for_an_icon_and_does_not_kern_across_it(icon):
    line = read_shaped_line(bake_icons(icon(), size=24, charset={}, strings={"a": "A\ue000V"}))
    first, last = (hb_shape(ROBOTO, character)[0][0] for character in "AV")
    assert [(glyph.get("font", 0), glyph["index"]) for glyph in line["glyphs"]] == [
        (0, first["g"]), (ICON_FONT, ICON), (0, last["g"])]
    pens = [0, first["ax"] / 2048, first["ax"] / 2048 + 0.5, (first["ax"] + last["ax"]) / 2048 + 0.5]
    assert [glyph["x"] for glyph in line["glyphs"]] + [line["width"]] == pytest.approx(pens, abs=1e-6)


def test_tracking_follows_an_icon_in_a_string_as_it_does_in_the_descriptor(icon):
    baked = bake_icons(icon(), size=20, tracking=3, strings={"a": "\ue000\ue000"})
    assert get_char_record(baked)["xadvance"] == 15 == pytest.approx(read_shaped_line(baked)["glyphs"][1]["x"] * 20)


def test_icons_follow_right_to_left_text(icon):
    line = read_shaped_line(bake_icons(icon(), icon(code="E001"), font=NOTO_ARABIC, charset={},
                                       strings={"a": "\ue000\ue001 ب"}))
    assert line["direction"] == "rtl"
    assert [glyph["index"] for glyph in line["glyphs"][-2:]] == [ICON + 1, ICON]


def test_icons_follow_scales_with_scale_lengths(icon):
    params = {"icons": [icon()], "size": 16, "scales": [1, 2], "strings": {"a": "\ue000"}}
    baked = bake(ROBOTO, {**params, "scale_lengths": True})
    assert np.array_equal(get_texels(baked, stem="atlas-32"), TEXELS.repeat(2, 0).repeat(2, 1))
    assert get_char_record(baked, stem="atlas-32")["xadvance"] == 24
    assert "scale_lengths" in get_bake_error(ROBOTO, params)


@pytest.mark.parametrize("params", [
    {"layout": "grid"}, {"size": "fit", "page": {"size": [64, 64]}}, {"stable": True, "mipmaps": 1}, {"charset": {}},
    {"formats": ["fnt", "fnt-binary", "fnt-json", "csv", "ktx2", "c", "layout"]}, {"formats": ["fnt", "n64"]},
    {"color": {"gradient": ["#ffffff", "#000000"]}, "bevel": {"width": 2}}, {"embolden": 1, "slant": 10, "tracking": 2},
    {"outline": {"width": 1, "mode": "layer"}, "layout": "grid", "size": 4},
    {"size_by": "cap", "charset": {"glyphs": "all"}, "size": 8},
], ids=lambda params: "-".join(params))
def test_the_texels_reach_the_page_with_other_parameters(icon, params):
    cell = get_texels(bake_icons(icon(), **params))
    rows, columns = cell[..., 3].nonzero()
    assert np.array_equal(cell[rows.min():rows.max() + 1, columns.min():columns.max() + 1], TEXELS)


@pytest.mark.parametrize("params, name", [
    *(({"type": kind}, f"type {kind}") for kind in ("mono", "sdf", "psdf", "msdf", "mtsdf")),
    ({"pixels": "gray"}, "gray"), ({"formats": ["n64"], "pixels": "ia8"}, "ia8"),
    ({"outline": {"width": 1, "mode": "channel"}}, "channel"),
])
def test_what_cannot_hold_an_icon_rejects_it(icon, params, name):
    message = get_bake_error(ROBOTO, {"icons": [icon()], **params})
    assert "icons" in message
    assert name in message


@pytest.mark.parametrize("code, cause", [("E000", "already"), ("D800", "surrogates"), ("0A", "is invisible"),
                                         ("110000", "in hex"), ("E001-E002", "in hex"), (-1, "in hex")])
def test_a_bad_code_is_rejected(icon, code, cause):
    message = get_bake_error(ROBOTO, {"icons": [icon(), icon(code=code)]})
    assert cause in message
    assert "/icons/1/code" in message


def test_the_recipe_bakes_with_paths_beside_its_parameters(tmp_path):
    directory = shutil.copytree(ROOT / "examples/icons", tmp_path / "art")
    (directory / "icons.json").write_text(read_example("docs/guides/icons.md", "Bake them"))
    result = run_fontbake("bake", ROBOTO, "--params", f"@{directory}/icons.json", "--out", tmp_path / "ui")
    assert result.returncode == 0, result.stderr
    glyphs = json.loads((tmp_path / "ui/atlas.json").read_text())["glyphs"]
    assert [glyph["unicode"] for glyph in glyphs if glyph.get("color")] == [ord("♥"), ICON, ICON + 1]
