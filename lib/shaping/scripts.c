/* Detects the scripts and emoji sequences that are drawn incorrectly without shaping. */
#include "diagnostics/diagnostic.h"
#include "font/face.h"
#include "shaping/shaping.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_HEBREW = 0x590 }; /* No code point below it needs shaping. */

/* Every other right-to-left script needs shaping too, and is named by its ISO 15924 code. */
static const struct {
    hb_script_t script;
    const char *name;
} shaped_scripts[] = {
    {HB_SCRIPT_ARABIC, "Arabic"},
    {HB_SCRIPT_HEBREW, "Hebrew"},
    {HB_SCRIPT_SYRIAC, "Syriac"},
    {HB_SCRIPT_THAANA, "Thaana"},
    {HB_SCRIPT_NKO, "N'Ko"},
    {HB_SCRIPT_ADLAM, "Adlam"},
    {HB_SCRIPT_DEVANAGARI, "Devanagari"},
    {HB_SCRIPT_BENGALI, "Bengali"},
    {HB_SCRIPT_GURMUKHI, "Gurmukhi"},
    {HB_SCRIPT_GUJARATI, "Gujarati"},
    {HB_SCRIPT_ORIYA, "Odia"},
    {HB_SCRIPT_TAMIL, "Tamil"},
    {HB_SCRIPT_TELUGU, "Telugu"},
    {HB_SCRIPT_KANNADA, "Kannada"},
    {HB_SCRIPT_MALAYALAM, "Malayalam"},
    {HB_SCRIPT_SINHALA, "Sinhala"},
    {HB_SCRIPT_THAI, "Thai"},
    {HB_SCRIPT_LAO, "Lao"},
    {HB_SCRIPT_TIBETAN, "Tibetan"},
    {HB_SCRIPT_MYANMAR, "Myanmar"},
    {HB_SCRIPT_KHMER, "Khmer"},
    {HB_SCRIPT_MONGOLIAN, "Mongolian"},
    {HB_SCRIPT_BALINESE, "Balinese"},
    {HB_SCRIPT_JAVANESE, "Javanese"},
    {HB_SCRIPT_SUNDANESE, "Sundanese"},
    {HB_SCRIPT_TAI_THAM, "Tai Tham"},
    {HB_SCRIPT_CHAM, "Cham"},
    {HB_SCRIPT_CHAKMA, "Chakma"},
    {HB_SCRIPT_MEETEI_MAYEK, "Meetei Mayek"},
};

bool fb_script_needs_shaping(uint32_t script) {
    for (size_t i = 0; i < FB_COUNT_OF(shaped_scripts); i++)
        if (shaped_scripts[i].script == (hb_script_t)script) return true;
    return hb_script_get_horizontal_direction((hb_script_t)script) == HB_DIRECTION_RTL;
}

static void add_name_if_shaped(hb_script_t script, fb_examples *names) {
    for (size_t i = 0; i < FB_COUNT_OF(shaped_scripts); i++) {
        if (shaped_scripts[i].script != script) continue;
        fb_examples_add(names, shaped_scripts[i].name);
        return;
    }
    char code[5] = "";
    hb_tag_to_string(hb_script_to_iso15924_tag(script), code);
    if (hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL) fb_examples_add(names, code);
}

/* A script's digits and punctuation need no shaping. Of these scripts, only Adlam has letter case. */
static bool is_letter(hb_unicode_funcs_t *unicode, uint32_t codepoint) {
    hb_unicode_general_category_t category = hb_unicode_general_category(unicode, codepoint);
    return category == HB_UNICODE_GENERAL_CATEGORY_OTHER_LETTER ||
           category == HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER;
}

/* The role of a character in an emoji sequence (UTS #51). */
typedef enum emoji_role {
    NO_ROLE,
    PICTOGRAPH,
    REGIONAL_INDICATOR,
    SKIN_TONE,
    JOINER,
    KEYCAP,
    FLAG_TAG,
    ROLE_COUNT
} emoji_role;

enum { EMOJI_SELECTOR = 0xfe0f };

/* The first matching range applies. Pictographs are identified by their blocks. */
static const struct {
    fb_range range;
    emoji_role role;
} emoji_roles[] = {
    {{0x200d, 0x200d}, JOINER},
    {{0x20e3, 0x20e3}, KEYCAP},
    {{0x1f3fb, 0x1f3ff}, SKIN_TONE},
    {{0xe007f, 0xe007f}, FLAG_TAG},
    {{0x1f1e6, 0x1f1ff}, REGIONAL_INDICATOR},
    {{0x2194, 0x2195}, PICTOGRAPH},
    {{0x2600, 0x27bf}, PICTOGRAPH},
    {{0x2b1b, 0x2b1b}, PICTOGRAPH},
    {{0x1f300, 0x1faff}, PICTOGRAPH},
};

static emoji_role get_emoji_role(uint32_t codepoint) {
    for (size_t i = 0; i < FB_COUNT_OF(emoji_roles); i++)
        if (codepoint >= emoji_roles[i].range.first && codepoint <= emoji_roles[i].range.last)
            return emoji_roles[i].role;
    return NO_ROLE;
}

/* A charset has no sequences, so this looks for the characters that each kind of sequence requires. */
static void add_emoji_sequence_names(const fb_ranges *charset, fb_examples *names) {
    bool has_role[ROLE_COUNT] = {false};
    for (const fb_range *range = charset->items; charset->count && range < charset->items + charset->count; range++)
        for (uint32_t codepoint = range->first; codepoint <= range->last; codepoint++)
            has_role[get_emoji_role(codepoint)] = true;
    if (has_role[REGIONAL_INDICATOR] || (has_role[FLAG_TAG] && has_role[PICTOGRAPH]))
        fb_examples_add(names, "emoji flags");
    if (has_role[SKIN_TONE] && has_role[PICTOGRAPH]) fb_examples_add(names, "emoji skin tones");
    if (has_role[JOINER] && has_role[PICTOGRAPH]) fb_examples_add(names, "joined emoji");
    if (has_role[KEYCAP]) fb_examples_add(names, "emoji keycaps");
}

static bool continues_sequence(emoji_role previous, emoji_role role) {
    return role == KEYCAP || role == FLAG_TAG || (role == REGIONAL_INDICATOR && previous == REGIONAL_INDICATOR) ||
           (role == SKIN_TONE && previous == PICTOGRAPH) || (role == PICTOGRAPH && previous == JOINER);
}

/* Adds the name of the first script or emoji sequence in `text` that needs shaping, if there is one. */
static void add_first_shaped_name(const char *text, fb_examples *names) {
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    emoji_role previous = NO_ROLE;
    hb_script_t simple_script = HB_SCRIPT_INVALID; /* The last script that was found to need no shaping. */
    for (size_t at = 0, size = strlen(text); at < size && names->count == 0;) {
        uint32_t codepoint = 0;
        at += fb_utf8_decode(text + at, size - at, &codepoint);
        if (codepoint == EMOJI_SELECTOR) continue;
        emoji_role role = codepoint < FIRST_HEBREW ? NO_ROLE : get_emoji_role(codepoint);
        if (continues_sequence(previous, role)) fb_examples_add(names, "an emoji sequence");
        previous = role == JOINER && previous != PICTOGRAPH ? NO_ROLE : role;
        if (codepoint < FIRST_HEBREW || !is_letter(unicode, codepoint)) continue;
        hb_script_t script = hb_unicode_script(unicode, codepoint);
        if (script != simple_script) add_name_if_shaped(script, names);
        simple_script = script;
    }
}

bool fb_find_shaping_need(const fb_translation *translation, size_t *entry, fb_examples *need) {
    for (*entry = 0; *entry < fb_translation_count(translation); ++*entry) {
        add_first_shaped_name(fb_translation_text(translation, *entry), need);
        if (need->count > 0) return true;
    }
    return false;
}

bool fb_translation_advise_shaping(const fb_translation *translation, const char *how, char advice[FB_ADVICE_SIZE]) {
    enum { SHOWN_NAME_BYTES = 200 };
    fb_examples need = {0};
    size_t entry = 0;
    if (fb_translation_is_shaped(translation) || !fb_find_shaping_need(translation, &entry, &need)) return false;
    const char *name = fb_translation_file_name(translation);
    size_t line = fb_translation_line(translation, entry);
    char location[32] = "";
    if (line) snprintf(location, sizeof location, "line %zu: ", line);
    snprintf(advice, FB_ADVICE_SIZE, "%s: %s%.40s comes out wrong when drawn one character after another; %s%.200s",
             name + strlen(name) - FB_MIN(strlen(name), SHOWN_NAME_BYTES), location, need.names[0],
             *fb_translation_key(translation, entry) ? ""
                                                     : "move the texts to a file with ids, such as PO or JSON, and ",
             how);
    fb_utf8_make_printable(advice);
    return true;
}

/* Adds the strings' scripts to `scripts`. Returns whether a string has a character of an emoji sequence. */
static bool collect_string_scripts(const fb_strings *strings, hb_set_t *scripts) {
    bool has_emoji = false;
    for (const fb_string *string = strings->items; strings->count && string < strings->items + strings->count; string++)
        for (size_t at = 0, size = strlen(string->text); at < size;) {
            uint32_t codepoint = 0;
            at += fb_utf8_decode(string->text + at, size - at, &codepoint);
            if (codepoint < FIRST_HEBREW) continue;
            hb_set_add(scripts, hb_unicode_script(hb_unicode_funcs_get_default(), codepoint));
            has_emoji |= get_emoji_role(codepoint) != NO_ROLE;
        }
    return has_emoji;
}

fb_code fb_warn_about_unshaped_scripts(const fb_selection *selection, fb_error *err) {
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    hb_set_t *seen = hb_set_create();
    fb_examples names = {0};
    /* A shaped file's characters are also in the charset, and must not cause the warning. */
    bool has_shaped_emoji = collect_string_scripts(&selection->font_set->params->style.strings, seen);
    for (size_t i = 0; i < selection->repertoire->characters.count; i++) {
        uint32_t codepoint = selection->repertoire->characters.items[i].codepoint;
        if (codepoint < FIRST_HEBREW || !is_letter(unicode, codepoint)) continue;
        hb_script_t script = hb_unicode_script(unicode, codepoint);
        if (hb_set_has(seen, script)) continue;
        hb_set_add(seen, script);
        add_name_if_shaped(script, &names);
    }
    hb_set_destroy(seen);
    if (!has_shaped_emoji) add_emoji_sequence_names(&selection->font_set->params->style.charset.codepoints, &names);
    if (names.count == 0) return FB_OK;
    return fb_report_warning(
        selection->warnings, err,
        (fb_diagnostic){
            .code = "needs_shaping",
            .field = "/charset",
            .message = "the charset holds characters that come out wrong when drawn one after another ({scripts of "
                       "count}); give the texts as strings, or their translation files with the option shape",
            .values = FB_JSON("{so sI}", "scripts", fb_examples_to_json(&names), "count", (json_int_t)names.count),
        });
}
