/* The stages that do not depend on a size: glyph selection and kerning. */
#include "base/utf8.h"
#include "charset/charset.h"
#include "diagnostics/diagnostic.h"
#include "glyphs/metrics.h"
#include "kerning/kerning.h"
#include "params/boxes.h"
#include "pipeline/stages.h"
#include "preshape/preshape.h"
#include "sizing/sizing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What preshaped text may keep as it is, and the digits that a game may put into it. */
static bool list_plain_characters(const fb_params *params, fb_ranges *plain) {
    bool has_placeholders = params->style.placeholders.count > 0;
    for (size_t i = 0; !params->style.placeholders.is_set && !has_placeholders && i < params->style.strings.count; i++)
        has_placeholders = fb_has_placeholder(params->style.strings.items[i].text);
    return fb_add_plain_characters(&params->style.strings, plain) &&
           (!has_placeholders || fb_ranges_add(plain, '0', '9'));
}

/* What measuring and shortening print: sample values, the digits that stand for other values, and an ellipsis. */
static bool list_box_characters(const fb_params *params, fb_ranges *characters) {
    bool ok = !fb_params_have_boxes(params) || fb_ranges_add(characters, '0', '9');
    if (fb_params_allow_ellipsis(params))
        ok = ok && fb_ranges_add(characters, FB_ELLIPSIS, FB_ELLIPSIS) && fb_ranges_add(characters, '.', '.');
    const char *key = NULL;
    json_t *sample = NULL;
    json_object_foreach(params->style.placeholder_values, key, sample) {
        for (size_t at = 0, size = json_string_length(sample); ok && at < size;) {
            uint32_t codepoint = 0;
            at += fb_utf8_decode(json_string_value(sample) + at, size - at, &codepoint);
            ok = fb_ranges_add(characters, codepoint, codepoint);
        }
    }
    return ok;
}

fb_code fb_select_glyphs(const fb_glyph_loader *loader, fb_baked_font *font, fb_shaping_font *shaping,
                         fb_warnings *warnings, fb_error *err) {
    fb_font_set *font_set = loader->chains[0];
    fb_font_set_describe(font_set, font->faces);
    fb_ranges plain = {0};
    shaping->selection =
        (fb_selection){.font_set = font_set, .repertoire = &font->repertoire, .warnings = warnings, .optional = &plain};
    bool is_listed = (!fb_is_preshaping(font->params) || list_plain_characters(font->params, &plain)) &&
                     list_box_characters(font->params, &plain);
    fb_code code = is_listed ? fb_selection_open(&shaping->selection, err) : fb_fail_memory(err);
    shaping->selection.optional = NULL;
    free(plain.items);
    return code == FB_OK ? fb_get_wrap_metrics(loader, &shaping->wrap_metrics, err) : code;
}

void fb_close_shaping_font(fb_shaping_font *shaping) {
    free(shaping->wrap_metrics.icon_advances);
    fb_selection_close(&shaping->selection);
}

static int compare_codepoints(const void *left, const void *right) {
    return FB_COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

bool fb_list_missing_codepoints(const fb_atlas_data *atlas, fb_codepoint_list *list) {
    for (const fb_baked_font *font = atlas->fonts; font < atlas->fonts + atlas->font_count; font++)
        for (size_t i = 0; i < font->repertoire.missing.count; i++)
            if (!FB_PUSH(list, font->repertoire.missing.items[i])) return false;
    if (list->count == 0 || atlas->font_count == 1) return true;
    qsort(list->items, list->count, sizeof *list->items, compare_codepoints);
    size_t count = 1;
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i] != list->items[count - 1]) list->items[count++] = list->items[i];
    list->count = count;
    return true;
}

/* Characters that were added only through glyphs selected by index must not fail the bake. */
static fb_code find_pairs(fb_font_set *font_set, fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    fb_kerning_pairs *pairs = &font->kerning;
    fb_code code = fb_font_set_collect_kerning(font_set, repertoire, repertoire->glyphs.count, pairs, err);
    if (code != FB_LIMIT || repertoire->named_count == 0) return code;
    pairs->count = 0;
    code = fb_font_set_collect_kerning(font_set, repertoire, repertoire->unmapped_start, pairs, err);
    if (code != FB_OK) return code;
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){
                                 .code = "kerning_left_out",
                                 .field = "/kerning",
                                 .message = "the glyphs chosen by index have more kerning than a bake can hold, and "
                                            "get none; ask by character for those that need it, or turn kerning off",
                                 .fix = FB_JSON("{sb}", "kerning", false),
                             });
}

fb_code fb_find_kerning(fb_font_set *font_set, fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    if (!font->params->style.kerning) return FB_OK;
    fb_code code = fb_font_set_check_kerning(font_set, warnings, err);
    if (code == FB_OK) code = find_pairs(font_set, font, warnings, err);
    if (code == FB_OK) fb_adjust_kerning(font);
    return code;
}
