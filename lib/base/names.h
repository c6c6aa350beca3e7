/* Matching names as people type them. */
#ifndef FB_BASE_NAMES_H
#define FB_BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether typed equals name, ignoring ASCII case and surrounding spaces. */
bool fb_name_matches(const char *typed, const char *name);

/* Suggests a valid name for an unknown one. Initialise it with {.typed = ...}, and add each valid name. */
typedef struct fb_name_suggestion {
    const char *typed;
    size_t nearest_distance;
    char nearest[64], valid[300], text[400];
} fb_name_suggestion;

void fb_name_suggestion_add(fb_name_suggestion *suggestion, const char *name);

/* `did you mean "size"? Expected one of: ...`, without the question when no name is near. */
const char *fb_name_suggestion_format(fb_name_suggestion *suggestion);

#endif
