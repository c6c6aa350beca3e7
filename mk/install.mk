# The shared library and the man pages; installing, the Debian package and the container image. See docs/operations/install.md.

PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man
LDCONFIG = $(if $(DESTDIR)$(filter-out 0,$(shell id -u)),:,PATH="$$PATH:/sbin" ldconfig)

VERSION := $(shell sed -n 's/^.define FB_VERSION "\(.*\)"/\1/p' lib/include/fontbake.h)
# Its number rises when programs that were linked against an earlier library would break.
SONAME = libfontbake.so.1
SHARED_NAME = libfontbake.so.$(VERSION)
# Programs take only SHA-256 from OpenSSL's archive. The library shares the system's copy with its host instead.
PUBLIC_LIBS = $(call pkg_libs,$(LIB_PACKAGES)) -lcrypto -lm
PROGRAMS = fontbake fontbaked
MAN_PAGES = $(PROGRAMS:%=$(BUILD)/%.1)

.PHONY: install uninstall deb test-image

all: $(if $(SANITIZE),,$(BUILD)/$(SHARED_NAME) $(MAN_PAGES))

$(BUILD)/$(SHARED_NAME): $(LIBRARY)
	$(call step,LD) $(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(SONAME),-z,defs,--as-needed -o $@ \
	    -Wl,--whole-archive $< -Wl,--no-whole-archive $(PUBLIC_LIBS)

$(MAN_PAGES): $(BUILD)/%.1: docs/man/%.1.in $(BUILD)/% scripts/fill-man-page
	$(call step,MAN) scripts/fill-man-page $< $(BUILD)/$* $(VERSION) > $@.new && mv $@.new $@

DOCDIR = $(PREFIX)/share/doc/fontbake
UNIT = $(PREFIX)/lib/systemd/system/fontbaked.service
SYSUSERS = $(PREFIX)/lib/sysusers.d/fontbake.conf
PC_FILE = $(LIBDIR)/pkgconfig/fontbake.pc
INSTALLED = $(PROGRAMS:%=$(BINDIR)/%) $(PROGRAMS:%=$(MANDIR)/man1/%.1) $(INCLUDEDIR)/fontbake.h $(PC_FILE) $(UNIT) \
	$(SYSUSERS) $(addprefix $(LIBDIR)/,libfontbake.a libfontbake.so $(SONAME) $(SHARED_NAME))

# They are written into fontbake.pc and the unit, where nothing else would work.
check_folders = $(foreach name,PREFIX BINDIR LIBDIR INCLUDEDIR MANDIR, \
	$(if $(filter-out /%,$($(name)))$(word 2,$($(name))), \
	    $(error $(name) must be an absolute path without spaces, not "$($(name))")))

install: all
	@:$(check_folders)
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS:%=$(BUILD)/%)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(LIBRARY) $(BUILD)/$(SHARED_NAME)
	ln -sf $(SHARED_NAME) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libfontbake.so"
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" lib/include/fontbake.h
	printf '%s\n' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: fontbake' 'Version: $(VERSION)' \
	    'Description: Bakes fonts into glyph atlases' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lfontbake' \
	    'Libs.private: $(PUBLIC_LIBS) -pthread' | install -D -m 644 /dev/stdin "$(DESTDIR)$(PC_FILE)"
	sed 's|^ExecStart=/usr/bin|ExecStart=$(BINDIR)|' deploy/systemd/fontbaked.service | \
	    install -D -m 644 /dev/stdin "$(DESTDIR)$(UNIT)"
	install -D -m 644 deploy/systemd/sysusers.conf "$(DESTDIR)$(SYSUSERS)"
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" $(MAN_PAGES)
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" docs/*.md CHANGELOG.md
	for section in guides reference operations internals images; do \
	    install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/$$section" docs/$$section/* || exit; \
	done
	$(LDCONFIG)

uninstall:
	@:$(check_folders)
	rm -f $(INSTALLED:%="$(DESTDIR)%")
	rm -rf "$(DESTDIR)$(DOCDIR)"
	$(LDCONFIG)

# A build of its own, with Debian's hardening flags.
deb:
	@scripts/install-packages build deb
	@rm -rf $(BUILD)/deb/root
	@eval "$(SUBMAKE) -s install BUILD=$(BUILD)/deb DESTDIR=$(BUILD)/deb/root PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -q DEB_HOST_MULTIARCH) \
	    $$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=cmdline)"
	@deploy/debian/pack $(BUILD)/deb/root $(VERSION) $(BUILD)

test-image:
	@scripts/install-packages build run test image
	@$(SUBMAKE) all
	@$(if $(filter 0,$(shell id -u)),,sudo) tests/image/run $(abspath $(BUILD)) $(PYTHON)
