/* The Nintendo 64. */
#include "targets/constraints.h"

static void adjust_defaults(fb_params *defaults) {
    defaults->atlas.formats |= 1 << FB_FORMAT_C;
    defaults->atlas.spacing = 0; /* The console point-samples its glyphs. */
}

const fb_engine fb_engine_n64 = {
    .name = "the n64",
    .bitmap_formats = 1 << FB_FORMAT_N64,
    .field_formats = 1 << FB_FORMAT_N64,
    .disables_preshape = true,
    .adjust_defaults = adjust_defaults,
};
