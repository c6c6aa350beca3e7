/* Classifies characters by how much shaping they need. */
#include "markup/shaping_level.h"

#include "base/utf8.h"
#include "unicode/invisible.h"

#include <hb.h>
#include <stdlib.h>
#include <string.h>

/* Any other script is shaped, which is always correct. Private-use characters have the unknown script. */
static bool is_simple_script(hb_script_t script) {
    static const hb_script_t scripts[] = {
        HB_SCRIPT_COMMON,   HB_SCRIPT_INHERITED, HB_SCRIPT_LATIN,    HB_SCRIPT_GREEK,    HB_SCRIPT_CYRILLIC,
        HB_SCRIPT_ARMENIAN, HB_SCRIPT_GEORGIAN,  HB_SCRIPT_HAN,      HB_SCRIPT_HIRAGANA, HB_SCRIPT_KATAKANA,
        HB_SCRIPT_BOPOMOFO, HB_SCRIPT_HANGUL,    HB_SCRIPT_ETHIOPIC, HB_SCRIPT_CHEROKEE, HB_SCRIPT_CANADIAN_SYLLABICS,
        HB_SCRIPT_YI,       HB_SCRIPT_BRAILLE,   HB_SCRIPT_UNKNOWN};
    for (size_t i = 0; i < FB_COUNT_OF(scripts); i++)
        if (scripts[i] == script) return true;
    return false;
}

fb_shaping_level fb_get_shaping_level(uint32_t codepoint) {
    /* The right-to-left blocks, whose punctuation has no script, those of South-East Asia, and the bidi controls. */
    static const fb_range shaped[] = {
        {0x590, 0xe3a}, {0xe40, 0x109f}, {0x200f, 0x200f}, {0x202a, 0x202e}, {0x2066, 0x2069}};
    /* Hangul jamo, half-width voicing marks, and the supplementary planes, which some engines cannot address. */
    static const fb_range clustered[] = {
        {0x1100, 0x11ff}, {0xa960, 0xa97f}, {0xd7b0, 0xd7ff}, {0xff9e, 0xff9f}, {0x10000, FB_MAX_CODEPOINT}};
    if (codepoint >= ' ' && codepoint <= '~') return FB_SHAPING_NONE;
    if (fb_is_in_ranges(codepoint, shaped, FB_COUNT_OF(shaped))) return FB_SHAPING_FULL;
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    if (!is_simple_script(hb_unicode_script(unicode, codepoint))) return FB_SHAPING_FULL;
    hb_unicode_general_category_t category = hb_unicode_general_category(unicode, codepoint);
    bool is_mark = category >= HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK &&
                   category <= HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
    if (is_mark || fb_is_invisible(codepoint) || fb_is_in_ranges(codepoint, clustered, FB_COUNT_OF(clustered)))
        return FB_SHAPING_CLUSTER;
    return FB_SHAPING_NONE;
}

fb_shaping_level fb_get_text_shaping_level(const char *text, const fb_repertoire *repertoire) {
    fb_shaping_level highest = FB_SHAPING_NONE;
    for (size_t at = 0, size = strlen(text); at < size && highest != FB_SHAPING_FULL;) {
        uint32_t codepoint = 0;
        at += fb_utf8_decode(text + at, size - at, &codepoint);
        if (codepoint == '\n' || codepoint == '\t') continue;
        fb_shaping_level level = fb_get_shaping_level(codepoint);
        if (level == FB_SHAPING_NONE && !fb_find_character(repertoire, codepoint)) level = FB_SHAPING_CLUSTER;
        highest = FB_MAX(highest, level);
    }
    return highest;
}

bool fb_add_plain_characters(const fb_strings *strings, fb_ranges *codepoints) {
    bool *seen = fb_allocate(UINT16_MAX + 1, sizeof *seen), ok = seen && fb_ranges_add(codepoints, ' ', ' ');
    for (size_t i = 0; ok && i < strings->count; i++) {
        const char *text = strings->items[i].text;
        for (size_t at = 0, size = strlen(text); ok && at < size;) {
            uint32_t codepoint = 0;
            at += fb_utf8_decode(text + at, size - at, &codepoint);
            if (codepoint > UINT16_MAX || seen[codepoint]) continue;
            seen[codepoint] = true;
            if (fb_get_shaping_level(codepoint) == FB_SHAPING_NONE)
                ok = fb_ranges_add(codepoints, codepoint, codepoint);
        }
    }
    free(seen);
    return ok;
}
