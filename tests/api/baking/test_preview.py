"""Previews, compared with what an engine draws from the fnt file and against FreeType."""
import io
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed

import numpy as np
import pytest
from PIL import Image

from support.bmfont import crop_char, index_chars, read_fnt
from support.docs import read_example
from support.paths import BUILD, DEJAVU, NOTO_CJK, ROBOTO, ROOT
from support.reference import hb_shape, open_face, render_coverage

LABEL = "jAVAST, To Way f\nfly, Ty."


class Atlas:
    def __init__(self, daemon, params=None, font=ROBOTO):
        self.daemon, self.path = daemon, daemon.bake(font, params).location

    def request_preview(self, text, **query):
        return self.daemon.get(f"{self.path}/preview", text=text, **query)

    def get_image(self, text, **query):
        """The RGBA pixels, and the pen."""
        reply = self.request_preview(text, **query).expect(200)
        return read_png(reply.body), [float(value) for value in reply.headers["Fontbake-Pen"].split(",")]

    def get_file(self, name):
        return self.daemon.get(f"{self.path}/{name}").expect(200).body


def read_png(data):
    return np.array(Image.open(io.BytesIO(data)))


def lay_out_as_an_engine(tags, text):
    """(char, x, y) for each glyph with ink, from the top left corner of the first line."""
    chars = index_chars(tags)
    kerning = {(pair["first"], pair["second"]): pair["amount"] for pair in tags.get("kerning", [])}
    for row, line in enumerate(text.split("\n")):
        x, previous = 0, None
        for codepoint in map(ord, line):
            char = chars[codepoint]
            x += kerning.get((previous, codepoint), 0)
            if char["width"]:
                yield char, x + char["xoffset"], row * tags["common"][0]["lineHeight"] + char["yoffset"]
            x, previous = x + char["xadvance"], codepoint


def paint(canvas, premultiplied, x, y):
    height, width = premultiplied.shape[:2]
    target = canvas[y:y + height, x:x + width]
    assert min(x, y) >= 0, "ink is clipped"
    assert target.shape == premultiplied.shape, "ink is clipped"
    target[:] = premultiplied + target * (1 - premultiplied[..., -1:])


def premultiply_alpha(texels):
    return np.dstack([texels[..., :3] * texels[..., 3:], texels[..., 3]])


def make_white_layer(mask):
    return np.dstack([mask] * 4)


def make_black_layer(texels):
    return texels * [0, 0, 0, 1]


OUTLINED = {"color": "#ffcc00", "outline": {"width": 3, "color": "#204080"}, "shadow": {"x": -4, "y": 5, "blur": 2}}


@pytest.mark.parametrize("params, passes", [
    ({}, [premultiply_alpha]),
    ({"type": "mono", "size": 13}, [premultiply_alpha]),
    ({"pixels": "gray", "hinting": "full", "size": 17.5}, [make_white_layer]),
    ({"layout": "grid", "padding": [1, 2, 3, 4]}, [premultiply_alpha]),
    ({"page": {"size": [40, 40]}, "name": "many"}, [premultiply_alpha]),
    ({"mipmaps": 2}, [premultiply_alpha]),
    ({"formats": ["n64", "fnt"], "pixels": "ia4", "size": 20}, [premultiply_alpha]),
    (OUTLINED, [premultiply_alpha]),
    ({**OUTLINED, "alpha": "premultiplied"}, [np.array]),
    ({"outline": {"width": 5, "mode": "channel"}}, [make_black_layer, lambda texels: make_white_layer(texels[..., 0])]),
])
def test_a_preview_is_what_an_engine_draws_from_the_fnt_file(daemon, params, passes):
    atlas = Atlas(daemon, params)
    tags = read_fnt(atlas.get_file(params.get("name", "atlas") + ".fnt"))
    pages = [read_png(atlas.get_file(page["file"])) / 255 for page in tags["page"]]
    image, (pen_x, pen_y) = atlas.get_image(LABEL)
    expected = np.zeros(image.shape)
    for shader in passes:
        for char, x, y in lay_out_as_an_engine(tags, LABEL):
            paint(expected, shader(crop_char(pages, char)), int(pen_x) + x, int(pen_y) - tags["common"][0]["base"] + y)
    assert expected[..., 3].sum() > 100
    assert np.abs(premultiply_alpha(image / 255) - expected).max() < 1.5 / 255


@pytest.mark.parametrize("params, size, tolerance", [
    ({"type": "sdf"}, 100, 0.06), ({"type": "sdf", "pixels": "rgba"}, 100, 0.06), ({"type": "psdf"}, 100, 0.06),
    ({"type": "msdf"}, 200, 0.02), ({"type": "mtsdf"}, 200, 0.02), ({"type": "msdf", "size": 400}, 50, 0.05),
    ({"type": "msdf", "pixels": "rgba"}, 200, 0.02),
    ({"size": [12, 256], "hinting": "none"}, 50, 0.07), ({"size": 128, "hinting": "none"}, 200, 0.06),
])
def test_any_size_matches_freetype_and_harfbuzz(daemon, params, size, tolerance):
    text, finer = "jAVg", 8
    image, pen = Atlas(daemon, {**params, "charset": {"text": text}, "formats": ["csv"]}).get_image(text, size=size)
    height, width = image.shape[:2]
    expected, face, x = np.zeros((height * finer, width * finer, 1)), open_face(ROBOTO, size * finer), pen[0] * finer
    for character, shaped in zip(text, hb_shape(ROBOTO, text)[0]):
        ink = render_coverage(face, ord(character), "none")[..., None] / 255
        paint(expected, ink, round(x) + face.glyph.bitmap_left, round(pen[1] * finer) - face.glyph.bitmap_top)
        x += shaped["ax"] * size * finer / face.units_per_EM
    expected = expected.reshape(height, finer, width, finer).mean(axis=(1, 3))
    assert np.abs(image[..., 3] / 255 - expected).sum() < tolerance * expected.sum()


def test_each_baked_size_is_drawn_from_its_own_glyphs(daemon):
    several = Atlas(daemon, {"size": [12, 20], "scales": [1, 2]})
    assert several.request_preview(LABEL).body == several.request_preview(LABEL, size=12, width="").body
    for size in (12, 24, 40):
        expected = Atlas(daemon, {"size": size}).request_preview(LABEL).body
        assert several.request_preview(LABEL, size=size).expect(200).body == expected


def test_enlarged_mono_glyphs_keep_hard_edges(daemon):
    atlas = Atlas(daemon, {"type": "mono", "size": 12})
    small, large = (atlas.get_image("R", size=size)[0][..., 3] for size in (12, 36))
    assert set(np.unique(large)) == {0, 255}
    assert np.count_nonzero(large) == 9 * np.count_nonzero(small)


def test_width_wraps_at_spaces_and_between_cjk_characters(daemon):
    latin = Atlas(daemon)
    assert latin.request_preview("one two three",
                                 width=130).expect(200).body == latin.request_preview("\ufeffone two\r\nthree").body
    cjk = Atlas(daemon, {"face": 0, "charset": {"text": "日本語。「文」"}}, NOTO_CJK)
    assert cjk.request_preview("日本語。日「文」", width=100).expect(200).body == cjk.request_preview("日本\n語。日\n「文」").body


def test_absent_characters_are_named_and_boxed(daemon):
    plain, boxed = Atlas(daemon, font=DEJAVU), Atlas(daemon, {"notdef": True}, DEJAVU)
    assert "Fontbake-Missing" not in plain.request_preview("ab").headers
    assert plain.request_preview("a中é中").headers["Fontbake-Missing"] == "U+4E2D, U+00E9"
    reply = plain.request_preview("a" + "".join(map(chr, range(0x20000, 0x20064))))
    assert reply.headers["Fontbake-Missing"].endswith("68 more")
    assert "U+4E2D" in plain.request_preview("中").expect(422, "missing_characters").json["detail"]
    assert boxed.request_preview("中").headers["Fontbake-Missing"] == "U+4E2D"
    assert boxed.get_image("中")[0][..., 3].sum() == render_coverage(open_face(DEJAVU, 32), 0x4e2d).sum()
    assert not plain.get_image(" ")[0].any()


def test_bad_and_oversized_requests_are_rejected(daemon):
    atlas = Atlas(daemon)
    daemon.get(f"{atlas.path}/preview").expect(400, "bad_query")
    daemon.get(f"/v1/atlases/{'0' * 64}/preview", text="a").expect(404)
    for text, query in [("", {}), ("a\0b", {}), ("a", {"size": 0}), ("a", {"size": "nan"}), ("a", {"size": 1025}),
                        ("a", {"width": -1}), ("a", {"colour": "red"})]:
        atlas.request_preview(text, **query).expect(400, "bad_query")
    atlas.request_preview(b"a\xff").expect(400, "unreadable")
    atlas.request_preview("a" * 4097, width=800).expect(413, "too_large")
    atlas.request_preview("é" * 2047 + "ab", width=800).expect(200)
    reply = atlas.request_preview("W" * 100, size=1024).expect(422, "limit_exceeded")
    assert "image would be" in reply.json["detail"]
    marks = Atlas(daemon, {"charset": {"ranges": "301"}}, DEJAVU)
    assert "glyphs cover" in marks.request_preview("\u0301" * 2000, size=1024).expect(422,
                                                                                      "limit_exceeded").json["detail"]


def test_the_layout_file_is_served_but_not_listed_and_survives_a_restart(daemon):
    atlas = Atlas(daemon)
    before = atlas.request_preview("a").expect(200).body
    listed = daemon.get(f"{Atlas(daemon, {'formats': ['layout']}).path}/atlas.layout").expect(200).body
    assert daemon.get(f"{atlas.path}/layout").expect(200).body == listed
    assert not any("layout" in name for name in daemon.get(atlas.path, archive="tar").files)
    daemon.restart()
    assert atlas.request_preview("a").body == before


def test_previews_do_not_wait_for_bakes(start_daemon, mock_worker):
    daemon = start_daemon("--workers", 1, program=mock_worker.program)
    atlas = Atlas(daemon)
    mock_worker.hold()
    job = daemon.bake(ROBOTO, {"size": 9}, wait=0).expect(202).location
    atlas.request_preview("a").expect(200)
    assert daemon.get(job).json["state"] in ("queued", "running")


def test_previews_past_64_at_once_are_rejected_and_hold_up_nothing(start_daemon, mock_worker):
    daemon = start_daemon(program=mock_worker.program)
    atlas = Atlas(daemon)
    mock_worker.hold("plan-preview")
    with ThreadPoolExecutor(65) as pool:
        requested = [pool.submit(atlas.request_preview, "a") for _ in range(65)]
        try:
            next(as_completed(requested)).result().expect(429, "too_many_previews")
            atlas.get_file("atlas.fnt")
        finally:
            mock_worker.release()
    assert sorted(future.result().status for future in requested) == [200] * 64 + [429]
    atlas.request_preview("a").expect(200)


MAIN = """
int main(int argc, char **argv) {
    static char bytes[1 << 21];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    fb_font *font = NULL;
    fb_params *params = NULL;
    fb_atlas *atlas = NULL;
    return argc != 2 || fb_font_create(bytes, size, NULL, &font, NULL) || fb_params_parse("{}", 2, &params, NULL) ||
           fb_params_set_font(params, fb_font_id(font), NULL) ||
           fb_bake(params, (const fb_font *[]){font}, 1, NULL, &atlas, NULL) || print_quads(atlas, argv[1], NULL);
}
"""


@pytest.mark.plain
def test_the_recipe_compiles_and_prints_the_quads_of_the_fnt_file(daemon, tmp_path):
    (tmp_path / "label.c").write_text(read_example("docs/guides/drawing-text.md", "Lay it out in C") + MAIN)
    packages = "freetype2 harfbuzz fribidi icu-uc yaml-0.1 jansson libpng libdeflate expat libcrypto".split()
    libraries = subprocess.check_output(["pkg-config", "--libs", *packages], text=True).split()
    subprocess.run(["cc", "-Wall", "-Werror", "-I", ROOT / "lib/include", "label.c", BUILD / "libfontbake.a",
                    *libraries, "-lm", "-o", "label"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([tmp_path / "label", LABEL], input=ROBOTO.read_bytes()).decode()
    placed = lay_out_as_an_engine(read_fnt(Atlas(daemon).get_file("atlas.fnt")), LABEL)
    assert printed.splitlines() == [f"{x} {y}: {char['width']}x{char['height']} from {char['x']} {char['y']} on page 0"
                                    for char, x, y in placed]
