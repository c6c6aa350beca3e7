"""Translation files whose entries become strings, and the suggestion for those that should."""
import json
import subprocess

import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.paths import DEJAVU, EMOJI

QUICK = {"size": 6, "kerning": False, "charset": {"text": "a"}}
LONG_ID = "Once upon a time. " * 200
PO = f'''msgid "Open"\nmsgstr "فتح"\n\nmsgctxt "door"\nmsgid "Open"\nmsgstr "مفتوح"\n
msgid "day"\nmsgid_plural "days"\nmsgstr[0] "يوم"\nmsgstr[1] "أيام"\n\nmsgid "{LONG_ID}"\nmsgstr "كان"\n'''
PO_STRINGS = {"Open": "فتح", "door|Open": "مفتوح", "day[0]": "يوم", "day[1]": "أيام", LONG_ID: "كان"}


def make_xliff(*files):
    body = "".join(f'<file original="{name}"><body>{units}</body></file>' for name, units in files)
    return f"<xliff>{body}</xliff>"


def make_trans_unit(name, target):
    return f'<trans-unit id="{name}"><source>s</source><target>{target}</target></trans-unit>'


def make_shape_flags(directory, name, content):
    (directory / name).write_text(content)
    return "--text-file", directory / name, "--shape"


@pytest.mark.parametrize("name, content, strings", [
    ("a.po", PO, PO_STRINGS),
    ("a.json", '{"menu": {"items": ["أ", "ب"]}}', {"menu.items[0]": "أ", "menu.items[1]": "ب"}),
    ("a.properties", "a.b=\\u0628", {"a.b": "ب"}),
    ("a.csv", "key,ar\nhi,ب\n", {"ar|hi": "ب"}),
    ("a.resx", '<root><data name="hi"><value>ب</value></data></root>', {"hi": "ب"}),
    ("a.arb", '{"d": "{n, plural, =0{No day} other{# days}} left", "@d": {"description": "x"}}',
     {"d[=0]": "No day left", "d[other]": "{n} days left"}),
    ("a.arb", '{"d": "{g,select,f{Her {n,plural,offset:1 other{#}}}other{# {x}}}"}',
     {"d[f][other]": "Her {#}", "d[other]": "# {x}"}),
    ("a.xml", '<resources><plurals name="d"><item quantity="few">A <b>b <font color="#f00">c</font></b><br/>d</item>'
     '</plurals></resources>', {"d[few]": 'A <b>b <font color="#f00">c</font></b><br/>d'}),
    ("a.xlf", make_xliff(("f", make_trans_unit("a", '<g id="1">b</g><x id="2"/><x id="3" equiv-text="%d"/>'
                                                    '<ph id="4">{n}</ph>'))),
     {"a": '<g id="1">b</g><x id="2"/>%d{n}'}),
    ("a.xlf", '<xliff><file id="f"><unit id="a"><originalData><data id="d">%s</data></originalData><segment><source>'
     '<pc id="1">b</pc><ph id="2"/><ph id="3" dataRef="d"/></source></segment></unit></file></xliff>',
     {"a": '<pc id="1">b</pc><ph id="2"/>%s'}),
    ("a.xlf",
     make_xliff(("menu", make_trans_unit("1", "a") + make_trans_unit("2", "b")), ("hud", make_trans_unit("1", "c"))),
     {"menu|1": "a", "2": "b", "hud|1": "c"}),
], ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "")
def test_entries_bake_as_the_strings_that_they_spell(tmp_path, name, content, strings):
    baked = bake(DEJAVU, QUICK, *make_shape_flags(tmp_path, name, content))
    params = baked.manifest["params"]
    texts = {key: value["text"] if isinstance(value, dict) else value for key, value in params["strings"].items()}
    assert texts == strings
    assert baked.files == bake(DEJAVU, {**params, "font": str(DEJAVU)}).files


def test_a_compiled_catalogue_gives_the_ids_of_its_source(tmp_path):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    subprocess.run(["msgfmt", "-o", tmp_path / "a.mo", "-"], input=(header + PO).encode(), check=True)
    assert bake(DEJAVU, QUICK, "--text-file", tmp_path / "a.mo", "--shape").manifest["params"]["strings"] == PO_STRINGS


@pytest.mark.parametrize("name, content, words", [
    ("a.txt", "ب", "line 1: this text has no id"),
    ("a.xml", "<texts><t>ب</t></texts>", "<t> is not of XLIFF"),
    ("a.csv", "key,ar\nhi,أ\nhi,ب\n", 'a.csv:3: the id "ar|hi" has another text in'),
    ("a.arb", '{"d": "{n, plural, one{a} other}"}', '"d" has a plural or select that is not written'),
    ("a.arb", json.dumps({"d": "{n,select,a{}b{}c{}d{}}" * 8}), "too many plurals"),
])
def test_rejections(tmp_path, name, content, words):
    assert words in get_bake_error(DEJAVU, QUICK, *make_shape_flags(tmp_path, name, content))


def test_an_id_may_come_twice_only_with_one_text(tmp_path):
    first = make_shape_flags(tmp_path, "a.json", '{"hi": "a"}')
    assert bake(DEJAVU, QUICK, *first, *first).manifest["params"]["strings"] == {"hi": "a"}
    baked = bake(DEJAVU, QUICK, *first, *make_shape_flags(tmp_path, "b.json", '{"hi": "b"}'))
    assert baked.manifest["params"]["strings"] == {"a|hi": "a", "b|hi": "b"}
    assert 'in the parameter "strings"' in get_bake_error(DEJAVU, {**QUICK, "strings": {"hi": "b"}}, *first)


def build(directory, texts):
    project = {"out": "out", "styles": {"body": {**QUICK, "font": str(DEJAVU), "texts": texts}}}
    (directory / "fontbake.json").write_text(json.dumps(project))
    return run_fontbake("build", directory / "fontbake.json")


def test_a_project_is_reported_how_to_shape_and_then_bakes_as_the_command(tmp_path):
    expected = bake(DEJAVU, QUICK, *make_shape_flags(tmp_path, "ar.po", PO)).files
    reported = build(tmp_path, [{"file": "ar.po", "shape": False}]).stderr
    assert "ar.po: line 2: Arabic comes out wrong" in reported
    assert '"shape": true}' in reported
    assert 'must be true or false' in build(tmp_path, [{"file": "ar.po", "shape": "yes"}]).stderr
    assert build(tmp_path, [{"file": "ar.po", "shape": True}]).stderr == ""
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == expected


@pytest.mark.parametrize("text, kind", [
    ("🇯🇵", "flags"), ("👍🏽", "skin tones"), ("👨\u200d👩\u200d👧", "joined"), ("❤\ufe0f\u200d🔥", "joined"),
    ("1\ufe0f\u20e3", "keycaps"), ("🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", "flags"),
    ("😀👍❤\ufe0f", None), ("a\u200db", None)])
def test_emoji_sequences_are_warned_of(tmp_path, text, kind):
    warning = bake(EMOJI, {"size": 6, "charset": {"text": text + "😀" * bool(kind)}}, "--fallback", DEJAVU).warnings
    assert kind in warning["needs_shaping"] if kind else "needs_shaping" not in warning
    (tmp_path / "a.json").write_text(json.dumps({"hi": text}))
    reported = run_fontbake("bake", DEJAVU, "--size", 6, "--text-file", tmp_path / "a.json", "--no-shape",
                            "--out", tmp_path).stderr
    assert ("a.json: line 1: an emoji sequence" in reported and "put --shape after" in reported) == bool(kind)


@pytest.mark.parametrize("name, content, messages", [
    ("a.csv", "key,de\n,Menü\nquit,Ende\n", {"quit": "Ende"}),
    ("a.json", '{"": "Menü", "quit": "Ende"}', {"quit": "Ende"}),
    ("a.xml", '<resources><title>Menü</title><string name="quit">Ende</string></resources>', {"quit": "Ende"}),
    ("a.xml", "<dialog><line>Menü</line></dialog>", {}),
])
def test_a_text_without_an_id_adds_characters_and_keeps_the_other_messages(tmp_path, name, content, messages):
    (tmp_path / name).write_text(content)
    column_flags = ["--column", "de"] if name == "a.csv" else []
    baked = bake(DEJAVU, {**QUICK, "target": "love"}, "--text-file", tmp_path / name, *column_flags)
    assert json.loads(baked.files.get("atlas.text.json", "{}")) == messages
    assert f"char id={ord('ü')} ".encode() in baked.files["atlas.fnt"]


@pytest.mark.parametrize("name, content", [("a.json", '{"": "ب", "hi": "أ"}'), ("a.xml", "<texts><t>ب</t></texts>")])
def test_a_text_without_an_id_is_rejected_if_it_needs_shaping(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert "has text without an id" in get_bake_error(DEJAVU, QUICK, "--text-file", tmp_path / name)


def test_a_pattern_does_not_match_the_catalogue_of_an_earlier_build(tmp_path):
    (tmp_path / "ar.po").write_text(PO)
    build(tmp_path, ["**/*.po"])
    assert (tmp_path / "out/atlas.text.po").exists()
    assert "up to date" in build(tmp_path, ["**/*.po"]).stdout
