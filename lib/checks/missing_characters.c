/* Characters that are in no font: an error if a player could see them, and otherwise a warning. */
#include "checks/checks.h"
#include "diagnostics/diagnostic.h"

#include <stdlib.h>

#define MISSING_LIST "{count} character{count? is|s are} in no font: {characters of count}"

/* Lists the missing characters that fail the bake. */
static fb_code list_required(const fb_params *params, const fb_repertoire *repertoire, fb_examples *required,
                             fb_error *err) {
    if (params->style.missing == FB_MISSING_REPORT) return FB_OK;
    fb_ranges in_text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < params->style.charset.required.count; i++)
        ok = FB_PUSH(&in_text, params->style.charset.required.items[i]);
    fb_ranges_merge(&in_text);
    for (size_t i = 0; ok && i < repertoire->missing.count; i++) {
        uint32_t codepoint = repertoire->missing.items[i];
        if (params->style.missing == FB_MISSING_FAIL || fb_ranges_contain(&in_text, codepoint) ||
            fb_ranges_contain(&repertoire->missing_in_strings, codepoint))
            fb_examples_add_codepoint(required, codepoint);
    }
    free(in_text.items);
    return ok ? FB_OK : fb_fail_memory(err);
}

static fb_diagnostic describe_missing(const fb_examples *characters, const char *message) {
    return (fb_diagnostic){.code = "missing_characters",
                           .field = "/charset",
                           .message = message,
                           .values = FB_JSON("{sI so}", "count", (json_int_t)characters->count, "characters",
                                             fb_examples_to_json(characters))};
}

fb_code fb_check_missing_characters(const fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    size_t count = repertoire->missing.count;
    bool is_empty = repertoire->characters.count == 0 && repertoire->glyphs.count <= font->params->style.notdef &&
                    font->params->style.charset.glyphs.count == 0;
    if (count == 0 && is_empty && font->params->style.charset.all_characters)
        return fb_fail(err, FB_MISSING, "/charset", "the font maps no Unicode characters; ask for glyphs by index");
    if (count == 0) return FB_OK;

    fb_examples all = {0}, required = {0};
    for (size_t i = 0; i < count; i++) fb_examples_add_codepoint(&all, repertoire->missing.items[i]);
    if (is_empty)
        return fb_report_error(
            err, FB_MISSING,
            describe_missing(&all, "nothing is left to bake, as " MISSING_LIST "; choose another font or charset"));
    fb_code code = list_required(font->params, repertoire, &required, err);
    if (code != FB_OK) return code;
    if (required.count == 0) return fb_report_warning(warnings, err, describe_missing(&all, MISSING_LIST));
    fb_diagnostic error =
        describe_missing(&required, MISSING_LIST "; add a fallback font that has {count?it|them}, or set missing to "
                                                 "\"report\"");
    error.fix = FB_JSON("{ss}", "missing", "report");
    return fb_report_error(err, FB_MISSING, error);
}
