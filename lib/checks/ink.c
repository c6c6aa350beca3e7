#include "checks/checks.h"
#include "diagnostics/diagnostic.h"
#include "font/visible.h"

#include <string.h>

static size_t count_loaded_sizes(const fb_baked_font *font) {
    return fb_sizes_share_shapes(font->params) ? 1 : font->strike_count;
}

static size_t count_sizes_with_ink(const fb_baked_font *font, const fb_shapes *shapes, size_t glyph) {
    size_t count = 0;
    for (size_t strike = 0; strike < count_loaded_sizes(font); strike++)
        count += shapes->items[strike * font->repertoire.glyphs.count + glyph].memory != NULL;
    return count;
}

/* Ignores the missing-glyph box, which is glyph 0 and usually survives corruption of the font. */
static bool has_any_ink(const fb_baked_font *font, const fb_shapes *shapes) {
    const fb_repertoire *repertoire = &font->repertoire;
    for (size_t i = 0; i < repertoire->glyphs.count; i++) {
        bool is_notdef = i >= repertoire->unmapped_start && repertoire->glyphs.items[i].font == 0 &&
                         repertoire->glyphs.items[i].index == 0;
        if (!is_notdef && count_sizes_with_ink(font, shapes, i) > 0) return true;
    }
    return false;
}

static bool has_visible_characters(const fb_strings *strings) {
    for (size_t i = 0; i < strings->count; i++) {
        const char *text = strings->items[i].text;
        for (size_t offset = 0, size = strlen(text); offset < size;) {
            uint32_t codepoint = 0;
            offset += fb_utf8_decode(text + offset, size - offset, &codepoint);
            if (fb_should_have_ink(codepoint)) return true;
        }
    }
    return false;
}

fb_code fb_check_ink(const fb_baked_font *font, const fb_shapes *shapes, fb_warnings *warnings, fb_error *err) {
    const fb_repertoire *repertoire = &font->repertoire;
    fb_examples blank = {0};
    for (size_t i = 0; i < repertoire->characters.count; i++) {
        fb_character character = repertoire->characters.items[i];
        if (count_sizes_with_ink(font, shapes, character.glyph) < count_loaded_sizes(font) &&
            fb_should_have_ink(character.codepoint))
            fb_examples_add_codepoint(&blank, character.codepoint);
    }
    bool has_missing = repertoire->missing.count > 0; /* Those have their own warning. */
    if (!has_any_ink(font, shapes) &&
        (blank.count > 0 || (!has_missing && has_visible_characters(&font->params->style.strings))))
        return fb_report_error(err, FB_BAD_FONT,
                               (fb_diagnostic){
                                   .code = "no_ink",
                                   .field = "/font",
                                   .message = "no character has ink ({is_only_strings?the strings|}{characters of "
                                              "count}): the font is corrupt, leaves them blank, or needs a larger size",
                                   .values = FB_JSON("{so sI sb}", "characters", fb_examples_to_json(&blank), "count",
                                                     (json_int_t)blank.count, "is_only_strings", blank.count == 0),
                               });
    if (blank.count == 0) return FB_OK;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "blank_characters",
            .field = "/charset",
            .message = "the font has no ink for {characters of count}, so nothing is drawn there",
            .values = FB_JSON("{so sI}", "characters", fb_examples_to_json(&blank), "count", (json_int_t)blank.count),
        });
}
