/* The greedy line breaker, for shaped strings and for fb_text. It works in logical order. Lengths are pixels. */
#ifndef FB_LINEBREAK_LINEBREAK_H
#define FB_LINEBREAK_LINEBREAK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FB_SOFT_HYPHEN = 0xad };

/* Text without line ends. Each array has `count` elements. */
typedef struct fb_paragraph {
    const uint32_t *codepoints;
    const double *advances; /* In the unbroken paragraph. A cluster's is at its first character. */
    const double *kernings; /* The part of each advance that is lost at the start of a line, or NULL. */
    size_t count;
    double max_width;
    /* NULL for UAX #14. Otherwise an engine's simpler rule, which adds no hyphen: a line may end after one of these
     * characters, which end with 0. A word with an ideograph is then cut like any other, but is not in *widest_word. */
    const uint32_t *break_characters;
    bool breaks_at_ideographs; /* With break_characters: also beside an ideograph, where UAX #14 allows it. */
} fb_paragraph;

/* Characters of a paragraph, without the spaces at the break. */
typedef struct fb_line_range {
    size_t start, end;
    bool is_hyphenated; /* Its last character is a soft hyphen that must be drawn. */
} fb_line_range;

/* The caller lays out each line, since a line alone can differ in width from its part of the paragraph. */
typedef struct fb_line_sink {
    /* Appends a line and measures it. False when memory runs out. */
    bool (*add_line)(void *context, fb_line_range range, double *width);
    void (*remove_last_line)(void *context);
    void *context;
} fb_line_sink;

/* Adds the paragraph's lines to the sink: at least one, each with at least one grapheme cluster unless it is blank.
 * *widest_word is the width of the widest word that exceeds max_width, or 0; such words are cut between grapheme
 * clusters. False when memory runs out. */
bool fb_break_lines(const fb_paragraph *paragraph, const fb_line_sink *sink, double *widest_word);

/* Sums of the same advances in another order differ by less than the tolerance. */
static inline bool fb_fits_width(double width, double max_width) { return width <= max_width + 1e-6; }

#endif
