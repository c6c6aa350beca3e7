"""Placeholders and tags. A line filled by a real formatter must have the glyphs of the filled text, shaped whole."""
import ctypes
import json
import random
import re

import jsonschema
import pytest
from fontTools.ttLib import TTFont

from support.baked import bake, get_bake_error
from support.bmfont import index_chars, read_fnt
from support.paths import DEJAVU, ROOT, find_font
from support.reference import hb_shape

SCHEMA = json.loads((ROOT / "schema/strings.schema.json").read_text())
FONT = TTFont(DEJAVU)
GLYPHS = 0xF0000  # A glyph is written as the character this far above its index.
BASE = {"charset": {"text": "0123456789%{}"}, "size": 8, "kerning": False, "preshape": False}
MARKUP = {"placeholders": ["default"], "tags": ["default"]}


def preshape_lines(texts, **params):
    strings = {f"{i:05}": text for i, text in enumerate(texts)}
    document = json.loads(bake(DEJAVU, {**BASE, "strings": strings, **params}).files["atlas.strings.json"])
    if len(texts) == 1:
        jsonschema.validate(document, SCHEMA)
    return [document["strings"][key]["lines"] for key in strings]


def print_lines(lines):
    rows = []
    for line in lines:
        row = [chr(GLYPHS + glyph["index"]) for glyph in line["glyphs"]]
        for chunk in reversed(line.get("verbatim", [])):
            row.insert(chunk["before"], chunk["text"])
        rows.append("".join(row))
    return "\n".join(rows)


def preshape_and_print(text, **params):
    return print_lines(preshape_lines([text], **{**MARKUP, **params})[0])


def map_to_glyphs(text):
    """The glyphs that an engine takes for the characters."""
    names = FONT.getBestCmap()
    return "".join(c if ord(c) >= GLYPHS or c == "\n" else chr(GLYPHS + FONT.getGlyphID(names[ord(c)])) for c in text)


def restore_characters(text):
    """With the letters back in place of their glyphs, for scripts whose letters have one form."""
    characters = {FONT.getGlyphID(name): chr(code) for code, name in FONT.getBestCmap().items()}
    return "".join(characters[ord(c) - GLYPHS] if ord(c) >= GLYPHS else c for c in text)


def printf(template, *arguments):
    out = ctypes.create_string_buffer(4096)
    assert ctypes.CDLL(None).snprintf(out, ctypes.c_size_t(len(out)), template.encode(), *arguments) >= 0
    return out.value.decode()


def get_preshape_error(text, **params):
    return get_bake_error(DEJAVU, {**BASE, **MARKUP, "strings": {"fine": "a", "the/id": text}, **params})


@pytest.mark.parametrize("text, fill", [
    ("لديك %d رسائل", lambda t: printf(t, 12)),
    ("نسخ %s من %d، ثم %03u", lambda t: printf(t, b"7", 85, 4)),
    ("نسخ %2$s من %1$d", lambda t: printf(t, 85, b"7")),
    ("عرض %*d و %.*s", lambda t: printf(t, 2, 85, 1, b"79")),
    ("تم %d%% (level %d) من %d/%d", lambda t: printf(t, 50, 6, 1, 23)),
    ("הושלמו %d%% מתוך %d", lambda t: printf(t, 50, 6)),
    ("لديك %(a)d من %(b)s", lambda t: t % {"a": 1, "b": 23}),
    ("لديك {} من {:03d}\nو {!r}", lambda t: t.format(1, 23, 4)),
    ("لديك {count} من {0}", lambda t: t.format(1, count=23)),
    ("قوس {{كلمة}} {0}", lambda t: t.format(1)),
    ("Got %d of %s مرحبا", lambda t: printf(t, 1, b"23")),
])
def test_a_filled_line_is_the_filled_text_shaped(text, fill):
    filled = fill(preshape_and_print(text, number_placeholders=True))
    assert map_to_glyphs(filled) == print_lines(preshape_lines([fill(text)])[0])


@pytest.mark.parametrize("text", [
    "a {count} %d %1$s %% %-5.2f %lld %@ %1 ${x} {{ y }} {0:N2} { $n } {n, number}", "<b></b>a<br>\n\n[i]\nb\n[/i]\n",
    "<b><i>a</b></i> <sprite=1><color=red>%s</b>", "[img]res://a.png[/img]<a href='%s'>%d</a>", "%d", "<b>", "50% done",
])
def test_left_to_right_text_is_untouched(text):
    assert restore_characters(preshape_and_print(text)) == text


@pytest.mark.parametrize("text, expected", [
    ("אב <b>גד</b> הו", "וה <b>דג</b> בא"),
    ("[b]אב [color=red]ג[/color][/b] ד", "ד [b][color=red]ג[/color] בא[/b]"),
    ("<b>אב xy</b> z ג", "ג <b>xy</b> z<b> בא</b>"),
    ("א <b>ב\nג</b> ד", "<b>ב</b> א\nד <b>ג</b>"),
    ("<size=9>אב <sprite=1> ג<i></i>", "<size=9>ג <sprite=1> בא<i></i>"),
    ("אב <#f00>%d</color>", "<#f00>%d</color> בא"),
    ("אב <x גד %d>", "<%d דג x> בא"),
    ("אב %d %B %Y", "%Y %B %d בא"),
])
def test_tags_open_on_the_left_of_their_text(text, expected):
    assert restore_characters(preshape_and_print(text)) == expected


def test_arguments_within_tags_are_numbered_too():
    assert restore_characters(preshape_and_print('<a href="%s">אב</a> %d',
                                                 number_placeholders=True)) == '%2$d <a href="%1$s">בא</a>'


def test_tags_have_no_width_and_break_no_joins():
    line, = preshape_lines(["م<b>رح</b>با"], **MARKUP)[0]
    expected, = hb_shape(DEJAVU, "مرحبا", "--features=-kern")
    assert [glyph["index"] for glyph in line["glyphs"]] == [glyph["g"] for glyph in expected]
    assert line["width"] == pytest.approx(sum(glyph["ax"] for glyph in expected) / 2048, abs=1e-5)
    assert [glyph["cluster"] for glyph in line["glyphs"]] == [15, 13, 7, 5, 0]


@pytest.mark.parametrize("style", [{}, {"tracking": 2}, {"embolden": 1}])
def test_a_placeholder_has_the_width_of_two_digits(style):
    line, = preshape_lines(["ab%dc"], **MARKUP, **style)[0]
    chunk, = line["verbatim"]
    assert chunk["width"] == pytest.approx(2 * FONT["hmtx"]["zero"][0] / 2048, abs=1e-5)
    assert chunk["x"] + chunk["width"] == pytest.approx(line["glyphs"][2]["x"], abs=1e-5)


def get_open_tags(text):
    """Each character's open tags. They must nest."""
    found, stack = {}, []
    for closing, name, character in re.findall(r"<(/?)(\w+)>|(\S)", text):
        if character:
            found[character] = tuple(stack)
        elif closing:
            assert stack.pop() == name
        else:
            stack.append(name)
    assert not stack
    return found


@pytest.mark.parametrize("wrap", [{}, {"wrap": 30}])
def test_every_character_keeps_its_tags_across_directions_and_lines(wrap):
    rng, texts = random.Random(1), []
    for _ in range(300):
        text, stack = "", []
        for character in rng.sample("אבגדהוזחטכלמabcdexyz123", 20):
            if rng.random() < 0.3:
                stack.append(f"t{len(text)}")
                text += f"<{stack[-1]}>"
            text += character + rng.choice(["", "", "", " ", " ", "\n"])
            while stack and rng.random() < 0.3:
                text += f"</{stack.pop()}>"
        texts.append(text + "".join(f"</{name}>" for name in reversed(stack)))
    for text, lines in zip(texts, preshape_lines(texts, **MARKUP, **wrap)):
        assert get_open_tags(restore_characters(print_lines(lines))) == get_open_tags(text)


def test_wrapping_can_keep_the_arguments_in_order():
    assert restore_characters(preshape_and_print("%s אבג דהו %d", wrap=32)) == "גבא %s\n%d והד"


@pytest.mark.parametrize("text, params, cause", [
    ("אב %s ג %d", {}, "number_placeholders"),
    ("אב {} ג {}", {}, "number_placeholders"),
    ("אב %s %d %1$s", {"number_placeholders": True}, "cannot be numbered"),
    ("אב ## ג ##", {"placeholders": ["##"], "number_placeholders": True}, "cannot be numbered"),
    ("{n, plural, one {# א} other {# ב}}", {}, "plural or select"),
    ("{ g , select, a {x} other {y}}", {}, "plural or select"),
    ("{0:אב|גד}", {}, "plural or select"),
    ("אב <color=red>גד", {}, "closed and nested"),
    ("<b>א<i>ב</b>ג</i>ד", {}, "closed and nested"),
    ("<b>" * 33 + "a" + "</b>" * 33, {}, "32 deep"),
    ("a\ufdd0", {}, "U+FDD0"),
])
def test_what_cannot_be_made_right_is_rejected_by_id(text, params, cause):
    message = str(get_preshape_error(text, **params))
    assert cause in message
    assert "the/id" in message
    assert "fine" not in message


def test_patterns_can_be_set():
    own = {"placeholders": [r"@\w+@", "«[^ {]+»"], "tags": [r"\{/?b\}"]}
    assert restore_characters(preshape_and_print("א @n@ {b}«שם»ב{/b} <i>", **own)) == "<i> {b}ב«שם»{/b} @n@ א"


def test_without_patterns_all_is_text():
    assert "verbatim" not in preshape_lines(["%d <b>{n, plural,\ufdd0"], missing="report")[0][0]
    assert "verbatim" not in preshape_lines(["%d <b>"], placeholders=[])[0][0]


@pytest.mark.parametrize("pattern", ["(a|ab)(c|bcd)?", "[a-c]+d", "a[^a]*é", "(ab|é)+.", r"b(?:a*c)*\.", "[]a-]d"])
def test_a_pattern_takes_the_longest_match_that_python_finds(pattern):
    rng = random.Random(2)
    texts = ["".join(rng.choices("aabbcdé.]-", k=16)) for _ in range(100)]
    for text, (line,) in zip(texts, preshape_lines(texts, placeholders=[pattern])):
        expected, at = [], 0
        while at < len(text):
            end = next((end for end in range(len(text), at, -1) if re.fullmatch(pattern, text[at:end])), None)
            expected += [text[at:end]] if end else []
            at = end or at + 1
        assert [chunk["text"] for chunk in line.get("verbatim", [])] == expected


@pytest.mark.parametrize("pattern", ["", "a*", "(a", "a)", "[a", "a\\", r"\b", "a{2}", "a+?", "^a", "[é]", "[z-a]",
                                     "[[:alpha:]]", "a" * 65, "(" * 300])
def test_a_bad_pattern_is_rejected(pattern):
    assert "the pattern cannot be used" in str(get_preshape_error("a", tags=[pattern]))


def test_a_pattern_that_makes_others_backtrack_does_not_backtrack():
    assert "verbatim" not in preshape_lines(["a" * 60000, "b"], placeholders=["(a*)*(a|aa)+b"])[0][0]


def test_digits_that_the_atlas_lacks_are_warned_of():
    params = {**BASE, **MARKUP, "strings": {"a": "א %d%%"}}
    assert "placeholder_characters" not in bake(DEJAVU, params).warnings
    assert "lacks 89%;" in bake(DEJAVU, {**params, "charset": {"text": "01234567"}}).warnings["placeholder_characters"]


def test_a_target_prints_the_filled_text_with_digits_that_no_charset_asked_for():
    def get_image_positions(text, *arguments):
        baked = bake(DEJAVU, {"target": "love", "charset": {}, "strings": text})
        assert "placeholder_characters" not in baked.warnings
        chars, texts = index_chars(read_fnt(baked.files["atlas.fnt"])), json.loads(baked.files["atlas.text.json"])
        filled = {key: re.sub("</?b>", "", printf(text, *arguments)) for key, text in texts.items()}
        return {key: [(chars[ord(c)]["x"], chars[ord(c)]["y"]) for c in text if chars[ord(c)]["width"]]
                for key, text in filled.items()}
    found = get_image_positions({"a": "ن<b>سخ %d</b> من %s", "b": "نسخ 12 من 345"}, 12, b"345")
    assert found["a"] == found["b"]
    assert len(found["a"]) == 10
    assert len(get_image_positions({"a": "من %d"}, 67890)["a"]) == 7


def test_a_font_without_digits_is_warned_of():
    baked = bake(find_font("NotoSansHebrew-Regular.ttf"),
                 {"preshape": True, "charset": {}, "strings": {"a": "א {n} ב"}})
    assert "lacks 0123456789;" in baked.warnings["placeholder_characters"]
    assert "{n}" in json.loads(baked.files["atlas.text.json"])["a"]
