"""The project's own checks in `make lint` fail when they should."""
import subprocess

import pytest

from support.paths import ROOT

HEADERS = ("lib/include/fontbake.h", "lib/base/a.h", "lib/font/a.h", "cli/commands/a.h", "cli/msdf_atlas_gen/a.h",
           "server/http/a.h", "server/store/a.h")


def run(*command):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)


def check_includes(root, file, include):
    for name, text in {**dict.fromkeys(HEADERS, ""), file: f"#include {include}\n"}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return run("scripts/check-includes", root)


@pytest.mark.parametrize("file, include", [
    ("lib/font/b.c", '"base/a.h"'), ("lib/base/b.c", "<stdio.h>"), ("server/store/b.c", '"fontbake.h"'),
    ("server/jobs/b.c", '"store/a.h"'), ("server/worker/main.c", '"commands/a.h"'),
])
def test_an_include_that_runs_downwards_passes(tmp_path, file, include):
    result = check_includes(tmp_path, file, include)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("file, include, message", [
    ("lib/base/b.h", '"font/a.h"', "lib/base/b.h:1: lib/base may not include lib/font/a.h"),
    ("lib/base/b.c", "<font/a.h>", "lib/base may not include lib/font/a.h"),
    ("lib/base/b.c", '"../font/a.h"', "lib/base may not include lib/font/a.h"),
    ("server/store/b.c", '"http/a.h"', "server/store may not include server/http/a.h"),
    ("server/http/b.c", '"base/a.h"', "server/http may not include lib/base/a.h"),
    ("cli/b.c", '"store/a.h"', "cli may not include server/store/a.h"),
    ("cli/b.c", '"msdf_atlas_gen/a.h"', "cli may not include cli/msdf_atlas_gen/a.h"),
    ("lib/base/b.c", '"absent.h"', "absent.h is no header"),
    ("lib/unheard_of/b.c", "<stdio.h>", "the directory lib/unheard_of has no row"),
])
def test_any_other_include_fails(tmp_path, file, include, message):
    result = check_includes(tmp_path, file, include)
    assert result.returncode == 1
    assert message in result.stderr


@pytest.mark.parametrize("name, passes", [("fb_other", True), ("fb_twin", False)])
def test_a_name_that_two_headers_define_fails(tmp_path, name, passes):
    (tmp_path / "a.h").write_text("typedef struct fb_twin { int a; } fb_twin;\n")
    (tmp_path / "b.h").write_text(f"typedef struct {name} {{ int b; }} {name};\n")
    result = run("make", "lint-headers", f"LIB_FILES={tmp_path}/a.h {tmp_path}/b.h")
    assert (result.returncode == 0, "fb_twin" in result.stderr) == (passes, not passes)


@pytest.mark.parametrize("line, passes", [
    ("return code == FB_LIMIT ? FB_OK : fb_fail_memory(err);", True),
    ("return FB_LIMIT;", False), ("return ok ? FB_OK : FB_NO_MEMORY;", False), ("code = FB_INVALID;", False),
])
def test_a_code_without_an_error_fails(tmp_path, line, passes):
    (tmp_path / "a.c").write_text(line + "\n")
    result = run("make", "--silent", "lint-errors", f"LIB_FILES={tmp_path}/a.c")
    assert (result.returncode == 0, line in result.stdout) == (passes, not passes)
