"""The package's command beside the native one: the same status, output, messages and files."""
import contextlib
import fcntl
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import time

import pytest

from support.package import get_command_path, read_files
from support.paths import FONTBAKE, NOTO_ARABIC, NOTO_CJK, ROBOTO, ROOT

# Each is a shell script, run in a copy of examples/ that also has a.ttf.
SCRIPTS = {
    "help": "fontbake --help; fontbake bake -h; fontbake msdf-atlas-gen -help",
    "schema": "fontbake schema; fontbake schema project; fontbake schema other",
    "info": f"fontbake info a.ttf; fontbake info {NOTO_CJK}; fontbake info loc/ja.json; fontbake info",
    "no command": "fontbake; fontbake cook; fontbake ''",
    "wrong flags": "fontbake bake a.ttf --colour; fontbake bake a.ttf --out; fontbake bake a.ttf -x; "
                   "fontbake bake a.ttf -xy; fontbake bake a.ttf --t 1; fontbake bake a.ttf --timings=1; "
                   "fontbake bake a.ttf a.ttf; fontbake bake --threads 0 a.ttf; fontbake build --only",
    "flags in any form": "cp a.ttf ./-a.ttf; fontbake bake --si=12 a.ttf --ou x; fontbake bake --out y -- -a.ttf",
    "flags of node": "fontbake bake a.ttf --inspect; fontbake -v",
    "bake": "fontbake bake a.ttf; fontbake bake a.ttf --type msdf --size 24,32 --target pixi --out deep/er",
    "again": "fontbake bake a.ttf --out x; echo >> x/atlas.xml; fontbake bake a.ttf --target love --out x",
    "rejected": "fontbake bake a.ttf --size 0; fontbake bake a.ttf --params '{'; "
                """fontbake bake a.ttf --params '{"page": {"size": [16, 16], "max_count": 1}}'""",
    "file errors": "fontbake bake none.ttf; fontbake bake loc; fontbake bake a.ttf/b; fontbake bake a.ttf --out a.ttf; "
                   "fontbake preview a.ttf --text a --out none/a.png",
    "texts": "fontbake bake a.ttf --text-file loc/de/menu.po --text-file loc/all.csv --column zh; "
             """fontbake bake a.ttf --text-file loc/ja.json --params '{"missing": "fail"}'""",
    "encodings": r"printf 'gr\374\337 \200' > a.txt; fontbake bake a.ttf --text-file a.txt; "
                 "fontbake bake a.ttf --text-file a.txt --encoding windows-1252",
    "shaped": f"""echo '{{"a": "مرحبا"}}' > ar.json; fontbake bake {NOTO_ARABIC} --text-file ar.json --shape""",
    "lock": """fontbake bake a.ttf --params '{"stable": true}' --out x; """
            """fontbake bake a.ttf --params '{"stable": true, "charset": "latin-1"}' --lock x/atlas.lock --out x""",
    "names beyond ASCII": """mkdir 'Schrift ü'; cp a.ttf 'Schrift ü/字😀.ttf'; """
                          """echo '{"font": "字😀.ttf"}' > 'Schrift ü/п.json'; fontbake info 'нет.ttf'; """
                          """fontbake bake --params '@Schrift ü/п.json' --out '出力 100%'""",
    "preview": "fontbake preview a.ttf --text 'Grüß dich' --size 48; fontbake preview a.ttf --text 字",
    "build": "fontbake build --check --threads 1; fontbake build --threads 1; fontbake build --check; "
             "fontbake build --only 'body/*' --repack --threads 1; fontbake build --only none; fontbake build none",
    "lint": "fontbake lint; fontbake lint --json --html report.html; fontbake lint --format github --only 'body/*'; "
            "fontbake preview --only body/de --text Grüße",
    "build elsewhere": "cd loc; fontbake build ../styles/fontbake.json --threads 1",
    "import": r"printf 'fontName=Roboto\r\nfontSize=-24\r\nchars=32-126\r\n' > a.bmfc; "
              "fontbake import a.bmfc --font a.ttf; fontbake import a.bmfc; fontbake import a.ttf",
    "msdf-atlas-gen": "fontbake msdf-atlas-gen -font a.ttf -size 24 -imageout a.png -json a.json -csv a.csv; "
                      "fontbake msdf-atlas-gen -font a.ttf -what",
    "pipes in": """cat a.ttf | fontbake info -; fontbake info - < a.ttf; fontbake info - < /dev/null; """
                """(sleep 0.5; echo '{"size": 9}') | fontbake bake a.ttf --params @-; """
                """fontbake bake <(cat a.ttf) --params @<(echo '{"size": 9}') --out x""",
    "a slow reader": "fontbake preview a.ttf --text 'The quick brown fox' --size 600 --out - | (sleep 2; cat > a.png); "
                     "test $(wc -c < a.png) -gt 65536",
    "a reader that left": "for line in schema 'bake a.ttf' 'preview a.ttf --text a --out -'; do "
                          "{ sleep 0.2; fontbake $line; } | true; done",
    "a full output": "fontbake schema > /dev/full",
    "one log": "fontbake bake a.ttf --text-file loc/ja.json >> log; fontbake info a.ttf >> log",
}
LONG_BAKE = ["bake", NOTO_CJK, "--type", "msdf", "--size", "48", "--params", '{"face": 0, "charset": "all"}',
             "--out", "out"]


def run_script(program, script, directory):
    shutil.copytree(ROOT / "examples", directory, ignore=shutil.ignore_patterns("build", "fontbake.lock"))
    shutil.copy(ROBOTO, directory / "a.ttf")
    wrapper = f'fontbake() {{ {shlex.quote(str(program))} "$@"; echo "status $?" >&2; }}; '
    done = subprocess.run(["bash", "-c", wrapper + script], cwd=directory, stdin=subprocess.DEVNULL,
                          capture_output=True,
                          text=True, timeout=120)
    assert done.returncode == 0
    assert done.stderr.count("status ") >= script.count("fontbake ")
    return done.stdout, done.stderr, read_files(directory)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_does_what_it_does_with_the_native_command(name, tmp_path):
    output, messages, files = run_script(get_command_path(), SCRIPTS[name], tmp_path / "package")
    native_output, native_messages, native_files = run_script(FONTBAKE, SCRIPTS[name], tmp_path / "native")
    assert messages == native_messages
    assert output == native_output
    assert sorted(files) == sorted(native_files)
    assert [path for path in files if files[path] != native_files[path]] == []


def test_a_server_is_rejected_by_name(tmp_path):
    _, messages, files = run_script(get_command_path(), "fontbake build --server http://127.0.0.1:1",
                                    tmp_path / "package")
    assert re.fullmatch(r"fontbake: error: .*--server.*\nstatus 1\n", messages)
    assert "build" not in files


def test_timings_name_the_same_stages(tmp_path):
    def list_stages(program):
        done = subprocess.run([program, "bake", ROBOTO, "--timings"], cwd=tmp_path, capture_output=True, check=True)
        return re.sub(rb" \d+\.\d\d\n", b",", done.stderr)

    assert list_stages(get_command_path()) == list_stages(FONTBAKE) != b""


@contextlib.contextmanager
def start_on_terminal(arguments, directory):
    """Gives the process, once it has drawn a progress bar."""
    reader, terminal = pty.openpty()
    with subprocess.Popen([get_command_path(), *arguments], cwd=directory, stdout=subprocess.DEVNULL,
                          stderr=terminal) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"%" not in shown:
                shown += os.read(reader, 4096)
            assert shown.startswith(b"\r\033[K[")
            yield process
        finally:
            process.kill()
            os.close(reader)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_bake_and_leaves_nothing(ending, tmp_path):
    with start_on_terminal(LONG_BAKE, tmp_path) as process:
        process.send_signal(ending)
        assert process.wait(timeout=10) == -ending
    assert read_files(tmp_path) == {}


def test_ctrl_c_waits_until_the_directory_is_whole(tmp_path):
    arguments = ["bake", ROBOTO, "--params", '{"charset": "all", "page": {"size": [96, 96]}}', "--out"]
    subprocess.run([FONTBAKE, *arguments, tmp_path / "whole"], check=True, capture_output=True)
    out = tmp_path / "out"
    out.mkdir()
    # A full pipe keeps the command from listing its files, so it cannot finish before the signal comes.
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    with subprocess.Popen([get_command_path(), *arguments, out], stdout=writer) as process, open(reader,
                                                                                                 "rb") as listing:
        os.close(writer)
        while process.poll() is None and not any(out.iterdir()):
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        listing.read()
    assert process.returncode == -signal.SIGINT
    assert read_files(out) == read_files(tmp_path / "whole")
