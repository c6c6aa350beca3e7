"""`stable` and the lock: glyphs stay where they are, and no lock makes a wrong atlas."""
import json
import random
import subprocess

import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import DEJAVU, LATO, NOTO_ARABIC, NOTO_CJK, ROBOTO

CHARACTERS = [chr(code)
              for code in [*range(0x21, 0x7F), *range(0xC0, 0x100), *range(0x391, 0x3A2), *range(0x410, 0x450)]]


@pytest.fixture
def lock_flags(tmp_path):
    def make_lock_flags(lock):
        (tmp_path / "given.lock").write_bytes(lock if isinstance(lock, bytes) else lock.files["atlas.lock"])
        return "--lock", tmp_path / "given.lock"

    return make_lock_flags


def make_params(text, **params):
    return {"stable": True, "size": 16, "charset": {"text": "".join(text)}, **params}


def get_char_records(baked):
    """The BMFont records with ink, by descriptor and character."""
    return {(name, code): char for name, data in baked.files.items() if name.endswith(".fnt")
            for code, char in index_chars(read_fnt(data)).items() if char["width"]}


def get_rectangle(char):
    return tuple(char[key] for key in ("page", "x", "y", "width", "height"))


def find_moved_characters(before, after):
    old, new = get_char_records(before), get_char_records(after)
    return sorted(chr(key[1]) for key in old.keys() & new.keys() if get_rectangle(old[key]) != get_rectangle(new[key]))


def get_output_files(baked):
    return {name: data for name, data in baked.files.items() if not name.endswith(".manifest.json")}


def get_lock_warnings(baked):
    return [code for code in baked.warnings if code.startswith("lock_")]


def assert_sound(baked, fresh, spacing=1):
    """No two rectangles touch, and each glyph's ink is that of a bake without a lock."""
    pages, fresh_pages, expected = baked.read_pages(), fresh.read_pages(), get_char_records(fresh)
    assert get_char_records(baked).keys() == expected.keys()
    for key, char in get_char_records(baked).items():
        assert np.array_equal(crop_char(pages, char)[..., -1], crop_char(fresh_pages, expected[key])[..., -1]), key
    used = np.zeros((len(pages), pages[0].shape[0] + spacing, pages[0].shape[1] + spacing), int)
    for page, x, y, width, height in {get_rectangle(char) for char in get_char_records(baked).values()}:
        used[page, y:y + height + spacing, x:x + width + spacing] += 1
    assert used.max() == 1


def test_the_lock_is_sorted_text_that_agrees_with_the_descriptor():
    baked = bake(ROBOTO, make_params("b AΑ"))
    lines = baked.files["atlas.lock"].decode().splitlines()
    assert lines == sorted(lines)
    assert lines[0] == "fontbake lock 1"
    glyphs = {words[1]: tuple(map(int, words[3:8])) for words in map(str.split, lines) if words[0] == "glyph"}
    assert glyphs == {f"U+{code:04X}": get_rectangle(char) for (_, code), char in get_char_records(baked).items()}
    assert glyphs["U+0041"] == glyphs["U+0391"]
    assert "atlas.lock" not in bake(ROBOTO, make_params("b", stable=False)).files


@pytest.mark.parametrize("params", [
    {}, {"type": "mono"}, {"type": "sdf"}, {"type": "psdf", "spacing": 0}, {"type": "msdf"}, {"type": "mtsdf"},
    {"size": [12, 13.3333], "scales": [1, 1.5]}, {"mipmaps": 2, "page": {"multiple_of": 6}},
    {"outline": {"width": 1}, "color": "#ff8000", "padding": 1, "spacing": 3},
    {"page": {"shape": "square"}}, {"page": {"shape": "pot"}}, {"page": {"shape": "pot-square", "max_size": 100}},
    {"page": {"max_size": 90}}, {"page": {"size": [70, 50]}}, {"formats": ["n64", "fnt"]},
], ids=json.dumps)
def test_glyphs_stay_while_others_come_and_go(params, lock_flags):
    rng = random.Random(json.dumps(params))
    text = set(rng.sample(CHARACTERS, 30))
    last = bake(ROBOTO, make_params(text, **params))
    for _ in range(4):
        text = set(rng.sample(sorted(text), len(text) - 5)) | set(rng.sample(CHARACTERS, 35))
        before, last = last, bake(ROBOTO, make_params(text, **params), *lock_flags(last))
        assert find_moved_characters(before, last) == []
        assert get_lock_warnings(last) in ([], ["lock_wasteful"])
    assert_sound(last, bake(ROBOTO, make_params(text, **params)), params.get("spacing", 1))
    assert get_output_files(bake(ROBOTO, make_params(text, **params), *lock_flags(last))) == get_output_files(last)


def test_the_glyphs_of_strings_stay_when_their_font_moves_in_the_font_set(lock_flags):
    def get_glyph_bounds(baked):
        return {(glyph["index"], *glyph["atlasBounds"].values()) for glyph in baked.read_layout()["glyphs"]
                if "atlasBounds" in glyph}

    first = bake(ROBOTO, make_params("A", strings={"a": "سلام office"}, y_origin="top", notdef=True), "--fallback",
                 NOTO_ARABIC)
    second = bake(ROBOTO, make_params("AB", strings={"a": "سلام office", "b": "مرحبا"}, y_origin="top", notdef=True),
                  "--fallback", LATO, "--fallback", NOTO_ARABIC, *lock_flags(first))
    assert len(get_glyph_bounds(first)) > 6
    assert get_glyph_bounds(first) < get_glyph_bounds(second)


def test_a_redrawn_glyph_leaves_a_shared_rectangle_to_the_unchanged_one(lock_flags):
    first = bake(ROBOTO, make_params("A1Αb"))
    second = bake(ROBOTO, make_params("A1Αb", features=["c2sc"]), *lock_flags(first))
    assert "A" in find_moved_characters(first, second)
    assert "b" not in find_moved_characters(first, second)
    assert_sound(second, bake(ROBOTO, make_params("A1Αb", features=["c2sc"])))
    # The lock is edited to state that B, drawn otherwise, shared the rectangle of C.
    first = bake(DEJAVU, make_params("C", hinting="none", size=13))
    lock = first.files["atlas.lock"]
    line = next(line for line in lock.splitlines() if line.startswith(b"glyph"))
    second = bake(DEJAVU, make_params("BC", hinting="none", size=13),
                  *lock_flags(lock + line.replace(b"U+0043", b"U+0042")[:-8] + b"00000000\n"))
    assert find_moved_characters(first, second) == []
    assert get_lock_warnings(second) == []


def test_a_new_glyph_reuses_the_area_of_a_removed_one(lock_flags):
    first = bake(ROBOTO, make_params("WMOQ@"))
    second = bake(ROBOTO, make_params("WMOQo"), *lock_flags(first))
    assert second.manifest["pages"] == first.manifest["pages"]
    assert find_moved_characters(first, second) == []


@pytest.mark.parametrize("change, reason", [
    ({"type": "sdf"}, "for type bitmap, not sdf"), ({"spacing": 2}, "for spacing 1, not 2"),
    ({"mipmaps": 1}, "for mipmaps 0, not 1"), ({"page": {"size": [64, 64]}}, "does not allow its pages"),
    ({"page": {"max_size": 30}}, "does not allow its pages"), ({"size": 20}, "none of these glyphs"),
    ({"padding": 1}, "none of these glyphs")])
def test_a_lock_for_other_parameters_is_set_aside(change, reason, lock_flags):
    baked = bake(ROBOTO, make_params(CHARACTERS[:40], **change),
                 *lock_flags(bake(ROBOTO, make_params(CHARACTERS[:40]))))
    assert reason in baked.warnings["lock_set_aside"]
    assert get_output_files(baked) == get_output_files(bake(ROBOTO, make_params(CHARACTERS[:40], **change)))


def test_a_lock_that_leaves_no_free_area_is_ignored(lock_flags):
    page = {"size": [24, 14], "max_count": 1}
    lock = bake(ROBOTO, make_params("i", page=page)).files["atlas.lock"].replace(b" 16 0 0 ", b" 16 0 11 ")
    assert "more pages" in bake(ROBOTO, make_params("iW", page=page), *lock_flags(lock)).warnings["lock_set_aside"]
    assert "page.max_count is 1" in get_bake_error(ROBOTO, make_params("iWM", page=page), *lock_flags(lock))


def test_much_wasted_area_suggests_repacking(lock_flags):
    first = bake(ROBOTO, make_params(CHARACTERS, size=32))
    assert get_lock_warnings(bake(ROBOTO, make_params(CHARACTERS[10:], size=32), *lock_flags(first))) == []
    assert "--repack" in bake(ROBOTO, make_params(CHARACTERS[::2], size=32),
                              *lock_flags(first)).warnings["lock_wasteful"]


def test_a_lock_means_the_same_however_it_was_saved(lock_flags):
    lock = bake(ROBOTO, make_params("abcdef")).files["atlas.lock"]
    head, *rest = lock.splitlines()
    expected = get_output_files(bake(ROBOTO, make_params("abcdefg"), *lock_flags(lock)))
    for saved in [b"\xef\xbb\xbf" + lock.replace(b"\n", b"\r\n"), lock.rstrip(), lock.replace(b" ", b" \t"),
                  b"\n\n".join([head, *reversed(rest), *rest])]:
        assert get_output_files(bake(ROBOTO, make_params("abcdefg"), *lock_flags(saved))) == expected


def test_the_union_of_two_branches_moves_only_what_both_put_at_one_position(lock_flags):
    base = bake(ROBOTO, make_params(CHARACTERS[:60]))
    sides = [bake(ROBOTO, make_params(CHARACTERS[:60] + list(more)), *lock_flags(base)) for more in ("ЖШЩ", "ЮЫФ")]
    union = b"".join(sorted({line for side in sides for line in side.files["atlas.lock"].splitlines(True)}))
    params = make_params(CHARACTERS[:60] + list("ЖШЩЮЫФ"))
    merged = bake(ROBOTO, params, *lock_flags(union))
    assert get_lock_warnings(merged) == ["lock_repaired"]
    assert find_moved_characters(base, merged) == []
    assert_sound(merged, bake(ROBOTO, params))


@pytest.mark.parametrize("mipmaps", [0, 1])
def test_wrong_numbers_in_a_lock_never_make_a_wrong_atlas(mipmaps, lock_flags):
    params, rng = make_params(CHARACTERS[:50], mipmaps=mipmaps), random.Random(mipmaps)
    fresh = bake(ROBOTO, params)
    for _ in range(8):
        lines = [line.split() for line in fresh.files["atlas.lock"].decode().splitlines()]
        for words in rng.sample(lines[1:-4], 12):
            column = rng.randrange(3, 8)
            words[column] = str(rng.randrange(1, 3 if column == 3 else 120))
        assert_sound(bake(ROBOTO, params, *lock_flags("\n".join(map(" ".join, lines)).encode())), fresh)


@pytest.mark.parametrize("corruption, message", [
    (lambda lock: b"", "not a lock"), (lambda lock: b"{}", "not a lock"),
    (lambda lock: lock.decode().encode("utf-16"), "not UTF-8"),
    (lambda lock: lock.replace(b"lock 1", b"lock 2"), "version 2"),
    (lambda lock: lock.replace(b"page", b"<<<<<<< HEAD\npage"), "line 5 of the lock marks a merge conflict"),
    (lambda lock: lock.replace(b" 16 ", b" -16 "), "line 2 of the lock is malformed"),
    (lambda lock: lock + b"spacing 2\n", "line 8 of the lock is malformed"),
    (lambda lock: lock + b"novel 2\n", "newer fontbake"),
    (lambda lock: lock[:lock.index(b"mipmaps")], "truncated")])
def test_a_corrupt_lock_is_rejected(corruption, message, lock_flags, tmp_path):
    lock = corruption(bake(ROBOTO, make_params("ab")).files["atlas.lock"])
    assert message in get_bake_error(ROBOTO, make_params("ab"), *lock_flags(lock))


def test_a_grid_and_a_fitted_size_cannot_be_stable():
    assert "a grid's cells" in get_bake_error(ROBOTO, make_params("ab", layout="grid"))
    assert "changes with the characters" in get_bake_error(ROBOTO,
                                                           make_params("ab", size="fit", page={"size": [64, 64]}))


@pytest.mark.parametrize("params", [{}, {"type": "sdf"}, {"color": "#ffe080", "outline": {"width": 1}}], ids=json.dumps)
def test_one_more_character_makes_a_small_patch(params, lock_flags, tmp_path):
    text = [chr(0x4E00 + 20 * index) for index in range(700)]
    first = bake(NOTO_CJK, make_params(text, face=0, size=24, **params))
    second = bake(NOTO_CJK, make_params([*text, "龍"], face=0, size=24, **params), *lock_flags(first))
    (tmp_path / "old").write_bytes(first.files["atlas_0.png"])
    patch = subprocess.check_output(["xdelta3", "-e", "-c", "-s", tmp_path / "old"], input=second.files["atlas_0.png"])
    assert find_moved_characters(first, second) == []
    assert len(patch) < 0.15 * len(second.files["atlas_0.png"])
