/* Finds a text's missing characters, and its first word whose letters come from two fonts. */
#include "base/utf8.h"
#include "boxes/measure.h"

#include <hb.h>
#include <string.h>

/* How far a word is extended on each side of the change of font, since some scripts have no spaces. */
enum { MAX_CONTEXT_CHARACTERS = 16 };

void fb_add_missing_character(fb_message_details *details, uint32_t codepoint) {
    if (details->missing_count > FB_MAX_LISTED_MISSING) return;
    for (uint32_t i = 0; i < details->missing_count; i++)
        if (details->missing[i] == codepoint) return;
    if (details->missing_count < FB_MAX_LISTED_MISSING) details->missing[details->missing_count] = codepoint;
    details->missing_count++;
}

/* Returns the character at *at, or 0 at the end of the text, and advances *at. */
static uint32_t read_character(const char *text, size_t *at) {
    uint32_t codepoint = 0;
    *at += text[*at] ? fb_utf8_decode(text + *at, strnlen(text + *at, 4), &codepoint) : 0;
    return codepoint;
}

/* The script of the letter or mark at `at`, or HB_SCRIPT_INVALID for any other character. */
static hb_script_t get_letter_script(const char *text, size_t at) {
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    uint32_t codepoint = read_character(text, &at);
    hb_unicode_general_category_t category = hb_unicode_general_category(unicode, codepoint);
    bool is_letter_or_mark = category >= HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER &&
                             category <= HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
    return is_letter_or_mark ? hb_unicode_script(unicode, codepoint) : HB_SCRIPT_INVALID;
}

static bool continues_word(const char *text, size_t at, hb_script_t script) {
    hb_script_t other = get_letter_script(text, at);
    return other == script || other == HB_SCRIPT_INHERITED;
}

/* Records the word if the adjacent characters at two offsets, which have different fonts, are in one. A change of
 * script, as from Latin to Japanese, is expected to change the font. */
static bool record_mixed_word(const char *text, size_t first, size_t second, fb_message_details *details) {
    size_t start = FB_MIN(first, second), end = FB_MAX(first, second);
    hb_script_t script = get_letter_script(text, start);
    if (script == HB_SCRIPT_INVALID || script == HB_SCRIPT_COMMON || !continues_word(text, end, script)) return false;
    for (int i = 0; i < MAX_CONTEXT_CHARACTERS && continues_word(text, end, script); i++) read_character(text, &end);
    for (int i = 0; i < MAX_CONTEXT_CHARACTERS && start > 0; i++) {
        size_t previous = start - 1;
        while (((uint8_t)text[previous] & 0xc0) == 0x80) previous--;
        if (!continues_word(text, previous, script)) break;
        start = previous;
    }
    details->mixed_word_start = (uint32_t)start;
    details->mixed_word_end = (uint32_t)end;
    return true;
}

static void find_mixed_word_in_message(const fb_repertoire *repertoire, const char *text, fb_message_details *details) {
    uint32_t previous_font = FB_ICON_FONT;
    for (size_t at = 0, previous = 0; text[at];) {
        size_t start = at;
        const fb_character *character = fb_find_character(repertoire, read_character(text, &at));
        uint32_t font = character ? repertoire->glyphs.items[character->glyph].font : FB_ICON_FONT;
        if (font != previous_font && font != FB_ICON_FONT && previous_font != FB_ICON_FONT &&
            record_mixed_word(text, previous, start, details))
            return;
        previous_font = font;
        previous = start;
    }
}

static void find_mixed_word_in_string(const fb_baked_font *font, const fb_string *string, fb_message_details *details) {
    const fb_shaped *shaped = &font->repertoire.shaped;
    const fb_glyph_id *ids = font->repertoire.glyphs.items;
    size_t index = (size_t)(string - font->params->style.strings.items);
    for (size_t line = index ? shaped->lines_ends.items[index - 1] : 0; line < shaped->lines_ends.items[index]; line++)
        for (size_t i = (line ? shaped->lines.items[line - 1].glyphs_end : 0) + 1;
             i < shaped->lines.items[line].glyphs_end; i++) {
            const fb_shaped_glyph *left = &shaped->glyphs.items[i - 1], *right = left + 1;
            fb_glyph_id a = ids[left->glyph], b = ids[right->glyph];
            if (a.font != b.font && a.index && b.index && !fb_glyph_is_icon(a) && !fb_glyph_is_icon(b) &&
                record_mixed_word(string->text, left->offset, right->offset, details))
                return;
        }
}

void fb_check_message_characters(const fb_baked_font *font, const fb_keyed_text *text, fb_message_details *details) {
    const fb_ranges *missing = &font->repertoire.missing_in_strings;
    for (size_t at = 0; text->string && missing->count > 0 && text->text[at];) {
        uint32_t codepoint = read_character(text->text, &at);
        if (fb_ranges_contain(missing, codepoint)) fb_add_missing_character(details, codepoint);
    }
    if (font->params->style.fallback.count == 0) return;
    if (text->string)
        find_mixed_word_in_string(font, text->string, details);
    else if (details->font_mask & (details->font_mask - 1))
        find_mixed_word_in_message(&font->repertoire, text->text, details);
}
