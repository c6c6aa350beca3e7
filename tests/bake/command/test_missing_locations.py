"""The source locations reported for missing characters, and the options of --text-file."""
import json

import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.paths import ROBOTO

QUICK = {"size": 4, "kerning": False, "formats": ["json"], "missing": "report"}
PO = '''# 訳
msgid "Start"
msgstr "Go"

msgid "Dragon"
msgstr "龍"

msgctxt "menu"
msgid "Two"
msgstr "二龍"
'''


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text, encoding="utf-8"):
    with open(name, "w", encoding=encoding) as file:
        file.write(text)
    return "--text-file", name


def run_missing_report(params, *flags):
    """The exit status, and the lines after the warning or error."""
    result = run_fontbake("bake", ROBOTO, "--params", json.dumps({**QUICK, **params}), "--out", "out", *flags)
    summary, *lines = result.stderr.splitlines()
    assert "in no font" in summary
    return result.returncode, lines


@pytest.mark.parametrize("missing, status", [("report", 0), ("fail", 1)])
def test_each_missing_character_is_listed_once_by_file_and_line(missing, status):
    flags = *write("ja.po", PO), *write("ui.json", '{\n"a": {"b": "龍一"}}'), *write("names.txt", "Al\n\n王\n")
    assert run_missing_report({"missing": missing}, *flags) == (status, [
        'ja.po:6: 龍 U+9F8D in "Dragon"', 'ja.po:10: 二 U+4E8C in "menu|Two"', 'ui.json:2: 一 U+4E00 in "a.b"',
        "names.txt:3: 王 U+738B"])


def test_what_no_file_has_is_listed_only_when_no_manifest_lists_it():
    params, flags = {"charset": {"text": "a一"}}, write("a.txt", "龍")
    assert run_missing_report({**params, "missing": "report"}, *flags) == (0, ["a.txt:1: 龍 U+9F8D"])
    assert run_missing_report({**params, "missing": "fail"}, *flags) == (1,
                                                                         ["a.txt:1: 龍 U+9F8D", "parameters: 一 U+4E00"])


@pytest.mark.parametrize("count, last", [(1000, "a.txt:1000: 凧 U+51E7"), (1003, "and 3 more; at most 1000 are listed")])
def test_the_list_stops_at_a_thousand(count, last):
    _, lines = run_missing_report({"missing": "fail"},
                                  *write("a.txt", "\n".join(chr(0x4e00 + i) for i in range(count))))
    assert (len(lines), lines[-1]) == (min(count, 1001), last)


def test_a_key_stays_on_one_short_line():
    _, [line] = run_missing_report({}, *write("a.json", json.dumps({"\x1b[2J\n" + "é" * 500: "龍"})))
    assert line == 'a.json:1: 龍 U+9F8D in "?[2J?' + "é" * 59 + '…"'


def test_locations_change_no_file():
    assert bake(ROBOTO, QUICK, *write("ja.po", PO)).files == bake(ROBOTO, QUICK, *write("ja.txt", "\n\n二龍")).files


def test_options_are_for_the_file_before_them():
    table = write("all.csv", "key,de,fr,es\nhi,ä,é,ñ\n", "cp1252")
    flags = (*table, "--column", "de", "--encoding", "windows-1252", *write("b.txt", "Я"),
             *table, "--encoding", "windows-1252", "--column", "es")
    assert bake(ROBOTO, {**QUICK, "charset": {}}, *flags).manifest["params"]["charset"] == {"ranges": "e4,f1,42f"}


@pytest.mark.parametrize("flags", [("--column", "de", "--text-file", "a.csv"),
                                   ("--text-file", "a.csv", "--column", "de", "--column", "fr")])
def test_an_option_without_a_file_of_its_own_is_rejected(flags):
    result = run_fontbake("bake", ROBOTO, *flags)
    assert result.returncode == 2
    assert "--column" in result.stderr


def test_every_bad_file_is_named():
    message = get_bake_error(ROBOTO, QUICK, *write("a.json", "{"), *write("b.txt", "é", "latin-1"))
    assert "a.json: " in message
    assert "b.txt: " in message


def test_a_file_s_warning_is_printed():
    result = run_fontbake("bake", ROBOTO, "--params", json.dumps(QUICK), *write("a.json", "{}"))
    assert result.returncode == 0
    assert result.stderr.startswith("fontbake: warning: empty_text: a.json: ")
