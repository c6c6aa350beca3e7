"""`fontbake msdf-atlas-gen`. Defaults and the meaning of each output are that tool's."""
import csv
import json
import re
import resource
import shlex
import signal
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from support.arfont import read_arfont
from support.baked import bake, get_bake_error, run_fontbake
from support.oracles.fidelity import measure_fidelity
from support.paths import BUILD, FONTBAKE, INTER, ROBOTO, ROOT
from support.reference import hb_shape, open_face, render_coverage

MANUAL = (ROOT / "docs/guides/msdf-atlas-gen.md").read_text()
OUTPUTS = "-imageout a.png -json a.json -csv a.csv"


@pytest.fixture(autouse=True)
def in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return run_fontbake("msdf-atlas-gen", *shlex.split(line))


def read_current_directory():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


class Generated:
    """The outputs of a command that must succeed."""

    def __init__(self, flags="", font=f"-font {ROBOTO}"):
        result = run(f"{font} {OUTPUTS} {flags}")
        assert result.returncode == 0, result.stderr
        self.stdout, self.stderr = result.stdout, result.stderr
        self.files = [Path(name).read_bytes() for name in ("a.png", "a.json", "a.csv")]
        self.layout = json.loads(self.files[1])
        self.atlas, self.glyphs = self.layout["atlas"], self.layout.get("glyphs")
        self.rows = [list(map(float, row)) for row in csv.reader(self.files[2].decode().splitlines())]
        with Image.open("a.png") as image:
            self.mode, self.page, self.texels = image.mode, image.size, np.atleast_3d(np.asarray(image))
        assert self.page == (self.atlas["width"], self.atlas["height"])

    def get_text(self):
        return "".join(chr(glyph["unicode"]) for glyph in self.glyphs)


def get_command_error(line, status):
    """The message of a command that must fail and leave every file as it was."""
    before = read_current_directory()
    result = run(line)
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    assert result.stderr.splitlines()[-1].startswith("fontbake: error: "), result.stderr
    assert read_current_directory() == before
    return result.stderr


def test_the_defaults_are_ascii_as_msdf_filling_the_square_that_size_32_needs():
    made = Generated()
    side, size = Generated("-size 32").page[0], made.atlas["size"]
    assert made.atlas == {"type": "msdf", "distanceRange": 2, "distanceRangeMiddle": 0, "size": size, "width": side,
                          "height": side, "yOrigin": "bottom"}
    assert side % 4 == 0
    assert size >= 32
    assert made.get_text() == bytes(range(32, 127)).decode()
    assert (made.stdout, made.stderr) == (f"Glyph size: {size} pixels/em\nAtlas dimensions: {side} x {side}\n", "")


@pytest.mark.parametrize("kind, mode", [("sdf", "L"), ("psdf", "L"), ("msdf", "RGB"), ("mtsdf", "RGBA")])
def test_a_field_decodes_to_the_fonts_outlines(kind, mode):
    made = Generated(f"-type {kind} -minsize 40 -pxrange 4 -chars '\"Ag&8@\"'")
    assert (made.atlas["type"], made.mode, made.atlas["distanceRange"]) == (kind, mode, 4)
    report = measure_fidelity(ROBOTO, made.layout, [made.texels])
    assert (report.glyphs, report.defects) == (5, [])
    assert report.distance_error <= 0.05


def test_masks_are_grey_and_unhinted():
    soft, hard = (Generated(f"-type {kind} -size 23 -chars 103 -yorigin top") for kind in ("softmask", "hardmask"))
    assert [(made.atlas["type"], made.mode) for made in (soft, hard)] == [("softmask", "L"), ("hardmask", "L")]
    box = soft.glyphs[0]["atlasBounds"]
    assert np.array_equal(soft.texels[box["top"]:box["bottom"], box["left"]:box["right"], 0],
                          render_coverage(open_face(ROBOTO, 23), 103, "none"))
    assert set(np.unique(hard.texels)) == {0, 255}


@pytest.mark.parametrize("flags, least", [("", 32), ("-minsize 20 -pots", 20), ("-dimensions 300 100", 4),
                                          ("-dimensions 256 256 -minsize 30", 30), ("-emrange 0.25 -pots", 32),
                                          ("-emrange 0.1 -dimensions 200 200", 10), ("-uniformgrid -pots", 32)])
def test_a_chosen_size_is_the_largest_that_fits(flags, least):
    made = Generated(flags)
    size, fixed = made.atlas["size"], "{} -dimensions {} {}".format(flags, *made.page)
    assert size >= least
    assert Generated(f"{fixed} -size {size}").files == made.files
    assert "do not fit -dimensions" in get_command_error(f"-font {ROBOTO} {OUTPUTS} {fixed} -size {size + 0.25}", 1)


def test_a_mask_never_ends_below_a_fractional_minsize():
    assert Generated("-type softmask -minsize 32.5 -square").atlas["size"] >= 32.5


@pytest.mark.parametrize("flags", ["-size 40", "-minsize 20 -pots", "-dimensions 200 200"])
def test_an_em_range_follows_the_size(flags):
    atlas = Generated(f"-emrange 0.125 {flags}").atlas
    assert atlas["distanceRange"] == atlas["size"] / 8


@pytest.mark.parametrize("flag, step", [("-square", 1), ("-square2", 2), ("-square4", 4)])
def test_a_square_is_the_smallest_of_its_kind(flag, step):
    pages = {size: Generated(f"-size {size} {flag}").page for size in range(22, 30)}
    assert np.gcd.reduce([width for width, _ in pages.values()]) == step
    for size, (width, height) in pages.items():
        assert width == height
        smaller = f"-dimensions {width - step} {width - step}"
        assert "do not fit" in get_command_error(f"-font {ROBOTO} {OUTPUTS} -size {size} {smaller}", 1)


def test_a_power_of_two_page_is_square_only_if_asked():
    assert Generated("-size 24 -pots").page == (256, 256)
    assert sorted(Generated("-size 24 -potr").page) == [128, 256]


def test_one_page_may_pass_the_usual_longest_side():
    flags = "-type softmask -size 1024 -chars '[33, 126]'"
    assert Generated(flags).page[0] > 4096
    assert "pages" in get_bake_error(ROBOTO, {"size": 1024, "page": {"max_count": 1}})


def test_padding_widens_each_side_of_the_quad():
    plain, padded = (Generated(f"-size 32 -chars 65 -pxpadding {padding_px}").rows[0] for padding_px in (0, 4))
    assert np.subtract(padded, plain)[:6].tolist() == [0, 0, -0.125, -0.125, 0.125, 0.125]


def test_with_the_origin_on_top_y_is_mirrored_and_the_top_comes_first_in_the_csv():
    up, down = (Generated(f"-size 32 -chars '[33, 126]' -yorigin {side}") for side in ("bottom", "top"))
    height = up.page[1]
    assert down.files[0] == up.files[0]
    assert down.rows == [[code, advance, left, -top, right, -bottom, x0, height - y1, x1, height - y0]
                         for code, advance, left, bottom, right, top, x0, y0, x1, y1 in up.rows]
    assert all(row[3] < row[5] and row[7] < row[9] for row in up.rows)


def test_a_grids_origin_is_in_em_from_the_centre_of_the_cells_corner_texel():
    up, down = (Generated(f"-uniformorigin on -size 32 -pxrange 4 -yorigin {side}") for side in ("bottom", "top"))
    grid = up.atlas["grid"]
    width, height = grid["cellWidth"], grid["cellHeight"]
    assert up.page == (grid["columns"] * width, grid["rows"] * height)
    assert down.atlas["grid"] == {**grid, "originY": (height - 1) / 32 - grid["originY"]}
    row, column = divmod(up.get_text().strip().index("L"), grid["columns"])
    cell = up.texels[row * height:, column * width:][:height, :width]
    ys, xs = np.nonzero(np.median(cell[::-1], axis=2) > 127)
    outline = TTFont(ROBOTO)["glyf"]["L"]
    assert xs.min() == np.ceil((grid["originX"] + outline.xMin / 2048) * 32)
    assert ys.min() == np.ceil((grid["originY"] + outline.yMin / 2048) * 32)


def test_kerning_is_in_em_and_can_be_left_out():
    kerned, alone = hb_shape(ROBOTO, "AV\nA")
    pairs = Generated("-chars '\"AV\"'").layout["kerning"]
    assert {"unicode1": 65, "unicode2": 86, "advance": (kerned[0]["ax"] - alone[0]["ax"]) / 2048} in pairs
    assert Generated("-chars '\"AV\"' -nokerning").layout["kerning"] == []


@pytest.mark.parametrize("query", ["Weight=900&Slant=-10", "slnt=-10&wght=900"])
def test_varfont_sets_axes_by_name_or_tag(query):
    made = Generated("-size 32 -pxrange 4 -chars '\"Ra\"'", f"-varfont '{INTER}?{query}'")
    report = measure_fidelity(INTER, made.layout, [made.texels], {"wght": 900, "slnt": -10})
    assert (report.glyphs, report.defects) == (2, [])


@pytest.mark.parametrize("query, noticed", [("wght=700", True), ("Weight=700", False)])
def test_an_axis_that_the_other_tool_would_ignore_gets_a_notice(query, noticed):
    made = Generated("-size 16 -chars 65", f"-varfont '{INTER}?{query}'")
    assert ("wght=700 counts here, but msdf-atlas-gen ignores it; both take Weight" in made.stderr) == noticed


def test_optical_size_has_freetypes_name_whatever_the_font_calls_it():
    Path("optical.ttf").write_bytes(INTER.read_bytes().replace(b"wght", b"opsz"))
    made = Generated("-size 32 -pxrange 4 -chars 82", "-varfont optical.ttf?OpticalSize=900")
    assert (made.stderr, measure_fidelity(INTER, made.layout, [made.texels], {"wght": 900}).defects) == ("", [])


def test_listed_surrogates_are_left_out_but_digits_in_quotes_stay():
    made = Generated("-size 16 -chars \"65 55296,0xDFFF [0xd800, 0xd801] \\\"55296\\\" ['[', ']']\"")
    assert made.get_text() == "2569A[\\]"
    assert "4 of its numbers are UTF-16 surrogates" in made.stderr


@pytest.mark.parametrize("flags", ["-size 32", "-pots", "-dimensions 150 90"])
def test_fonts_joined_by_and_share_a_page_and_each_decodes_to_its_outlines(flags):
    made = Generated(f"-fontname Body -and -font {INTER} -chars '\"AVg \"' -pxrange 4 {flags}")
    assert [variant.get("name") for variant in made.layout["variants"]] == ["Body", None]
    for font, variant in zip((ROBOTO, INTER), made.layout["variants"]):
        report = measure_fidelity(font, {"atlas": made.atlas, **variant}, [made.texels])
        assert (report.glyphs, report.defects) == (3, [])
        assert variant["kerning"]
    assert [row[:2] for row in made.rows] == [[font, ord(character)] for font in (0, 1) for character in " AVg"]
    assert made.stderr == ""


def test_joined_fonts_count_from_the_top_if_asked():
    up, down = (Generated(f"-chars 65 -and -chars [66,70] -size 20 -yorigin {side}") for side in ("bottom", "top"))
    assert [row[8::2] for row in down.rows] == [[up.page[1] - row[10], up.page[1] - row[8]] for row in up.rows]


def test_joined_fonts_keep_their_outer_padding():
    made = Generated("-type softmask -chars 73 -and -chars 108 -size 20 -aouterpxpadding 9 0 0 7 -yorigin top")
    first, second = sorted(row[7:] for row in made.rows)
    assert first[0] >= 9
    assert min(first[1], second[1]) >= 7
    assert second[0] - first[2] >= 9 or max(second[1] - first[3], first[1] - second[3]) >= 7


@pytest.mark.parametrize("flag", ["-apxrange -6 2", "-aemrange -0.3 0.1"])
def test_joined_fonts_take_an_asymmetric_range(flag):
    made = Generated(f"-chars 65 -and -chars 66 -fontscale 2 -size 20 {flag} -arfont a.arfont")
    assert (made.atlas["distanceRange"], made.atlas["distanceRangeMiddle"]) == (8, -2)
    variants, _ = read_arfont(Path("a.arfont").read_bytes())
    assert [(each["metrics"][1], each["metrics"][8]) for each in variants] == [(8, -2)] * 2


def test_joined_fonts_fill_their_page():
    flags = "-chars '[65, 70]' -and -chars '[97, 99]' -dimensions 100 100"
    size = Generated(flags).atlas["size"]
    assert "do not fit" in get_command_error(f"-font {ROBOTO} {OUTPUTS} {flags} -size {size + 0.25}", 1)


def test_a_font_scale_multiplies_the_glyphs_and_their_lengths_but_not_the_pages_em():
    plain, scaled = (Generated(f"-chars '\"AV\"' {flags}")
                     for flags in ("-size 40 -pxrange 5", "-size 20 -fontscale 2 -emrange 0.25"))
    assert (scaled.files[0], scaled.atlas) == (plain.files[0], {**plain.atlas, "size": 20})
    assert np.allclose(scaled.rows, np.multiply(plain.rows, [1] + [2] * 5 + [1] * 4))
    assert scaled.layout["metrics"] == pytest.approx({key: 2 * em for key, em in plain.layout["metrics"].items()})
    assert scaled.layout["kerning"][0]["advance"] == pytest.approx(2 * plain.layout["kerning"][0]["advance"])


@pytest.mark.parametrize("kind, origin", [("sdf", "top"), ("msdf", "bottom"), ("mtsdf", "bottom")])
def test_every_image_format_holds_the_pngs_texels(kind, origin):
    flags = f"-type {kind} -yorigin {origin} -size 16 -chars 70 -dimensions 15 18"
    texels = Generated(flags).texels
    channels, rows = texels.shape[2], texels if origin == "top" else texels[::-1]

    def generate_file(name, more=""):
        assert run(f"-font {ROBOTO} {flags} -imageout {name} {more}").returncode == 0
        return Path(name).read_bytes()

    def encode_floats(values, order="<"):
        return (values.astype("f4") / np.float32(255)).astype(order + "f4").tobytes()

    assert generate_file("b.bin") == rows.tobytes()
    assert generate_file("b.bin", "-format binfloat") == encode_floats(rows)
    assert generate_file("b.bin", "-format binfloatbe") == encode_floats(rows, ">")
    assert generate_file("b.txt").decode() == "".join(row.tobytes().hex(" ").upper() + "\n" for row in rows)
    assert np.allclose(np.loadtxt(generate_file("b.txt", "-format textfloat").splitlines()), rows.reshape(18, -1) / 255)
    assert generate_file("b.fl32") == b"FL32" + struct.pack("<3I", 18, 15, channels) + encode_floats(texels[::-1])
    assert generate_file("b.TIFF").endswith(encode_floats(texels))
    generate_file("b.bmp")
    with Image.open("a.png") as png, Image.open("b.bmp") as bmp:
        assert generate_file("b.rgba") == b"RGBA" + struct.pack(">2I", 15, 18) + png.convert("RGBA").tobytes()
        assert (bmp.mode, bmp.tobytes()) == (png.mode, png.tobytes())
    if channels == 1:  # Pillow reads no floats in colour.
        with Image.open("b.TIFF") as tiff:
            assert np.asarray(tiff).tobytes() == encode_floats(texels)


def test_an_arfont_has_each_font_with_y_up_and_the_image():
    flags = "-chars '\"AV\"' -fontname Body -and -glyphs 40 -size 32 -arfont a.arfont"
    up = Generated(flags)
    variants, images = read_arfont(Path("a.arfont").read_bytes())
    assert [(each["name"], each["types"]) for each in variants] == [("Body", (1, 6)), ("", (2, 6))]
    assert np.allclose([glyph for each in variants for glyph in each["glyphs"]],
                       [[row[1], 0, *row[3:], row[2], 0] for row in up.rows])
    assert variants[0]["metrics"][:3] == [32, 2, 1]
    assert variants[0]["pairs"][0][:2] == (65, 86)
    assert images == [([8, *up.page, 3, 8, 6, 0, 0], up.files[0])]
    assert run(f"-font {ROBOTO} {flags} -yorigin top -format bin").returncode == 0
    raw = [1, *up.page, 3, 8, 6, 3 * up.page[0], 1], up.texels.tobytes()
    assert read_arfont(Path("a.arfont").read_bytes()) == (variants, [raw])


def test_a_charset_file_as_windows_saves_it_includes_others_from_its_own_directory():
    Path("sets/more").mkdir(parents=True)
    Path("sets/main.txt").write_bytes('\ufeff[\'a\', \'c\'], 0x41\r\n\r\n@include "more/one.txt"\r\n"@é\\""'.encode())
    Path("sets/more/one.txt").write_text('@include "two.txt"\n66; \'"\'')
    Path("sets/more/two.txt").write_text('@include "one.txt"\n[0x30, 49]')
    assert Generated("-charset sets/main.txt").get_text() == '"01@ABabcé'


@pytest.mark.parametrize("flag, content, message", [
    ("-charset", b"65\n  oops", "set.txt: at line 2, column 3"),
    ("-charset", b'@include "absent.txt"', "cannot read absent.txt"),
    ("-charset", b"65\n@include absent.txt", 'set.txt: at line 2: expected @include "FILE"'),
    ("-charset", b'@include "./set.txt"', "do they include each other?"),
    ("-charset", "'A'".encode("utf-16"), "set.txt is not UTF-8"),
    ("-charset", b"'\xe9'", "set.txt is not UTF-8"),
    ("-charset", b"", "-charset: the charset is empty"),
    ("-glyphset", b"3\n'A'", "set.txt: at line 2 ('A'): expected a glyph index"),
    ("-glyphset", b"[9, 3]", "rising range"),
    ("-glyphset", b"3-9", "expected a glyph index"),
    ("-glyphset", b"60000", "-glyphset: the font has no glyph 60000"),
])
def test_an_invalid_set_is_rejected_with_its_location(flag, content, message):
    Path("set.txt").write_bytes(content)
    assert message in get_command_error(f"-font {ROBOTO} {OUTPUTS} {flag} set.txt", 1)


def test_a_missing_character_is_named_and_the_rest_is_baked():
    made = Generated("-chars '65, 0x4e00'")
    assert made.get_text() == "A"
    assert "U+4E00" in made.stderr


@pytest.mark.parametrize("flags, indices", [("-glyphs '0, [0x24, 38]; 010'", [0, 10, 36, 37, 38]),
                                            ("-glyphset set.txt", [5, 70, 71]), ("-allglyphs -size 8", None)])
def test_glyphs_chosen_by_index_are_named_by_it(flags, indices):
    Path("set.txt").write_text('5\n@include "more.txt"\n')
    Path("more.txt").write_text("[70, 71]\r\n")
    font, made = TTFont(ROBOTO), Generated(flags)
    names = font.getGlyphOrder()
    expected = [[index, font["hmtx"][names[index]][0] / 2048] for index in indices or range(len(names))]
    assert [[glyph["index"], glyph["advance"]] for glyph in made.glyphs] == expected
    assert [row[:2] for row in made.rows] == expected
    assert not any("unicode" in glyph for glyph in made.glyphs)
    assert "gives no kerning pairs" in made.stderr


def test_it_only_translates_to_parameters():
    params = {"type": "msdf", "size": 24, "range": 2, "spacing": 0, "page": {"shape": "square", "multiple_of": 4}}
    baked, made = bake(ROBOTO, params), Generated("--size 24 --threads 3")
    layout = baked.read_layout()
    del layout["atlas"]["pages"]
    assert (made.files[0], made.layout) == (baked.files["atlas_0.png"], layout)


@pytest.mark.parametrize("flags", [
    "-angle 170D", "-coloringstrategy distance", "-edgecoloring simple", "-errorcorrection auto-full",
    "-errordeviationratio 1.2", "-errorimproveratio 1.2", "-miterlimit 2", "-pxalign off", "-seed 7", "-overlap",
    "-nooverlap", "-preprocess", "-nopreprocess", "-scanline", "-noscanline"])
def test_a_tuning_flag_gets_a_notice_and_changes_nothing(flags):
    flag, made = flags.split()[0], Generated(f"{flags} -chars 65")
    assert made.stderr.startswith(f"fontbake: notice: {flag} has no effect")
    assert made.files == Generated("-chars 65").files
    assert f"`{flag}`" in MANUAL


@pytest.mark.parametrize("flags, same_as, notice", [
    ("-size 20 -minsize 40", "-size 20", "-minsize has no effect beside -size"),
    ("-type softmask -emrange 0.5", "-type softmask", "-emrange has no effect on a mask"),
    ("-dimensions 64 64 -pots", "-pots", "-pots replaces the earlier -dimensions"),
    ("-pots -dimensions 64 64", "-dimensions 64 64", "-dimensions replaces the earlier -pots"),
    ("-emrange 0.5 -pxrange 3", "-pxrange 3", "-pxrange replaces the earlier -emrange"),
])
def test_a_flag_that_another_overrides_gets_a_notice(flags, same_as, notice):
    made = Generated(f"-chars 65 {flags}")
    assert made.stderr == f"fontbake: notice: {notice}\n"
    assert made.files == Generated(f"-chars 65 {same_as}").files


@pytest.mark.parametrize("flag", ["-shadronpreview", "-pxrnage"])
def test_any_other_flag_is_rejected_by_name(flag):
    assert f"error: {flag} is not supported" in get_command_error(f"-font {ROBOTO} {OUTPUTS} {flag} 1", 2)


@pytest.mark.parametrize("flags, status, message", [
    ("-format jpg", 2, "-format jpg is not supported"),
    ("-format bmp -arfont a.arfont", 2, "-arfont cannot hold -format bmp"),
    ("-and -and", 2, "-and needs a font"),
    ("-and -chars 65 -uniformgrid", 2, "-uniformgrid cannot be used with -and"),
    ("-chars 65 -and -chars [33,126] -size 32 -dimensions 64 64", 1, "do not fit -dimensions 64 64"),
    ("-and -font absent.ttf", 1, "cannot read absent.ttf"),
    ("-type bitmap", 2, "-type bitmap is not supported"),
    ("-size 32px", 2, '-size takes a number above 0, got "32px"'),
    ("-size nan", 2, "-size takes a number above 0"),
    ("-dimensions 256", 2, "-dimensions needs two values"),
    ("-json -nokerning", 2, "-json needs a value"),
    ("-json ''", 2, "-json has an empty value"),
    ("-threads 1.5", 2, "-threads takes"),
    ("stray", 2, '"stray" belongs to no flag'),
    ("-size 2000", 1, "-size: expected"),
    ("-minsize 2", 1, "-minsize: expected"),
    ("-pxpadding -1", 1, "-pxpadding: expected"),
    ("-emrange 0.001", 1, "-emrange times the size: expected"),
    ("-dimensions 64 64 -minsize 32", 1, "at size 32 the glyphs do not fit -dimensions 64 64"),
    ("-font absent.ttf", 1, "cannot read absent.ttf"),
    (f"-font {ROOT}/README.md", 1, "-font: not a"),
    (f"-varfont {INTER}?Wieght=700", 1, 'no axis "Wieght"'),
    (f"-varfont {INTER}?wght=bold", 1, 'expected AXIS=NUMBER, got "wght=bold"'),
    ("-json absent/a.json", 1, "cannot write absent/a.json"),
    ("-json .", 1, "cannot write .: Is a directory"),
    ("-json ./a.png", 1, "-imageout and -json name one file"),
])
def test_a_failure_names_its_cause_and_keeps_the_old_outputs(flags, status, message):
    for name in ("a.png", "a.json", "a.csv"):
        Path(name).write_text("old")
    assert message in get_command_error(f"-font {ROBOTO} {OUTPUTS} {flags}", status)


def test_a_font_and_an_output_are_needed():
    assert "no font" in get_command_error(OUTPUTS, 2)
    assert "no output" in get_command_error(f"-font {ROBOTO}", 2)


def test_a_write_that_stops_half_way_replaces_nothing():
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    flags = "-type hardmask -size 12"
    image, layout, _ = Generated(flags).files
    limit = len(layout) - 1
    assert len(image) < limit
    Generated()
    before = read_current_directory()
    result = subprocess.run([FONTBAKE, *f"msdf-atlas-gen -font {ROBOTO} {OUTPUTS} {flags}".split()], text=True,
                            capture_output=True, preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert "cannot write a.json: File too large" in result.stderr
    assert read_current_directory() == before


@pytest.mark.parametrize("flags, name", [("-imageout page", "page"), ("-format png -imageout a.bmp", "a.bmp")])
def test_only_what_is_asked_for_is_written_and_an_odd_name_gets_a_notice(flags, name):
    assert run(f"-font {ROBOTO} {flags}").stderr == f"fontbake: notice: -imageout {name} is written as a PNG\n"
    assert {path: data[:4] for path, data in read_current_directory().items()} == {name: b"\x89PNG"}


def test_an_output_may_be_a_link_or_a_pipe():
    Path("real.csv").write_text("old")
    Path("link.csv").symlink_to("real.csv")
    result = run(f"-font {ROBOTO} -chars 65 -size 32 -dimensions 64 64 -csv link.csv -json /dev/stdout")
    assert json.loads(result.stdout)["glyphs"][0]["unicode"] == 65
    assert Path("link.csv").is_symlink()
    assert Path("real.csv").read_text().startswith("65,")


def test_the_manuals_commands_work_also_through_a_link():
    Path("build").symlink_to(BUILD.resolve())
    Path(ROBOTO.name).symlink_to(ROBOTO)
    script = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.S))
    subprocess.run(["sh", "-ec", script], check=True, capture_output=True)
    for stem, flags in [("Roboto", ""), ("Title", "-type mtsdf -size 48 -pxrange 4")]:
        assert [Path(stem + ending).read_bytes() for ending in (".png", ".json")] == Generated(flags).files[:2]


def test_the_manual_has_every_flag_of_the_help():
    flags = set(re.findall(r"(?<![\w-])-[a-z]\w+", run("-help").stdout))
    assert len(flags) > 25
    assert [flag for flag in flags if not re.search(f"`{flag}[` ]", MANUAL)] == []
    assert run("-version").stdout.startswith("fontbake ")
