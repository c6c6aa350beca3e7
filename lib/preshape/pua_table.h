/* The PUA glyphs of a bake, and the private-use code points that are allocated to them. */
#ifndef FB_PRESHAPE_PUA_TABLE_H
#define FB_PRESHAPE_PUA_TABLE_H

#include "preshape/preshape.h"

#define FB_NO_GLYPH UINT32_MAX

/* A common multiple of the usual units per em, 1000 and 2048, so that equal lengths stay equal. */
enum { FB_UNITS_PER_EM = 256000 };
/* Lengths at one size are fixed-point subpixels, so that their sums are exact. */
enum { FB_SUBPIXEL_BITS = 16, FB_PIXEL = 1 << FB_SUBPIXEL_BITS };

static inline int64_t fb_round_to_integer(double value) { return (int64_t)(value + (value < 0 ? -0.5 : 0.5)); }

static inline int64_t fb_units_to_subpixels(int64_t units, double size_px) {
    return fb_round_to_integer((double)units * (size_px * FB_PIXEL / FB_UNITS_PER_EM));
}

static inline int64_t fb_round_to_pixels(int64_t subpixels) { return (subpixels + FB_PIXEL / 2) >> FB_SUBPIXEL_BITS; }

/* What a private-use character draws. It has no padding, so memcmp compares it. */
typedef struct fb_pua_glyph {
    int64_t x, y, advance;      /* In FB_UNITS_PER_EM. x and y are offsets from the pen, and y points up. */
    uint32_t glyph;             /* An index into the repertoire's glyphs, or FB_NO_GLYPH if it only moves the pen. */
    uint32_t rounded_up;        /* A bit for each size at which the advance is rounded up and not down. */
    int32_t extra_px, shift_px; /* Added to the advance and to x, at every size. */
} fb_pua_glyph;

/* A PUA glyph's offset and advance at one size, in pixels. */
typedef struct fb_pua_metrics {
    int64_t x, y, advance;
} fb_pua_metrics;

static inline fb_pua_metrics fb_get_pua_metrics(const fb_pua_glyph *pua_glyph, double size_px, size_t size_index) {
    return (fb_pua_metrics){(pua_glyph->x ? fb_round_to_pixels(fb_units_to_subpixels(pua_glyph->x, size_px)) : 0) +
                                pua_glyph->shift_px,
                            pua_glyph->y ? fb_round_to_pixels(fb_units_to_subpixels(pua_glyph->y, size_px)) : 0,
                            (fb_units_to_subpixels(pua_glyph->advance, size_px) >> FB_SUBPIXEL_BITS) +
                                (pua_glyph->rounded_up >> size_index & 1) + pua_glyph->extra_px};
}

typedef struct fb_locked_code {
    fb_pua_glyph pua_glyph; /* Its `glyph` encodes a font and a glyph index, as in the lock. */
    uint32_t code, bucket;
} fb_locked_code;

typedef struct fb_pua_entry {
    fb_pua_glyph pua_glyph;
    uint32_t code;
} fb_pua_entry;

/* Zero-initialise all but the first member. */
typedef struct fb_pua_table {
    fb_baked_font *font;
    FB_ARRAY(fb_pua_entry) used;
    uint32_t *buckets; /* A hash table: an index into `used` plus 1, or 0. */
    uint8_t *owners;   /* The owner of each private-use character that the target can address. */
    uint32_t capacity, next_free;
    FB_ARRAY(fb_locked_code) locked; /* The lock's codes that are still valid, sorted by bucket. */
    size_t displaced_count;          /* The number of the lock's codes that are no longer valid. */
    bool is_full, failed;            /* Codes are exhausted; memory is exhausted. */
} fb_pua_table;

/* False when memory runs out. Close it also then. */
bool fb_pua_table_open(fb_pua_table *table, const fb_lock *lock);
void fb_pua_table_close(fb_pua_table *table);

/* Finds or allocates the code point. The result is invalid once is_full or `failed` is set. */
uint32_t fb_get_pua_code(fb_pua_table *table, const fb_pua_glyph *pua_glyph);

/* Fails with FB_LIMIT and the diagnostic private_use_exhausted. */
fb_code fb_report_pua_exhausted(const fb_pua_table *table, const char *id, fb_error *err);

/* install.c. Adds the used codes to the baked font. */
fb_code fb_install_pua_glyphs(fb_pua_table *table, fb_error *err);
/* Gives the glyphs from index `first` to `end`, which are copies, listed indices that no other glyph has. */
fb_code fb_assign_aliases(fb_repertoire *repertoire, size_t first, size_t end, fb_error *err);

#endif
