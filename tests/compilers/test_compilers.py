"""Builds by GCC and Clang at -O3 write the same bytes as the default build. `make test-compilers` runs this."""
import pytest

from bake import golden
from bake.golden_cases import CASES
from bake.test_same_bytes import THREADED
from support.paths import BUILD, ROOT


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_each_compiler_gives_the_same_files(compiler):
    program = golden.build_fontbake(ROOT, BUILD / compiler, f"CC={compiler}", "CFLAGS=-O3")
    for name, case in CASES.items():
        expected = case.bake().files
        for simd in ("scalar", "sse2", "avx2", "avx512") if name in THREADED else ("avx512",):
            assert case.bake(program=program, env={"FONTBAKE_SIMD": simd}).files == expected, (name, simd)
