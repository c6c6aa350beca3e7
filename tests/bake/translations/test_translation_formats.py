"""YAML, Apple's .strings and .xcstrings, Qt's .ts and Fluent. Expected values follow each format's specification."""
import json

import pytest

from support.translations import TranslationError, read

UNITY_HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: UI_de\n"


def read_strings(name, contents, **options):
    return read(name, contents, shape="true", **options).texts


def test_yaml_scalars_are_keyed_by_path():
    source = ("# 注\nmenu:\n  quit: \"Men\\xFC \\u00df\\U0001F600\\uD83D\\uDE00\"\n  items: [No, 'l''eau', ~, 100]\n"
              "  intro: >-\n    a\n    b\n  path: C:\\new \\uD83D\\uDE00\n  empty:\n")
    assert read("a.yaml", source).entries == [
        ("menu.quit", "Menü ß😀😀", 3), ("menu.items[0]", "No", 4), ("menu.items[1]", "l'eau", 4),
        ("menu.items[3]", "100", 4), ("menu.intro", "a b", 5), ("menu.path", "C:\\new \\uD83D\\uDE00", 8)]


def test_yaml_aliases_and_merges_are_expanded():
    source = ("base: &base {ok: &ok Ja, back: Zurück}\nshop: {back: Raus, <<: *base}\n"
              "map: {<<: [*base], ok: Gut}\nx: *ok")
    assert read_strings("a.yml", source) == {"base.ok": "Ja", "base.back": "Zurück", "shop.back": "Raus",
                                             "shop.ok": "Ja", "map.back": "Zurück", "map.ok": "Gut", "x": "Ja"}


@pytest.mark.parametrize("source, key, language", [
    ("pt-BR:\n  quit: Sair", "quit", "pt-BR"), ("ui:\n  quit: Sair", "ui.quit", None),
    ("no: Nein", "no", None), ("de:\n  quit: Ende\nen:\n  quit: Quit", "de.quit", None)])
def test_a_single_yaml_root_that_is_a_language_is_no_part_of_the_keys(source, key, language):
    translation = read("a.yml", source)
    assert translation.entries[0].key == key
    assert translation.language == language


def test_a_unity_string_table_gives_its_localized_values():
    translation = read("UI_de.asset", UNITY_HEADER + """  m_LocaleId:\n    m_Code: de\n  m_TableData:
  - m_Id: 4096\n    m_Localized: "Men\\xFC\n      schlie\\xDFen"
    m_Metadata:\n      m_Items:\n      - rid: 1\n  - m_Id: 8192\n    m_Localized: \n  - m_Id: 9\n    m_Localized: Ja
--- !u!114 &2 stripped\nMonoBehaviour:\n  m_CommentText: Notiz\n""")
    assert translation.texts == {"4096": "Menü schließen", "9": "Ja"}
    assert translation.language == "de"


@pytest.mark.parametrize("member", ["m_TableCollectionName: UI", "m_SharedTableData: {fileID: 11400000}"])
def test_the_other_assets_of_a_unity_collection_have_no_text(member):
    assert read("UI.asset", f"{UNITY_HEADER}  {member}\n").entries == []


def test_apple_strings_have_comments_escapes_and_short_forms():
    source = '/* 注\n */ "quit" = "Men\\U00FC \\UD83D\\UDE00\\n\\"\\101";\n// é\nok = "a\nb" ;\n"Same";'
    assert read("a.strings", source.encode("utf-16")).entries == [
        ("quit", 'Menü 😀\n"A', 2), ("ok", "a\nb", 4), ("Same", "Same", 6)]


def make_unit(value):
    return {"stringUnit": {"state": "translated", "value": value}}


def make_plural(**forms):
    return {"variations": {"plural": {category: make_unit(value) for category, value in forms.items()}}}


CATALOG = json.dumps({"sourceLanguage": "en", "version": "1.0", "strings": {
    "Quit": {"comment": "注", "localizations": {language: make_unit(text) for language, text in [
        ("de", "Ende"), ("zh-Hans", "退出"), ("zh-Hant", "結束"), ("pt-BR", "Sair"), ("pt-PT", "Fechar")]}},
    "New": {},
    "title": {"localizations": {"en": make_unit("Shop")}},
    "%lld days": {"localizations": {"de": make_plural(one="%lld Tag", other="%lld Tage")}},
    "left": {"localizations": {"de": {**make_unit("Noch %#@n@!"), "substitutions": {"n": {
        "argNum": 1, "formatSpecifier": "lld", **make_plural(one="ein Zug", other="%arg Züge")}}}}}}})


def test_a_string_catalog_expands_variations_and_falls_back_to_the_source_language():
    assert read_strings("L.xcstrings", CATALOG, column="de") == {
        "Quit": "Ende", "New": "New", "title": "Shop", "%lld days[one]": "%lld Tag", "%lld days[other]": "%lld Tage",
        "left[one]": "Noch ein Zug!", "left[other]": "Noch %1$lld Züge!"}


@pytest.mark.parametrize("language, expected", [
    ("de-AT", "Ende"), ("zh_CN", "退出"), ("zh-TW", "結束"), ("pt-PT", "Fechar"), ("en", "Quit")])
def test_a_string_catalog_selects_the_closest_language(language, expected):
    assert read("L.xcstrings", CATALOG, column=language).texts["Quit"] == expected


def test_qt_messages_give_what_lrelease_compiles():
    translation = read("de.ts", """<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>
<TS version="2.1" language="de_DE"><context><name>Main</name>
<message><location filename="a.cpp" line="1"/><source>Menu</source><extracomment>注</extracomment>
  <translation>Men&#xfc;<byte value="x9"/></translation></message>
<message><source>Open</source><comment>door</comment><translation type="unfinished">Offen</translation></message>
<message><source>New</source><translation type="unfinished"></translation></message>
<message><source>Old</source><translation type="vanished">Älter</translation></message>
<message id="days" numerus="yes"><source>%n day(s)</source><translation>
  <numerusform>%n Tag</numerusform> <numerusform/> </translation></message>
<message><source>Quit</source><translation variants="yes"><lengthvariant>Beenden</lengthvariant>
  <lengthvariant>Ende</lengthvariant></translation></message>
</context></TS>""", shape="true")
    assert translation.texts == {"Main|Menu": "Menü\t", "Main|door|Open": "Offen", "Main|New": "New",
                                 "days[0]": "%n Tag", "days[1]": "%n day(s)", "Main|Quit": "Beenden"}
    assert translation.language == "de-DE"
    assert translation.sources["Main|Menu"] == "Menu"


def test_a_typescript_file_is_plain_text():
    assert read("de.ts", 'export default "ü";').texts == {"": 'export default "ü";'}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_fluent_patterns_are_dedented_and_resolved(line_end):
    source = """### 注
-brand = { $case ->
       *[nom] Burg
        [gen] der Burg
    }
    .gender = feminine
quit = Men{"\\U0000FC"} {"{"}{ 7 }\x20
intro =
    Herr { -brand(case: "gen") },

      { $name }
    .title = { -brand.gender ->
        [feminine] Die { -brand }
       *[other] Der { -brand }
    }
days = { intro.title }: { NUMBER($n, style: "decimal") ->
    [0] nie
   *[other] { NUMBER($n) } Tage
} { -elsewhere }
"""
    assert read("a.ftl", source.replace("\n", line_end)).entries == [
        ("-brand[nom]", "Burg", 2), ("-brand[gen]", "der Burg", 2), ("quit", "Menü {7", 7),
        ("intro", "Herr der Burg,\n\n  {name}", 8), ("intro.title", "Die Burg", 12),
        ("days[=0]", "Die Burg: nie {-elsewhere}", 16), ("days[other]", "Die Burg: {n} Tage {-elsewhere}", 16)]


YAML_ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
FLUENT_REFERENCE_BOMB = 'a60 = {""}\n' + "".join(f"a{i} = {{a{i + 1}}}{{a{i + 1}}}\n" for i in range(60))
RECURSIVE_CATALOG = json.dumps({"sourceLanguage": "en", "strings": {"a": {"localizations": {"en": {
    **make_unit("%#@n@"), "substitutions": {"n": make_plural(other="%#@n@%#@n@")}}}}}})


@pytest.mark.parametrize("name, source, cause", [
    ("a.yml", "a: b\nc: d: e", "line 2, column 5: not valid YAML"),
    ("a.yml", "a: b\nc: \x01", "line 2, column 4: not valid YAML"),
    ("a.yml", "a:\n\tb: c", "line 2, column 1: .* not tabs"),
    ("a.yml", "a: {{name}}", "line 1: a key is not a scalar"),
    ("a.yml", "a: &a [*a]", r"the alias \*a has no complete anchor"),
    ("a.yml", "a: !!binary w7w=", "!!binary"),
    ("a.yml", "[" * 100000, "limit of 100 levels"),
    ("a.yml", YAML_ALIAS_BOMB, "limit of 64 times"),
    ("a.strings", '"a" = "b"\n"c" = "d";', "line 1: .* expected ';'"),
    ("a.strings", '\n"a" = "b;\n', "line 2: .* no closing quote"),
    ("a.strings", '"a" = "\\UD83D";', "surrogate"),
    ("a.xcstrings", "[]", "not a string catalogue"),
    ("a.xcstrings", RECURSIVE_CATALOG, '"a.* exceeds the limit'),
    ("a.ftl", "a = b\nc = { $n", "line 2, column 9: not valid Fluent: expected '}'"),
    ("a.ftl", "a = { $n ->\n [one] b\n}", "exactly one variant"),
    ("a.ftl", "a = b\n\tc", "tab"),
    ("a.ftl", "a = " + "{" * 1000, "nested"),
    ("a.ftl", "a = { a }", '"a" has a cyclic reference'),
    ("a.ftl", FLUENT_REFERENCE_BOMB, "exceeds the limit"),
], ids=lambda value: value[:20])
def test_an_invalid_file_is_rejected_with_its_cause(name, source, cause):
    with pytest.raises(TranslationError, match=cause):
        read(name, source)


def test_a_language_that_a_string_catalog_lacks_is_rejected():
    with pytest.raises(TranslationError, match='"fr".*en, de, zh-Hans'):
        read("L.xcstrings", CATALOG, column="fr")
