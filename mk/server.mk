# The daemon and its worker. They see the library through fontbake.h alone.

SERVER_PACKAGES = libmicrohttpd sqlite3 jansson libarchive libcurl libdeflate zlib
SERVER_CFLAGS := -Iserver $(call pkg_cflags,$(SERVER_PACKAGES))

$(BUILD)/obj/server/%.o: PART_CFLAGS = $(SERVER_CFLAGS)

WORKER_LIBS = $(call pkg_libs,libseccomp)

all: $(BUILD)/fontbake

$(BUILD)/fontbake: $(call objects,$(wildcard server/worker/*.c) $(CLI_SOURCES)) $(LIBRARY)
	$(call step,LD) $(LINK) $(LIB_LIBS) $(WORKER_LIBS)

$(BUILD)/obj/server/worker/main.o: PART_CFLAGS = $(SERVER_CFLAGS) $(CLI_CFLAGS)
tidy/server/worker/main.c: TIDY_CFLAGS = $(CLI_CFLAGS)

# With the library's objects for parameters, keys and errors, which need no font or image library.
SERVER_SOURCES = $(filter-out server/worker/%,$(wildcard server/*.c server/*/*.c server/*/*/*.c)) server/worker/protocol.c

all: $(BUILD)/fontbaked

# libcurl loads OpenSSL anyway, so here it is not linked statically.
$(BUILD)/fontbaked: $(call objects,$(SERVER_SOURCES)) $(LIBRARY)
	$(call step,LD) $(LINK) $(call pkg_libs,$(SERVER_PACKAGES) libcrypto icu-uc) -lm

# Files compiled into the daemon. Their folders are prerequisites too, so that removing a file is noticed.
ASSET_PATTERNS = schema/*.json schema/sql/*.sql examples/styles/*.json examples/styles/*.png \
	$(foreach type,html css js svg,server/dashboard/*.$(type) server/dashboard/*/*.$(type))
ASSETS = $(sort $(wildcard $(ASSET_PATTERNS)))
ASSET_CFLAGS = -DFBD_ASSETS='$(foreach path,$(ASSETS),ASSET("$(path)"))'

$(BUILD)/obj/server/common/assets.o: $(ASSETS) $(sort $(dir $(ASSETS)))
$(BUILD)/obj/server/common/assets.o: PART_CFLAGS = $(SERVER_CFLAGS) $(ASSET_CFLAGS)
tidy/server/common/assets.c: TIDY_CFLAGS = $(ASSET_CFLAGS)
