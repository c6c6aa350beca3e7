/* Phaser. */
#include "targets/constraints.h"

const fb_engine fb_engine_phaser = {
    .name = "Phaser",
    .bitmap_formats = FB_XML,
    .field_formats = FB_XML,
    .single_page_types = FB_ALL_TYPES,
    .rules = {&fb_reject_distance_fields, &fb_reject_gray_bitmaps, &fb_reject_premultiplied_alpha,
              &fb_reject_multiple_pages},
    .is_bmp_only = true,
    .syntax = {FB_TEXT_MODULE_JAVASCRIPT, .reads_argument_numbers = true, .has_spaced_plural_forms = true},
};
