/* Queries on the parsed flags. */
#include "msdf_atlas_gen/dropin.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool fb_dropin_has_flag(const fb_dropin *dropin, const char *name) {
    for (const fb_flag_value *given = dropin->given; given < dropin->given + FB_OPTION_COUNT; given++)
        if (given->flag && strcmp(given->flag, name) == 0) return true;
    return false;
}

bool fb_dropin_is_mask(const fb_dropin *dropin) {
    const char *type = dropin->given[FB_OPTION_TYPE].text;
    return type && strcasestr(type, "mask");
}

bool fb_dropin_is_by_index(const fb_dropin *dropin) {
    const char *set = dropin->given[FB_OPTION_SET].flag;
    return set && strstr(set, "glyph");
}

bool fb_dropin_has_top_origin(const fb_dropin *dropin) {
    const char *origin = dropin->given[FB_OPTION_Y_ORIGIN].text;
    return origin && strcasecmp(origin, "top") == 0;
}

bool fb_dropin_is_listed(const char *word, const char *list) {
    char spaced[32];
    return !strchr(word, ' ') && snprintf(spaced, sizeof spaced, " %s ", word) < (int)sizeof spaced &&
           strcasestr(list, spaced);
}

/* A font without a flag of its own takes the last one before it, or else the first one after it. Names stay put. */
fb_flag_value fb_dropin_get_font_flag(const fb_dropin *dropin, size_t font, fb_option_id option) {
    size_t from = font;
    while (option != FB_OPTION_NAME && from > 0 && !dropin->fonts[from][option].flag) from--;
    while (option != FB_OPTION_NAME && from + 1 < dropin->font_count && !dropin->fonts[from][option].flag) from++;
    return dropin->fonts[from][option];
}
