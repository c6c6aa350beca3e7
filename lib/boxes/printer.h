/* Lays out text as an engine prints it: one character after another, with the descriptor's advances and kerning. */
#ifndef FB_BOXES_PRINTER_H
#define FB_BOXES_PRINTER_H

#include "boxes/measure.h"
#include "linebreak/linebreak.h"
#include "targets/target.h"

typedef struct fb_printer {
    const fb_baked_font *font;
    const fb_engine *engine;
    fb_measure_options options;
    fb_measurements *out;
    bool rounds_lengths;
    uint32_t *bmp_indices;      /* For each BMP code point: its index among the font's characters plus 1, or 0. */
    double *character_advances; /* For each character, and then for the missing-glyph box. */
    uint32_t *font_masks;       /* Likewise: its bit in fb_message_details.font_mask. */
    uint32_t *pair_starts;      /* For each character: the index of its first kerning pair. */

    /* The caller sets these for each text. */
    double max_width;          /* 0 for no wrapping. */
    bool is_wrapped_by_module; /* The text module's rules apply, and not the engine's. */
    bool is_rtl;
    double widest_word; /* Of the words that exceed max_width. */

    /* The current paragraph. The first four arrays have `count` elements. */
    FB_ARRAY(uint32_t) codepoints, characters;
    FB_ARRAY(double) kernings, advances;
    size_t count;
    FB_ARRAY(fb_line_range) ranges;
} fb_printer;

/* A function that returns false has run out of memory. Close the printer also then. */
bool fb_printer_open(fb_printer *printer, const fb_baked_font *font, fb_measure_options options, fb_measurements *out);
/* Adds each finished line to `out`, and each character that the atlas lacks to `details`, if that is not NULL. */
bool fb_printer_add_text(fb_printer *printer, const char *text, size_t size, fb_message_details *details);
bool fb_printer_end_paragraph(fb_printer *printer);
void fb_printer_close(fb_printer *printer);

/* A length as the descriptor stores it. */
static inline double fb_printer_round(const fb_printer *printer, double length_px) {
    return printer->rounds_lengths ? round(length_px) : length_px;
}

#endif
