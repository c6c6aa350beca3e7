#ifndef FB_FONT_VISIBLE_H
#define FB_FONT_VISIBLE_H

#include <stdbool.h>
#include <stdint.h>

/* False for spaces, and for all else that is meant to be blank. */
bool fb_should_have_ink(uint32_t codepoint);

#endif
