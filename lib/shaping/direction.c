/* Unicode's bidirectional algorithm (UAX #9). Each line is a paragraph. */
#include "base/utf8.h"
#include "markup/markup.h"
#include "shaping/line.h"
#include "shaping/shaping.h"
#include "unicode/unicode.h"

#include <string.h>

const char *fb_get_bidi_library_version(void) { return fribidi_version_info; }

bool fb_has_right_to_left_letter(const char *text) {
    for (size_t at = 0, size = strlen(text); at < size;) {
        uint32_t codepoint = 0;
        at += fb_utf8_decode(text + at, size - at, &codepoint);
        if (codepoint > 0x7f && fb_get_letter_direction(codepoint) == FB_LETTER_RTL) return true;
    }
    return false;
}

fb_direction fb_resolve_direction(const fb_params *params, const fb_string *string) {
    fb_direction direction = string->has_direction ? string->direction : params->style.direction;
    if (direction != FB_DIRECTION_LANGUAGE) return direction;
    if (!fb_has_right_to_left_letter(string->text)) return FB_DIRECTION_LTR;
    if (!params->style.language[0]) return FB_DIRECTION_AUTO;
    return fb_is_language_rtl(params->style.language) ? FB_DIRECTION_RTL : FB_DIRECTION_LTR;
}

static bool is_all_left_to_right(const fb_line *line) {
    for (size_t i = 0; i < line->text.count; i++)
        if (line->types.items[i] & (FRIBIDI_MASK_RTL | FRIBIDI_MASK_ARABIC)) return false;
    return true;
}

/* Private-use characters have the bidi class L. An icon must take the direction of its context, so it becomes ON. */
static void make_icons_neutral(fb_line *line, const fb_icons *icons) {
    for (size_t i = 0; i < line->text.count; i++)
        if (fb_icons_find(icons, line->text.items[i]) &&
            hb_unicode_general_category(hb_unicode_funcs_get_default(), line->text.items[i]) ==
                HB_UNICODE_GENERAL_CATEGORY_PRIVATE_USE)
            line->types.items[i] = FRIBIDI_TYPE_ON;
}

static void set_marker_types(fb_line *line) {
    static const FriBidiCharType types[] = {FRIBIDI_TYPE_EN, FRIBIDI_TYPE_ET, FRIBIDI_TYPE_ON, FRIBIDI_TYPE_LTR,
                                            FRIBIDI_TYPE_ON};
    for (size_t i = 0; i < line->text.count; i++) {
        if (!fb_is_token_marker(line->text.items[i])) continue;
        line->types.items[i] = types[line->text.items[i] - FB_MARKER_NUMBER];
        if (line->text.items[i] == FB_MARKER_BRACKET) line->brackets.items[i] = fribidi_get_bracket('[');
    }
}

bool fb_line_find_levels(fb_line *line, const fb_icons *icons) {
    size_t count = line->text.count;
    line->right_to_left = line->direction == FB_DIRECTION_RTL;
    if (count == 0) return true;
    if (!FB_RESERVE(&line->types, count) || !FB_RESERVE(&line->brackets, count) || !FB_RESERVE(&line->levels, count))
        return false;
    FriBidiStrIndex length = (FriBidiStrIndex)count;
    fribidi_get_bidi_types(line->text.items, length, line->types.items);
    memset(line->levels.items, 0, count * sizeof *line->levels.items);
    if (!line->right_to_left && is_all_left_to_right(line)) return true;
    make_icons_neutral(line, icons);
    fribidi_get_bracket_types(line->text.items, length, line->types.items, line->brackets.items);
    if (line->has_token_markers) set_marker_types(line);
    FriBidiParType direction = line->right_to_left                   ? FRIBIDI_PAR_RTL
                               : line->direction == FB_DIRECTION_LTR ? FRIBIDI_PAR_LTR
                                                                     : FRIBIDI_PAR_ON;
    if (!fribidi_get_par_embedding_levels_ex(line->types.items, line->brackets.items, length, &direction,
                                             line->levels.items))
        return false;
    line->right_to_left = FRIBIDI_IS_RTL(direction);
    return true;
}

static void reverse_runs(fb_line_run *first, fb_line_run *last) {
    for (; first < last; first++, last--) {
        fb_line_run swapped = *first;
        *first = *last;
        *last = swapped;
    }
}

/* Rule L2: from the highest level down to 1, reverse each sequence of runs of that level or higher. */
void fb_line_order_runs(fb_line *line) {
    fb_line_run *runs = line->runs.items;
    FriBidiLevel highest = 0;
    for (size_t i = 0; i < line->runs.count; i++)
        if (runs[i].level > highest) highest = runs[i].level;
    for (FriBidiLevel level = highest; level > 0; level--)
        for (size_t start = 0, end = 0; start < line->runs.count; start = end + 1) {
            end = start;
            while (end < line->runs.count && runs[end].level >= level) end++;
            if (end > start) reverse_runs(&runs[start], &runs[end - 1]);
        }
}
