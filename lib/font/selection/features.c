/* A character's substitute is found by shaping it alone, with the language and features and without. */
#include "font/selection/features.h"

#include "diagnostics/diagnostic.h"

#include <hb-ot.h>

typedef struct shaping_result {
    unsigned count;
    uint32_t glyph; /* The first. */
} shaping_result;

static bool has_feature(const fb_face *face, hb_tag_t table, hb_tag_t feature) {
    hb_tag_t tags[64];
    for (unsigned start = 0, count = FB_COUNT_OF(tags); count == FB_COUNT_OF(tags); start += count) {
        hb_ot_layout_table_get_feature_tags(hb_font_get_face(face->hb), table, start, &count, tags);
        for (unsigned i = 0; i < count; i++)
            if (tags[i] == feature) return true;
    }
    return false;
}

/* East Asian punctuation has local forms, which a font may offer under that script alone. */
static hb_script_t get_punctuation_script(hb_language_t language) {
    hb_tag_t tag = 0;
    unsigned count = 1;
    hb_ot_tags_from_script_and_language(HB_SCRIPT_INVALID, language, NULL, NULL, &count, &tag);
    if (tag == HB_TAG('K', 'O', 'R', ' ')) return HB_SCRIPT_HANGUL;
    bool is_chinese = tag >> 16 == ('Z' << 8 | 'H');
    return is_chinese || tag == HB_TAG('J', 'A', 'N', ' ') ? HB_SCRIPT_HAN : HB_SCRIPT_LATIN;
}

void fb_substituter_open(fb_substituter *substituter, const fb_font_set *font_set) {
    const fb_features *features = &font_set->params->style.features;
    *substituter =
        (fb_substituter){.font_set = font_set, .buffer = hb_buffer_create(), .count = (unsigned)features->count};
    substituter->punctuation_script = get_punctuation_script(font_set->language);
    for (size_t i = 0; i < features->count; i++)
        substituter->features[i] = (hb_feature_t){features->tags[i], 1, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
    for (size_t font = 0; font < font_set->count; font++) {
        const fb_face *face = &font_set->faces[font];
        /* With rvrn a variable font swaps glyphs along its axes, such as a dollar sign that loses its bar in bold. */
        substituter->varies_glyphs[font] =
            FT_HAS_MULTIPLE_MASTERS(face->ft) && has_feature(face, HB_OT_TAG_GSUB, HB_TAG('r', 'v', 'r', 'n'));
        for (size_t i = 0; i < features->count; i++) {
            bool substitutes = has_feature(face, HB_OT_TAG_GSUB, features->tags[i]);
            substituter->has_features[font] |= substitutes;
            substituter->offered[i] |= substitutes || has_feature(face, HB_OT_TAG_GPOS, features->tags[i]);
        }
    }
}

/* Digits and punctuation count as Latin, as they do in kerning. */
static shaping_result shape_in_language(const fb_substituter *self, hb_language_t language, uint32_t font,
                                        uint32_t codepoint, const hb_feature_t *features, unsigned feature_count) {
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), codepoint);
    if (script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN)
        script = codepoint < 0x80 ? HB_SCRIPT_LATIN : self->punctuation_script;
    bool backwards = hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL;
    hb_buffer_clear_contents(self->buffer);
    hb_buffer_set_flags(self->buffer, HB_BUFFER_FLAG_PRESERVE_DEFAULT_IGNORABLES);
    hb_buffer_set_script(self->buffer, script);
    hb_buffer_set_language(self->buffer, language);
    hb_buffer_set_direction(self->buffer, backwards ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_add_codepoints(self->buffer, &codepoint, 1, 0, 1);
    hb_shape(self->font_set->faces[font].hb, self->buffer, features, feature_count);
    shaping_result result = {0};
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(self->buffer, &result.count);
    if (result.count > 0) result.glyph = glyphs[0].codepoint;
    return result;
}

static shaping_result shape_character(const fb_substituter *self, uint32_t font, uint32_t codepoint,
                                      const hb_feature_t *features, unsigned feature_count) {
    return shape_in_language(self, self->font_set->language, font, codepoint, features, feature_count);
}

static bool is_different(shaping_result a, shaping_result b) { return a.count != b.count || a.glyph != b.glyph; }

/* A feature is used if it alone changes the character, or if removing it changes the result. */
static void mark_used_features(fb_substituter *self, uint32_t font, uint32_t codepoint, shaping_result plain,
                               shaping_result styled) {
    for (unsigned i = 0; i < self->count; i++) {
        if (self->used[i] || !self->offered[i]) continue;
        self->used[i] = is_different(plain, shape_character(self, font, codepoint, &self->features[i], 1));
        self->features[i].value = 0;
        self->used[i] |= is_different(styled, shape_character(self, font, codepoint, self->features, self->count));
        self->features[i].value = 1;
    }
}

uint32_t fb_substitute_glyph(fb_substituter *substituter, uint32_t codepoint, fb_glyph_id mapped) {
    uint32_t font = mapped.font;
    bool has_language = substituter->font_set->language != HB_LANGUAGE_INVALID &&
                        hb_ot_layout_has_substitution(hb_font_get_face(substituter->font_set->faces[font].hb));
    if (!substituter->has_features[font] && !substituter->varies_glyphs[font] && !has_language) return mapped.index;
    shaping_result plain = shape_character(substituter, font, codepoint, NULL, 0);
    shaping_result styled =
        substituter->count ? shape_character(substituter, font, codepoint, substituter->features, substituter->count)
                           : plain;
    bool changed = is_different(plain, styled);
    if (changed) mark_used_features(substituter, font, codepoint, plain, styled);
    if (changed && styled.count != 1) fb_examples_add_codepoint(&substituter->split, codepoint);
    if (has_language && !changed && styled.glyph != mapped.index)
        changed = is_different(plain, shape_in_language(substituter, HB_LANGUAGE_INVALID, font, codepoint, NULL, 0));
    bool drawable = styled.count == 1 && styled.glyph > 0 &&
                    styled.glyph < (uint32_t)substituter->font_set->faces[font].ft->num_glyphs;
    return drawable && (changed || substituter->varies_glyphs[font]) ? styled.glyph : mapped.index;
}

/* The fix that removes the features that have no effect, of those that the fonts offer or of the others. */
static json_t *remove_unused_features(const fb_substituter *self, bool is_offered) {
    json_t *kept = json_array();
    for (unsigned i = 0; i < self->count; i++) {
        char tag[5] = "";
        hb_tag_to_string(self->features[i].tag, tag);
        if (self->used[i] || self->offered[i] != is_offered) kept = fb_json_push(kept, json_string(tag));
    }
    return FB_JSON("{so}", "features", kept);
}

static fb_code warn_of_unused_features(const fb_substituter *self, fb_warnings *warnings, fb_error *err) {
    fb_examples missing = {0}, unused = {0};
    for (unsigned i = 0; i < self->count; i++) {
        char tag[5] = "";
        hb_tag_to_string(self->features[i].tag, tag);
        if (!self->used[i]) fb_examples_add(self->offered[i] ? &unused : &missing, tag);
    }
    fb_code code = FB_OK;
    if (missing.count > 0)
        code = fb_report_warning(warnings, err,
                                 (fb_diagnostic){
                                     .code = "missing_feature",
                                     .field = "/features",
                                     .message = "no font of the bake has the feature {features of count}",
                                     .values = FB_JSON("{so sI}", "features", fb_examples_to_json(&missing), "count",
                                                       (json_int_t)missing.count),
                                     .fix = remove_unused_features(self, false),
                                 });
    if (code != FB_OK || unused.count == 0 || self->font_set->params->style.strings.count > 0) return code;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "unused_feature",
            .field = "/features",
            .message = "{features of count} replaces no single character of the charset; ligatures, and changes of "
                       "spacing or by context, apply only to strings",
            .values = FB_JSON("{so sI}", "features", fb_examples_to_json(&unused), "count", (json_int_t)unused.count),
            .fix = remove_unused_features(self, true),
        });
}

fb_code fb_substituter_close(fb_substituter *substituter, fb_warnings *warnings, fb_error *err) {
    bool ok = hb_buffer_allocation_successful(substituter->buffer);
    hb_buffer_destroy(substituter->buffer);
    fb_code code = ok ? warn_of_unused_features(substituter, warnings, err) : fb_fail_memory(err);
    if (code != FB_OK || substituter->split.count == 0) return code;
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){
                                 .code = "feature_not_baked",
                                 .field = "/features",
                                 .message = "the features make several glyphs of {characters of count}, which keep "
                                            "their plain form; strings can show them",
                                 .values = FB_JSON("{so sI}", "characters", fb_examples_to_json(&substituter->split),
                                                   "count", (json_int_t)substituter->split.count),
                             });
}
