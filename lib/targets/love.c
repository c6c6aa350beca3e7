/* LÖVE. */
#include "targets/constraints.h"

const fb_engine fb_engine_love = {
    .name = "LÖVE",
    .bitmap_formats = FB_FNT,
    .field_formats = FB_FNT,
    .rgba_types = FB_SINGLE_CHANNEL_FIELD_TYPES,
    .rules = {&fb_reject_gray_bitmaps, &fb_reject_gray_fields, &fb_reject_n64_fields},
    .checks = {fb_warn_about_blend_mode},
    .shaderless_types = FB_FIELD_TYPES,
    .premultiplied_setup = "call love.graphics.setBlendMode(\"alpha\", \"premultiplied\")",
    .splits_long_words = true,
    .syntax = {FB_TEXT_MODULE_LUA, .reads_argument_numbers = true},
};
