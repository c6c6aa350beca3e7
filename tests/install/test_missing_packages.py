"""The output of `make run` on a system without dpkg."""
import csv
import shutil
import subprocess

from support.paths import ROOT

PACKAGES = ROOT / "scripts/packages"


def run_without_dpkg(directory, missing_module):
    for program in ["sed", "grep", "dirname", "cat", "find", "cc", "c++", "make", "curl"]:
        (directory / program).symlink_to(shutil.which(program))
    pkg_config = directory / "pkg-config"
    pkg_config.write_text(f'#!/bin/sh\n[ "$2" != "{missing_module}" ]\n')
    pkg_config.chmod(0o755)
    return subprocess.run([ROOT / "scripts/install-packages", "build", "run"], capture_output=True, text=True,
                          env={"PATH": str(directory), "CC": shutil.which("gcc")})


def test_only_the_missing_package_is_named(tmp_path):
    result = run_without_dpkg(tmp_path, "harfbuzz")
    assert result.returncode == 1
    assert "pkg-config module harfbuzz\n" in result.stderr
    assert "sudo dnf install harfbuzz-devel\n" in result.stderr
    assert "sudo pacman -S --needed harfbuzz\n" in result.stderr


def test_the_build_continues_if_nothing_is_missing(tmp_path):
    result = run_without_dpkg(tmp_path, None)
    assert (result.returncode, result.stderr) == (0, "")


def test_every_package_of_make_run_has_an_equivalent():
    lines = [*(PACKAGES / "build.txt").read_text().splitlines(), *(PACKAGES / "run.txt").read_text().splitlines()]
    with (PACKAGES / "equivalents.csv").open() as file:
        covered = {row["debian"] for row in csv.DictReader(file)}
    assert {line.partition("#")[0].strip() for line in lines} - {""} <= covered
