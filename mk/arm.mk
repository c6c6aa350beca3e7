# The programs cross-built for 64-bit ARM, and tested under qemu beside this machine's.

ARM_BUILD = $(abspath $(BUILD))/arm
ARM_SYSROOT = $(ARM_BUILD)/sysroot
ARM_LIBRARIES = $(filter %-dev,$(shell sed 's/\#.*//' scripts/packages/build.txt)) libcmocka-dev
ARM_PROGRAMS = $(patsubst $(BUILD)/%,$(ARM_BUILD)/%,$(BUILD)/fontbake $(BUILD)/fontbaked $(UNIT_TESTS))
# The cross compiler would mix its own, older C library's headers with those of the sysroot.
ARM_CC = aarch64-linux-gnu-gcc --sysroot=$(ARM_SYSROOT) -isystem $(ARM_SYSROOT)/usr/include/aarch64-linux-gnu \
	-isystem $(ARM_SYSROOT)/usr/include
ARM_SETTINGS = BUILD=$(ARM_BUILD) CC='$(ARM_CC)' AR=aarch64-linux-gnu-ar CFLAGS=-O2 WERROR=1
ARM_PKG_CONFIG = PKG_CONFIG_SYSROOT_DIR=$(ARM_SYSROOT) PKG_CONFIG_PATH= \
	PKG_CONFIG_LIBDIR=$(ARM_SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig:$(ARM_SYSROOT)/usr/share/pkgconfig

.PHONY: test-arm

$(ARM_SYSROOT)/complete: mk/arm.mk scripts/make-sysroot scripts/packages/build.txt
	$(call step,GET) rm -rf $(@D); scripts/make-sysroot arm64 $(@D) $(ARM_LIBRARIES)
	@touch $@

test-arm:
	@scripts/install-packages build run test arm
	@$(SUBMAKE) all $(ARM_SYSROOT)/complete
	@$(ARM_PKG_CONFIG) $(SUBMAKE) $(ARM_SETTINGS) $(ARM_PROGRAMS)
	$(PYTEST_SPREAD) tests/arm
