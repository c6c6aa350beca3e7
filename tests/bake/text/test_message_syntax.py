"""Message syntax and direction in NAME.text.json. Hebrew letters have one form, so the result can be spelled out."""
import json
import random
import re

import pytest

from support.baked import bake, get_bake_error
from support.bmfont import index_chars, read_fnt
from support.paths import DEJAVU

BASE = {"target": "love", "language": "he", "size": 16, "charset": {"ranges": "20-7e,5d0-5ea"}}


def preshape(strings, **params):
    """Returns each text as the engine gets it, and spelled with the characters whose images it draws."""
    baked = bake(DEJAVU, {**BASE, "strings": strings, **params})
    chars = index_chars(read_fnt(baked.files["atlas.fnt"]))
    characters = {(char["x"], char["y"]): code for code, char in chars.items() if code < 0xE000 and char["width"]}
    table = {code: characters.get((char["x"], char["y"]), "?") if char["width"] else ""
             for code, char in chars.items() if code >= 0xE000}
    texts = json.loads(baked.files["atlas.text.json"])
    return texts, {key: text.translate(table) for key, text in texts.items()}


def get_text(message, **params):
    return preshape({"id": message}, **params)[0]["id"]


def spell_text(message, **params):
    return preshape({"id": message}, **params)[1]["id"]


def get_directions(message, **params):
    given = {key: value for key, value in {**BASE, **params}.items() if value is not None}
    document = json.loads(bake(DEJAVU, {**given, "strings": {"id": message}}).files["atlas.strings.json"])
    return [line["direction"] for line in document["strings"]["id"]["lines"]]


@pytest.mark.parametrize("message, params, expected", [
    ("Wi-Fi غير متصل الآن!", {"language": "ar"}, ["rtl"]),
    ("[P2] يطلب المساعدة!", {"language": "ar"}, ["rtl"]),
    ("OK!\nאב", {}, ["rtl", "rtl"]),
    ("Game over!", {}, ["ltr"]),
    ("אב!", {"language": "en"}, ["ltr"]),
    ("אב!", {"language": None}, ["rtl"]),
    ("Wi-Fi אב\nאב", {"direction": "auto"}, ["ltr", "rtl"]),
    ("אב", {"direction": "ltr"}, ["ltr"]),
    ({"text": "אב", "direction": "ltr"}, {"direction": "rtl"}, ["ltr"]),
])
def test_direction(message, params, expected):
    assert get_directions(message, **params) == expected


def test_direction_rtl_reorders_a_latin_message():
    assert spell_text("Game over!", direction="rtl") == "!Game over"


def test_an_unknown_direction_is_rejected():
    assert "/strings/id/direction" in get_bake_error(DEJAVU, {"strings": {"id": {"text": "a", "direction": "up"}}})


def test_a_token_that_looks_like_syntax_stays_verbatim():
    tokens = ["$1", "@1", "%{name}", "%1$,d", "%#@count@", "$name", "&amp;", "&#39;", "%name%", "%count", "@name@",
              "$name$", "$(name)", "$t(key)", "#{name}", "%<name>d", ":count", ":copper-wall:", "\\C[1]", "^1", "~r~",
              "[cityName]", "$player.name", "%L1", "{a=1}"]
    texts, spelled = preshape({f"{i}": f"אב {token}, גד" for i, token in enumerate(tokens)})
    assert [token for i, token in enumerate(tokens) if token not in texts[f"{i}"]] == []
    assert [spelled[f"{i}"] for i in range(len(tokens))] == [f"דג ,{token} בא" for token in tokens]


@pytest.mark.parametrize("message, expected", [
    ("الغرفة $1 من $2 مغلقة", ["$2", "$1"]), ("لديك @1 قطعة", ["@1"]), ("التقدم: %d%.", ["%d"])])
def test_the_only_ascii_of_an_arabic_message_is_its_tokens(message, expected):
    assert re.findall("[!-~]+", get_text(message, language="ar")) == expected


@pytest.mark.parametrize("token", ["<<name>>", "**WAVE**", "PLAYER_NAME", "name$", "[[Town]]", "[Remove Two AVs]"])
def test_a_token_of_the_source_text_stays_verbatim(token):
    assert token in get_text({"text": f"אב {token}.", "source": f"Hello, {token}!"})


def test_a_bracket_of_the_source_text_is_mirrored_with_its_partner():
    assert spell_text({"text": "אב [%s, %s]", "source": "out of [%s, %s]"}) == "[%2$s ,%1$s] בא"


def test_an_id_serves_as_the_source_text():
    assert "<<name>>" in preshape({"Hello, <<name>>": "אב <<name>>"})[0]["Hello, <<name>>"]


def test_a_source_without_syntax_is_not_in_the_key():
    keys = [bake(DEJAVU, {**BASE, "strings": {"id": message}}).manifest
            for message in ("אב", {"text": "אב", "source": "Hello"})]
    assert keys[0] == keys[1]


def test_text_never_becomes_syntax_in_drawing_order():
    texts, spelled = preshape({"id": "אב 1$ ג 7# 2@"}, kerning=False)
    assert not re.search(r"[$#@]\d", texts["id"])
    assert spelled["id"] == "@2 7# ג 1$ בא"


def test_a_message_whose_syntax_would_change_is_rejected_by_id():
    message = get_bake_error(DEJAVU, {**BASE, "placeholders": ["#x", "!y#x", "!y"],
                                      "strings": {"fine": "אב", "the/id": "#x\u200f!y"}})
    assert "drawing order would change" in message
    assert message.splitlines()[1:] == ["  the/id"]


@pytest.mark.parametrize("message, expected", [
    ("מצא [gold]מפתח[] בחדר", "רדחב [gold]חתפמ[] אצמ"),
    ("מצא [RED]מפתח[] בחדר", "רדחב [RED]חתפמ[] אצמ"),
    ("אב [#ff0000]גד", "[#ff0000]דג[] בא"),
    ("[accent]אב [white]גד", "[white]דג[][accent] בא[]"),
    ("[red]א[blue]ב[]ג[]ד[]", "ד[red]ג[blue]ב[]א[][]"),
    ("אב [[גד] הו", "וה [דג] בא"),
    ("אב [[WASD] גד", "דג [WASD] בא"),
    ("[red]אב [WASD] גד[]", "[red]דג [WASD] בא[]"),
    ("אב [amount] גד", "דג [amount] בא"),
])
def test_libgdx_colours_stay_on_their_words(message, expected):
    assert spell_text(message, target="libgdx") == expected


def get_colors(text):
    """Each letter's colour, by the rules of libGDX's GlyphLayout."""
    colors, stack = {}, [None]
    for name, character in re.findall(r"\[(\w*)\]|(\w)", text):
        if character:
            colors[character] = stack[-1]
        elif name:
            stack.append(name)
        elif len(stack) > 1:
            stack.pop()
    return colors


@pytest.mark.parametrize("wrap", [0, 60])
def test_every_letter_keeps_its_libgdx_colour(wrap):
    rng = random.Random(3)
    choices = ["", "", "", " ", " ", "[]", "[]", "[RED]", "[gold]", "[BLUE]"]
    strings = {f"{i}": "".join(rng.choice(choices) + character for character in rng.sample("אבגדהוזחטכלמabcxyz123", 16))
               for i in range(200)}
    spelled = preshape(strings, target="libgdx", wrap=wrap)[1]
    assert [key for key in strings if get_colors(spelled[key]) != get_colors(strings[key])] == []


@pytest.mark.parametrize("message, params, expected", [
    ("{0} אב|{0} גד", {"target": "monogame"}, "בא {0}|דג {0}"),
    ("אב|גד|הו", {}, "בא|דג|וה"),
    ("%d אב | %d גד", {}, "בא %d | דג %d"),
    ("%s א %d|%s ב %d", {}, "%2$d א %1$s|%2$d ב %1$s"),
    ("<b>א</b> ב|<b>ג</b> ד", {}, "ב <b>א</b>|ד <b>ג</b>"),
    ("אבג דהו|זחט כלמ", {"wrap": 35}, "גבא\nוהד|טחז\nמלכ"),
    ("אב | גד", {}, "דג | בא"),
    ("אב (ג|ד)", {}, "(ד|ג) בא"),
])
def test_plural_forms_keep_their_order(message, params, expected):
    assert spell_text(message, **params) == expected


@pytest.mark.parametrize("message, expected", [
    ("אב<br>גד<br/><br/>הו<br>", "בא<br>דג<br/><br/>וה<br>"),
    ("א <b>ב<br>ג</b> ד", "<b>ב</b> א<br>ד <b>ג</b>"),
    ("א <b><i>ב</b></i> ג", "ג <b><i>ב</i></b> א"),
    ("אב [all | <cmd>]", "[all | <cmd>] בא"),
    ("א &lt;ב&gt;", "&lt;ב&gt; א"),
])
def test_html_as_translators_write_it(message, expected):
    assert spell_text(message) == expected


def test_the_bar_between_forms_is_a_bar():
    assert get_text("{0} سهم|{0} أسهم", target="monogame", language="ar").count("|") == 1


@pytest.mark.parametrize("source", [{}, {"source": "Usage: /kick [player name]"}])
def test_a_bracketed_span_is_text_that_wraps(source):
    message = {"text": "אב: /kick [player name]", **source}
    assert spell_text(message) == "kick [player name]/ :בא"
    assert len(spell_text(message, wrap=70).split("\n")) >= 3


@pytest.mark.parametrize("target", ["love", "defold", "libgdx"])
def test_arguments_are_numbered_where_the_formatter_reads_numbers(target):
    assert spell_text("אב %s ג %d", target=target) == "%2$d ג %1$s בא"


@pytest.mark.parametrize("params", [{"target": "raylib"}, {"number_placeholders": False}])
def test_arguments_are_not_numbered_elsewhere(params):
    assert "number_placeholders" in get_bake_error(DEJAVU, {**BASE, "strings": {"id": "אב %s ג %d"}, **params})


@pytest.mark.parametrize("target", [[], ["--target", "raylib"], ["--target", "godot"]])
def test_a_po_file_has_numbered_arguments_except_for_godot(tmp_path, target):
    (tmp_path / "he.po").write_text('msgid "%s of %d"\nmsgstr "אב %s ג %d"\n')
    flags = ["--text-file", tmp_path / "he.po", *target]
    if "godot" in target:
        assert "number_placeholders" in get_bake_error(DEJAVU, {}, *flags)
    else:
        assert re.findall(r"%\S+", bake(DEJAVU, {}, *flags).files["atlas.text.po"].decode())[-2:] == ["%2$d", "%1$s"]


def test_a_date_format_is_not_numbered():
    assert spell_text("%e ב%b") == "%bב %e"


@pytest.mark.parametrize("message, has_digits", [("%d c", True), ("$1 c", True), ("{n} c", True), ("c %", False)])
def test_a_placeholder_adds_the_digits(tmp_path, message, has_digits):
    (tmp_path / "en.json").write_text(json.dumps({"coins": message}))
    baked = bake(DEJAVU, {"charset": {}}, "--text-file", tmp_path / "en.json")
    assert (ord("7") in index_chars(read_fnt(baked.files["atlas.fnt"]))) == has_digits
