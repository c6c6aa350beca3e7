#include "linebreak/linebreak.h"

#include "base/array.h"
#include "unicode/unicode.h"

#include <stdlib.h>
#include <string.h>

/* A line can be wider than its estimate: it loses kerning or a ligature, or gains a hyphen. It is then shortened and
 * laid out again. The limit on retries keeps the time linear. */
enum { MAX_RETRIES = 4 };

typedef struct line_breaker {
    const fb_paragraph *paragraph;
    const fb_line_sink *sink;
    const uint8_t *boundaries;
    size_t cut_word_end; /* The end of the last word that was too wide. */
    double widest_word;
} line_breaker;

/* Such a space is dropped at the end of a line. No-break spaces are not. */
static bool is_breaking_space(uint32_t codepoint) {
    enum { FIGURE_SPACE = 0x2007, ZERO_WIDTH_SPACE = 0x200b, IDEOGRAPHIC_SPACE = 0x3000 };
    return codepoint == ' ' || codepoint == IDEOGRAPHIC_SPACE ||
           (codepoint >= 0x2000 && codepoint <= ZERO_WIDTH_SPACE && codepoint != FIGURE_SPACE);
}

/* The index of the first character from `start` that is not a space, or the paragraph's count. */
static size_t skip_spaces(const fb_paragraph *paragraph, size_t start) {
    while (start < paragraph->count && is_breaking_space(paragraph->codepoints[start])) start++;
    return start;
}

static fb_line_range trim_line(const fb_paragraph *paragraph, size_t start, size_t end) {
    bool is_hyphenated =
        !paragraph->break_characters && end < paragraph->count && paragraph->codepoints[end - 1] == FB_SOFT_HYPHEN;
    while (end > start && is_breaking_space(paragraph->codepoints[end - 1])) end--;
    return (fb_line_range){start, end, is_hyphenated};
}

/* Whether a line may start at `index`. A space or a soft hyphen stays on the line before. */
static bool is_boundary(const line_breaker *self, size_t index, uint8_t type) {
    uint32_t codepoint = self->paragraph->codepoints[index];
    return self->boundaries[index] & type && !is_breaking_space(codepoint) && codepoint != FB_SOFT_HYPHEN;
}

/* The last boundary in (first, end), or 0. */
static size_t find_previous_boundary(const line_breaker *self, size_t first, size_t end, uint8_t type) {
    for (size_t i = end; i-- > first + 1;)
        if (is_boundary(self, i, type)) return i;
    return 0;
}

/* The first boundary after `index`, or the paragraph's count. */
static size_t find_next_boundary(const line_breaker *self, size_t index, uint8_t type) {
    do index++;
    while (index < self->paragraph->count && !is_boundary(self, index, type));
    return index;
}

/* The index of the first character that exceeds max_width on a line from `start`, or the paragraph's count. */
static size_t find_overflow(const fb_paragraph *paragraph, size_t start) {
    double pen = paragraph->kernings ? -paragraph->kernings[start] : 0;
    for (size_t i = start; i < paragraph->count; i++) {
        pen += paragraph->advances[i];
        if (!fb_fits_width(pen, paragraph->max_width) && !is_breaking_space(paragraph->codepoints[i])) return i;
    }
    return paragraph->count;
}

/* The same ranges as in the text modules. */
static bool is_ideographic(uint32_t codepoint) {
    return (codepoint >= 0x3000 && codepoint <= 0x9fff) || (codepoint >= 0xff00 && codepoint <= 0xff7f);
}

static bool has_ideograph(const fb_paragraph *paragraph, size_t start, size_t end) {
    for (size_t i = start; i < end; i++)
        if (is_ideographic(paragraph->codepoints[i])) return true;
    return false;
}

static bool add_line(const line_breaker *self, size_t start, size_t end, double *width) {
    return self->sink->add_line(self->sink->context, trim_line(self->paragraph, start, end), width);
}

/* Adds the line that begins at `start`, and sets *end to the start of the next. */
static bool add_longest_line(line_breaker *self, size_t start, size_t *end) {
    const fb_paragraph *paragraph = self->paragraph;
    size_t first = skip_spaces(paragraph, start), overflow = find_overflow(paragraph, start);
    size_t limit = overflow + 1; /* The line ends before this index. */
    for (int retries = 0;; retries++) {
        bool is_last = retries >= MAX_RETRIES, is_new_word = false;
        *end =
            limit > paragraph->count ? paragraph->count : find_previous_boundary(self, first, limit, FB_BOUNDARY_LINE);
        if (*end == 0 && first >= self->cut_word_end) *end = find_next_boundary(self, first, FB_BOUNDARY_LINE);
        if (*end > 0)
            is_new_word = first >= self->cut_word_end && !find_previous_boundary(self, first, *end, FB_BOUNDARY_LINE);
        else if (!(*end = find_previous_boundary(self, first, limit, FB_BOUNDARY_GRAPHEME))) {
            *end = find_next_boundary(self, first, FB_BOUNDARY_GRAPHEME);
            is_last = true;
        }
        double width = 0;
        if (!add_line(self, start, *end, &width)) return false;
        if (fb_fits_width(width, paragraph->max_width)) return true;
        if (is_new_word) {
            self->cut_word_end = *end;
            if (!paragraph->break_characters || !has_ideograph(paragraph, first, *end))
                self->widest_word = FB_MAX(self->widest_word, width);
        } else if (is_last)
            return true;
        self->sink->remove_last_line(self->sink->context);
        limit = FB_MIN(limit, *end);
    }
}

/* Whether each character is a grapheme cluster and none is an ideograph: Latin, Greek, Cyrillic and punctuation. */
static bool is_simple_text(const fb_paragraph *paragraph) {
    for (size_t i = 0; i < paragraph->count; i++) {
        uint32_t codepoint = paragraph->codepoints[i];
        if (codepoint >= 0x300 && !(codepoint >= 0x370 && codepoint <= 0x482) &&
            !(codepoint >= 0x2010 && codepoint <= 0x2027))
            return false;
    }
    return true;
}

static bool is_break_character(const fb_paragraph *paragraph, uint32_t codepoint) {
    for (const uint32_t *character = paragraph->break_characters; *character; character++)
        if (*character == codepoint) return true;
    return false;
}

static bool find_boundaries(const fb_paragraph *paragraph, uint8_t *boundaries) {
    const uint32_t *text = paragraph->codepoints;
    if (paragraph->break_characters && is_simple_text(paragraph))
        memset(boundaries, FB_BOUNDARY_GRAPHEME, paragraph->count);
    else if (!fb_find_boundaries(text, paragraph->count, boundaries))
        return false;
    for (size_t i = 1; paragraph->break_characters && i < paragraph->count; i++) {
        bool follows_deferred_break = boundaries[i - 1] & FB_BOUNDARY_LINE && is_breaking_space(text[i - 1]);
        if (is_break_character(paragraph, text[i - 1]) || follows_deferred_break)
            boundaries[i] |= FB_BOUNDARY_LINE;
        else if (!paragraph->breaks_at_ideographs || !has_ideograph(paragraph, i - 1, i + 1))
            boundaries[i] &= (uint8_t)~FB_BOUNDARY_LINE;
    }
    return true;
}

bool fb_break_lines(const fb_paragraph *paragraph, const fb_line_sink *sink, double *widest_word) {
    line_breaker self = {.paragraph = paragraph, .sink = sink};
    double width = 0;
    *widest_word = 0;
    if (skip_spaces(paragraph, 0) == paragraph->count) return sink->add_line(sink->context, (fb_line_range){0}, &width);
    /* Most paragraphs fit, and need no boundaries. */
    if (find_overflow(paragraph, 0) == paragraph->count) return add_line(&self, 0, paragraph->count, &width);
    uint8_t *boundaries = malloc(paragraph->count);
    bool ok = boundaries && find_boundaries(paragraph, boundaries);
    self.boundaries = boundaries;
    for (size_t start = 0; ok && start < paragraph->count;) ok = add_longest_line(&self, start, &start);
    free(boundaries);
    *widest_word = self.widest_word;
    return ok;
}
