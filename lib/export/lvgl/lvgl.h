/* The parts of the `lvgl` format. LVGL declares the structures in lv_font_fmt_txt.h. A character's glyph id is its
 * index in the repertoire plus 1, because id 0 means "missing". */
#ifndef FB_EXPORT_LVGL_LVGL_H
#define FB_EXPORT_LVGL_LVGL_H

#include "atlas_data/atlas_data.h"

#include <math.h>

/* Advances and kerning are in 16ths of a pixel. */
enum { FB_LVGL_SUBPIXELS = 16 };

/* Rounded down, so that LVGL's own rounding gives the pixel nearest to the exact advance. The epsilon keeps an exact
 * multiple of 1/16 from being rounded down after its conversion to em and back. */
static inline int32_t fb_lvgl_get_advance(const fb_strike *strike, uint32_t glyph) {
    return (int32_t)floor(strike->glyphs[glyph].advance_em * strike->size_px * FB_LVGL_SUBPIXELS + 1e-6);
}

/* The values of lv_font_fmt_txt_bitmap_format_t. */
typedef enum fb_lvgl_encoding { FB_LVGL_PLAIN, FB_LVGL_RLE_OF_ROW_XOR, FB_LVGL_RLE } fb_lvgl_encoding;

typedef struct fb_lvgl_glyph {
    fb_box box;    /* Of the pixels that are not 0 after quantisation. All 0 if there is none. */
    size_t offset; /* Into fb_lvgl_bitmaps.bytes. */
} fb_lvgl_glyph;

typedef struct fb_lvgl_bitmaps {
    int32_t bits_per_pixel;
    fb_lvgl_encoding encoding;
    fb_buffer bytes;
    fb_lvgl_glyph *glyphs; /* One for each of the repertoire's. Only those of characters are filled. */
} fb_lvgl_bitmaps;

/* With lvgl.compress, chooses the smallest encoding. False when memory runs out. Either way, the caller frees
 * bytes.data and glyphs. */
bool fb_lvgl_encode_bitmaps(const fb_baked_font *font, const fb_strike *strike, fb_lvgl_bitmaps *bitmaps);

/* Defines `cmaps` unless the repertoire has no characters, and returns its length. */
size_t fb_lvgl_write_cmaps(const fb_repertoire *repertoire, fb_buffer *out);

typedef struct fb_lvgl_kerning {
    int32_t scale; /* kern_scale: the unit of the values, in 256ths of a pixel. 0 if there is no table. */
    bool has_classes;
} fb_lvgl_kerning;

/* Defines `kerning` as a class table or a pair table, whichever is smaller, unless no pair changes an advance. Sets
 * out->failed when memory runs out. */
fb_lvgl_kerning fb_lvgl_write_kerning(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out);

/* Appends one element of an array initialiser, and a line end after every 16th. */
static inline void fb_lvgl_append_element(fb_buffer *out, size_t index, double value) {
    fb_buffer_append_field(out, index % 16 ? "" : "\n", value);
    fb_buffer_append_text(out, ",");
}

#endif
