/* PixiJS. */
#include "targets/constraints.h"

static const fb_rule reject_mtsdf = {
    .fields = {"/type"},
    .choices = 1 << FB_TYPE_MTSDF,
    .message = "{engine} draws an {type} as hairlines; choose type msdf",
};

static const fb_rule reject_gray_ktx2 = {
    .fields = {"/pixels"},
    .choices = 1 << FB_PIXELS_GRAY,
    .when = {{"/formats", FB_IS_ANY_OF, 1 << FB_FORMAT_KTX2}},
    .message = "{engine} loads no ktx2 page of one channel; leave pixels out, or leave ktx2 out",
};

const fb_engine fb_engine_pixi = {
    .name = "PixiJS",
    .bitmap_formats = FB_XML | FB_FNT,
    .field_formats = FB_XML,
    .ktx2_rgba_types = FB_SINGLE_CHANNEL_FIELD_TYPES,
    .rules = {&reject_mtsdf, &fb_reject_gray_bitmaps, &fb_reject_premultiplied_alpha, &reject_gray_ktx2},
    .check_params = fb_check_integer_range,
    .needs_linear_ktx2 = true,
    .break_characters = (const uint32_t[]){' ', '-', 0xa0, 0xad, 0x2010, 0x2013, 0x2014, 0x202f, 0},
    .trims_trailing_spaces = true,
    .syntax = {FB_TEXT_MODULE_JAVASCRIPT, .reads_argument_numbers = true, .has_spaced_plural_forms = true},
};
