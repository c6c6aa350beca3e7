/* The legacy encodings that pre-Unicode fonts declare. */
#ifndef FB_FONT_LEGACY_ENCODINGS_H
#define FB_FONT_LEGACY_ENCODINGS_H

#include "base/buffer.h"
#include "font/face.h"

/* The characters of consecutive codes, ended by 0. A code of two bytes has the first as its high one. */
typedef struct fb_code_run {
    uint16_t first;
    uint_least16_t characters[49];
} fb_code_run;

/* Codes of an encoding that ICU does not map, in order. */
typedef struct fb_code_page {
    const char *name;
    const fb_code_run *runs;
    size_t run_count;
} fb_code_page;

extern const fb_code_page fb_code_pages[]; /* Ended by one without a name. */

enum { FB_ENCODING_NAME_SIZE = 32 };

typedef struct fb_font_encoding {
    char name[FB_ENCODING_NAME_SIZE]; /* Empty if the font states none that is known. */
    const fb_code_page *page;         /* NULL if ICU maps every code. */
    uint32_t high_bits; /* X11 numbers the East Asian sets by row and cell; these bits make EUC of that. */
} fb_font_encoding;

fb_font_encoding fb_get_charmap_encoding(FT_CharMap map);

/* The character that a code stands for, or 0. `scratch` is reused between calls, and has `failed` set when memory runs
 * out. */
uint16_t fb_encoding_decode(const fb_font_encoding *encoding, uint32_t code, fb_buffer *scratch);

#endif
