"""The target unity, against the values of Unity's own asset and against FreeType."""
import json
import re

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from support.baked import bake, get_bake_error, run_fontbake
from support.inputs.icons import encode_png, make_noise
from support.oracles.textmeshpro import COLOR_SHADER, MAIN_OBJECT_ID, FontAsset, read_objects, read_texels
from support.paths import EMOJI, ROBOTO, find_font

LIBERATION = find_font("LiberationSans-Regular.ttf")
TEXT = "AVATAR, To jiggy Way"


def bake_objects(font=LIBERATION, **params):
    return read_objects(bake(font, {"target": "unity", "charset": {"text": TEXT}, **params}).files["atlas.asset"])


def find_object_id(objects, name):
    file_id, = (file_id for file_id, fields in objects.items() if fields["m_Name"] == name)
    return file_id


def read_guid(path):
    return re.search(r"^guid: ([0-9a-f]{32})$", path.read_text(), re.MULTILINE)[1]


@pytest.fixture(scope="module")
def liberation():
    """Baked with the settings of Unity's LiberationSans SDF.asset, which is the source of the expected values."""
    return FontAsset(bake_objects(size=86, padding=9, charset={"text": "HxA "}))


@pytest.mark.parametrize("field, expected", {
    "PointSize": 86, "Scale": 1, "LineHeight": 98.8916, "AscentLine": 77.853516, "CapLine": 59, "MeanLine": 45,
    "DescentLine": -18.22461, "UnderlineThickness": 6.298828, "StrikethroughOffset": 18,
    "TabWidth": 24}.items())
def test_face_metrics_equal_unitys(liberation, field, expected):
    assert liberation.face[f"m_{field}"] == pytest.approx(expected, abs=1e-3)


def test_glyph_metrics_and_kerning_equal_unitys(liberation):
    assert list(liberation.glyphs["H"]["m_Metrics"].values()) == pytest.approx([48, 59, 7, 59, 62], abs=0.2)
    assert liberation.get_kerning(" ", "A") == pytest.approx(-4.75, abs=0.01)


def test_texel_scale_equals_unitys(liberation):
    rect = liberation.glyphs["H"]["m_GlyphRect"]
    row = read_texels(liberation.textures[0])[rect["m_Y"] + 14, rect["m_X"] - 4:rect["m_X"] + 3, 3]
    assert row.tolist() == pytest.approx([82, 95, 108, 121, 133, 146, 159], abs=1)
    assert liberation.textures[0]["m_TextureFormat"] == 1
    assert liberation.fields["m_AtlasPadding"] == 9
    assert [liberation.floats[name] for name in ("_GradientScale", "_ScaleRatioA", "_ScaleRatioC")] == [10, .9, .73125]


def draw_with_freetype(size, image_size, origin, font_path=LIBERATION, scale=8):
    image = Image.new("L", (image_size[0] * scale, image_size[1] * scale))
    font = ImageFont.truetype(str(font_path), size * scale)
    ImageDraw.Draw(image).text((origin[0] * scale, origin[1] * scale), TEXT, 255, font, anchor="ls")
    return np.asarray(image.reduce(scale)) / 255


@pytest.mark.parametrize("params", [
    {}, {"size": 40.5, "range": 7}, {"page": {"size": [96, 96]}}, {"pixels": "rgba", "mipmaps": 2}, {"layout": "grid"},
    {"size": [48, 64]}, {"type": "psdf", "effort": "best"}], ids=str)
def test_the_shader_draws_what_freetype_draws(params):
    drawn = FontAsset(bake_objects(**params)).draw_text(TEXT, 60, (720, 80), (5, 60))[..., 3]
    expected = draw_with_freetype(60, (720, 80), (5, 60))
    assert np.abs(drawn - expected).sum() < 0.08 * expected.sum()


@pytest.mark.parametrize("params", [{}, {"pixels": "gray"}, {"formats": ["ktx2"]}, {"spacing": 0},
                                    {"size": 64, "scales": [0.25], "scale_lengths": True}], ids=str)
def test_a_bitmaps_quad_holds_its_glyph_and_no_neighbour(params):
    asset = FontAsset(bake_objects(**{"type": "bitmap", "size": 16, "hinting": "none", **params}))
    plain = {"size": 16, "hinting": "none"}
    for character in "ARjy":
        expected = bake(LIBERATION, {**plain, "charset": {"text": character}}).read_pages()[0][..., 3].sum()
        assert asset.draw_text(character, 16, (40, 40), (10, 25))[..., 3].sum() * 255 == pytest.approx(expected)


def test_a_styled_bitmap_keeps_its_colors():
    asset = FontAsset(bake_objects(type="bitmap", color="#ff8000", outline={"width": 2, "color": "#0000ff"}))
    colors = {tuple(pixel) for pixel in np.rint(asset.draw_text("T", 32, (40, 40), (5, 32)) * 255).reshape(-1, 4)}
    assert asset.material["m_Shader"]["guid"] == COLOR_SHADER
    assert {(255, 128, 0, 255), (0, 0, 255, 255)} <= colors


def test_mip_levels_follow_the_first_level():
    texture, = FontAsset(bake_objects(mipmaps=2, page={"size": [256, 256]})).textures
    assert texture["m_MipCount"] == 3
    assert len(texture["_typelessdata"]) // 2 == texture["image data"] == 256**2 + 128**2 + 64**2


def test_icons_become_sprites_with_a_fallback_for_each_further_page(tmp_path):
    images = {code: make_noise(40, 40, code) for code in (0xe000, 0xe001, 0xe002)}
    for code, image in images.items():
        (tmp_path / f"{code}.png").write_bytes(encode_png(image))
    objects = bake_objects(type="bitmap", charset={"text": "A"}, page={"size": [64, 64]},
                           icons=[{"image": str(tmp_path / f"{code}.png"), "code": code} for code in images])
    first = objects[find_object_id(objects, "atlas Sprites")]
    assets = [first, *(objects[item["fileID"]] for item in first["fallbackSpriteAssets"])]
    assert len(assets) == 3
    for asset in assets:
        character, = asset["m_SpriteCharacterTable"]
        x, y, width, height = asset["m_SpriteGlyphTable"][character["m_GlyphIndex"]]["m_GlyphRect"].values()
        texels = read_texels(objects[asset["spriteSheet"]["fileID"]])[y:y + height, x:x + width][::-1]
        assert np.array_equal(texels[texels[..., 3] > 0], images.pop(character["m_Unicode"]).reshape(-1, 4))
    assert set(FontAsset(objects).glyphs) == {" ", "A"}


def test_emoji_become_sprites_with_unitys_name_hash():
    objects = bake_objects(type="bitmap", fallback=[str(EMOJI)], charset={"text": "A\U0001f60b"})
    character, = objects[find_object_id(objects, "atlas Sprites")]["m_SpriteCharacterTable"]
    assert (character["m_Name"], character["m_HashCode"]) == ("1f60b", 57188339)  # From Unity's EmojiOne.asset.


def test_the_family_fills_the_weight_table():
    bold = {"font": str(find_font("LiberationSans-Bold.ttf"))}
    objects = bake_objects(size=40, padding=4, family={
        "bold": bold, "italic": {"slant": 12}, "bold_italic": {**bold, "slant": 12}, "semi_bold": {"embolden": 1},
        "caption": {"size": 20}})
    main = FontAsset(objects)
    entries = {(index, slot): objects[reference["fileID"]]["m_Name"]
               for index, pair in enumerate(main.fields["m_FontWeightTable"])
               for slot, reference in pair.items() if reference["fileID"]}
    assert entries == {(4, "italicTypeface"): "atlas.italic", (6, "regularTypeface"): "atlas.semi_bold",
                       (7, "regularTypeface"): "atlas.bold", (7, "italicTypeface"): "atlas.bold_italic"}

    member = FontAsset(objects, find_object_id(objects, "atlas.bold"))
    expected = draw_with_freetype(60, (760, 80), (5, 60), font_path=bold["font"])
    assert np.abs(member.draw_text(TEXT, 60, (760, 80), (5, 60))[..., 3] - expected).sum() < 0.08 * expected.sum()
    assert member.fields["m_AtlasTextures"] == main.fields["m_AtlasTextures"]
    main_indices, member_indices = ({glyph["m_Index"] for glyph in asset.glyphs.values()} for asset in (main, member))
    assert main_indices.isdisjoint(member_indices)


def test_a_font_name_stays_text(tmp_path):
    name = 'a: "b" \\ #{[&*! 日本 \U0001f600'
    font = TTFont(LIBERATION)
    font["name"].names = []
    font["name"].setName(name, 1, 3, 1, 0x409)
    font["name"].setName("Regular", 2, 3, 1, 0x409)
    font.save(tmp_path / "font.ttf")
    assert FontAsset(bake_objects(tmp_path / "font.ttf")).face["m_FamilyName"] == name


def test_ids_and_guid_survive_other_parameters():
    first = bake(LIBERATION, {"target": "unity"})
    second = bake(ROBOTO, {"target": "unity", "size": 20, "type": "bitmap", "charset": {"text": "x"}})
    assert first.files["atlas.asset.meta"] == second.files["atlas.asset.meta"]
    assert read_objects(first.files["atlas.asset"]).keys() == read_objects(second.files["atlas.asset"]).keys()
    assert f"mainObjectFileID: {MAIN_OBJECT_ID}\n".encode() in first.files["atlas.asset.meta"]


def test_an_existing_meta_keeps_its_guid(tmp_path):
    meta = tmp_path / "atlas.asset.meta"
    meta.write_text(f"fileFormatVersion: 2\nguid: {'ab' * 16}\n")
    for size in (32, 40):
        result = run_fontbake("bake", ROBOTO, "--target", "unity", "--size", size, "--out", tmp_path)
        assert result.returncode == 0, result.stderr
    assert read_guid(meta) == "ab" * 16


def test_a_projects_atlases_have_different_guids(tmp_path):
    (tmp_path / "fontbake.json").write_text(json.dumps({
        "defaults": {"font": str(ROBOTO), "target": "unity", "charset": {"text": "A"}, "guid_seed": "game"},
        "styles": {"body": {}, "title": {}}, "languages": {"de": {}, "fr": {}}}))
    result = run_fontbake("build", tmp_path / "fontbake.json")
    assert result.returncode == 0, result.stderr
    assert len({read_guid(path) for path in tmp_path.glob("build/**/*.meta")}) == 4


def test_padding_and_its_range_give_the_same_bake():
    params = {"target": "unity", "charset": {"text": "A"}}
    assert bake(ROBOTO, {**params, "padding": 9}).files == bake(ROBOTO, {**params, "range": 20}).files


@pytest.mark.parametrize("params, message", [
    ({"type": "msdf"}, "choose type sdf"),
    ({"range": 2}, "at least 4"),
    ({"padding": 9, "range": 8}, "padding 9 is range 20"),
    ({"padding": 200}, "above the limit of 256"),
    ({"padding": [1, 2, 1, 2]}, "give one number"),
    ({"type": "bitmap", "alpha": "premultiplied"}, "straight alpha"),
    ({"type": "bitmap", "outline": {"width": 1, "mode": "channel"}}, "no shader"),
    ({"type": "bitmap", "color": "#ff0000", "page": {"size": [16384, 8192]}}, "1024 MiB for texels"),
    ({"target": "love", "guid_seed": "a"}, "only to target unity")], ids=str)
def test_what_unity_cannot_draw_is_rejected(params, message):
    assert message in get_bake_error(ROBOTO, {"target": "unity", **params})
