#ifndef FB_BASE_GLYPH_REPERTOIRE_H
#define FB_BASE_GLYPH_REPERTOIRE_H

#include "base/array.h"
#include "base/glyph/shaped.h"
#include "base/ranges.h"
#include "fontbake.h"

#include <stdint.h>

typedef struct fb_glyph_id {
    uint32_t font;  /* The font's index in the font set; 0 is the main one. Or FB_ICON_FONT, which has no face. */
    uint32_t index; /* The font's own number for the glyph. */
    uint32_t
        synthetic_space; /* The code point of a space that is synthesised from U+0020 with another advance, or 0. */
    uint32_t alias;      /* For a copy that is painted as if raised by rise_em: its own index. Otherwise 0. */
    uint32_t member;     /* For a copy of a family member's glyph: that font's index in the atlas. Otherwise 0. */
    double rise_em;
} fb_glyph_id;

/* The index by which descriptors know the glyph. */
static inline uint32_t fb_get_listed_index(fb_glyph_id glyph) { return glyph.alias ? glyph.alias : glyph.index; }

static inline bool fb_glyph_is_icon(fb_glyph_id glyph) { return glyph.font == FB_ICON_FONT; }

typedef struct fb_character {
    uint32_t codepoint;
    uint32_t glyph; /* An index into fb_repertoire's glyphs. */
} fb_character;

/* The size-independent contents of an atlas. */
typedef struct fb_repertoire {
    FB_ARRAY(fb_character) characters; /* By code point. */
    FB_ARRAY(fb_glyph_id) glyphs;      /* In their characters' order; each once, unless in a grid. */
    size_t unmapped_start;             /* The glyphs from this index on were not selected by a character. */
    size_t named_count;                /* How many of those were selected by index and have characters. */
    FB_ARRAY(uint32_t) nameless;       /* The indices of the others, up to the last named one. */
    FB_ARRAY(uint32_t) missing;        /* Requested code points that no font has, in order. */
    fb_ranges missing_in_strings;      /* Those of them that a string would draw. Merged. */
    fb_shaped shaped;
    fb_glyph_id digits[10]; /* With equal_digits: those that the fonts have, whether baked or not. */
    size_t digit_count;
} fb_repertoire;

/* NULL if the repertoire lacks it. */
static inline const fb_character *fb_find_character(const fb_repertoire *repertoire, uint32_t codepoint) {
    for (size_t low = 0, high = repertoire->characters.count; low < high;) {
        size_t middle = (low + high) / 2;
        const fb_character *character = &repertoire->characters.items[middle];
        if (character->codepoint == codepoint) return character;
        if (character->codepoint < codepoint)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* A descriptor has a record for each character, and then one for each glyph that has none, with FB_NO_CODEPOINT.
 * With `notdef`, the first of those is the missing-glyph box. */
static inline size_t fb_count_records(const fb_repertoire *repertoire) {
    return repertoire->characters.count + repertoire->glyphs.count - repertoire->unmapped_start -
           repertoire->named_count;
}

static inline fb_character fb_get_record(const fb_repertoire *repertoire, size_t index) {
    size_t count = repertoire->characters.count;
    if (index < count) return repertoire->characters.items[index];
    index -= count;
    if (index < repertoire->nameless.count) return (fb_character){FB_NO_CODEPOINT, repertoire->nameless.items[index]};
    return (fb_character){FB_NO_CODEPOINT, (uint32_t)(repertoire->unmapped_start + repertoire->named_count + index)};
}

/* The same for formats whose records have one code: a glyph chosen by index has a record without a character even if
 * it has characters, since programs find it by that. */
static inline size_t fb_count_coded_records(const fb_repertoire *repertoire) {
    return fb_count_records(repertoire) + repertoire->named_count;
}

static inline fb_character fb_get_coded_record(const fb_repertoire *repertoire, size_t index) {
    size_t count = repertoire->characters.count;
    if (index < count) return repertoire->characters.items[index];
    return (fb_character){FB_NO_CODEPOINT, (uint32_t)(repertoire->unmapped_start + index - count)};
}

#endif
