/* How much shaping a text needs before an engine can print it character by character. */
#ifndef FB_MARKUP_SHAPING_LEVEL_H
#define FB_MARKUP_SHAPING_LEVEL_H

#include "base/glyph/repertoire.h"
#include "params/params.h"

/* The shaping that a character requires of the text that contains it. */
typedef enum fb_shaping_level {
    FB_SHAPING_NONE,
    FB_SHAPING_CLUSTER, /* It is invisible, or combines with its neighbours, as marks and emoji do. */
    FB_SHAPING_FULL     /* Its script is complex, or it changes the direction. */
} fb_shaping_level;

fb_shaping_level fb_get_shaping_level(uint32_t codepoint);

/* The highest level of the text's characters. One that the repertoire lacks is FB_SHAPING_CLUSTER, since it may
 * decompose. */
fb_shaping_level fb_get_text_shaping_level(const char *text, const fb_repertoire *repertoire);

/* Adds the space and the strings' characters of level FB_SHAPING_NONE, which preshaped text may keep. False when memory
 * runs out. */
bool fb_add_plain_characters(const fb_strings *strings, fb_ranges *codepoints);

#endif
