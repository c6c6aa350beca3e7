/* Grapheme boundaries and line break opportunities. They use ICU's root locale, whose rules are the strict ones, so
 * that text breaks alike with and without a language. */
#include "unicode/icu.h"

#include <stdlib.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

static bool mark_boundaries(UBreakIteratorType type, const UChar *text, int32_t length, uint8_t *boundaries) {
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *iterator = ubrk_open(type, "", text, length, &status);
    if (U_FAILURE(status)) return false;
    size_t index = 0;
    int32_t offset = 0;
    for (int32_t next = ubrk_next(iterator); next != UBRK_DONE && next < length; next = ubrk_next(iterator)) {
        for (; offset < next; index++) U16_FWD_1(text, offset, length);
        boundaries[index] |= type == UBRK_LINE ? FB_BOUNDARY_LINE : FB_BOUNDARY_GRAPHEME;
    }
    ubrk_close(iterator);
    return true;
}

static ULineBreak get_break_class(UChar32 codepoint) { return u_getIntPropertyValue(codepoint, UCHAR_LINE_BREAK); }

static bool is_hangul(UChar32 codepoint) { return u_getIntPropertyValue(codepoint, UCHAR_SCRIPT) == USCRIPT_HANGUL; }

/* Of a script that is written without spaces, such as Thai. */
static bool is_complex_context(UChar32 codepoint) { return get_break_class(codepoint) == U_LB_COMPLEX_CONTEXT; }

/* A letter, a digit, or a noncharacter, which represents a placeholder. */
static bool is_word_character(UChar32 codepoint) { return u_isalnum(codepoint) || U_IS_UNICODE_NONCHAR(codepoint); }

/* A Thai or Lao vowel that is written before its consonant, or a Khmer or Burmese sign that stacks the next one. */
static bool attaches_to_next(UChar32 codepoint) {
    return u_hasBinaryProperty(codepoint, UCHAR_LOGICAL_ORDER_EXCEPTION) ||
           u_getIntPropertyValue(codepoint, UCHAR_INDIC_SYLLABIC_CATEGORY) == U_INSC_INVISIBLE_STACKER;
}

/* Adjusts ICU's flags between two characters. */
static uint8_t tailor_boundary(UChar32 before, UChar32 after, uint8_t flags) {
    enum { FIRST_TAILORED_CODEPOINT = 0xe00, SOFT_HYPHEN = 0xad, ZERO_WIDTH_SPACE = 0x200b };
    if (!(flags & FB_BOUNDARY_GRAPHEME)) return 0;
    if (before < FIRST_TAILORED_CODEPOINT && after < FIRST_TAILORED_CODEPOINT) return flags;
    if (u_isWhitespace(before) || before == SOFT_HYPHEN || before == ZERO_WIDTH_SPACE) return flags;
    if (attaches_to_next(before)) return 0;
    if (is_hangul(before) || is_hangul(after)) return FB_BOUNDARY_GRAPHEME;
    /* UAX #14 joins a number or a Latin word to the Thai word next to it. */
    bool ends_run = is_complex_context(before);
    if (ends_run != is_complex_context(after) && is_word_character(ends_run ? after : before))
        return flags | FB_BOUNDARY_LINE;
    return flags;
}

bool fb_find_boundaries(const uint32_t *codepoints, size_t count, uint8_t *boundaries) {
    if (count == 0) return true;
    UChar *text = count <= INT32_MAX / U16_MAX_LENGTH ? reallocarray(NULL, count, U16_MAX_LENGTH * sizeof *text) : NULL;
    if (!text) return false;
    int32_t length = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t codepoint = codepoints[i] > UCHAR_MAX_VALUE || U_IS_SURROGATE(codepoints[i]) ? 0xfffd : codepoints[i];
        U16_APPEND_UNSAFE(text, length, codepoint);
    }
    memset(boundaries, 0, count);
    boundaries[0] = FB_BOUNDARY_GRAPHEME;
    fb_initialize_icu();
    bool ok = mark_boundaries(UBRK_CHARACTER, text, length, boundaries) &&
              mark_boundaries(UBRK_LINE, text, length, boundaries);
    for (size_t i = 1; ok && i < count; i++)
        boundaries[i] = tailor_boundary((UChar32)codepoints[i - 1], (UChar32)codepoints[i], boundaries[i]);
    free(text);
    return ok;
}
