/* fontbake msdf-atlas-gen: msdf-atlas-gen's command line, translated to our parameters (docs/guides/msdf-atlas-gen.md).
 * Functions that return false or NULL have printed the error. */
#ifndef FB_CLI_DROPIN_H
#define FB_CLI_DROPIN_H

#include "io/diagnostics.h"

#include <jansson.h>

/* The option that a flag sets. If several flags set one option, the last applies. */
typedef enum fb_option_id {
    FB_OPTION_FONT,
    FB_OPTION_SET,
    FB_OPTION_SCALE,
    FB_OPTION_NAME,
    FB_OPTION_TYPE,
    FB_OPTION_SIZE,
    FB_OPTION_MIN_SIZE,
    FB_OPTION_RANGE,
    FB_OPTION_PADDING,
    FB_OPTION_OUTER_PADDING,
    FB_OPTION_PAGE,
    FB_OPTION_GRID,
    FB_OPTION_COLUMNS,
    FB_OPTION_CELL,
    FB_OPTION_CELL_SHAPE,
    FB_OPTION_CELL_ORIGIN,
    FB_OPTION_Y_ORIGIN,
    FB_OPTION_KERNING,
    FB_OPTION_THREADS,
    FB_OPTION_FORMAT,
    FB_OPTION_IMAGE,
    FB_OPTION_JSON,
    FB_OPTION_CSV,
    FB_OPTION_ARFONT,
    FB_OPTION_ABOUT,
    FB_OPTION_COUNT
} fb_option_id;

/* A flag and its values; all zero if the option is not set. */
typedef struct fb_flag_value {
    const char *flag;  /* With one dash. */
    const char *text;  /* Its first value. */
    double numbers[4]; /* Its values, if it takes numbers. */
} fb_flag_value;

/* The first options are per font. -and separates fonts. */
enum { FB_FONT_OPTION_COUNT = FB_OPTION_NAME + 1 };
typedef fb_flag_value fb_font_flags[FB_FONT_OPTION_COUNT];

/* msdf-atlas-gen writes one page of any size, and this is its default -minsize. */
enum { FB_DROPIN_MAX_PAGE_SIDE = 16384, FB_DEFAULT_MIN_SIZE_PX = 32 };

typedef struct fb_dropin {
    fb_flag_value given[FB_OPTION_COUNT]; /* Font options are set only in fb_dropin_font's copy (page.h). */
    fb_font_flags *fonts;                 /* Its capacity must be the argument count. */
    size_t font_count;
} fb_dropin;

bool fb_dropin_read_flags(int argc, char **argv, fb_dropin *dropin);
void fb_dropin_print_help(void);
/* Whether the space-delimited list contains word, ignoring case. */
bool fb_dropin_is_listed(const char *word, const char *list);

fb_flag_value fb_dropin_get_font_flag(const fb_dropin *dropin, size_t font, fb_option_id option);

/* Whether the image's format suits the outputs. */
bool fb_dropin_check_image(const fb_dropin *dropin);
fb_arfont_encoding fb_dropin_get_arfont_encoding(const fb_dropin *dropin);

/* Whether this flag is the last one given for its option. */
bool fb_dropin_has_flag(const fb_dropin *dropin, const char *flag);
bool fb_dropin_is_mask(const fb_dropin *dropin);
bool fb_dropin_is_by_index(const fb_dropin *dropin);
bool fb_dropin_has_top_origin(const fb_dropin *dropin);

/* The parameters, without the font, the size, the range and the paddings. */
json_t *fb_dropin_create_params(const fb_dropin *dropin);
/* Their `charset`. */
json_t *fb_dropin_create_charset(const fb_dropin *dropin);

/* Prints an error of the library under the flag that caused it, and returns false. */
bool fb_dropin_report_error(const fb_dropin *dropin, const fb_error *err);

#endif
