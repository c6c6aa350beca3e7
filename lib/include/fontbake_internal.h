/* The library functions that only fontbake's own programs call. They are neither installed nor exported from the shared
 * library, and any version may change them. The conventions of fontbake.h apply. */
#ifndef FONTBAKE_INTERNAL_H
#define FONTBAKE_INTERNAL_H

#include "fontbake.h"

/* ---- Text ---- */

/* Decodes the character at the start of text (size > 0) and returns its length in bytes, or 0 if it is not UTF-8. */
size_t fb_utf8_decode(const char *text, size_t size, uint32_t *codepoint);

/* Returns the size of a byte-order mark at the start of text: 3 or 0. */
size_t fb_utf8_bom_size(const void *text, size_t size);

/* Replaces, in place, each byte of a control character, of U+FFFE or U+FFFF, or of invalid UTF-8 with '?'. */
void fb_utf8_make_printable(char *text);

enum { FB_BOUNDARY_GRAPHEME = 1, FB_BOUNDARY_LINE = 2 };

/* Sets boundaries[i] to the FB_BOUNDARY_* flags that hold before codepoints[i], by UAX #29 and UAX #14 with ICU's
 * dictionaries. Korean breaks only at spaces. False when memory runs out. */
bool fb_find_boundaries(const uint32_t *codepoints, size_t count, uint8_t *boundaries);

/* Returns the Levenshtein distance between the first 63 bytes of two names, ignoring ASCII letter case. */
size_t fb_name_distance(const char *a, const char *b);

/* Converts JSON with comments and trailing commas to strict JSON, in place, and returns its size, which is no larger.
 * Their characters become spaces and a byte-order mark is removed, so a parser reports the original line and column. */
size_t fb_json_blank_comments(char *text, size_t size);

/* ---- Fonts ---- */

/* Sets *json to {"faces": [[code point]]}: for each face, the characters of the UTF-8 text that it has a glyph for.
 * Release it with fb_free. */
fb_code fb_font_describe_coverage(const fb_font *font, const char *text, size_t size, char **json, fb_error *err);

/* ---- Parameters ---- */

/* Estimates the bake's seconds on one core, for ordering a queue. font_glyphs is the glyph count of all its fonts. */
double fb_params_effort(const fb_params *params, size_t font_glyphs);

/* ---- Translation files ---- */

/* For reading several columns of one table, which is then decoded and split once. Give a cache only one file's name and
 * bytes, on one thread at a time. The results are those of fb_translation_read, and borrow nothing from the cache,
 * which may be NULL. */
typedef struct fb_translation_cache fb_translation_cache;
fb_code fb_translation_cache_create(fb_translation_cache **out, fb_error *err);
void fb_translation_cache_destroy(fb_translation_cache *cache);
fb_code fb_translation_read_cached(fb_translation_cache *cache, const char *file_name, const void *bytes, size_t size,
                                   const fb_option *options, size_t option_count, fb_translation **out, fb_error *err);

#endif
