/* Cocos2d-x. */
#include "targets/constraints.h"

static const fb_rule reject_kerning = {
    .fields = {"/kerning"},
    .message = "{engine} applies each kerning pair one character early; leave kerning out",
};

const fb_engine fb_engine_cocos = {
    .name = "Cocos2d-x",
    .bitmap_formats = FB_FNT,
    .field_formats = FB_FNT,
    .single_page_types = FB_ALL_TYPES,
    .rules = {&fb_reject_distance_fields, &fb_reject_gray_bitmaps, &fb_reject_premultiplied_alpha, &reject_kerning,
              &fb_reject_multiple_pages},
    .checks = {fb_warn_about_ignored_notdef},
    .is_bmp_only = true,
    .ignores_kerning = true,
};
