#include "font/spacing.h"

#include "unicode/invisible.h"

#include <hb.h>

enum { TATWEEL = 0x640, FIRST_ARABIC_VOWEL = 0x64b, LAST_ARABIC_VOWEL = 0x655, SUPERSCRIPT_ALEF = 0x670 };

/* The cursive scripts, and those whose letters hang from one line. */
static const struct {
    hb_script_t script;
    const char *name;
} joined_scripts[] = {
    {HB_SCRIPT_ARABIC, "Arabic"},
    {HB_SCRIPT_SYRIAC, "Syriac"},
    {HB_SCRIPT_NKO, "N'Ko"},
    {HB_SCRIPT_MANDAIC, "Mandaic"},
    {HB_SCRIPT_ADLAM, "Adlam"},
    {HB_SCRIPT_HANIFI_ROHINGYA, "Hanifi Rohingya"},
    {HB_SCRIPT_MONGOLIAN, "Mongolian"},
    {HB_SCRIPT_PHAGS_PA, "Phags-pa"},
    {HB_SCRIPT_MANICHAEAN, "Manichaean"},
    {HB_SCRIPT_PSALTER_PAHLAVI, "Psalter Pahlavi"},
    {HB_SCRIPT_SOGDIAN, "Sogdian"},
    {HB_SCRIPT_DEVANAGARI, "Devanagari"},
    {HB_SCRIPT_BENGALI, "Bengali"},
    {HB_SCRIPT_GURMUKHI, "Gurmukhi"},
    {HB_SCRIPT_SYLOTI_NAGRI, "Syloti Nagri"},
    {HB_SCRIPT_OGHAM, "Ogham"},
};

static hb_unicode_general_category_t get_category(uint32_t codepoint) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), codepoint);
}

static bool is_mark(uint32_t codepoint) {
    hb_unicode_general_category_t category = get_category(codepoint);
    return category >= HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK &&
           category <= HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
}

/* Unicode gives the tatweel and the vowels no script, because Syriac has them too. */
static hb_script_t get_script(uint32_t codepoint) {
    bool is_vowel = codepoint >= FIRST_ARABIC_VOWEL && codepoint <= LAST_ARABIC_VOWEL;
    if (is_vowel || codepoint == TATWEEL || codepoint == SUPERSCRIPT_ALEF) return HB_SCRIPT_ARABIC;
    return hb_unicode_script(hb_unicode_funcs_get_default(), codepoint);
}

static const char *find_joined_script_name(uint32_t script) {
    for (size_t i = 0; i < FB_COUNT_OF(joined_scripts); i++)
        if (joined_scripts[i].script == script) return joined_scripts[i].name;
    return NULL;
}

bool fb_script_joins(uint32_t script) { return find_joined_script_name(script) != NULL; }

const char *fb_get_joined_script(uint32_t codepoint) {
    hb_unicode_general_category_t category = get_category(codepoint);
    bool is_letter_or_mark = category >= HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER &&
                             category <= HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
    return is_letter_or_mark ? find_joined_script_name(get_script(codepoint)) : NULL;
}

fb_tracking fb_get_tracking(uint32_t codepoint) {
    if (fb_is_invisible(codepoint) || fb_get_joined_script(codepoint)) return FB_TRACK_NEVER;
    if (!is_mark(codepoint)) return FB_TRACK_AFTER;
    /* From left to right, the mark of a right-to-left script comes before its letter, so no gap separates them. */
    bool backwards = hb_script_get_horizontal_direction(get_script(codepoint)) == HB_DIRECTION_RTL;
    return backwards ? FB_TRACK_NEVER : FB_TRACK_BACK;
}

bool fb_is_equal_digit(const fb_repertoire *repertoire, fb_glyph_id glyph) {
    for (const fb_glyph_id *digit = repertoire->digits; digit < repertoire->digits + repertoire->digit_count; digit++)
        if (digit->font == glyph.font && digit->index == glyph.index && !glyph.synthetic_space) return true;
    return false;
}
