"""bake(), called from scripts beside the installed package. Expected files come from the native command."""
import json
import shutil
import subprocess

import pytest

from support.docs import read_example
from support.package import make_project_directory, read_files
from support.paths import FONTBAKE, NOTO_ARABIC, NOTO_CJK, ROBOTO, ROOT

FONT = "fonts/Roboto-Regular.ttf"
CJK = "fonts/NotoSansCJK-Regular.ttc"
PRELUDE = f"""
import {{ mkdirSync, readFileSync, writeFileSync }} from "node:fs";
import {{ readFile }} from "node:fs/promises";
import {{ bake, BakeError }} from "fontbake";

const [FONT, CJK] = ["{FONT}", "{CJK}"];
const show = (value) => console.log(JSON.stringify(value));
const captureError = (promise) => promise.then(() => "baked", (error) => ({{ ...error, name: error.name,
  message: error.message, isBakeError: error instanceof BakeError }}));
function save({{ files }}, directory = "out") {{
  mkdirSync(directory);
  for (const {{ name, data }} of files) writeFileSync(`${{directory}}/${{name}}`, data);
}}
"""


@pytest.fixture
def game():
    directory = make_project_directory()
    for name in ("loc", "icons"):
        shutil.copytree(ROOT / "examples" / name, directory / name)
    (directory / "fonts").mkdir()
    for font in (ROBOTO, NOTO_CJK, NOTO_ARABIC):
        (directory / "fonts" / font.name).symlink_to(font)
    return directory


def run(directory, script, prelude=PRELUDE, name="script.mjs"):
    """What the script showed. Nothing else may be printed."""
    (directory / name).write_text(prelude + script)
    done = subprocess.run(["node", name], cwd=directory, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def bake_natively(directory, params, *arguments):
    out = directory / "native"
    shutil.rmtree(out, ignore_errors=True)
    subprocess.run([FONTBAKE, "bake", "--params", json.dumps(params), "--out", out, *arguments], cwd=directory,
                   check=True,
                   capture_output=True)
    return read_files(out)


def test_the_build_step_of_the_manual(game):
    step = read_example("docs/reference/npm.md", "Bake in a build step")
    assert len(step.splitlines()) <= 10
    shutil.copy(game / "loc/de/story.po", game / "loc/de.po")
    run(game, step, prelude="")
    params = {"type": "msdf", "target": "pixi", "name": "body", "missing": "fail"}
    assert read_files(game / "public/fonts") == bake_natively(game, params, FONT, "--text-file", "loc/de.po")


def test_the_manuals_inputs_of_every_kind(game):
    run(game, read_example("docs/reference/npm.md", "Give the inputs") + "save(atlas);")
    params = {"font": FONT, "fallback": [{"font": CJK, "face": 2}], "stable": True,
              "icons": [{"image": "icons/heart.png", "code": "E000"}]}
    assert read_files(game / "out") == bake_natively(game, params, "--text-file", "loc/all.csv", "--column", "zh")


def test_a_font_in_any_form_gives_one_atlas(game):
    [keys] = run(game, """
        const bytes = readFileSync(FONT), wider = Buffer.concat([Buffer.alloc(3), bytes, Buffer.alloc(5)]);
        const forms = [[FONT], [[FONT]], [new URL(FONT, import.meta.url)], [wider.subarray(3, -5)],
                       [new Uint8Array(bytes).buffer], [[], { font: bytes, size: undefined }]];
        const atlases = Promise.all(forms.map((form) => bake(...form)));
        // Calls that still wait for their turn have taken what they need.
        bytes.fill(0);
        process.chdir("loc");
        show((await atlases).map(({ manifest }) => manifest.key));""")
    assert keys == [json.loads(bake_natively(game, {}, FONT)["atlas.manifest.json"])["key"]] * 6


def test_locks_images_and_translations_as_bytes(game):
    (game / "ar.json").write_text('{"hello": "مرحبا"}')
    (game / "de.txt").write_bytes("Grüße €".encode("cp1252"))
    run(game, """
        const first = await bake(FONT, { stable: true });
        save(first, "first");
        const lock = first.files.find(({ name }) => name === "atlas.lock").data;
        const icons = [{ image: readFileSync("icons/a.png"), code: "E000" }];
        const texts = [{ file: readFileSync("ar.json"), name: "ar.json", shape: true },
                       { file: readFileSync("de.txt"), name: "de.txt", encoding: "windows-1252" }];
        save(await bake([FONT, readFileSync("fonts/NotoSansArabic-Regular.ttf")], { stable: true, lock, icons },
                        { texts, threads: 1 }));""")
    assert read_files(game / "out") == bake_natively(
        game, {"stable": True, "icons": [{"image": "icons/a.png", "code": "E000"}]}, FONT, "--fallback", NOTO_ARABIC,
        "--lock", "first/atlas.lock", "--text-file", "ar.json", "--shape", "--text-file", "de.txt", "--encoding",
        "windows-1252")


def test_yaml_apple_qt_and_fluent_files(game):
    files = {"a.yml": 'a: "\\xFC"', "b.strings": 'b = "\\U00E9";', "c.xcstrings": '{"strings": {"ß": {}}}',
             "d.ts": "<TS><message><source>&#xe5;</source></message></TS>", "e.ftl": 'e = {"\\u00F1"}'}
    for name, contents in files.items():
        (game / name).write_text(contents)
    run(game, f"save(await bake(FONT, {{}}, {{ texts: {json.dumps(list(files))} }}));")
    assert read_files(game / "out") == bake_natively(game, {}, FONT,
                                                     *(word for name in files for word in ("--text-file", name)))


def test_a_result_of_many_megabytes(game):
    params = {"formats": ["ktx2"], "page": {"size": [2048, 2048]}}
    run(game, f"save(await bake(readFileSync(CJK), {json.dumps(params)}));")
    assert read_files(game / "out") == bake_natively(game, params, CJK)


def test_warnings_and_missing_characters_are_returned(game):
    (game / "ar.json").write_text('{\n"hello": "مر"}')
    result, error = run(game, """
        const texts = [{ file: "ar.json", shape: false }];
        const { files, ...rest } = await bake(FONT, { missing: "report" }, { texts });
        show({ ...rest, types: files.map(({ name, type }) => [name, type]) });
        show(await captureError(bake(FONT, { missing: "fail" }, { texts })));""")
    expected = bake_natively(game, {"missing": "report"}, FONT, "--text-file", "ar.json", "--no-shape")
    assert result["manifest"] == json.loads(expected["atlas.manifest.json"])
    assert result["warnings"][0]["code"] == "needs_shaping"
    assert result["warnings"][1:] == result["manifest"]["warnings"]
    assert result["missing"] == [{"codepoint": ord(character), "character": character, "file": "ar.json", "line": 2,
                                  "key": "hello"} for character in "رم"]
    assert ["atlas_0.png", "image/png"] in result["types"]
    assert result["types"][-1][0] == "atlas.manifest.json"
    assert (error["code"], error["missing"]) == ("missing_characters", result["missing"])
    assert error["warnings"] == result["warnings"][:1]


def test_a_rejection_has_the_commands_message(game):
    cases = [({"size": 0}, "invalid_parameter", "/size"), ({"sise": 9}, "invalid_parameter", "/sise"),
             ({"fallback": ["нет.ttf"]}, "unreadable", "/fallback/0"), ({"font": "loc/ja.json"}, "bad_font", "/font"),
             ({"page": {"size": [64, 64], "max_count": 1}}, "no_room", "/page/max_count")]
    for params, code, pointer in cases:
        text = json.dumps({"font": FONT, **params})
        [error] = run(game, f"show(await captureError(bake([], {text})));")
        output = subprocess.run([FONTBAKE, "bake", "--params", text], cwd=game, capture_output=True, text=True).stderr
        assert (error["name"], error["isBakeError"], error["code"], error["pointer"]) == (
            "BakeError", True, code, pointer)
        assert f"fontbake: error: {error['message']}\n" == output


def test_what_json_would_quietly_change_is_rejected(game):
    pointers = {
        "FONT, { size: NaN }": "/size",
        "FONT, { size: [12, undefined] }": "/size/1",
        "FONT, { strings: new Map([['a', 'b']]) }": "/strings",
        "FONT, { charset: { text: readFileSync('loc/ja.json') } }": "/charset/text",
        "FONT, { strings: { 'a/b': new URL(FONT, import.meta.url) } }": "/strings/a~1b",
        "FONT, ((loop) => Object.assign(loop, { a: loop }))({})": "/a" * 16,
        "FONT, { font: CJK }": "/font",
        "[FONT, CJK], { fallback: CJK }": "/fallback",
        "new URL('data:,a')": "/font",
        "undefined": "/font",
        "[]": "/font",
        "FONT, '{}'": "",
    }
    errors = run(game, "".join(f"show(await captureError(bake({arguments})));" for arguments in pointers))
    assert [(error["code"], error["pointer"]) for error in errors] == [
        ("invalid_parameter", pointer) for pointer in pointers.values()]


def test_wrong_options_are_named(game):
    causes = {"{ text: [] }": '"text"', "{ texts: 'a.po' }": "options.texts", "{ threads: 0 }": "options.threads",
              "{ texts: [Buffer.from('a')] }": "need a name", "{ texts: [{ file: 'a', colum: 'de' }] }": '"colum"',
              "{ texts: [null] }": "options.texts[0]", "{ texts: ['a\\0'] }": "options.texts[0]"}
    errors = run(game, "".join(f"show(await captureError(bake(FONT, {{}}, {options})));" for options in causes))
    for error, cause in zip(errors, causes.values(), strict=True):
        assert error["name"] == "TypeError"
        assert cause in error["message"]


def test_calls_at_once_keep_apart_and_leave_the_host_alone(game):
    sizes, before, after = run(game, """
        const host = () => [process.eventNames().map(String), Object.keys(globalThis), process.exitCode ?? null];
        const before = host();
        const calls = [8, 0, 9, 10, 0, 11].map((size) => bake(FONT, { size }));
        show((await Promise.allSettled(calls)).map(({ value }) => value?.manifest.sizes[0].size ?? null));
        show(before);
        show(host());""")
    assert sizes == [8, None, 9, 10, None, 11]
    assert before == after


def test_a_signal_stops_bakes_that_run_or_wait(game):
    reasons, count = run(game, """
        const { availableParallelism } = await import("node:os");
        const stop = new AbortController(), long = { face: 0, type: "msdf", size: 48, charset: "all" };
        (await import("node:events")).setMaxListeners(0, stop.signal);
        const start = () => bake(CJK, long, { signal: stop.signal }).catch((reason) => reason);
        const calls = Array.from({ length: availableParallelism() + 2 }, start);
        setTimeout(() => stop.abort("enough"), 200);
        show([...new Set([...await Promise.all(calls), await start()])]);
        show((await bake(FONT)).manifest.glyph_count);""")
    assert (reasons, count) == (["enough"], 95)


def test_a_process_that_cannot_start_is_an_error(game):
    [error] = run(game, "process.execPath = 'no-such-node'; show(await captureError(bake(readFileSync(FONT))));")
    assert error["code"] == "internal"
    assert "ENOENT" in error["message"]


def test_commonjs_and_worker_threads_can_call_it(game):
    assert run(game, f"""
        const {{ Worker, isMainThread }} = require("node:worker_threads");
        if (isMainThread) new Worker(__filename);
        else import("fontbake").then(({{ bake }}) => bake("{FONT}")).then((it) => console.log(it.manifest.glyph_count));
        """, prelude="", name="script.cjs") == [95]
