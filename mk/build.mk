# The library, and the commands in cli/, which see it through lib/include and platform.h alone.

LIB_PACKAGES = freetype2 harfbuzz fribidi icu-uc jansson libpng libdeflate expat yaml-0.1
pkg_cflags = $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(1)))
pkg_libs = $(shell pkg-config --libs $(1))

# Callbacks share signatures through tables, so an unused parameter is no sign of a fault.
WARNINGS = -Wall -Wextra -Wno-unused-parameter -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)
# Fused multiply-adds would make a bake's bytes depend on the compiler and the processor.
BASE_CFLAGS = -std=c11 -D_GNU_SOURCE -pthread -ffp-contract=off -fno-math-errno $(WARNINGS) -Ilib/include
SANITIZER_FLAGS = $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
LIB_CFLAGS := -Ilib -fPIC -fvisibility=hidden $(call pkg_cflags,$(LIB_PACKAGES))
# Only SHA-256 is taken from OpenSSL. Loading all of it would add 2 ms to each job; CRYPTO_LIBS=-lcrypto does so.
CRYPTO_LIBS ?= -l:libcrypto.a
# Likewise for ICU and the C++ library that it needs. Its data is paged in only when it is read.
ICU_LIBS ?= -l:libicuuc.a -l:libicudata.a -l:libstdc++.a -static-libgcc
# libdeflate decides bytes and cannot be asked for its version, so no upgrade may replace it under the fingerprint.
DEFLATE_LIBS ?= -l:libdeflate.a
# Replaces -l:libNAME.a with -lNAME if the system has no such archive, or with STATIC=no.
has_archive = $(and $(filter-out no,$(or $(STATIC),yes)),$(filter /%,$(shell $(CC) -print-file-name=$(1:-l:%=%))))
prefer_static = $(foreach flag,$(1),$(if $(call has_archive,$(flag)),$(flag),$(flag:-l:lib%.a=-l%)))
LIB_LIBS = $(call pkg_libs,$(filter-out icu-uc libdeflate,$(LIB_PACKAGES))) \
	$(call prefer_static,$(ICU_LIBS) $(DEFLATE_LIBS) $(CRYPTO_LIBS)) -lm

COMPILE = $(CC) $(BASE_CFLAGS) $(PART_CFLAGS) $(SANITIZER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) -pthread $(SANITIZER_FLAGS) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^
EMBED = $(call step,GEN) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# Prints one short line for a step, or its whole command with V=1.
step = $(if $(V),,@echo '  $(1) $@';) mkdir -p $(@D);

# linux, or node for WebAssembly: which file of lib/platform is built. The second has no libcurl, so no --server.
PLATFORM = linux
LEFT_OUT_linux = $(wildcard lib/platform/node*.c) cli/remote/unsupported.c
LEFT_OUT_node = lib/platform/linux.c $(filter-out cli/remote/unsupported.c,$(wildcard cli/remote/*.c))
LIB_SOURCES = $(filter-out $(LEFT_OUT_$(PLATFORM)),$(filter-out lib/field/simd/%,$(wildcard lib/*.c lib/*/*.c lib/*/*/*.c)))
LIBRARY = $(BUILD)/libfontbake.a
CLI_SOURCES = $(filter-out cli/main.c $(LEFT_OUT_$(PLATFORM)),$(wildcard cli/*.c cli/*/*.c))
# Only libcurl's header is needed: cli/remote/http.c loads the library when --server asks for it.
CLI_CFLAGS := -I$(BUILD)/generated -Icli -Ilib/platform $(call pkg_cflags,jansson libcurl)

.PHONY: cli

all: $(LIBRARY) cli
cli: $(BUILD)/fontbake-cli

$(BUILD)/obj/lib/%.o: PART_CFLAGS = $(LIB_CFLAGS)
$(BUILD)/obj/cli/%.o: PART_CFLAGS = $(CLI_CFLAGS)
$(BUILD)/obj/%.o: %.c
	$(call step,CC) $(COMPILE)

# The text modules' runtimes, as lists of bytes for lib/export/text/module.c.
TEXT_RUNTIMES = $(patsubst lib/export/runtime/%,$(BUILD)/generated/%.inc,$(wildcard lib/export/runtime/text.*))
$(BUILD)/generated/%.inc: lib/export/runtime/%
	$(EMBED)
$(BUILD)/obj/lib/export/text/module.o tidy/lib/export/text/module.c: $(TEXT_RUNTIMES)
$(BUILD)/obj/lib/export/text/module.o: PART_CFLAGS = $(LIB_CFLAGS) -I$(BUILD)/generated
tidy/lib/export/text/module.c: TIDY_CFLAGS = -I$(BUILD)/generated

# The same for the page and the script of `fontbake lint --html`.
$(BUILD)/generated/%.inc: cli/lint/%
	$(EMBED)
$(BUILD)/obj/cli/lint/html.o tidy/cli/lint/html.c: $(BUILD)/generated/report.html.inc $(BUILD)/generated/report.js.inc

$(LIBRARY): $(call objects,$(LIB_SOURCES))
	$(call step,AR) rm -f $@; $(AR) rcs $@ $^

# The commands without the daemon's worker, so with nothing from server/ and no seccomp. It is not installed.
$(BUILD)/fontbake-cli: $(call objects,cli/main.c $(CLI_SOURCES)) $(LIBRARY)
	$(call step,LD) $(LINK) $(LIB_LIBS)

tidy/cli/%: TIDY_CFLAGS = $(CLI_CFLAGS)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
