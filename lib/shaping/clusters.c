/* Finds the clusters that must come from one font, and whether each is text or emoji. */
#include "shaping/line.h"
#include "unicode/invisible.h"

enum {
    FIRST_MARK = 0x300,
    NON_JOINER = 0x200c,
    JOINER = 0x200d,
    KEYCAP = 0x20e3,
    TEXT_SELECTOR = 0xfe0e,
    EMOJI_SELECTOR = 0xfe0f
};

/* Approximates the Emoji_Presentation property: it includes the entire pictograph blocks. */
static bool is_emoji_by_default(uint32_t codepoint) {
    static const fb_range ranges[] = {{0x231a, 0x231b}, {0x23e9, 0x23ec},   {0x23f0, 0x23f0},   {0x23f3, 0x23f3},
                                      {0x25fd, 0x25fe}, {0x2614, 0x2615},   {0x2648, 0x2653},   {0x267f, 0x267f},
                                      {0x2693, 0x2693}, {0x26a1, 0x26a1},   {0x26aa, 0x26ab},   {0x26bd, 0x26be},
                                      {0x26c4, 0x26c5}, {0x26ce, 0x26ce},   {0x26d4, 0x26d4},   {0x26ea, 0x26ea},
                                      {0x26f2, 0x26f3}, {0x26f5, 0x26f5},   {0x26fa, 0x26fa},   {0x26fd, 0x26fd},
                                      {0x2705, 0x2705}, {0x270a, 0x270b},   {0x2728, 0x2728},   {0x274c, 0x274c},
                                      {0x274e, 0x274e}, {0x2753, 0x2755},   {0x2757, 0x2757},   {0x2795, 0x2797},
                                      {0x27b0, 0x27b0}, {0x27bf, 0x27bf},   {0x2b1b, 0x2b1c},   {0x2b50, 0x2b50},
                                      {0x2b55, 0x2b55}, {0x1f004, 0x1f004}, {0x1f0cf, 0x1f0cf}, {0x1f18e, 0x1faff}};
    return fb_is_in_ranges(codepoint, ranges, FB_COUNT_OF(ranges));
}

static bool is_regional_indicator(uint32_t codepoint) { return codepoint >= 0x1f1e6 && codepoint <= 0x1f1ff; }

static hb_unicode_general_category_t get_category(uint32_t codepoint) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), codepoint);
}

static bool extends_cluster(uint32_t previous, uint32_t codepoint) {
    /* Hangul vowels and finals, joiners, half-width voicing marks, skin tones and tags. */
    static const fb_range others[] = {
        {0x1160, 0x11ff}, {NON_JOINER, JOINER}, {0xff9e, 0xff9f}, {0x1f3fb, 0x1f3ff}, {0xe0020, 0xe007f}};
    if (codepoint < FIRST_MARK) return false;
    hb_unicode_general_category_t category = get_category(codepoint);
    if (category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
        category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK || category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK)
        return true;
    bool is_pictograph = category == HB_UNICODE_GENERAL_CATEGORY_OTHER_SYMBOL || is_emoji_by_default(codepoint);
    return (previous == JOINER && is_pictograph) || fb_is_in_ranges(codepoint, others, FB_COUNT_OF(others));
}

uint32_t fb_find_mark_overflow(const uint32_t *text, uint32_t count) {
    for (uint32_t i = 1, mark_count = 0; count > FB_MAX_STACKED_MARKS && i < count; i++) {
        mark_count = extends_cluster(text[i - 1], text[i]) || fb_is_ignorable(text[i]) ? mark_count + 1 : 0;
        if (mark_count > FB_MAX_STACKED_MARKS) return i;
    }
    return count;
}

uint32_t fb_get_cluster_length(const uint32_t *text, size_t count) {
    uint32_t length = count > 1 && is_regional_indicator(text[0]) && is_regional_indicator(text[1]) ? 2 : 1;
    while (length < count && extends_cluster(text[length - 1], text[length])) length++;
    return length;
}

fb_presentation fb_get_cluster_presentation(const uint32_t *cluster, size_t length) {
    fb_presentation presentation = FB_PRESENT_ANY;
    for (size_t i = 0; i < length; i++) {
        if (cluster[i] == TEXT_SELECTOR) return FB_PRESENT_TEXT;
        if (cluster[i] == EMOJI_SELECTOR || cluster[i] == KEYCAP || is_emoji_by_default(cluster[i]))
            presentation = FB_PRESENT_EMOJI;
    }
    return presentation;
}

static bool has_nominal_glyph(const fb_face *face, uint32_t codepoint) {
    hb_codepoint_t glyph = 0;
    return hb_font_get_nominal_glyph(face->hb, codepoint, &glyph);
}

static bool covers_character(const fb_face *face, uint32_t codepoint) {
    if (fb_is_ignorable(codepoint)) return true;
    while (!has_nominal_glyph(face, codepoint)) {
        hb_codepoint_t base = 0, mark = 0;
        if (!hb_unicode_decompose(hb_unicode_funcs_get_default(), codepoint, &base, &mark)) return false;
        if (mark && !has_nominal_glyph(face, mark)) return false;
        codepoint = base;
    }
    return true;
}

bool fb_face_covers(const fb_face *face, const uint32_t *cluster, size_t length) {
    for (size_t i = 0; i < length;) {
        hb_codepoint_t codepoint = cluster[i++], composed = 0;
        while (i < length && hb_unicode_compose(hb_unicode_funcs_get_default(), codepoint, cluster[i], &composed)) {
            codepoint = composed;
            i++;
        }
        if (!covers_character(face, codepoint)) return false;
    }
    return true;
}
