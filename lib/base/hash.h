#ifndef FB_BASE_HASH_H
#define FB_BASE_HASH_H

#include "fontbake.h"
#include "platform/platform.h"

/* The SHA-256 of the parts, one after another, in hex. */
void fb_sha256(const fb_bytes *parts, size_t count, char hex[FB_HASH_SIZE]);

#endif
