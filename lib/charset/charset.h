/* Functions that add characters to a charset. json_pointer locates the value, for errors. */
#ifndef FB_CHARSET_CHARSET_H
#define FB_CHARSET_CHARSET_H

#include "params/table.h"

/* Leaves out the surrogates, which are not characters. */
fb_code fb_charset_add_range(fb_charset *charset, uint32_t first, uint32_t last, fb_error *err);

/* Returns an error message if the range is invalid, or else NULL. */
const char *fb_charset_validate_range(fb_range range);

/* Hex code points and ranges: "20, 41-5a, U+2018". */
fb_code fb_charset_add_ranges(fb_charset *charset, const char *text, const char *json_pointer, fb_error *err);

/* msdf-atlas-gen's syntax, in valid UTF-8. */
fb_code fb_charset_add_spec(fb_charset *charset, const char *text, const char *json_pointer, fb_error *err);

/* Adds a required character, unless it is a line end, a tab, a byte-order mark or NUL. False when memory runs out. */
bool fb_charset_add_character(fb_charset *charset, uint32_t codepoint);

/* Adds the characters of the NFC form of valid UTF-8 text, which an engine or an input method may substitute. They are
 * not required. */
fb_code fb_charset_add_composed(fb_charset *charset, const char *text, size_t size, fb_error *err);

/* Whether a game may insert a number into the message: it has a token such as %d, {0}, $count or @1. */
bool fb_has_placeholder(const char *message);
/* Adds 0 to 9, which are not required. False when memory runs out. */
bool fb_charset_add_digits(fb_charset *charset);

/* Each character of valid UTF-8 text, and of its NFC form. */
fb_code fb_charset_add_text(fb_charset *charset, const char *text, size_t size, fb_error *err);

/* Adds the default characters. */
fb_code fb_charset_add_default(fb_charset *charset, fb_error *err);

/* The language of its presets, or "" if they have none or several. */
const char *fb_charset_get_language(const fb_charset *charset);

bool fb_charset_is_empty(const fb_charset *charset);

/* The part `glyphs`, whose slot is the whole charset. */
extern const fb_param_kind fb_kind_glyphs;

/* Advances *cursor past one hex code point and the spaces after it. Returns an error message, or NULL. */
const char *fb_charset_read_codepoint(const char **cursor, uint32_t *codepoint);

#endif
