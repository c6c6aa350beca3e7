# Benchmarks. `make bench ONLY='fields packing' REPEATS=9` chooses among the modules of tests/bench.

MSDFGEN_VERSION = 1.13
MSDFGEN = $(abspath $(BUILD))/bench/msdfgen-$(MSDFGEN_VERSION)
BENCH = FONTBAKE_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests $(PYTHON) -m bench

.PHONY: bench

# Each benchmark names the programs that it runs, so that a peer is fetched only to be measured.
bench:
	@scripts/install-packages build bench
	@programs=$$($(BENCH) --programs $(ONLY)) && $(SUBMAKE) -s $$(printf '$(BUILD)/%s ' $$programs) >&2
	@$(BENCH) $(if $(REPEATS),--repeats $(REPEATS)) $(ONLY)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/drivers/%.o $(LIBRARY)
	$(call step,LD) $(LINK) $(LIB_LIBS)

$(MSDFGEN)/lib/libmsdfgen-core.so:
	$(call from_conda_forge,msdfgen=$(MSDFGEN_VERSION),$(MSDFGEN))

$(BUILD)/bench/msdfgen_fields: tests/bench/drivers/msdfgen_fields.cpp $(MSDFGEN)/lib/libmsdfgen-core.so
	$(call step,CXX) $(CXX) -O2 -Wall -Wextra -isystem $(MSDFGEN)/include/msdfgen -o $@ $< \
	    -L$(MSDFGEN)/lib -Wl,-rpath,$(MSDFGEN)/lib -lmsdfgen-ext -lmsdfgen-core

$(BUILD)/bench/lv_font_conv: node_modules/.package-lock.json
	$(call step,LN) ln -sf $(abspath node_modules/.bin/lv_font_conv) $@
