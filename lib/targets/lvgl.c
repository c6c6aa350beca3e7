/* LVGL 9. What its fonts cannot hold is rejected for the `lvgl` format, with or without this target. */
#include "targets/constraints.h"

const fb_engine fb_engine_lvgl = {
    .name = "LVGL",
    .bitmap_formats = 1 << FB_FORMAT_LVGL,
    .field_formats = 1 << FB_FORMAT_LVGL,
    .checks = {fb_warn_about_ignored_notdef},
};
