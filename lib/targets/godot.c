/* Godot 4. */
#include "targets/constraints.h"

static const fb_rule reject_single_channel_fields = {
    .fields = {"/type"},
    .choices = FB_SINGLE_CHANNEL_FIELD_TYPES,
    .message = "{engine} draws multi-channel distance fields, and type {type} has one channel; choose mtsdf",
};

static const fb_rule reject_fields_in_fnt = {
    .fields = {"/formats"},
    .choices = FB_FNT | FB_FNT_BINARY,
    .when = {{"/type", FB_IS_ANY_OF, FB_FIELD_TYPES}},
    .message = "{engine} imports a .fnt as a bitmap, and then hides its pages from the script that loads an {type}; "
               "leave fnt and fnt-binary out",
};

const fb_engine fb_engine_godot = {
    .name = "Godot",
    .bitmap_formats = FB_FNT,
    .field_formats = 1 << FB_FORMAT_JSON,
    .optional_formats = FB_FNT_BINARY,
    .rules = {&reject_single_channel_fields, &reject_fields_in_fnt, &fb_reject_gray_bitmaps},
    .check_params = fb_check_integer_range,
    .checks = {fb_warn_about_blend_mode, fb_warn_about_ignored_notdef},
    .premultiplied_setup = "use a CanvasItemMaterial with BLEND_MODE_PREMULT_ALPHA",
    .needs_field_script = true,
    .uses_unicode_line_breaks = true,
    .syntax = {.formats_catalogs_itself = true},
};
