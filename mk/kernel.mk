# The distance-field kernel: each file of lib/field/simd is compiled once for each instruction set.

KERNEL_SOURCES = $(wildcard lib/field/simd/*.c)
PROCESSOR := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
KERNEL_SETS = scalar $(KERNEL_SETS_$(PROCESSOR))
KERNEL_SETS_x86_64 = sse2 avx2 avx512
KERNEL_SETS_aarch64 = neon
# Apple's name for aarch64.
KERNEL_SETS_arm64 = neon
KERNEL_SETS_wasm32 = simd128
KERNEL_CFLAGS_scalar = -DFB_SIMD=scalar -DFB_LANES=1
KERNEL_CFLAGS_sse2 = -DFB_SIMD=sse2 -DFB_LANES=4 -msse2
KERNEL_CFLAGS_avx2 = -DFB_SIMD=avx2 -DFB_LANES=8 -mavx2
KERNEL_CFLAGS_avx512 = -DFB_SIMD=avx512 -DFB_LANES=16 -mavx512f -mavx512dq -mavx512bw -mavx512vl
KERNEL_CFLAGS_neon = -DFB_SIMD=neon -DFB_LANES=4
KERNEL_CFLAGS_simd128 = -DFB_SIMD=simd128 -DFB_LANES=4 -msimd128

define kernel_rules
$(BUILD)/obj/$(1)/%.o: PART_CFLAGS = $$(LIB_CFLAGS) $$(KERNEL_CFLAGS_$(1))
$(BUILD)/obj/$(1)/%.o: %.c
	$$(call step,CC) $$(COMPILE)
$(LIBRARY): $(patsubst %.c,$(BUILD)/obj/$(1)/%.o,$(KERNEL_SOURCES))
endef
$(foreach set,$(KERNEL_SETS),$(eval $(call kernel_rules,$(set))))
