"""The short form of a project file, `build --watch`, `--fail-on-warning`, the total size, and `preview --only`."""
import json
import shutil
import subprocess
import threading

import jsonschema
import pytest

from support.paths import FONTBAKE, ROBOTO

PROJECT = {
    "out": "out/{style}/{language}",
    "defaults": {"font": "main.ttf", "size": 12, "texts": ["loc/{language}*.json"]},
    "styles": {"body": {}, "score": {"languages": []}},
    "languages": ["de", "ru"],
}


@pytest.fixture(autouse=True)
def project_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROBOTO, "main.ttf")
    (tmp_path / "loc").mkdir()
    write_json("loc/de.json", {"back": "Zurück"})
    write_json("loc/ru.json", {"back": "да"})
    write_json("fontbake.json", PROJECT)


def write_json(path, value):
    with open(path, "w") as file:
        json.dump(value, file)


def run_command(*arguments, status=0):
    result = subprocess.run([FONTBAKE, *arguments], capture_output=True, text=True, timeout=120)
    assert result.returncode == status, result.stderr
    return result


def read_non_ascii_characters(atlas):
    with open(f"out/{atlas}/atlas.json") as file:
        return "".join(chr(glyph["unicode"]) for glyph in json.load(file)["glyphs"] if glyph["unicode"] > 0xa0)


def test_each_listed_language_reads_its_own_files():
    jsonschema.validate(PROJECT, json.loads(run_command("schema", "project").stdout))
    run_command("build")
    assert [read_non_ascii_characters(atlas) for atlas in ("body/de", "body/ru", "score")] == ["ü", "ад", ""]


def test_the_language_is_expanded_in_a_column(tmp_path):
    (tmp_path / "all.csv").write_text("key,de,ru\nback,ä,ж\n")
    texts = [{"file": "all.csv", "column": "{language}"}]
    write_json("fontbake.json", {**PROJECT, "defaults": {"font": "main.ttf", "texts": texts}})
    run_command("build")
    assert [read_non_ascii_characters(atlas) for atlas in ("body/de", "body/ru")] == ["ä", "ж"]


@pytest.mark.parametrize("change, message", [
    ({"languages": ["de", "de"]}, '"de" is listed twice'),
    ({"languages": ["de", {"ru": {}}]}, "a list of languages holds strings"),
    ({"languages": ["../de"]}, "cannot name a file"),
    ({"languages": []}, 'the project has no "languages"'),
    ({"source_language": "en"}, 'unknown language "en"'),
    ({"styles": {"body": {"strings": {"intro": {"wrap": 90}}}}}, 'the id "intro", which is not in loc/de.json'),
])
def test_an_invalid_project_is_rejected_with_its_cause(change, message):
    write_json("fontbake.json", {**PROJECT, **change})
    assert message in run_command("build", status=1).stderr


def test_the_total_is_the_size_of_the_files_and_pages(tmp_path):
    line = run_command("build").stdout.splitlines()[-1]
    manifests = list(tmp_path.glob("out/**/*.manifest.json"))
    file_bytes = sum(path.stat().st_size for path in tmp_path.glob("out/**/atlas*") if path not in manifests)
    texture_bytes = sum(json.loads(path.read_text())["texture_bytes"] for path in manifests)
    assert line == f"total: {file_bytes / 1024:.1f} KiB of files, {texture_bytes / 1024:.1f} KiB of texture memory"
    assert run_command("build").stdout.splitlines()[-1] == line


def test_fail_on_warning_also_fails_an_up_to_date_build():
    run_command("build", "--fail-on-warning")
    write_json("fontbake.json", {**PROJECT, "styles": {"body": {"charset": {"ranges": "41,4e00"}}}})
    run_command("build")
    result = run_command("build", "--fail-on-warning", status=1)
    assert result.stdout.count("up to date") == 2
    assert "--fail-on-warning is set" in result.stderr


def test_watch_builds_again_after_each_kind_of_change():
    with subprocess.Popen([FONTBAKE, "build", "--watch"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True) as process:
        def wait_for_build():
            return "".join(iter(lambda: next(process.stderr), "fontbake: notice: watching for changes; "
                                                              "press Ctrl-C to stop\n"))

        timeout = threading.Timer(120, process.kill)
        timeout.start()
        try:
            wait_for_build()
            write_json("loc/ru.json", {"back": "ж"})
            wait_for_build()
            assert read_non_ascii_characters("body/ru") == "ж"
            write_json("loc/de.new.json", {"size": "ß"})
            wait_for_build()
            assert read_non_ascii_characters("body/de") == "ßü"
            write_json("fontbake.json", {**PROJECT, "styles": {"title": {"font": "title.ttf"}}})
            assert "cannot read title.ttf" in wait_for_build()
            shutil.copy(ROBOTO, "title.ttf")
            wait_for_build()
            assert read_non_ascii_characters("title/ru") == "ж"
        finally:
            timeout.cancel()
            process.kill()


def test_a_preview_of_a_project_equals_one_from_flags(tmp_path):
    run_command("preview", "--only", "body/ru", "--text", "да", "--out", "project.png")
    run_command("preview", "main.ttf", "--params", '{"size": 12}', "--text-file", "loc/ru.json", "--text", "да")
    assert (tmp_path / "project.png").read_bytes() == (tmp_path / "preview.png").read_bytes()
    assert not (tmp_path / "out").exists()
    assert "matches 2 atlases" in run_command("preview", "--only", "body", "--text", "a", status=1).stderr
    run_command("preview", "--only", "body/ru", "--text", "a", "--type", "sdf", status=2)
