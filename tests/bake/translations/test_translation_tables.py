"""CSV and TSV, as spreadsheets, Godot and Unity save them."""
import csv
import io
import random

import pytest

from support.translations import TranslationError, read

ROWS = [["key", "en", "de"], ["quit", "Close…", "Schließen"], ["hello", "Hi; you", 'Grüße, "Zoë"\nda']]
GERMAN = {"quit": "Schließen", "hello": 'Grüße, "Zoë"\nda'}


def format_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def test_a_column_has_its_keys_and_lines():
    table = 'Game texts\nkey;en;DE ;ru\nquit;Close…;Schließen;Выход\n\nhello;"Hi;\nyou";"Grüße,\nZoë";Привет\n'
    assert read("all.csv", table, column="de").entries == [("quit", "Schließen", 3), ("hello", "Grüße,\nZoë", 6)]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("first", ["key", "", "Label"])
@pytest.mark.parametrize("above", ["", "\ufeff", "sep=|\r\n", "Texts, all; v2\n\n", "Téxts||\n||\n", "de\n"])
def test_separators_and_titles_change_nothing(separator, first, above):
    table = above.replace("|", separator) + format_csv([[first, " EN", "De\u00a0"], *ROWS[1:]], delimiter=separator)
    assert read("all.csv", table, column="de").texts == GERMAN


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_line_ends(ending):
    table = format_csv(ROWS, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL).replace("\n", ending)
    assert read("all.TSV", table, column="de").entries == [("quit", "Schließen", 2), ("hello", GERMAN["hello"], 3)]


def test_cells_are_those_that_python_wrote():
    rng = random.Random(1)
    for separator in ",;\t":
        texts = {f"k{n}": "é" + "".join(rng.choices(',;\t"\n aß', k=rng.randrange(9))) for n in range(300)}
        rows = [["keys", "de", "fr"], *([key, text, text[::-1]] for key, text in texts.items())]
        assert read("a.csv", format_csv(rows, delimiter=separator), column="de").texts == texts


def test_godot_contexts_plurals_and_escapes():
    table = ("en,?context,?plural,pt_BR,_Comment\n?pluralrule,,,nplurals=2; plural=(n > 1);,\n"
             "Open,verb,,Abra\\nj\\u00e1 \\ud83d\\ude00 C:\\Jogos,注\n%d apple,,%d apples,%d maçã,\n,,,%d maçãs,\n")
    assert read("a.csv", table, column="pt-br").texts == {
        "verb|Open": "Abra\njá 😀 C:\\Jogos", "%d apple[0]": "%d maçã", "%d apple[1]": "%d maçãs"}


UNITY = "Key,Id,Shared Comments,German(de),German(de) Comments,Indonesian(id)\nquit,123,注,Schließen,注,Tutup\n"


@pytest.mark.parametrize("column", ["de", "german", "German(de)"])
def test_unity_headings(column):
    assert read("a.csv", UNITY, column=column).texts == {"quit": "Schließen"}


def test_without_a_column_every_language_counts():
    assert read("a.csv", "Títle\n" + UNITY).texts == {"German(de)|quit": "Schließen", "Indonesian(id)|quit": "Tutup"}


def test_without_a_header_or_a_column_nothing_is_lost():
    assert read("a.csv", 'Zoë;Oui, "ça\nBob;O\\u00f9\n').entries == [("", 'Zoë;Oui, "ça', 1), ("", "Bob;Où", 2)]


def test_spaces_after_separators_are_text_unless_the_header_has_them():
    assert read("a.tsv", 'key, de\na, Tür\nb, " zu"\n', column="de").texts == {"a": "Tür", "b": " zu"}
    assert read("a.csv", "key,de\na, Tür\n", column="de").texts == {"a": " Tür"}


def test_one_column_and_loose_quotes():
    assert read("a.csv", "de\nJa, schön\n", column="de").entries == [("Ja, schön", "Ja, schön", 2)]
    assert read("a.csv", 'key,de\na,"Hü" sagt er\nb, "x,y" \nc,5" groß\n', column="de").texts == {
        "a": '"Hü" sagt er', "b": "x,y", "c": '5" groß'}


@pytest.mark.parametrize("table, message", [
    ("Title\nkey;en;es\nof;of;de\n", 'line 2: no column is named "de"; the header has "key", "en", "es"'),
    ("label,en,es\nof,of,de\n", 'the header has "label", "en", "es"'),
    ("key,de,DE\na,b,c\n", r'fits "de" \(column 2\), "DE" \(column 3\)'),
    ("key," + ",".join(f"l{n}" for n in range(500)), r'"l20", .* and \d+ more'),
    ("key,en,de\na,Hi, you,Hallo\n", "line 2: the row has 4 cells and the header has 3"),
    ('key,de\na,"Hallo\nb,"Tschüs"\n', "line 2: a cell starts with a quote"),
    ('key,de\na,b\nc,"Hallo\n', "line 3: a cell starts with a quote"),
    ("key,de\n" + "," * 20000, "limit of 16384 cells"),
], ids=range(8))
def test_rejections_name_the_cause(table, message):
    with pytest.raises(TranslationError, match=message):
        read("a.csv", table, column="de")


@pytest.mark.parametrize("table", ["", "key,en,de\na,b,\n"])
def test_an_empty_column_is_warned_of(table):
    assert list(read("a.csv", table, column="de").warnings) == ["empty_text"]
