# Fuzzing. `make fuzz ONLY='font layout' FUZZ_SECONDS=600` chooses among the files tests/fuzz/fuzz_*.c.

FUZZ_SECONDS ?= 180
FUZZ_TARGETS = $(or $(ONLY),$(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_BUILD = $(BUILD)/fuzz

.PHONY: fuzz

fuzz:
	@scripts/install-packages build run test fuzz
	@$(SUBMAKE) $(BUILD)/fontbake
	@$(SUBMAKE) $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzz_%) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='-O1 -g' \
	    SANITIZE=address,undefined,fuzzer-no-link
	@FONTBAKE_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests $(PYTHON) -m fuzz $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/fuzz_%: $(call objects,tests/fuzz/fuzz_%.c server/worker/protocol.c) $(LIBRARY)
	$(call step,LD) $(LINK) -fsanitize=fuzzer $(LIB_LIBS)
$(BUILD)/fuzz_multipart: $(call objects,$(MULTIPART_SOURCES))
$(BUILD)/fuzz_pages: $(call objects,server/store/recovery/pages.c)
$(BUILD)/fuzz_pages: private LIB_LIBS := $(LIB_LIBS) -lsqlite3
