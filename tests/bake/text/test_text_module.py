"""NAME.text.lua in LÖVE and NAME.text.mjs in Node.js, which must agree, and NAME.text.po in gettext."""
import gettext
import json
import os
import subprocess

import pytest

from support.baked import bake, get_bake_error
from support.bmfont import index_chars, read_fnt
from support.oracles.catalogs import to_lua
from support.paths import DEJAVU

ARABIC_RULE = "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"
HOSTILE = '"\\ ]] --[[ */ ${x} `</script>\x01 0\r\n\u2028 end'


def to_lua_value(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"[{to_lua(key)}]={to_lua(item)}" for key, item in value.items()) + "}"
    return to_lua(value)


def call_lua(directory, calls):
    results = ",".join(f"text.{name}({','.join(map(to_lua_value, values))})" for name, *values in calls)
    (directory / "conf.lua").write_text(
        "function love.conf(t) for name in pairs(t.modules) do t.modules[name] = false end end")
    (directory / "main.lua").write_text(f"""
        function love.errorhandler(message) print(message) os.exit(1) end
        local text = love.filesystem.load("atlas.text.lua")()
        for _, result in ipairs({{{results}}}) do io.write(tostring(result), "\\0") end
        os.exit(0)""")
    return ["love", directory]


def call_javascript(directory, calls):
    (directory / "main.mjs").write_text(f"""
        import text from "./atlas.text.mjs";
        for (const [name, ...values] of {json.dumps(calls)}) process.stdout.write(text[name](...values) + "\\0");""")
    return ["node", directory / "main.mjs"]


class Module:
    def __init__(self, target, directory):
        self.target, self.directory = target, directory

    def bake(self, files=None, **params):
        flags = []
        for name, content in (files or {}).items():
            (self.directory / name).write_text(content)
            flags += ["--text-file", self.directory / name]
        self.baked = bake(DEJAVU, {"target": self.target, "size": 16, **params}, *flags)
        for name, data in self.baked.files.items():
            (self.directory / name).write_bytes(data)
        return self

    def call(self, *calls):
        command = (call_lua if self.target == "love" else call_javascript)(self.directory, calls)
        result = subprocess.run(command, capture_output=True, env={**os.environ, "HOME": str(self.directory)})
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.decode().split("\0")[:-1]


@pytest.fixture(params=["love", "pixi"])
def module(request, tmp_path):
    return Module(request.param, tmp_path)


def make_po(language, rule, forms, extra=""):
    return (f'msgid ""\nmsgstr "Language: {language}\\nContent-Type: text/plain; charset=UTF-8\\n'
            f'Plural-Forms: nplurals={len(forms)}; plural={rule};\\n"\n\nmsgid "day"\nmsgid_plural "days"\n'
            + "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms)) + extra)


def test_placeholders_are_filled_by_order_number_and_name(module):
    cases = [("%s of %d%%", ["a", 3.9], "a of 3%"), ("%2$s %1$s", ["a", "b"], "b a"), ("{1}{0}", ["a", "b"], "ba"),
             ("{} {}", [1, 2], "1 2"), ("%2 %1 $2 @1", ["a", "b"], "b a b a"), ("{{ }} {0:.1f}", [2], "{ } 2.0"),
             ("{a} ${a} %{a} {{a}} { $a } %(a)s $a", [{"a": "x"}], "x x x x x x x"),
             ("{a} {b} 50% done", [{"a": "{b}%s"}], "{b}%s {b} 50% done"), ("%s %s", [0], "0 %s"),
             ("{constructor}", [{"a": 1}], "{constructor}"), ("%3$*1$.*2$f", [6, 2, 1], "  1.00")]
    results = module.bake(messages={"a": "a"}).call(*[("format", message, *values) for message, values, _ in cases])
    assert results == [expected for *_, expected in cases]


def test_printf_conversions_match_pythons(module):
    cases = [(f"%{style}", value) for style in "d 5d -5d 05d +d .3d .2f 08.3f e .2E g G .3g".split()
             for value in (0, 7, -42, 1234567)]
    cases += [("%x", 255), ("%04X", 171), ("%o", 8), ("%g", 0.00001234), ("%.2s", "äöü"), ("%4s", "ä"), ("%c", 65)]
    assert module.bake(messages={"a": "a"}).call(*[("format", *case) for case in cases]) == [a % b for a, b in cases]


def test_ids_and_texts_stay_text(module):
    module.bake(messages={HOSTILE: HOSTILE + "!", "__proto__": "p"})
    results = module.call(("get", HOSTILE), ("get", "__proto__"), ("get", "toString"), ("has", "toString"))
    assert results == [HOSTILE + "!", "p", "toString", "false"]


@pytest.mark.parametrize("rule", [ARABIC_RULE, "!(n/2*2-n+1) || n<3 ? n>1 : 2+n%4"])
def test_a_catalogues_plural_rule_matches_gettext(module, rule):
    module.bake({"a.po": make_po("de", rule, [f"{index}:%d" for index in range(6)])})
    expected = [f"{gettext.c2py(rule)(count)}:{count}" for count in range(120)]
    assert module.call(*[("plural", "day", count) for count in range(120)]) == expected


def test_each_catalogue_has_its_own_rule_and_a_prefix_is_optional(module):
    module.bake({"a.po": make_po("de", "n>1", ["a0", "a1"], 'msgid "x"\nmsgstr "y"\n'),
                 "b.po": make_po("de", "n!=1", ["b0", "b1"])})
    results = module.call(("plural", "a|day", 0), ("plural", "b|day", 0), ("plural", "day", 0), ("get", "a|x"))
    assert results == ["a0", "b1", "a0", "y"]


@pytest.mark.parametrize("language", ["ar", "cy", "fr", "he", "ja", "lv", "pl", "ru"])
def test_cldr_plural_rules_match_intl(module, language):
    counts = [*range(125), 0.5, 1.5, 2.1, 11.11, 1000000]
    forms = "".join(f"{name}{{{name}}}" for name in "zero one two few many other".split())
    module.bake({"a.arb": json.dumps({"@@locale": language, "d": f"{{n, plural, {forms}}}"})})
    ordinals = counts[:125]
    script = f"""for (const [type, counts] of [["cardinal", {counts}], ["ordinal", {ordinals}]])
        for (const count of counts) console.log(new Intl.PluralRules("{language}", {{type}}).select(count))"""
    expected = subprocess.run(["node", "-e", script], capture_output=True, text=True, check=True).stdout.split()
    calls = [("plural", "d", count) for count in counts] + [("ordinal", "d", count) for count in ordinals]
    assert module.call(*calls) == expected


def test_a_fallback_language_fills_only_absent_ids(module):
    module.bake({"en.arb": '{"d": "{n, plural, =0{None} other{# days}}", "new": "New"}',
                 "de.arb": '{"d": "{n, plural, =7{Woche} other{# Tage, {who}}}"}'}, language="de")
    results = module.call(("plural", "d", 0, {"who": "X"}), ("plural", "d", 7), ("get", "new"))
    assert results == ["0 Tage, X", "Woche", "New"]


def test_right_to_left_text_wraps_from_its_first_word(module):
    words = ["אבג", "דהו", "Open File", "זחט", "%s", "יכל"]
    module.bake(language="he", strings={"all": " ".join(words)}, kerning=False)
    whole, = module.call(("get", "all", "42"))
    wide, narrow, cut = module.call(*[("wrap", whole, width) for width in (1000, 80, 1)])
    assert wide == whole
    latin_words = whole.split()[3:5]  # Preshaping may replace a word's characters, to correct their advances.
    assert latin_words[0] == "Open"
    assert narrow.split("\n")[1] == " ".join(latin_words)
    assert " ".join(reversed(narrow.split("\n"))) == whole
    assert cut.split("\n") == [whole.split()[index] for index in (6, 5, 3, 4, 2, 1, 0)]


def test_left_to_right_text_wraps_within_the_width(module):
    module.bake(messages={"a": "a"}, formats=["fnt", "xml"])
    advances = {code: char["xadvance"] for code, char in index_chars(read_fnt(module.baked.files["atlas.fnt"])).items()}
    width = sum(advances[ord(character)] for character in "one two")
    results = module.call(("wrap", "one two one\n\ntwo", width), ("wrap", "one two", width - 1))
    assert results == ["one two\none\n\ntwo", "one\ntwo"]


@pytest.mark.parametrize("text", ["aaaa bbbb", "אאאא בבבב"])
def test_the_parameter_wrap_applies_with_and_without_shaping(module, text):
    assert module.bake({"a.json": json.dumps({"a": text})}, wrap=60).call(("get", "a"))[0].count("\n") == 1


def compile_po(data, directory):
    subprocess.run(["msgfmt", "--check", "-o", directory / "a.mo", "-"], input=data, check=True, capture_output=True)
    with open(directory / "a.mo", "rb") as file:
        return gettext.GNUTranslations(file)


def test_a_shaped_po_file_comes_back_for_gettext(tmp_path):
    extra = ('msgctxt "a|b"\nmsgid "c|d[0]"\nmsgstr "باب"\nmsgid "\\"q\\"\\\\\\t\\n"\nmsgstr "\\"\\\\ فتح\\n"\n'
             'msgid "new"\nmsgstr ""\nmsgid "end"\nmsgstr "ب\\n\u200f"\n')
    source = make_po("ar", ARABIC_RULE, ["ب" * n for n in range(1, 7)], extra)
    baked = Module("raylib", tmp_path).bake({"ar.po": source}).baked
    texts, catalog = json.loads(baked.files["atlas.text.json"]), compile_po(baked.files["atlas.text.po"], tmp_path)
    assert catalog.pgettext("a|b", "c|d[0]") == texts["a|b|c|d[0]"]
    assert catalog.gettext('"q"\\\t\n') == texts['"q"\\\t\n']
    assert catalog.gettext("new") == "new"
    assert [catalog.ngettext("day", "days", n) for n in (0, 1, 2, 3, 11, 100)] == [texts[f"day[{i}]"] for i in range(6)]
    assert catalog.info()["language"] == "ar"


def test_several_catalogues_come_back_under_their_own_names_and_ids(tmp_path):
    files = {"Menu.po": make_po("ar", "0", ["ب"]), "hud.po": make_po("ar", "0", ["ج"])}
    baked = Module("love", tmp_path).bake(files).baked
    texts = json.loads(baked.files["atlas.text.json"])
    assert compile_po(baked.files["atlas.text.menu.po"], tmp_path).ngettext("day", "days", 5) == texts["Menu|day[0]"]
    assert compile_po(baked.files["atlas.text.hud.po"], tmp_path).ngettext("day", "days", 5) == texts["hud|day[0]"]


@pytest.mark.parametrize("rule", ["os.exit()", "n ?", "(" * 200 + "n" + ")" * 200, "n" + "+1" * 300])
def test_an_invalid_plural_rule_is_rejected(tmp_path, rule):
    (tmp_path / "a.po").write_text(make_po("de", rule, ["a"]))
    assert "a.po: the header Plural-Forms" in get_bake_error(DEJAVU, {"target": "love"}, "--text-file",
                                                             tmp_path / "a.po")


@pytest.mark.parametrize("params, field", [
    ({"messages": {"a": 1}}, "/messages/a"), ({"catalogs": [{"entries": [], "name": "../a"}]}, "/catalogs/0/name"),
    ({"catalogs": [{"entries": [{"context": "a"}]}]}, "/catalogs/0/entries/0"),
    ({"catalogs": [{"entries": []}] * 2}, "/catalogs/1"),
    ({"catalogs": [{"entries": [], "plural_forms": "nplurals=1; plural=0;\nA: b"}]}, "/catalogs/0/plural_forms")])
def test_invalid_messages_and_catalogs_are_rejected(params, field):
    assert f"{field}: " in get_bake_error(DEJAVU, params)


def test_an_icu_message_comes_back_in_the_po_file_with_its_choices(tmp_path):
    (tmp_path / "he.po").write_text('msgid "coins"\nmsgstr "יש {n, plural, one {מטבע} other {# מטבעות}} כאן"\n')
    baked = bake(DEJAVU, {"language": "he"}, "--text-file", tmp_path / "he.po")
    texts = json.loads(baked.files["atlas.text.json"])
    expected = "{n, plural, one{" + texts["coins[one]"] + "} other{" + texts["coins[other]"] + "} }"
    assert compile_po(baked.files["atlas.text.po"], tmp_path).gettext("coins") == expected
