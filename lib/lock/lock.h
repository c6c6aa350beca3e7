/* NAME.lock: where each glyph of a stable atlas lies, as sorted lines of text. docs/reference/formats.md describes it.
 */
#ifndef FB_LOCK_LOCK_H
#define FB_LOCK_LOCK_H

#include "atlas_data/atlas_data.h"
#include "base/buffer.h"

enum { FB_LOCK_VERSION = 1, FB_LOCK_NAME_SIZE = 80, FB_LOCK_MAX_PAGES = 65535 };

/* "U+0041", or "1:36" for glyph 36 of the first fallback if it has no character; then ".STYLE" in any font but the
 * first, and ".outline" in the outline layer. It is compared, never parsed. */
typedef struct fb_lock_name {
    char text[FB_LOCK_NAME_SIZE];
} fb_lock_name;

fb_lock_name fb_get_lock_name(const fb_baked_font *font, const fb_strike *strike, fb_character record);

/* A size in millionths of a pixel, which compares exactly. */
static inline int32_t fb_encode_lock_size(double size_px) { return (int32_t)(size_px * 1e6 + 0.5); }

/* One glyph at one size. Lengths are texels. */
typedef struct fb_lock_glyph {
    const char *name;
    int32_t size; /* From fb_encode_lock_size. */
    int32_t page, x, y, width, height;
    uint32_t checksum;
} fb_lock_glyph;

/* A private-use character of preshaped text. */
typedef struct fb_lock_code {
    const char *style;   /* The name of the font whose descriptors have the code; empty for the first. */
    const char *meaning; /* Only ever compared, never parsed. */
    uint32_t code;
} fb_lock_code;

/* Line metrics that were enlarged for a fallback's ink, in pixels. */
typedef struct fb_lock_line_metrics {
    const char *style;
    int32_t size; /* From fb_encode_lock_size. */
    int32_t line_height, base;
} fb_lock_line_metrics;

typedef struct fb_lock {
    char *text; /* A copy of the file, into which the strings point. */
    const char *type;
    int32_t page_width, page_height, spacing, mipmaps;
    FB_ARRAY(fb_lock_glyph) glyphs; /* Not validated: they may repeat, overlap, or lie outside the page. */
    FB_ARRAY(fb_lock_code) codes;   /* Not validated either. */
    FB_ARRAY(fb_lock_line_metrics) line_metrics;
} fb_lock;

/* Fails with FB_INVALID at /lock, naming the line. Release the lock also then. */
fb_code fb_lock_read(const void *text, size_t size, fb_lock *lock, fb_error *err);
void fb_lock_release(fb_lock *lock);

/* Writes the lock of all fonts of font->atlas. */
void fb_write_lock(const fb_baked_font *font, fb_buffer *out);

#endif
