"""`fontbake build`: the project file, what is up to date, and the locks."""
import contextlib
import json
import os
import random
import re
import shutil
import signal
import subprocess

import jsonschema
import pytest

from support.baked import bake, run_fontbake
from support.paths import DEJAVU, FONTBAKE, ROBOTO, ROOT

PROJECT = {
    "out": "out/{style}/{language}",
    "defaults": {"font": "fonts/main.ttf", "missing": "fail", "stable": True, "kerning": False},
    "styles": {"body": {"size": 12}, "damage": {"charset": {"text": "0123"}, "languages": []}},
    "languages": {"de": {"texts": ["loc/de/*.txt"]}, "ru": {"texts": ["loc/ru.txt"]}},
}


class Project:
    def __init__(self, directory):
        self.directory = directory

    def write(self, name, text):
        (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).write_bytes(text.encode())

    def update_config(self, **keys):
        self.write("fontbake.json", json.dumps({**PROJECT, **keys}, indent=1))

    def run(self, *flags):
        return subprocess.run([FONTBAKE, "build", *flags], cwd=self.directory, capture_output=True, text=True,
                              timeout=300)

    def build(self, *flags, status=0):
        """Each atlas's state, by its name."""
        result = self.run(*flags)
        assert result.returncode == status, result.stderr
        self.stderr = result.stderr
        return dict(line.split(",")[0].split(": ") for line in result.stdout.splitlines()
                    if not line.startswith("total: "))

    def read_files(self, under="."):
        top = self.directory / under
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}

    def stat_files(self):
        return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in self.directory.rglob("*")}

    def read_manifest(self, atlas):
        return json.loads((self.directory / "out" / atlas / "atlas.manifest.json").read_text())

    def read_glyphs(self, atlas):
        glyphs = json.loads((self.directory / "out" / atlas / "atlas.json").read_text())["glyphs"]
        return {chr(glyph["unicode"]): glyph.get("atlasBounds") for glyph in glyphs}

    def read_characters(self, atlas):
        return "".join(character for character in self.read_glyphs(atlas) if character > "\xa0")


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "my [game]")
    project.update_config()
    project.write("loc/de/menu.txt", "Zurück")
    project.write("loc/ru.txt", "да")
    (project.directory / "fonts").mkdir()
    shutil.copy(ROBOTO, project.directory / "fonts/main.ttf")
    return project


def make_uniform_states(state):
    return dict.fromkeys(["body/de", "body/ru", "damage"], state)


def test_each_style_is_baked_for_its_languages_as_bake_would(project):
    assert project.build() == make_uniform_states("baked")
    assert list(project.read_glyphs("damage")) == list("0123")
    params = {"missing": "fail", "stable": True, "kerning": False, "size": 12, "language": "de"}
    alone = bake(ROBOTO, params, "--text-file", project.directory / "loc/de/menu.txt",
                 "--lock", project.directory / "fontbake.lock/body/de.lock")
    assert project.read_files("out/body/de") == alone.files


def test_a_second_run_changes_nothing_from_any_directory(project):
    project.build()
    before = project.stat_files()
    assert project.build() == project.build("--check") == make_uniform_states("up to date")
    assert run_fontbake("build", project.directory / "fontbake.json").stdout.count("up to date") == 3
    assert project.stat_files() == before


def test_without_stamps_the_answer_is_the_same(project):
    project.build()
    shutil.rmtree(project.directory / ".fontbake-cache")
    assert project.build("--check") == make_uniform_states("up to date")


def test_check_writes_nothing(project):
    before = project.stat_files()
    assert project.build("--check", status=1) == make_uniform_states("would change")
    assert project.stat_files() == before


@pytest.mark.parametrize("name", ["out/body/de/atlas_0.png", "out/body/de/atlas.manifest.json",
                                  "out/body/de/atlas.lock", "fontbake.lock/body/de.lock"])
@pytest.mark.parametrize("corrupt",
                         [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes() + b"\n")])
def test_an_edited_or_deleted_file_is_made_again(project, name, corrupt):
    project.build()
    before = project.read_files()
    corrupt(project.directory / name)
    assert project.build("--check", status=1) == {**make_uniform_states("up to date"), "body/de": "would change"}
    assert project.build() == {**make_uniform_states("up to date"), "body/de": "baked"}
    assert project.read_files() == before


def test_only_a_change_of_characters_or_fonts_bakes_again(project):
    project.build()
    project.write("loc/de/menu.txt", "Tür")
    assert project.build() == make_uniform_states("up to date")
    project.write("loc/de/new.txt", "ß")
    assert project.build() == {**make_uniform_states("up to date"), "body/de": "baked"}
    shutil.copy(DEJAVU, project.directory / "fonts/main.ttf")
    assert project.build() == make_uniform_states("baked")


@pytest.mark.parametrize("change", [lambda project: project.write("loc/de/new.txt", "ÄÖÜ"),
                                    lambda project: project.write("loc/de/menu.txt", "ok"),
                                    lambda project: project.update_config(styles={"body": {"size": 20,
                                                                                           "type": "sdf"}})])
def test_a_clean_checkout_gives_the_same_bytes(project, tmp_path, change):
    project.build()
    change(project)
    project.build()
    clean = Project(tmp_path / "clean")
    shutil.copytree(project.directory, clean.directory, ignore=shutil.ignore_patterns("out", ".fontbake-cache"))
    for lock in clean.directory.glob("fontbake.lock/**/*.lock"):
        lock.write_bytes(lock.read_bytes().replace(b"\n", b"\r\n"))
    locks = clean.read_files("fontbake.lock")
    clean.build("--threads", "1")
    assert clean.read_files("out/body") == project.read_files("out/body")
    assert clean.read_files("fontbake.lock") == locks


def test_glyphs_stay_until_a_repack(project):
    project.build()
    before = project.read_glyphs("body/de")
    project.write("loc/de/new.txt", "ÄÖ")
    project.build()
    kept = project.read_files("out")
    assert {character: project.read_glyphs("body/de")[character]["left"]
            for character in before if before[character]} == {
        character: bounds["left"] for character, bounds in before.items() if bounds}
    project.build("--repack")
    repacked = project.read_files("out")
    shutil.rmtree(project.directory / "fontbake.lock")
    project.build()
    assert project.read_files("out") == repacked != kept


def test_wasted_area_suggests_a_repack(project):
    project.update_config(styles={"body": {"size": 64, "charset": "latin-extended", "missing": "report",
                                           "languages": []}})
    project.build()
    project.update_config(styles={"body": {"size": 64, "charset": {"text": "ab"}, "languages": []}})
    project.build()
    assert project.stderr.count("lock_wasteful") == 1
    assert "--repack" in project.stderr
    before = project.read_files("out")
    shutil.rmtree(project.directory / "out")
    project.build()
    assert project.read_files("out") == before
    project.build("--repack")
    assert project.stderr == ""


def test_an_interrupted_build_is_finished_by_the_next(project):
    project.update_config(styles={f"style{size}": {"size": size} for size in range(10, 20)})
    with subprocess.Popen([FONTBAKE, "build"], cwd=project.directory, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    left = project.read_files("out")
    project.build()
    whole = project.read_files("out")
    directories = {name.rpartition("/")[0] for name in left}
    assert left
    assert left == {name: data for name, data in whole.items() if name.rpartition("/")[0] in directories}


def test_a_terminal_gets_a_bar(project):
    ours, theirs = os.openpty()
    with subprocess.Popen([FONTBAKE, "build"], cwd=project.directory, stdout=subprocess.DEVNULL, stderr=theirs,
                          env={**os.environ, "TERM": "xterm"}) as process, open(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # A read from a terminal fails this way when its other end is closed.
            while block := terminal.read(4096):
                shown += block
    assert process.returncode == 0
    assert b"% 0/3 " in shown
    assert shown.endswith(b"\r\033[K")


def test_a_corrupt_lock_is_named(project):
    project.build()
    project.write("fontbake.lock/damage.lock", "<<<<<<< HEAD\n")
    assert project.build(status=1)["damage"] == "failed"
    assert "fontbake.lock/damage.lock" in project.stderr
    project.build("--repack")


@pytest.mark.parametrize("flags, chosen", [(["--only", "*/de"], ["body/de"]), (["--only=body"], ["body/de", "body/ru"]),
                                           (["--only", "damage/*", "--only", "body/r?"], ["body/ru", "damage"])])
def test_only(project, flags, chosen):
    assert sorted(project.build(*flags)) == chosen


def test_only_must_match(project):
    assert project.build("--only", "*/fr", status=1) == {}
    assert "matches no atlas" in project.stderr


def test_layers(project):
    for name, text in {"all": "é", "style": "ñ", "title": "ö"}.items():
        project.write(f"{name}.txt", text)
    project.update_config(defaults={"font": str(ROBOTO), "size": 10, "outline": {"width": 2}, "texts": ["all.txt"]},
                          styles={"body": {"size": 11, "texts": ["style.txt"]}, "title": {"languages": ["german"]}},
                          languages={"german": {"language": "de", "size": 13, "texts": ["loc/de/menu.txt"],
                                                "styles": {"title": {"size": 14, "outline": None,
                                                                     "texts": ["title.txt"]}}},
                                     "ru": {}})
    project.build()
    found = {atlas: project.read_manifest(atlas)["params"] for atlas in ["body/german", "body/ru", "title/german"]}
    assert [(params["size"], params["language"], "outline" in params) for params in found.values()] == [
        (13, "de", True), (11, "ru", True), (14, "de", False)]
    assert list(map(project.read_characters, found)) == ["éñü", "éñ", "éö"]


def test_patterns(project):
    files = {"t/a.txt": "à", "t/x/y/b.txt": "é", "t/.hidden/c.txt": "ï", "t/d.md": "ô", "e[1].txt": "ù"}
    for name, text in files.items():
        project.write(name, text)
    (project.directory / "t/loop").symlink_to(".")
    project.update_config(languages={"fr": {"texts": ["t/**/*.txt", "e[1].txt"]}})
    assert run_fontbake("build", project.directory / "fontbake.json").returncode == 0
    assert project.read_characters("body/fr") == "àéù"


def test_every_failure_is_reported_and_the_rest_is_built(project):
    project.write("loc/ru.txt", "да\n龍")
    shutil.rmtree(project.directory / "loc/de")
    assert project.build(status=1) == {"body/de": "failed", "body/ru": "failed", "damage": "baked"}
    assert 'no file matches "loc/de/*.txt"' in project.stderr
    assert "loc/ru.txt:2: 龍 U+9F8D" in project.stderr


def test_warnings_are_repeated(project):
    project.write("loc/ru.txt", "龍")
    project.update_config(defaults={"font": "fonts/main.ttf"})
    first = project.run().stderr
    assert "loc/ru.txt:1: 龍 U+9F8D" in first
    assert project.run().stderr == first


@pytest.mark.parametrize("text, message", [
    ('{"styles": {"a": {"font": "F" ^1}}}', "not valid JSON"),
    ('{"styles": {"a": {"font": "F"}}, ^"langauges": {}}', 'did you mean "languages"?'),
    ('\ufeff// é {"\r\n{"styles": /* "a": [ é */ {"a": {"font": "F", ^"sise": 3,},}}', 'did you mean "size"?'),
    ('{"defaults": {"size": 9}, "styles": {"a": {"font": "F",\n ^"size": -1}}}', "a: /size: "),
    ('{"defaults": {"page": {^"wide": 1}}, "styles": {"a": {"font": "F", "page": {}}}}', "wide"),
    ('{"styles": {"a": {"font": "F"}}, "languages": {"de": {"fallback": ["F", ^"gone.ttf"]}}}', "gone.ttf"),
    ('{"styles": {"a": {"font": "F"}}, "languages": {"de": {"styles": {"a": {^"type": "x"}}}}}', "a/de: /type"),
    ('{"styles": {"a": {"font": "F"}}, "languages": {^"not a tag": {}}}', "/language"),
    ('{"styles": {"body": {"font": "F"}}, "languages": {"de": {"styles": {^"bdy": {}}}}}', 'did you mean "body"?'),
    ('{"styles": {"a": {"font": "F", "languages": [^"fr"]}}}', 'unknown language "fr"'),
    ('{"styles": {"a": {"font": "F", "texts": [{"file": "x", ^"colum": "a"}]}}}', 'did you mean "column"?'),
    ('{"styles": {"a": {"font": "F", "texts": [^"gone.po"]}}}', "gone.po"),
    ('{"styles": {^"a": {}}}', 'no "font"'),
    ('{"styles": {^"../a": {"font": "F"}}}', "cannot name a file"),
    ('{^"out": "{lang}", "styles": {"a": {"font": "F"}}}', "unknown {lang}"),
    ('{^"out": "x", "styles": {"a": {"font": "F"}, "b": {"font": "F"}}}', "a and b would write the same files"),
    ('^{}', 'needs "styles"'),
])
def test_an_error_names_its_location(project, text, message):
    """^ marks the error location."""
    text = text.replace('"F"', '"fonts/main.ttf"')
    lines = text[:text.index("^")].split("\n")
    project.write("fontbake.json", text.replace("^", ""))
    before = project.read_files()
    project.build(status=1)
    position = f"fontbake: error: fontbake.json:{len(lines)}:{len(lines[-1]) + 1}: "
    assert any(line.startswith(position) and message in line for line in project.stderr.splitlines()), project.stderr
    assert project.read_files() == before


@pytest.mark.slow
def test_a_malformed_project_gets_errors_with_locations(project):
    text = ('{"out": "o/{style}", /* c */ "defaults": {"page": {"size": [1, 2]}, "texts": [{"file": "a\\"b"}]}, // c\n'
            '"styles": {"a": {"font": "gone", "languages": ["de"]}}, "languages": {"de": {"styles": {"a": {}}}}}')
    rng = random.Random(1)
    for _ in range(100):
        tokens = re.findall(r'"(?:\\.|[^"])*"|\{\}|\[[^[{]*\]|.', text, re.S)
        values = [index for index, token in enumerate(tokens) if len(token) > 1]
        for index in rng.sample(values, 2):
            tokens[index] = rng.choice(['""', '"~/"', "null", "7", "[]", "[null]", "{}", '"texts"', '"styles"'])
        project.write("fontbake.json", "".join(tokens))
        project.build("--check", status=1)
        assert re.search(r"^fontbake: error: fontbake.json:\d+:\d+: ", project.stderr, re.M), tokens


def test_atlases_share_a_directory_but_no_file(project):
    project.update_config(out="out", defaults={"font": "fonts/main.ttf", "name": "{style}_{language}"})
    project.build()
    assert {"body_de.fnt", "body_ru.fnt", "damage_.fnt"} <= project.read_files("out").keys()
    project.update_config(out="out", languages={}, defaults={"font": "fonts/main.ttf", "name": "{style}"},
                          styles={"a": {"size": [8, 9]}, "a_8": {}, "a-8": {}})
    assert sorted(project.build(status=1).values()) == ["baked", "baked", "failed"]
    assert "also writes" in project.stderr


def test_the_schema():
    schema = json.loads(run_fontbake("schema", "project").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    chinese = {"texts": [{"file": "a.csv", "column": "zh"}], "fallback": [{"font": "a.ttc", "face": 2}],
               "styles": {"body": {"outline": None}}}
    validator.validate({**PROJECT, "languages": {"zh-Hans": chinese}})
    for wrong in [{"sise": 1}, {"type": "x"}, {"texts": "a.po"}, {"languages": []}]:
        assert not validator.is_valid({**PROJECT, "defaults": wrong})


def test_the_example(tmp_path):
    example = Project(tmp_path / "examples")
    shutil.copytree(ROOT / "examples", example.directory, ignore=shutil.ignore_patterns("build", "fontbake.lock"))
    assert list(example.build().values()) == ["baked"] * 7
    assert example.stderr == ""
    for atlas, character in [("body/de", "ß"), ("title/ja", "竜"), ("body/zh-Hans", "龙"), ("damage", "7")]:
        assert f"char id={ord(character)} " in (example.directory / "build/fonts" / atlas / "atlas.fnt").read_text()
    example.build("--check")


def test_an_outline_layer_is_built_locked_and_removed_with_its_mode(project):
    def build_with(mode):
        project.update_config(styles={"body": {"size": 12, "outline": {"width": 1, "mode": mode}}})
        project.build()
        return project.read_files("out/body/de")

    def read_outline_layer(files):
        return {line for line in files["atlas.outline.fnt"].decode().splitlines() if line.startswith("char ")}

    before = read_outline_layer(build_with("layer"))
    project.write("loc/de/more.txt", "Größe")
    after = read_outline_layer(build_with("layer"))
    assert before < after
    assert len(after - before) == 2
    assert not any(".outline." in name for name in build_with("baked"))
