"""The command built for 64-bit ARM, run under qemu, writes the files that this machine's does. Run `make test-arm`."""
import re
import shlex
import subprocess

import pytest

from bake.golden_cases import CASES
from support.baked import run_fontbake
from support.paths import BUILD, ROOT

ARM_BUILD = BUILD.resolve() / "arm"
# A processor of the first 64-bit generation, so that no later instruction is relied on.
QEMU = ["qemu-aarch64", "-cpu", "cortex-a72", "-L", f"{ARM_BUILD}/sysroot"]


@pytest.fixture(scope="module")
def emulated(tmp_path_factory):
    """A program that runs the ARM command."""
    program = tmp_path_factory.mktemp("arm") / "fontbake"
    command = [*QEMU, f"{ARM_BUILD}/fontbake"]
    program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    program.chmod(0o755)
    return program


@pytest.mark.parametrize("name", sorted(source.stem for source in ROOT.glob("tests/unit/test_*.c")))
def test_the_c_tests_pass_on_arm(name):
    """They reach parsers that no bake here does, where an unsigned char could matter."""
    subprocess.run([*QEMU, ARM_BUILD / "tests" / name], cwd=ROOT, check=True, timeout=300)


@pytest.mark.parametrize("simd", ["neon", "scalar"])
@pytest.mark.parametrize("name", CASES)
def test_arm_gives_the_same_files(emulated, name, simd):
    expected = CASES[name].bake().files
    files = CASES[name].bake(program=emulated, env={"FONTBAKE_SIMD": simd}).files
    assert [file for file in {*expected, *files} if expected.get(file) != files.get(file)] == []


@pytest.mark.parametrize("cap, simd", [("", "neon"), ("neon", "neon"), ("scalar", "scalar"), ("avx2", "neon")])
def test_the_kernel_that_is_named_is_the_one_that_runs(emulated, tmp_path, cap, simd):
    assert f"({simd})" in run_fontbake("--version", program=emulated, env={"FONTBAKE_SIMD": cap}).stdout
    # qemu logs each block of code as it first reaches it, under its function's name.
    log = tmp_path / "blocks"
    CASES["formats-msdf"].bake(
        program=emulated, env={"FONTBAKE_SIMD": cap, "QEMU_LOG": "in_asm", "QEMU_LOG_FILENAME": str(log)})
    assert set(re.findall(r"^IN: fb_\w+_(neon|scalar)$", log.read_text(), re.MULTILINE)) == {simd}
