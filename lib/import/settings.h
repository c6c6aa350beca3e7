/* A file of key=value lines, as BMFont and Hiero save them. Each setting records whether it was read, so that unused
 * ones can be reported. */
#ifndef FB_IMPORT_SETTINGS_H
#define FB_IMPORT_SETTINGS_H

#include "base/array.h"
#include "fontbake.h"

typedef struct fb_setting {
    const char *key, *value; /* Without the spaces around them. See fb_settings_require_utf8. */
    size_t line;
    bool is_used;
} fb_setting;

/* The first failure stays in `error`, and later reads give their defaults, so a converter checks once, at its end. */
typedef struct fb_settings {
    char *text;
    FB_ARRAY(fb_setting) all;
    size_t first, end; /* The settings that are searched; at first, all. */
    bool last_wins;    /* Of a key that is given twice. */
    fb_error error;
} fb_settings;

/* encoding may be NULL, and a byte-order mark overrides it. *settings starts zeroed. Release it also after a failure.
 */
fb_code fb_settings_read(const void *bytes, size_t size, const char *encoding, fb_settings *settings);
void fb_settings_release(fb_settings *settings);

/* Keys match in any letter case. NULL if there is none. */
fb_setting *fb_settings_find(const fb_settings *settings, const char *key);

/* These mark the setting as used. */
const char *fb_settings_get_text(fb_settings *settings, const char *key, const char *default_value);
double fb_settings_get_number(fb_settings *settings, const char *key, double default_value);
int fb_settings_get_integer(fb_settings *settings, const char *key, int default_value);
bool fb_settings_get_flag(fb_settings *settings, const char *key, bool default_value);

/* A value in an unnamed encoding is an error only where it is used as text. fb_settings_get_text checks this itself. */
bool fb_setting_is_utf8(const fb_setting *setting);
bool fb_settings_require_utf8(fb_settings *settings, const fb_setting *setting);

/* Fails with "line 3: KEY=VALUE: expected EXPECTED". */
void fb_settings_reject(fb_settings *settings, const fb_setting *setting, const char *expected);

#endif
