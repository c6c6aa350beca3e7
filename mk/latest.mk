# A build against conda-forge's current libraries, which are years newer than Debian's, and a quick subset of the tests.

LATEST_BUILD = $(abspath $(BUILD))/latest
LATEST_PREFIX = $(LATEST_BUILD)/libraries
LATEST_PACKAGES = $(shell sed 1d scripts/packages/equivalents.csv | cut -d, -f5)
LATEST_SETTINGS = BUILD=$(LATEST_BUILD) CFLAGS=-O1 STATIC=no CPPFLAGS='-isystem $(LATEST_PREFIX)/include' \
	LDFLAGS='-L$(LATEST_PREFIX)/lib -Wl,--enable-new-dtags,-rpath,$(LATEST_PREFIX)/lib'
LATEST_TESTS = $(foreach name,archives atlases bucket fonts inputs jobs lists multipart names old_stores preview \
	text_parts,$(wildcard tests/api/*/test_$(name).py))

.PHONY: test-latest test-latest-subset

$(LATEST_PREFIX)/complete: scripts/packages/equivalents.csv
	$(call from_conda_forge,$(LATEST_PACKAGES),$(LATEST_PREFIX))
	@rm -rf $(LATEST_BUILD)/obj; touch $@

test-latest:
	@scripts/install-packages build run test
	@$(SUBMAKE) $(LATEST_PREFIX)/complete
	@PKG_CONFIG_PATH=$(LATEST_PREFIX)/lib/pkgconfig $(SUBMAKE) $(LATEST_SETTINGS) test-latest-subset

test-latest-subset: test-unit
	$(PYTEST_SPREAD) -m 'not slow and not plain' $(LATEST_TESTS)
