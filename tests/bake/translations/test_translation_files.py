"""The entries of plain text, PO, MO, JSON, ARB and properties files. gettext and Python's json give the expected
values."""
import gettext
import io
import json
import random
import struct
import subprocess
from pathlib import Path

import pytest

from support.translations import TranslationError, read

PO = r'''# 用語
msgid ""
msgstr ""
"Language-Team: Équipe\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgctxt "menü"
msgid "Close…"
msgstr "Schlie"
"\303\x9f" "en \"\\\t"

msgid "%d door"
msgid_plural "%d doors"
msgstr[0] "%d Tor"
msgstr[1] "%d Türen"

#, c-format, fuzzy
#| msgid "Früher"
msgid "Café"
msgstr "Bäckerei"

msgid "€"
msgid_plural "€€"
msgstr[0] ""
msgstr[1] ""

#, fuzzy
#~ msgid "Old"
#~ msgstr "Öde"

#, c-format
msgid "%<PRIu64> points"
msgstr "%<PRIu64> Zähler"
'''
PO_ENTRIES = [("menü|Close…", 'Schließen "\\\t', 10), ("%d door[0]", "%d Tor", 15), ("%d door[1]", "%d Türen", 16),
              ("Café", "Café", 20), ("€[0]", "€", 23), ("€[1]", "€€", 24),
              ("%<PRIu64> points", "%<PRIu64> Zähler", 34)]
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; char"\n"set={}\\n"\n\n'


def run_tool(*command, data=b""):
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def compile_po(po, *flags):
    return run_tool("msgfmt", *flags, "-o", "-", "-", data=po)


def read_mo_with_gettext(mo):
    texts = {}
    for key, text in gettext.GNUTranslations(io.BytesIO(mo))._catalog.items():
        if key and text:
            texts[(key if isinstance(key, str) else "{}[{}]".format(*key)).replace("\4", "|")] = text
    return texts


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n"), ("", " \r")])
def test_a_po_file_gives_what_a_player_sees(start, line_end):
    translation = read("de.PO", start + PO.replace("\n", line_end))
    assert translation.entries == PO_ENTRIES
    assert translation.warnings == {}


@pytest.mark.parametrize("order", ["little", "big"])
def test_an_mo_file_gives_the_translated_entries(order):
    entries = read("de.mo", compile_po(PO.encode(), f"--endianness={order}")).entries
    assert sorted(entries) == sorted((key, text, 0) for key, text, _ in PO_ENTRIES[:3] + PO_ENTRIES[6:])


@pytest.mark.parametrize("charset, text", [("ISO-8859-2", "Łódź"), ("SHIFT_JIS", "表示ソ能"), ("BIG5", "許功蓋"),
                                           ("EUC-KR", "한글"), ("KOI8-R", "мир")])
def test_the_header_states_the_encoding(charset, text):
    escaped = "".join(f"\\{byte:o}" for byte in text.encode(charset))
    source = HEADER.format(charset) + f'msgid "a"\nmsgstr "{text}\\n"\nmsgid "b"\nmsgstr "{escaped}!{text}"\n'
    po, expected = source.encode(charset), {"a": text + "\n", "b": f"{text}!{text}"}
    assert read("a.po", po).texts == expected
    assert read("a.mo", compile_po(po.replace(b'\\n"\nmsgid "b', b'"\nmsgid "b'))).texts == {**expected, "a": text}


def test_an_option_or_a_byte_order_mark_comes_before_the_header():
    source = HEADER.format("ISO-8859-1") + 'msgid "a"\nmsgstr "€"\n'
    assert read("a.po", source.encode("cp1252"), encoding="windows-1252").texts == {"a": "€"}
    assert read("a.po", source.encode("utf-8-sig")).texts == {"a": "€"}
    assert read("a.po", PO.encode("utf-16"), encoding="UTF-16").entries == PO_ENTRIES
    assert read("a.pot", HEADER.format("CHARSET") + 'msgid "é"\nmsgstr ""').texts == {"é": "é"}


def test_installed_catalogues_agree_with_gettext():
    paths = sorted(Path("/usr/share/locale").glob("*/LC_MESSAGES/*.mo"))
    sample = random.Random(1).sample(paths, min(len(paths), 20))
    # msgunfmt drops the accents of a file that states no charset.
    with_charset = [path for path in sample if b"charset=" in path.read_bytes()]
    assert with_charset
    for path in with_charset:
        po = run_tool("msgunfmt", path)
        in_utf8 = run_tool("msgconv", "--to-code=UTF-8", data=po)
        texts = read("a.mo", path.read_bytes()).texts
        assert texts == read("a.po", po).texts == read("a.po", in_utf8).texts, path
        # Python leaves out the messages that have macros.
        assert not po or read_mo_with_gettext(compile_po(in_utf8)).items() <= texts.items(), path


def test_an_mo_file_that_is_cut_off_is_rejected():
    mo = compile_po(PO.encode())
    for size in range(0, len(mo) - 1, 5):
        with pytest.raises(TranslationError, match="not an MO file|corrupt"):
            read("a.mo", mo[:size])


def test_json_gives_paths_and_lines():
    source = '\ufeff{ // 用語\n"a": {"b": ["x//y", 1, "\\u00e9\\ud83d\\ude00",],}, /* "ü"\n*/ "@c": "/*,]*/", "d": "",\n}'
    assert read("a.json", source).entries == [("a.b[0]", "x//y", 2), ("a.b[2]", "é😀", 2), ("@c", "/*,]*/", 3)]


def test_arb_leaves_out_metadata():
    source = '{"@@locale": "de", "hi": "Grüß {name}", "@hi": {"description": "用語", "placeholders": {"a": "ü"}}}'
    assert read("a.arb", source).texts == {"hi": "Grüß {name}"}


def test_json_agrees_with_python_on_changed_documents():
    def collect_strings(value):
        if isinstance(value, list):
            return [text for item in value for text in collect_strings(item)]
        return [value] if isinstance(value, str) and value else []

    rng = random.Random(1)
    source = '{"a":{"x":"1"},"b":["2",-1.5e3,true,{"c":"3","c":""}],"a":{"y":"4\\n"},"a.y":"5","b":null,"":"6"}'
    for _ in range(300):
        at = rng.randrange(len(source))
        changed = source[:at] + rng.choice(['', *'"{}[]:, abc\\']) + source[at + rng.randrange(2):]
        try:
            expected = sorted(collect_strings(json.loads(changed.replace(",}", "}").replace(",]", "]"),
                                                         object_pairs_hook=lambda pairs: [value
                                                                                          for _, value in pairs])))
        except ValueError:
            with pytest.raises(TranslationError, match="not valid JSON"):
                read("a.json", changed)
        else:
            assert sorted(entry.text for entry in read("a.json", changed).entries) == expected, changed


def test_properties_are_read_as_java_does():
    source = ("# 用語 \\\na = Gr\\u00f6\\u00DFe, \\\r\n   # se\\u00f1or\n ! ü\n\nb\\ c\\:d:\\ \\ud83d\\ude00\\n\\\\\n"
              "e  = = é\nf\ng=old\ng new\\")
    assert read("a.properties", source).entries == [("a", "Größe, # señor", 2), ("b c:d", " 😀\n\\", 6), ("e", "= é", 7),
                                                    ("g", "old", 9), ("g", "new", 10)]


@pytest.mark.parametrize("encoding, text", [("UTF-16", "é😀"), ("cp1252", "€é"), ("Shift_JIS", "表示"), ("cp1258", "a")])
def test_encoding_applies_to_every_format(encoding, text):
    for name, source in [("a.txt", text), ("a.json", f'"\\u0041{text}"'), ("a.properties", f"k=\\u0041{text}")]:
        expected = text if name == "a.txt" else "A" + text
        assert read(name, source.encode(encoding), encoding=encoding).entries[0].text == expected


@pytest.mark.parametrize("name, contents, code", [
    ("a.txt", "\r\n\t", "empty_text"), ("a.po", HEADER.format("UTF-8"), "empty_text"),
    ("a.json", '{"é": 1}', "empty_text"), ("a.txt", "k=Caf\\u00e9", "escaped_text"),
])
def test_warnings_name_the_file(name, contents, code):
    warnings = read(name, contents).warnings
    assert list(warnings) == [code]
    assert warnings[code].startswith(f"{name}: ")


def test_a_windows_path_is_no_escape():
    translation = read("a.lang", "C:\\users\n\nb")
    assert translation.entries == [("", "C:\\users", 1), ("", "b", 3)]
    assert translation.warnings == {}


def test_a_small_file_cannot_fill_the_memory():
    with pytest.raises(TranslationError, match="64 times the file's size"):
        read("a.json", json.dumps({"k" * 100_000: ["a"] * 10_000}))
    rows = struct.pack("<2I", 100_000, 20 + 8 * 10_000) * 10_000
    with pytest.raises(TranslationError, match="corrupt"):
        read("a.mo", struct.pack("<5I", 0x950412de, 0, 10_000, 20, 20) + rows + b"a" * 100_001)


@pytest.mark.parametrize("name, contents, options, cause", [
    ("a.po", 'msgid "a"\nmsgstr "b\n', {}, "line 2: not valid PO: a string has no closing quote"),
    ("a.po", 'msgid "a"\nmsgstr "\\u00e9"', {}, "line 2: not valid PO: unknown escape"),
    ("a.po", 'msgid "a"\nmsgstr "\\351"', {}, "line 2: an entry is not UTF-8"),
    ("a.po", 'msgid "a"\n\nmsgid "b"', {}, "line 3: not valid PO: expected msgstr"),
    ("a.po", 'msgid "a"\nmsgid_plural "b"\nmsgstr[1] "c"', {}, "line 3: not valid PO: after msgid_plural"),
    ("a.po", "<<<<<<< HEAD", {}, "line 1: not valid PO: expected msgid"),
    ("a.po", HEADER.format("ASCII") + 'msgid "é"', {}, "declares the encoding ASCII, but its text is valid UTF-8"),
    ("a.po", HEADER.format("Klingon"), {}, 'unknown encoding "Klingon"'),
    ("a.json", '/* é */ {"a" "b"}', {}, "line 1, column 14: not valid JSON: expected ':'"),
    ("a.json", '["a" /* open', {}, "line 1, column 6: not valid JSON"),
    ("a.json", "[,]", {}, "line 1, column 2: not valid JSON"),
    ("a.json", "[" * 3000, {}, "line 1, column 2050: not valid JSON: values are nested too deeply"),
    ("a.properties", "\na=\\u00g9", {}, "line 2: \\u takes four hex digits"),
    ("a.properties", "a=\\ud83d!", {}, "line 1: \\uD83D is half of a surrogate pair"),
    ("a.properties", b"a=\xe9", {}, "line 1, column 3: byte 0xE9 is not UTF-8"),
    ("a.txt", b"a\n\x81", {"encoding": "cp932"}, "line 2, column 1: these bytes are not cp932"),
    ("a.txt", "a", {"encoding": "UTF-8//IGNORE"}, "unknown encoding"),
    ("a.txt", "a", {"encoding": ""}, "unknown encoding"),
    ("a.json", "1", {"column": "de"}, "only a .csv, .tsv, .txt or .xcstrings file has columns"),
    ("a.txt", "a", {"colum": "de"}, 'unknown option "colum"'),
    ("a.xlsx", b"PK\3\4\xff", {"column": "de"}, "this is a spreadsheet's own file; save the sheet as"),
], ids=lambda value: str(value)[:20])
def test_a_bad_file_is_rejected_with_its_location_and_cause(name, contents, options, cause):
    with pytest.raises(TranslationError) as rejection:
        read(name, contents, **options)
    assert str(rejection.value).startswith(f"{name}: {cause}")


def test_a_file_has_a_size_limit():
    with pytest.raises(TranslationError, match="64 MiB"):
        read("a.txt", bytes((64 << 20) + 1))
