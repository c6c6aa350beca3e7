#ifndef FB_BASE_JSON_POINTER_H
#define FB_BASE_JSON_POINTER_H

#include "fontbake.h"

/* A JSON pointer (RFC 6901) into the parameters, cut to what an error can hold. */
typedef struct fb_pointer {
    char text[sizeof((fb_error *)0)->field];
} fb_pointer;

fb_pointer fb_pointer_append_key(const char *parent, const char *key);
fb_pointer fb_pointer_append_index(const char *parent, size_t index);

#endif
