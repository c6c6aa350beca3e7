# The npm package: the command and its libraries compiled to WebAssembly. See docs/reference/npm.md.

NPM_BUILD = $(abspath $(BUILD))/npm
NPM_TARBALL = $(BUILD)/fontbake-$(VERSION).tgz
NPM_STAGE = $(NPM_BUILD)/stage
WASM_SOURCES = $(NPM_BUILD)/sources
WASM_LIBRARIES = $(NPM_BUILD)/libraries
WASM_MODULE = $(NPM_BUILD)/wasm/module/fontbake.js
# Each is built from the source of the version that is installed, so that keys are those of the native command.
WASM_PACKAGES = libfreetype-dev libharfbuzz-dev libgraphite2-dev libfribidi-dev libicu-dev libyaml-dev \
	libjansson-dev libexpat1-dev libpng-dev libdeflate-dev libbrotli-dev

# Emscripten's own compiler and flags, without the time that emcc takes to start for each of several hundred files.
WASM_CC = clang-14 $(shell emcc --cflags -pthread) -msimd128
WASM_INCLUDES = $(addprefix -isystem $(WASM_LIBRARIES)/include/,. freetype2 harfbuzz fribidi libpng16)

WASM_PRELUDES = wasm/tuning.js wasm/start.js
# main may run in a worker, which leaves Node's own thread free to start other workers and to serve their file calls.
# Stacks are as large as those of Linux; pages that are never touched cost nothing.
WASM_LDFLAGS = -O1 -pthread -msimd128 --js-library lib/platform/node.js $(addprefix --pre-js ,$(WASM_PRELUDES)) \
	$(addprefix -s, \
	ENVIRONMENT=node NODERAWFS PROXY_TO_PTHREAD EXIT_RUNTIME WASM_BIGINT WASM_ASYNC_COMPILATION=0 ASSERTIONS=0 \
	ALLOW_MEMORY_GROWTH INITIAL_MEMORY=64MB MAXIMUM_MEMORY=2GB TOTAL_STACK=8MB DEFAULT_PTHREAD_STACK_SIZE=8MB \
	NODEJS_CATCH_EXIT=0 NODEJS_CATCH_REJECTION=0) -Wno-pthreads-mem-growth

.PHONY: npm test-npm wasm-libraries wasm-objects wasm-parts wasm-module npm-tarball

npm:
	@scripts/install-packages build npm
	@$(SUBMAKE) npm-tarball

test-npm:
	@scripts/install-packages build run test npm
	@$(SUBMAKE) all npm-tarball $(NODE_MODULES)
	$(PYTEST_SPREAD) tests/npm

# Rewritten only when a library has been upgraded, and then everything is fetched and built again.
$(NPM_BUILD)/installed: wasm-versions
	@mkdir -p $(@D); dpkg-query --show $(WASM_PACKAGES) > $@.new; cmp -s $@.new $@ && rm $@.new || mv $@.new $@
.PHONY: wasm-versions

$(WASM_LIBRARIES)/include/config.h: $(NPM_BUILD)/installed scripts/copy-headers
	$(call step,CP) rm -rf $(WASM_LIBRARIES) $(NPM_BUILD)/wasm; scripts/copy-headers $(@D) $(WASM_PACKAGES)

$(WASM_SOURCES)/versions: $(NPM_BUILD)/installed
	$(call step,GET) rm -rf $(@D); scripts/get-sources $(@D) $(WASM_PACKAGES)

wasm-libraries: $(WASM_SOURCES)/versions $(WASM_LIBRARIES)/include/config.h
	@$(MAKE) -s -f wasm/libraries.mk SOURCES=$(WASM_SOURCES) OUT=$(WASM_LIBRARIES) CC='$(WASM_CC)'

WASM_PARTS = $(call objects,cli/main.c $(CLI_SOURCES)) $(LIBRARY)
WASM_SETTINGS = BUILD=$(NPM_BUILD)/wasm PLATFORM=node CC='$(WASM_CC)' AR=emar CFLAGS=-O2 \
	pkg_cflags='$(WASM_INCLUDES)' WASM_LIBRARIES=$(WASM_LIBRARIES)

# Our own files need only the headers, so they compile while the sources download.
wasm-objects: $(WASM_LIBRARIES)/include/config.h
	@$(MAKE) -s $(WASM_SETTINGS) wasm-parts

wasm-module: wasm-libraries wasm-objects
	@$(MAKE) -s $(WASM_SETTINGS) $(WASM_MODULE)

wasm-parts: $(WASM_PARTS)
# Emscripten needs Debian's acorn, which a Node.js from elsewhere would not find.
$(BUILD)/module/fontbake.js: $(WASM_PARTS) $(WASM_LIBRARIES)/libraries.a lib/platform/node.js $(WASM_PRELUDES) \
		mk/npm.mk
	$(call step,LD) NODE_PATH=/usr/share/nodejs em++ $(WASM_LDFLAGS) -o $@ $(filter %.o %.a,$^)

# The benchmark asks for it by a name in the build folder.
$(BUILD)/npm/packed:
	@$(MAKE) npm

npm-tarball: wasm-module
	@scripts/stage-npm $(NPM_STAGE) $(dir $(WASM_MODULE)) $(WASM_SOURCES)
	@scripts/pack-npm $(NPM_STAGE) $(NPM_TARBALL)
	@echo '  NPM $(NPM_TARBALL)'
