# Tests. Each file tests/unit/test_*.c is a cmocka program; pytest finds the programs through FONTBAKE_BUILD.

TEST_CFLAGS := $(LIB_CFLAGS) $(SERVER_CFLAGS) -Itests/unit $(call pkg_cflags,cmocka)
UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
NODE_MODULES = node_modules/.package-lock.json
PYTEST = FONTBAKE_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q
PYTEST_SPREAD = $(PYTEST) --numprocesses=$(JOBS) --dist=loadgroup

.PHONY: check test test-programs test-unit test-quick test-plain test-browser
.PHONY: test-compilers test-sanitizers test-asan test-sanitized test-tsan test-threads
.SECONDARY:

$(BUILD)/obj/tests/%.o: PART_CFLAGS = $(TEST_CFLAGS)
$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	$(call step,LD) $(LINK) $(LIB_LIBS) $(call pkg_libs,cmocka)

$(BUILD)/tests/sandbox_probe: $(call objects,tests/api/operations/sandbox_probe.c server/worker/protocol.c \
                                $(wildcard server/worker/sandbox*.c)) $(LIBRARY)
	$(call step,LD) $(LINK) $(LIB_LIBS) $(WORKER_LIBS)
test-programs: $(BUILD)/tests/sandbox_probe

$(BUILD)/tests/translation_probe: $(call objects,tests/bake/translations/translation_probe.c) $(LIBRARY)
	$(call step,LD) $(LINK) $(LIB_LIBS)
test-programs: $(BUILD)/tests/translation_probe

MULTIPART_SOURCES = $(wildcard server/http/multipart/*.c) server/common/problem.c
$(BUILD)/tests/test_multipart: $(call objects,$(MULTIPART_SOURCES))
# The library again, after the objects that need it.
$(BUILD)/tests/test_multipart $(BUILD)/fuzz_multipart: private LIB_LIBS := $(LIBRARY) $(LIB_LIBS)

AWS_CONFIG_SOURCES = server/store/s3/aws_config.c server/store/s3/xml.c server/common/problem.c
$(BUILD)/tests/test_aws_config $(BUILD)/fuzz_credentials: $(call objects,$(AWS_CONFIG_SOURCES))
$(BUILD)/tests/test_aws_config $(BUILD)/fuzz_credentials: private LIB_LIBS := $(LIBRARY) $(LIB_LIBS) -lcurl

# `make check` runs these: every golden case, which covers every parameter, and the basic tests of each area.
CHECK_TESTS = tests/bake/test_same_bytes.py \
	$(addprefix tests/bake/,command/test_command.py command/test_overwrite.py fonts/test_charset.py \
	    fonts/test_defaults.py fonts/test_glyphs.py formats/test_descriptors.py formats/test_targets.py \
	    rendering/test_fills.py text/test_message_syntax.py text/test_preshape.py text/test_wrap.py \
	    translations/test_translation_characters.py) \
	$(addprefix tests/api/,baking/test_diagnostics.py operations/test_jobs.py protocol/test_atlases.py \
	    storage/test_old_stores.py)

check:
	@scripts/install-packages build run test
	@$(SUBMAKE) test-quick

# Two suites at a time: while one waits for a daemon or a browser, the other has the cores.
test:
	@scripts/install-packages build run test deb test-install
	@$(SUBMAKE) test-programs $(NODE_MODULES)
	@$(MAKE) --no-print-directory --jobs=2 --keep-going --output-sync=recurse test-plain test-browser

test-compilers:
	@scripts/install-packages build run test
	@$(SUBMAKE) all
	$(PYTEST) tests/compilers

test-sanitizers:
	@scripts/install-packages build run test
	@$(SUBMAKE) $(NODE_MODULES)
	@$(MAKE) --no-print-directory --jobs=2 --keep-going --output-sync=recurse test-asan test-tsan

test-asan:
	@$(MAKE) --no-print-directory test-sanitized BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g'

test-tsan:
	@$(MAKE) --no-print-directory test-threads BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g'

test-programs: all $(UNIT_TESTS)

test-unit: test-programs
	@set -e; for program in $(UNIT_TESTS); do $$program; done

# Other builds of Node.js bring their own npm, and conflict with Debian's.
$(NODE_MODULES): package.json package-lock.json
	@command -v npm >/dev/null || scripts/install-packages node
	npm ci --no-audit --no-fund

test-quick: test-unit
	$(PYTEST_SPREAD) -m 'not slow' $(CHECK_TESTS)

test-plain: test-unit $(NODE_MODULES)
	$(PYTEST_SPREAD) tests

test-browser: all $(NODE_MODULES)
	set -e; for file in tests/browser/*.test.js; do FONTBAKE_BUILD=$(abspath $(BUILD)) node $$file; done

# Tests marked `plain` measure memory, or are slow and reach no code that the others miss.
test-sanitized: test-unit $(NODE_MODULES)
	$(PYTEST_SPREAD) -m 'not plain' tests/bake tests/api tests/engines

# The daemon's tests, and those that bake on several threads. The slow ones repeat a scenario over many inputs.
test-threads: all $(BUILD)/tests/sandbox_probe
	TSAN_OPTIONS='atexit_sleep_ms=0 suppressions="$(CURDIR)/tests/tsan.supp"' \
	    $(PYTEST_SPREAD) -m 'not plain and not slow' tests/api tests/bake/test_same_bytes.py
