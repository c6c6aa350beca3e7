"""Translation files as games save them lose no character, and give the ids and texts that the game would show."""
import json
import re
import subprocess

import pytest

from support.baked import bake
from support.paths import DEJAVU
from support.translations import TranslationError, read

QUICK = {"size": 6, "kerning": False, "charset": {}}
PO_HEADER = 'msgid ""\nmsgstr "{}\\n"\n'
ARABIC_RULE = "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5;"
RUSSIAN_RULE = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
UNTRANSLATED_PLURAL = 'msgid "One day"\nmsgid_plural "%d days"\nmsgstr[0] ""\n'


def get_characters(name, contents, **options):
    return {character for entry in read(name, contents, **options).entries for character in entry.text}


def bake_files(directory, files, params=None, *flags):
    arguments = []
    for name, contents in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(contents)
        arguments += ["--text-file", directory / name, *flags]
    return bake(DEJAVU, {**QUICK, **(params or {})}, *arguments)


def get_baked_characters(baked):
    return {chr(int(code)) for code in re.findall(rb"char id=(\d+)", baked.files["atlas.fnt"])} - {" "}


@pytest.mark.parametrize("name, contents", [
    ("de.yml", 'quit: "Men\\xFC"'), ("de.strings", '"quit" = "Men\\U00FC";'), ("de.ftl", 'quit = Men{"\\U0000FC"}'),
    ("de.asset", 'MonoBehaviour:\n  m_TableData:\n  - m_Id: 1\n    m_Localized: "Men\\xFC"'),
    ("de.ts", "<TS><context><message><source>Quit</source>"
     "<translation>Men&#xfc;</translation></message></context></TS>")])
def test_an_escaped_character_is_baked(tmp_path, name, contents):
    assert get_baked_characters(bake_files(tmp_path, {name: contents})) == set("Menü")


@pytest.mark.parametrize("language, expected", [("de", "Menü"), ("ru", "Меню")])
def test_a_string_catalog_bakes_only_the_language_of_the_atlas(tmp_path, language, expected):
    texts = {code: {"stringUnit": {"value": text}} for code, text in [("de", "Menü"), ("ru", "Меню"), ("ja", "献立")]}
    catalog = json.dumps({"sourceLanguage": "en", "strings": {"Quit": {"localizations": texts}}})
    assert get_baked_characters(bake_files(tmp_path, {"L.xcstrings": catalog}, {"language": language})) == set(expected)


@pytest.mark.parametrize("escape", ["\\u{FC}", "\\u00fc", "\\U000000FC", "\\xFC", "\\195\\188", "&#252;", "&uuml;"])
def test_an_unknown_format_with_an_escape_is_rejected(escape):
    with pytest.raises(TranslationError) as error:
        read("de.lua", f'return {{\n quit = "Men{escape}" }}')
    assert f"de.lua: line 2: the escape {escape} " in str(error.value)


def test_an_unknown_format_without_escapes_is_plain_text():
    assert "ü" in get_characters("de.lua", 'f(&x; "Menü\\n &amp; \\\\u00e9 C:\\2019\\users")')


def test_properties_may_have_sentences_as_keys():
    translation = read("ja.properties", "Open the gate = 門を開く\nOpen the map = 地図を見る\nCost: [n] gold = \n")
    assert translation.texts == {"Open the gate": "門を開く", "Open the map": "地図を見る",
                                 "Cost: [n] gold": "Cost: [n] gold"}


@pytest.mark.parametrize("name, contents", [
    ("a.json", '{"k": "ä", "k": "ö"}'), ("a.properties", "k=ä\nk=ö"), ("a.yml", "k: ä\nk: ö"),
    ("a.ftl", "k = ä\nk = ö"), ("a.strings", 'k = "ä"; k = "ö";')])
def test_every_value_of_a_repeated_key_adds_characters_and_the_last_is_the_string(name, contents):
    assert get_characters(name, contents) == {"ä", "ö"}
    assert read(name, contents, shape="true").texts == {"k": "ö"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("name, contents", [
    ("a.txt", "Grüße 😀"), ("a.csv", "key,de\nk,Grüße"), ("a.json", '"Grüße"'), ("a.po", 'msgid "k"\nmsgstr "Grüße"')])
def test_a_byte_order_mark_decides_the_encoding(name, contents, encoding):
    expected, marked = read(name, contents), ("\ufeff" + contents).encode(encoding)
    assert read(name, marked) == expected
    assert read(name, marked, encoding="windows-1252") == expected


def test_excels_unicode_text_is_a_table():
    assert read("a.txt", "key\ten\tde\r\nhi\tHi, you\tGrüße\r\n".encode("utf-16"), column="de").texts == {"hi": "Grüße"}


MISLABELLED_PO = PO_HEADER.format("Content-Type: text/plain; charset=ISO-8859-1") + 'msgid "hi"\nmsgstr "Grüße"'


@pytest.mark.parametrize("name", ["a.po", "a.mo", "a.xml"])
def test_utf8_text_with_another_declared_encoding_is_rejected(name):
    contents = {
        "a.po": MISLABELLED_PO,
        "a.mo": subprocess.check_output(["msgfmt", "-o", "-", "-"], input=MISLABELLED_PO.replace("üß", "1234").encode())
        .replace(b"1234", "üß".encode()),
        "a.xml": '<?xml version="1.0" encoding="ISO-8859-1"?><resources><string name="hi">Grüße</string></resources>',
    }[name]
    with pytest.raises(TranslationError, match="ISO-8859-1.*UTF-8"):
        read(name, contents)
    assert read(name, contents, encoding="UTF-8").texts == {"hi": "Grüße"}


def test_the_column_id_is_indonesian_and_not_unitys_number():
    translation = read("a.csv", "Key,Id,English(en),Indonesian(id)\nquit,4096,Quit,Keluar", column="id")
    assert translation.texts == {"quit": "Keluar"}
    assert translation.language == "id"


def test_a_unity_cell_keeps_its_backslashes():
    table = "Key,Id,English(en)\npath,1,C:\\new\\table\nmenu,2,Men\\u00fc"
    assert read("a.csv", table, column="en", shape="true").texts == {"path": "C:\\new\\table", "menu": "Men\\u00fc"}
    assert "ü" in get_characters("a.csv", table, column="en")


@pytest.mark.parametrize("branch, expected", [
    ("'#'1 of #", "#1 of {n}"), ("a '}' b", "a } b"), ("'{it''s}' it''s", "{it's} it's"), ("it's #", "it's {n}"),
    ("l'{item} d'{place}", "l'{item} d'{place}")])
def test_apostrophes_quote_as_in_icu(branch, expected):
    message = json.dumps({"k": "{n, plural, one{" + branch + "} other{x}}"})
    assert read("a.arb", message, shape="true").texts == {"k[one]": expected, "k[other]": "x"}


@pytest.mark.parametrize("rule, expected", [
    (ARABIC_RULE, ["%d days", "One day", *["%d days"] * 4]), (RUSSIAN_RULE, ["%d days"] * 3),
    ("nplurals=1; plural=0;", ["%d days"]), ("nplurals=INTEGER; plural=EXPRESSION;", ["One day", "%d days"])])
def test_an_untranslated_plural_has_every_form_of_the_rule(rule, expected):
    catalog = PO_HEADER.format(f"Plural-Forms: {rule}") + UNTRANSLATED_PLURAL
    assert read("a.po", catalog, shape="true").texts == {f"One day[{form}]": text for form, text in enumerate(expected)}
    assert get_characters("a.po", catalog) == set("One day%d days")


@pytest.mark.parametrize("name, contents, expected", [
    ("a.po", PO_HEADER.format("Language: sr_RS@latin"), "sr-Latn-RS"), ("a.po", PO_HEADER.format("Language: "), None),
    ("a.arb", '{"@@locale": "zh_TW"}', "zh-TW"), ("a.xlf", '<xliff trgLang="ar"/>', "ar"),
    ("a.xlf", '<xliff><file target-language="he"/></xliff>', "he"),
    ("a.xlf", '<xliff><file target-language="he"/><file target-language="de"/></xliff>', None)])
def test_a_file_declares_its_language(name, contents, expected):
    assert read(name, contents).language == expected


@pytest.mark.parametrize("names, prefixes", [
    (["Map.ar.resx", "Shop.ar.resx"], ["Map", "Shop"]),
    (["map/ar.resx", "shop/ar.resx"], ["map/ar.resx", "shop/ar.resx"])])
def test_an_id_that_clashes_between_files_gets_the_file_name_as_a_prefix(tmp_path, names, prefixes):
    template = '<root><data name="title"><value>{}</value></data><data name="ok"><value>نعم</value></data></root>'
    baked = bake_files(tmp_path, {name: template.format(text) for name, text in zip(names, ["خريطة", "متجر"])})
    assert set(baked.manifest["params"]["strings"]) == {"ok", *(f"{prefix}|title" for prefix in prefixes)}
