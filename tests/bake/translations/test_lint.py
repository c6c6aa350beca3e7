"""`fontbake lint`: its checks on translation files, and its output formats."""
import json
import subprocess
from pathlib import Path

import pytest

from support.paths import DEJAVU, FONTBAKE, LATO, ROBOTO

RUSSIAN_RULE = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
BUTTON = {"boxes": [{"ids": "Apply", "width": 100, "max_lines": 1}]}


@pytest.fixture(autouse=True)
def empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_project(files, texts, languages, styles=None, **defaults):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
    Path("fontbake.json").write_text(json.dumps({
        "defaults": {"font": str(ROBOTO), "size": 32, "texts": texts, **defaults},
        "styles": styles or {"body": {}}, "languages": languages}, indent=1))


def run_lint(*flags):
    return subprocess.run([FONTBAKE, "lint", *flags], capture_output=True, text=True, timeout=120)


def list_diagnostics(*flags):
    return json.loads(run_lint("--json", *flags).stdout)


def list_codes(*flags):
    return [diagnostic["code"] for diagnostic in list_diagnostics(*flags)]


def write_button_project(**defaults):
    write_project({"de.po": '\nmsgid "Apply"\nmsgstr "Übernehmen"\n', "fr.po": 'msgid "Apply"\nmsgstr "OK"\n'},
                  ["{language}.po"], ["de", "fr"], **{**BUTTON, **defaults})


def measure_with_harfbuzz(text, size):
    glyphs = json.loads(subprocess.check_output(["hb-shape", "--output-format=json", ROBOTO, text]))
    return sum(glyph["ax"] for glyph in glyphs) * size / 2048


def test_an_overflow_is_located_and_nothing_is_written():
    write_button_project(stable=True)
    before = set(Path().rglob("*"))
    result = run_lint()
    (diagnostic,) = list_diagnostics()
    assert result.returncode == 1
    assert result.stdout.startswith('de.po:3: body/de: "Apply" is ')
    assert result.stdout.endswith(" px wide in a box of 100\n")
    assert (diagnostic["code"], diagnostic["id"], diagnostic["values"]["box_width"]) == ("text_overflow", "Apply", 100)
    assert diagnostic["values"]["width"] == pytest.approx(measure_with_harfbuzz("Übernehmen", 32), abs=5)
    assert set(Path().rglob("*")) == before


def test_only_selects_atlases():
    write_button_project()
    assert run_lint("--only", "*/fr").returncode == 0
    assert list_diagnostics("--only", "*/fr") == []
    assert run_lint("--only", "*/it").returncode == 1


def test_github_annotations_escape_their_text():
    write_project({"a,b/de.po": 'msgid "%d left"\nmsgstr "übrig"\n'}, ["a,b/{language}.po"], ["de"])
    assert run_lint("--format", "github").stdout == (
        '::error file=a%2Cb/de.po,line=2,title=placeholder_mismatch::body/de: "%25d left" lacks the source text\'s '
        "%25d\n")


@pytest.mark.parametrize("source, translation, codes", [
    ("%s has %d", "%2$d bei %1$s", []),
    ("%s has %d", "%d bei %s", ["placeholder_mismatch"]),
    ("%5.1f of %i", "%.2f von %d", []),
    ("Hello %s", "Hallo", ["placeholder_mismatch"]),
    ("Hello", "Hallo %s", ["placeholder_mismatch"]),
    ("%s unlocked", "%sKilidini", []),
    ("100% sure", "100%ig sicher", []),
    ("50% off", "%50 indirim", []),
    ("%B %Y", "%m.%y", []),
    ("Hi {name}", "Hallo {Name}", ["placeholder_mismatch"]),
    ("{0} of {1:N1}", "{1:N2}, {0} und {0}", []),
    ("{} of {}", "{1}: {0}", []),
    ("<b>New</b>", "<B>Neu</B>", []),
    ("<b>New</b>", "<b>Neu<b>", ["tag_mismatch"]),
    ("[color=red]No[/color]", "[color=rot]Nein[/color]", ["tag_mismatch"]),
    ("<key name='%s'> exists", "<key name=«%s»> existiert", []),
    ("value='%s' exists", "<value='%s'> existiert", ["tag_mismatch"]),
    ('<a href="%s">Help</a>', '<a href="hilfe">Hilfe</a>', ["placeholder_mismatch"]),
    ('<a href="%s">%d</a>', '%2$d <a href="%1$s">Hilfe</a>', []),
    ('<a href="a%20search">Help</a>', '<a href="hilfe">Hilfe</a>', []),
    ("Invalid %-encoding", "Ungültige %-Kodierung", []),
    ("Press [Enter]", "Drücke [Eingabe]", []),
    ("{n, plural, one{A day} other{# days}}", "{n, plural, one{Ein Tag} other{# Tage}}", []),
    ("{n, plural, one{A day} other{# days}}", "{n, plural, =1{Ein Tag} other{# Tage}}", []),
    ("{n, plural, one{A day} other{# days}}", "{n, plural, other{# Tage}}", ["plural_form_missing"]),
    ("{n, selectordinal, one{#st} two{#nd} few{#rd} other{#th}}", "{n, selectordinal, other{#.}}", []),
    ("{g, select, male{He} other{They}}", "{g, select, male{Er} other{Sie}}", []),
])
def test_a_translation_is_compared_with_the_source_language(source, translation, codes):
    write_project({"en.json": {"a": source}, "de.json": {"a": translation}}, ["{language}.json"], ["en", "de"])
    assert list_codes() == codes
    assert run_lint("--only", "*/de").returncode == (1 if codes else 0)


@pytest.mark.parametrize("translation, code, status", [("[red]Fehler[] {0}", "color_mismatch", 0),
                                                       ("[scarlet]Fehler[]", "placeholder_mismatch", 1)])
def test_another_libgdx_colour_is_only_a_warning(translation, code, status):
    write_project({"en.json": {"a": "[scarlet]Error[] {0}"}, "de.json": {"a": translation}}, ["{language}.json"],
                  ["en", "de"], target="libgdx")
    assert list_codes() == [code]
    assert run_lint().returncode == status


def test_each_file_is_compared_with_the_source_file_of_its_name():
    write_project({"en/Map.json": {"title": "Map {0}"}, "en/Shop.json": {"title": "Shop"},
                   "de/Map.de.json": {"title": "Karte {0}"}, "de/Shop.de.json": {"title": "Laden"}},
                  ["{language}/*.json"], ["en", "de"])
    assert list_codes() == []


def test_a_symbolic_msgid_is_not_a_source_text():
    write_project({"de.po": 'msgid "menu.greeting"\nmsgstr "Hallo %s"\n'}, ["{language}.po"], ["de"])
    assert list_codes() == []


@pytest.mark.parametrize("forms, is_complete", [
    (["один файл", "%d файла", "%d файлов"], True), (["%d файл", "%d файла"], False), (["%d файл", "", "%d ф"], False),
])
def test_gettext_plurals_follow_the_header(forms, is_complete):
    entry = "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms))
    write_project({"ru.po": f'msgid ""\nmsgstr "Plural-Forms: {RUSSIAN_RULE}\\n"\n\n'
                            f'msgid "%d file"\nmsgid_plural "%d files"\n{entry}'}, ["{language}.po"], ["ru"])
    assert list_codes() == ([] if is_complete else ["plural_form_missing"])


def test_suffixed_plurals_follow_the_language():
    forms = {"day_one": "1", "day_other": "2"}
    write_project({"en.json": forms, "fr.json": forms, "ru.json": forms, "vi.json": {"day_other": "2"}},
                  ["{language}.json"], ["en", "fr", "ru", "vi"])
    (diagnostic,) = list_diagnostics()
    assert (diagnostic["file"], diagnostic["message"]) == ("ru.json", '"day" lacks the plural forms few, many')


@pytest.mark.parametrize("texts, files", [
    (["{language}.po"], {"en.po": 'msgid "a"\nmsgstr ""\n',
                         "de.po": 'msgid "a"\nmsgstr "a"\n#, fuzzy\nmsgid "b"\nmsgstr "B"\nmsgid "c"\nmsgstr ""\n'}),
    (["en.json", "{language}.json"], {"en.json": {"a": "A", "b": "B", "c": "C"}, "de.json": {"a": "A", "b": ""}}),
    ([{"file": "all.csv", "column": "{language}"}], {"all.csv": "key,en,de\na,A,A\nb,B,\nc,C,\n"}),
    (["{language}.xlf"], {name: '<xliff version="1.2"><file><body><trans-unit id="a"><source>A</source><target>A'
                                '</target></trans-unit><trans-unit id="b"><source>B</source></trans-unit><trans-unit '
                                'id="c"><source>C</source><target/></trans-unit></body></file></xliff>'
                          for name in ("en.xlf", "de.xlf")}),
])
def test_untranslated_entries_are_counted_once_for_each_language(texts, files):
    write_project(files, texts, ["en", "de"], {"body": {}, "title": {"size": 48}})
    result = run_lint()
    assert (result.returncode, result.stdout) == (0, "de: warning: 2 entries are untranslated\n")
    assert list_diagnostics()[0]["values"] == {"count": 2, "ids": ["b", "c"]}
    assert run_lint("--fail-on-warning").returncode == 1


def test_an_overflow_is_located_in_the_language_and_not_in_its_fallback():
    write_project({"en.json": {"Apply": "OK"}, "de.json": {"Apply": "Übernehmen"}}, ["en.json", "{language}.json"],
                  ["en", "de"], **BUTTON)
    assert [diagnostic["file"] for diagnostic in list_diagnostics()] == ["de.json"]


def test_missing_characters_and_mixed_fonts_are_reported_by_id():
    write_project({"vi.json": {"han": "中", "title": "Tiếng Việt Ꝏa", "plain": "Xin"}}, ["{language}.json"], ["vi"],
                  font=str(LATO), fallback=[str(DEJAVU)])
    found = [(diagnostic["id"], diagnostic["code"]) for diagnostic in list_diagnostics()]
    assert found == [("han", "missing_characters"), ("title", "mixed_fonts")]


def test_a_box_is_unused_only_if_no_atlas_has_its_id():
    write_project({"de.json": {"a": "A", "b": "B"}, "fr.json": {"a": "A"}}, ["{language}.json"], ["de", "fr"],
                  boxes=[{"ids": "b", "width": 99}, {"ids": "buton.*", "width": 99}])
    (diagnostic,) = list_diagnostics()
    assert (diagnostic["code"], diagnostic["id"], diagnostic["file"]) == ("box_unused", "buton.*", "fontbake.json")


@pytest.mark.parametrize("name, content, code", [
    ("fontbake.json", "{", "invalid_project"), ("de.po", 'msgid "a', "unreadable"),
])
def test_an_unreadable_file_is_a_diagnostic_too(name, content, code):
    write_button_project()
    Path(name).write_text(content)
    diagnostic = list_diagnostics()[0]
    assert diagnostic["code"].startswith(code)
    assert (diagnostic["file"], diagnostic["line"], diagnostic["id"]) == (name, 1, None)
    assert run_lint().returncode == 1


def test_the_report_replaces_only_an_earlier_report():
    write_button_project(boxes=[])
    Path("index.html").write_text("<p>mine")
    assert [run_lint("--html", name).returncode for name in ("a/r.html", "a/r.html", "index.html", "de.po")] == [
        0, 0, 1, 1]
    assert Path("index.html").read_text() == "<p>mine"
