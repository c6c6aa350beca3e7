/* three.js. */
#include "targets/constraints.h"

/* Its distance field shaders sample one texture. */
static const fb_rule reject_multiple_field_pages = {
    .fields = {"/page/max_count"},
    .when = {{"/type", FB_IS_ANY_OF, FB_FIELD_TYPES}},
    .message = "{engine} draws a distance field from one page; leave page.max_count out",
};

static fb_code warn_about_missing_space(const fb_engine *engine, const fb_baked_font *font, fb_warnings *warnings,
                                        fb_error *err) {
    if (fb_find_character(&font->repertoire, ' ')) return FB_OK;
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){
                                 .code = "no_space",
                                 .field = "/fallback",
                                 .message = "no font has a space, and {engine} draws another glyph in its place; "
                                            "add a fallback font that has one",
                                 .values = FB_JSON("{ss}", "engine", engine->name),
                             });
}

const fb_engine fb_engine_three = {
    .name = "three.js",
    .bitmap_formats = FB_FNT_JSON,
    .field_formats = FB_FNT_JSON,
    .rgba_types = FB_SINGLE_CHANNEL_FIELD_TYPES,
    .ktx2_rgba_types = 1 << FB_TYPE_MSDF, /* Its loader rejects RGB pages. */
    .single_page_types = FB_FIELD_TYPES,
    .rules = {&fb_reject_gray_bitmaps, &fb_reject_gray_fields, &fb_reject_n64_fields, &reject_multiple_field_pages},
    .checks = {fb_warn_about_blend_mode, warn_about_missing_space},
    .shaderless_types = FB_SINGLE_CHANNEL_FIELD_TYPES,
    .premultiplied_setup = "give the material CustomBlending, with OneFactor as its blendSrc",
    .is_bmp_only = true,
    .syntax = {FB_TEXT_MODULE_JAVASCRIPT, .reads_argument_numbers = true, .has_spaced_plural_forms = true},
};
