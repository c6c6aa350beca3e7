"""Preshaped text, printed as an engine prints it and compared with hb-shape."""
import json
import random
import re

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from support.baked import bake, get_bake_error, run_fontbake
from support.bmfont import index_chars, read_binary, read_fnt, read_xml
from support.paths import DEJAVU, EMOJI, NOTO_ARABIC, ROBOTO, find_font
from support.reference import hb_shape

DEVANAGARI = find_font("NotoSansDevanagari-Regular.ttf")
ARABIC = "فَسَيَكْفِيكَهُمُ المستشفيات والاستقلالية لا تستسلم"
HINDI = "अन्तर्राष्ट्रीयकरण की स्थितियों में कुंजियाँ"
SAMPLES = {
    "Arabic": (NOTO_ARABIC, ARABIC),
    "Hebrew": (find_font("NotoSansHebrew-Regular.ttf"), "בְּרֵאשִׁית בָּרָא אֱלֹהִים"),
    "Hindi": (DEVANAGARI, HINDI),
    "Thai": (find_font("NotoSansThai-Regular.ttf"), "น้ำที่ผู้ใหญ่ปู่ย่าดื่มทุกวันนี้มาจากแม่น้ำเจ้าพระยา ที่นี่"),
}


def preshape(path, text, *flags, **params):
    baked = bake(path, {"charset": {}, "preshape": True, "strings": {"a": text}, **params}, *flags)
    return baked, json.loads(baked.files["atlas.text.json"])["a"]


def is_private(character):
    return "\ue000" <= character <= "\uf8ff"


def lay_out_text(tags, text):
    """Each character's record and pen."""
    chars, pen = index_chars(tags), 0
    kerning = {(pair["first"], pair["second"]): pair["amount"] for pair in tags.get("kerning", [])}
    for character, following in zip(text, text[1:] + "\0"):
        yield chars[ord(character)], pen
        pen += chars[ord(character)]["xadvance"] + kerning.get((ord(character), ord(following)), 0)


def measure_position_errors(baked, stem, text, path, source):
    """For each word, how far right and up each glyph's image is from hb-shape's position for it, in pixels."""
    tags, layout = read_fnt(baked.files[f"{stem}.fnt"]), baked.read_layout(stem)
    size, base = layout["atlas"]["size"], tags["common"][0]["base"]
    scale = size / TTFont(path, lazy=True)["head"].unitsPerEm
    glyphs = {glyph["index"]: glyph for glyph in layout["glyphs"]}
    drawn = [(char, pen) for char, pen in lay_out_text(tags, text) if char["width"] or char["id"] == 32]
    words, true_pen, origin = [[]], 0, None
    remaining = iter(drawn)
    for shaped in hb_shape(path, source, "--language=und")[0]:
        glyph = glyphs[shaped["g"]]
        if glyph.get("unicode") == 32:
            assert next(remaining)[0]["id"] == 32
            words.append([])
            origin = None
        elif "atlasBounds" in glyph:
            char, pen = next(remaining)
            assert (char["x"], char["y"]) == (int(glyph["atlasBounds"]["left"]), int(glyph["atlasBounds"]["top"]))
            origin = pen - true_pen if origin is None else origin
            left = true_pen + shaped["dx"] * scale + round(glyph["planeBounds"]["left"] * size - 0.25)
            top = shaped["dy"] * scale - round(glyph["planeBounds"]["top"] * size - 0.25)
            words[-1].append((pen + char["xoffset"] - left - origin, base - char["yoffset"] - top))
        true_pen += shaped["ax"] * scale
    assert not list(remaining)
    return words, drawn[-1][1] + drawn[-1][0]["xadvance"] - true_pen


@pytest.mark.parametrize("script", SAMPLES)
@pytest.mark.parametrize("params", [{}, {"target": "raylib", "kerning": True},
                                    {"outline": {"width": 2, "mode": "layer"}}])
def test_ink_is_within_a_pixel_of_its_position_at_every_size_and_lines_do_not_drift(script, params):
    path, words = SAMPLES[script]
    source = " ".join([words] * 8)
    baked, text = preshape(path, source, size=[13, 16, 21, 27, 40], y_origin="top", formats=["fnt"], **params)
    stems = [name.removesuffix(".fnt") for name in baked.files if name.endswith(".fnt")]
    assert len(stems) == (10 if "outline" in params else 5)
    assert text.count(" ") == source.count(" ")
    for stem in stems:
        by_word, drift = measure_position_errors(baked, stem, text, path, source)
        assert max(np.abs(word).max() for word in by_word) < 1
        assert abs(drift) < 3
        if "target" in params:
            assert all(char["xadvance"] > 0 for char in read_fnt(baked.files[f"{stem}.fnt"])["char"] if char["width"])


def test_a_bmfont_target_preshapes_unless_reported_not_to():
    params = {"target": "love", "strings": {"a": ARABIC, 'an "id"\n': "", "lines": "لا\r\nلا"}}
    texts = json.loads(bake(NOTO_ARABIC, params).files["atlas.text.json"])
    assert texts.keys() == params["strings"].keys()
    assert re.fullmatch("([\ue000-\uf8ff]+)\n\\1", texts["lines"])
    for other in ({**params, "preshape": False}, {"strings": params["strings"], "formats": ["json"]},
                  {"target": "love"}):
        assert "atlas.text.json" not in bake(NOTO_ARABIC, other).files


@pytest.mark.parametrize("source", ['The "office" \\ AVOIDS\twaffles.\nCafé, Привет', ""])
def test_plain_text_stays_and_its_characters_are_baked(source):
    baked, text = preshape(ROBOTO, source)
    assert text == source
    assert set(index_chars(read_fnt(baked.files["atlas.fnt"]))) == set(map(ord, source + " ")) - {9, 10}


def test_only_the_words_that_need_it_change():
    _, text = preshape(ROBOTO, "Congratulations, office staff 👨‍👩‍👧 🇯🇵 q\u0301", "--fallback", EMOJI, target="phaser")
    assert re.fullmatch("Congratulations, office staff [\ue000-\uf8ff] [\ue000-\uf8ff] [\ue000-\uf8ff]{2}", text)
    assert " 12 " in preshape(DEJAVU, "لديك 12 رسالة")[1]


def test_spaces_stay_in_a_grid_too():
    assert preshape(NOTO_ARABIC, ARABIC, layout="grid")[1].count(" ") == ARABIC.count(" ")


def test_wrapped_english_is_still_english():
    source = "The office staff find fluffy waffles difficult"
    text = preshape(ROBOTO, source, wrap=150)[1]
    assert "\n" in text
    assert text.replace("\n", " ") == source


def test_every_descriptor_has_the_codes_and_kerning_keeps_its_characters():
    params = {"charset": {"text": "AV\ufb01\ufb02", "glyphs": [40, 3000]}, "notdef": True,
              "formats": ["fnt", "xml", "fnt-binary", "fnt-json", "csv"]}
    baked, text = preshape(DEJAVU, ARABIC, **params)
    tags = read_fnt(baked.files["atlas.fnt"])
    assert read_xml(baked.files["atlas.xml"])["char"] == read_binary(baked.files["atlas.bin.fnt"])["char"]
    assert read_xml(baked.files["atlas.xml"])["char"] == tags["char"]
    codes = set(map(ord, text))
    assert codes <= {char["id"] for char in json.loads(baked.files["atlas.fnt.json"])["chars"]}
    assert codes <= {glyph.get("unicode") for glyph in baked.read_layout()["glyphs"]}
    assert codes <= {int(row.split(b",")[0]) for row in baked.files["atlas.csv"].splitlines()}
    plain = bake(DEJAVU, {**params, "charset": {**params["charset"], "text": "AV \ufb01\ufb02"},
                          "strings": {"a": ARABIC}, "preshape": False})
    assert baked.read_layout()["kerning"] == plain.read_layout()["kerning"]
    assert [glyph for glyph in baked.read_layout()["glyphs"]
            if not is_private(chr(glyph.get("unicode", 0)))] == plain.read_layout()["glyphs"]
    for name in ("atlas_0.png", "atlas.strings.json"):
        assert baked.files[name] == plain.files[name]


def test_codes_pass_over_the_charset_and_icons_stay(tmp_path):
    Image.new("RGBA", (8, 8), "red").save(tmp_path / "a.png")
    _, text = preshape(NOTO_ARABIC, "لا\ue000بد", charset={"ranges": "U+E001-U+E003"},
                       icons=[{"code": "U+E000", "image": str(tmp_path / "a.png")}])
    assert text[2] == "\ue000"
    assert min(text.replace("\ue000", "")) == "\ue004"


@pytest.mark.parametrize("params", [{"tracking": 3}, {"embolden": 1}, {"slant": 12}, {"type": "msdf"}])
def test_styles_reach_the_text(params):
    baked, text = preshape(SAMPLES["Thai"][0], SAMPLES["Thai"][1].split()[0], **params)
    [line] = json.loads(baked.files["atlas.strings.json"])["strings"]["a"]["lines"]
    glyphs = {glyph["index"]: glyph for glyph in baked.read_layout()["glyphs"]}
    for (char, pen), shaped in zip(lay_out_text(read_fnt(baked.files["atlas.fnt"]), text), line["glyphs"], strict=True):
        left = round(glyphs[shaped["index"]]["planeBounds"]["left"] * 32 - 0.25)
        assert abs(pen + char["xoffset"] - left - shaped["x"] * 32) < 1


def test_a_lock_keeps_the_codes_even_of_strings_that_were_gone_for_a_while(tmp_path):
    def preshape_with_lock(earlier, source, **params):
        (tmp_path / "atlas.lock").write_bytes(earlier.files["atlas.lock"])
        return preshape(NOTO_ARABIC, source, "--lock", tmp_path / "atlas.lock", **params)

    first, text = preshape(NOTO_ARABIC, "مرحبا", stable=True)
    second, other = preshape_with_lock(first, "شكل")
    assert not set(text) & set(other)
    assert preshape_with_lock(second, "مرحبا")[1] == text
    assert preshape_with_lock(first, "مرحبا")[0].files["atlas.lock"] == first.files["atlas.lock"]
    taken, moved = preshape_with_lock(first, "مرحبا", charset={"ranges": "U+E000"})
    assert "lock_repaired" in taken.warnings
    assert moved[0] != text[0]
    assert moved[1:] == text[1:]


def test_more_codes_than_the_engine_can_name_are_rejected():
    params = {"charset": {"ranges": "U+E000-U+F8FD"}, "strings": {"hello": "مرحبا"}}
    message = get_bake_error(NOTO_ARABIC, {**params, "target": "phaser"})
    assert "Phaser holds 6400" in message
    assert message.splitlines()[1:] == ["  hello"]
    texts = json.loads(bake(NOTO_ARABIC, {**params, "target": "love"}).files["atlas.text.json"])
    assert texts["hello"] == "\uf8fe\uf8ff\U000f0000\U000f0001\U000f0002"


def test_a_preview_of_the_text_looks_like_that_of_the_string(tmp_path):
    params = {"charset": {}, "preshape": True, "strings": {"a": "स्थितियों"}}
    text = preshape(DEVANAGARI, params["strings"]["a"])[1]
    inks = []
    for flags in (["--text", text], ["--string", "a"]):
        result = run_fontbake("preview", DEVANAGARI, "--params", json.dumps(params), *flags,
                              "--out", tmp_path / "preview.png")
        assert result.returncode == 0, result.stderr
        inks.append(np.asarray(Image.open(tmp_path / "preview.png").convert("RGBA"), float)[..., 3])
    assert inks[0].sum(axis=1) == pytest.approx(inks[1].sum(axis=1), rel=0.15, abs=255)


def test_no_two_codes_draw_the_same():
    baked, text = preshape(NOTO_ARABIC, f"{ARABIC} {ARABIC[::-1]}", size=12)
    chars = index_chars(read_fnt(baked.files["atlas.fnt"]))
    drawn = [tuple({**chars[ord(code)], "id": 0}.values()) for code in set(filter(is_private, text))]
    assert len(set(drawn)) == len(drawn) > 30


@pytest.mark.parametrize("path, word", [(NOTO_ARABIC, "سلسلسملعسمصطلمسل"), (DEVANAGARI, "कमलनयनसरलकलमनगर")])
@pytest.mark.parametrize("target", ["love", "raylib"])
def test_joins_and_headlines_stay_closed(path, word, target):
    """Every letter here meets the next, so the printed word has ink in each column."""
    sizes = list(range(16, 41, 3))
    baked, text = preshape(path, word, size=sizes, target=target)
    stems = [name for name in baked.files if name.endswith(".fnt")]
    assert len(stems) == len(sizes)
    for name in stems:
        tags = read_fnt(baked.files[name])
        page, ink = baked.read_image(tags["page"][0]["file"])[..., 3] / 255, np.zeros((120, 600))
        for char, pen in lay_out_text(tags, text):
            image = page[char["y"]:char["y"] + char["height"], char["x"]:char["x"] + char["width"]]
            under = ink[20 + char["yoffset"]:, 20 + pen + char["xoffset"]:][:char["height"], :char["width"]]
            under += image * (1 - under)
        columns = np.flatnonzero(ink.max(axis=0) > 0.5)
        assert ink.max(axis=0)[columns[0]:columns[-1]].min() > 0.4, name


def test_a_lock_with_any_code_lines_draws_the_same(tmp_path):
    def get_char_records(baked):
        chars = index_chars(read_fnt(baked.files["atlas.fnt"]))
        text = json.loads(baked.files["atlas.text.json"])["a"]
        return [{**chars[ord(code)], "id": 0, "letter": ""} for code in text]

    rng, first = random.Random(1), preshape(NOTO_ARABIC, ARABIC, stable=True, size=12)[0]
    lines = first.files["atlas.lock"].decode().splitlines()
    codes = [line.split()[1] for line in lines if line.startswith("code ")]
    codes += ["U+0020", "U+F8FF", "U+F0000", "U+FFFFFF"]
    numbers = ["0", "1", "-1", "", "none", "-", "007", "65536", "4294967295", "9" * 30, "-" + "9" * 30]
    for _ in range(12):
        changed = list(lines)
        for at in rng.sample([at for at, line in enumerate(lines) if line.startswith("code ")], 10):
            _, code, meaning = lines[at].split()
            fields = meaning.split(",")
            fields[rng.randrange(len(fields))] = rng.choice(numbers)
            changed[at] = rng.choice([f"code {rng.choice(codes)} {meaning}", f"code {code} {','.join(fields)}", "",
                                      f"{lines[at]}\r\n{lines[at]}"])
        (tmp_path / "atlas.lock").write_text("\n".join(changed))
        assert get_char_records(preshape(NOTO_ARABIC, ARABIC, "--lock", tmp_path / "atlas.lock",
                                         size=12)[0]) == get_char_records(first)


def test_an_icon_that_the_engine_cannot_name_is_rejected_as_an_icon(tmp_path):
    Image.new("RGBA", (8, 8), "red").save(tmp_path / "a.png")
    icons = [{"code": "U+F0000", "image": str(tmp_path / "a.png")}]
    assert "error: /icons: " in get_bake_error(ROBOTO, {"target": "phaser", "icons": icons})
