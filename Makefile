# make                  build/fontbaked, build/fontbake and the library
# make run              install what is missing, build, start the service and bake a sample
# make check            the tests that a change usually needs: the C tests, the golden cases and each area's basics
# make test             install what is missing and run the tests of the library, the command, the service and the engines
# make test-sanitizers  repeat the tests under ASan, UBSan and TSan
# make test-compilers   build with GCC and Clang at -O3, and compare the bytes
# make test-image       build the container with buildah, and bake through it
# make test-cluster     three daemons, a bucket and nginx; needs micromamba
# make test-arm         cross-build for 64-bit ARM, and compare its bytes under qemu
# make test-latest      build against conda-forge's current libraries, and run quick tests; needs micromamba
# make npm              the command as an npm package, compiled to WebAssembly; test-npm tests it
# make lint             formatters, linters and the compiler's warnings as errors
# make bench            speed beside the peers
# make fuzz             libFuzzer on each of our parsers
# make install          the programs, the library and their manuals, under PREFIX; also uninstall and deb

BUILD ?= build
CFLAGS ?= -O2 -g
# Debian's Python, which sees Debian's python3-* packages.
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)
# For targets that install packages first: pkg-config must be asked after that, so they build in a second make.
SUBMAKE = $(MAKE) --no-print-directory -j$(JOBS)

# A recipe that installs the package $1 in the directory $2.
define from_conda_forge
@command -v micromamba >/dev/null || { echo 'Install micromamba: it fetches $1 from conda-forge.' >&2; exit 1; }
$(call step,GET) rm -rf $2; micromamba create --quiet --yes --root-prefix $(abspath $(BUILD))/mamba --prefix $2 \
    --override-channels --channel conda-forge $1
endef

.PHONY: all run clean
all:

include mk/build.mk mk/kernel.mk mk/server.mk mk/test.mk mk/cluster.mk mk/lint.mk mk/bench.mk mk/fuzz.mk mk/install.mk
include mk/arm.mk mk/npm.mk mk/latest.mk

run:
	@scripts/install-packages build run
	@$(SUBMAKE) all
	@scripts/run-demo $(BUILD)

clean:
	rm -rf $(BUILD)
