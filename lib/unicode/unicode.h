/* Unicode and CLDR data, from ICU. Only this directory includes ICU's headers.
 *
 * Every function is thread-safe, opens no file, and ignores the process's locale. A `language` is a BCP 47 tag or a
 * POSIX locale name ("pt-BR", "zh_CN"); NULL or "" is the root locale. */
#ifndef FB_UNICODE_UNICODE_H
#define FB_UNICODE_UNICODE_H

#include "base/buffer.h"
#include "fontbake_internal.h" /* Declares fb_find_boundaries, of boundaries.c. */

/* language.c */

/* Whether the tag's script, or else the language's usual one, is written right to left. */
bool fb_is_language_rtl(const char *language);

enum { FB_MAX_PLURAL_CATEGORIES = 6, FB_PLURAL_CONDITION_SIZE = 384 };

typedef struct fb_plural_category {
    const char *keyword; /* "zero", "one", "two", "few", "many" or "other" */
    /* In the syntax of UTS #35, without the samples: "v = 0 and i % 10 = 2..4". Empty for "other". */
    char condition[FB_PLURAL_CONDITION_SIZE];
} fb_plural_category;

typedef enum fb_plural_type { FB_PLURAL_CARDINAL, FB_PLURAL_ORDINAL } fb_plural_type;

/* Writes the language's categories in the order above, and returns their count. The last is always "other", which is
 * the only one of an unknown language. */
size_t fb_get_plural_categories(const char *language, fb_plural_type type,
                                fb_plural_category categories[FB_MAX_PLURAL_CATEGORIES]);

/* The digits that formatters print by default, or the script's own. Hindi has 0-9 and U+0966-096F. */
typedef enum fb_digit_set { FB_DIGITS_DEFAULT, FB_DIGITS_NATIVE } fb_digit_set;

/* Writes the code points of 0 to 9. They are ASCII for an unknown language. */
void fb_get_language_digits(const char *language, fb_digit_set set, uint32_t digits[10]);

/* normalize.c */

/* Appends UTF-8 to *out, and sets out->failed when memory runs out. Invalid UTF-8 becomes U+FFFD. */
void fb_normalize_nfc(const char *text, size_t size, fb_buffer *out);

/* convert.c */

typedef enum fb_decode_status { FB_DECODE_OK, FB_DECODE_UNKNOWN_ENCODING, FB_DECODE_INVALID_BYTES } fb_decode_status;

/* Appends bytes to *out as UTF-8, up to the first sequence that is invalid in `encoding`. Sets out->failed when memory
 * runs out. With a size of 0 it only checks the name. */
fb_decode_status fb_decode_to_utf8(const char *encoding, const void *bytes, size_t size, fb_buffer *out);

/* bom.c */

/* The encoding that a leading byte-order mark selects: "UTF-8", "UTF-16LE" and so on. NULL if there is none. */
const char *fb_get_bom_encoding(const void *bytes, size_t size);

/* character.c */

bool fb_is_private_use(uint32_t codepoint);

typedef enum fb_letter_direction { FB_LETTER_NEUTRAL, FB_LETTER_LTR, FB_LETTER_RTL } fb_letter_direction;

/* Neutral unless the character has a strong bidirectional class and is not private-use. */
fb_letter_direction fb_get_letter_direction(uint32_t codepoint);

/* icu.c */

enum { FB_ICU_VERSION_SIZE = 20 };

/* Such as "72.1". It loads no data. */
void fb_get_icu_version(char version[FB_ICU_VERSION_SIZE]);

#endif
