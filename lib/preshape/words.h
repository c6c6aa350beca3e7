/* The state that preshape.c, which iterates over strings and lines, shares with words.c, which writes their words. */
#ifndef FB_PRESHAPE_WORDS_H
#define FB_PRESHAPE_WORDS_H

#include "markup/verify.h"
#include "preshape/rounding.h"

typedef struct fb_preshaper {
    fb_baked_font *font;
    const fb_shaped *shaped;
    fb_pua_table table;
    fb_buffer *out;
    fb_verifier verifier;
    fb_diagnostic_items corrupted; /* The strings that failed verification. */
    uint32_t *plain; /* For each BMP character that the text may keep: its index in the repertoire plus 1. */

    /* The string. */
    const char *text;
    size_t size, glyphs_end;
    bool needs_exact_positions; /* It needs shaping, so even its plain words must match the shaped positions. */
    bool escapes_all;           /* No word is kept, because the kept ones would be parsed as syntax in drawing order. */

    /* The line. */
    size_t line, span;                   /* span is the index of the next one to write. */
    int64_t drift[FB_MAX_SIZES];         /* As in fb_round_word. */
    FB_ARRAY(fb_word_glyph) word_glyphs; /* One for each glyph of the part between two placeholders. */
    size_t first_glyph;                  /* The first glyph of that part. */
} fb_preshaper;

/* Returns the character at byte *at of the string, or 0 at its end, and advances *at. */
uint32_t fb_read_character(const fb_preshaper *self, size_t *at);

/* Returns NULL if the text may not keep the character. */
static inline const fb_character *fb_find_plain_character(const fb_preshaper *self, uint32_t codepoint) {
    uint32_t index = codepoint <= UINT16_MAX ? self->plain[codepoint] : 0;
    return index ? &self->font->repertoire.characters.items[index - 1] : NULL;
}

void fb_write_next_span(fb_preshaper *self);
/* Writes the line's placeholders and tags that precede the glyph at index `before`. */
void fb_write_spans(fb_preshaper *self, size_t before);

/* Writes the glyphs from first to end, which fill the line from `left` to `right`, in em. False without memory. */
bool fb_write_words(fb_preshaper *self, size_t first, size_t end, double left, double right);

#endif
