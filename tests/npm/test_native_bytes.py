"""The installed package writes the files that the native command does, the manifest and its key included."""
import pytest

from bake.golden_cases import CASES
from bake.test_same_bytes import THREADED
from support.package import get_command_path


def find_differing_files(name, *flags, **options):
    expected = CASES[name].bake().files
    files = CASES[name].bake(*flags, program=get_command_path(), **options).files
    return sorted(file for file in {*expected, *files} if expected.get(file) != files.get(file))


@pytest.mark.parametrize("name", CASES)
def test_the_package_gives_the_same_files(name):
    assert find_differing_files(name, "--threads", 1) == []


@pytest.mark.parametrize("name", THREADED)
def test_so_it_does_on_threads_and_without_simd(name):
    assert find_differing_files(name, "--threads", 3, env={"FONTBAKE_SIMD": "scalar"}) == []
