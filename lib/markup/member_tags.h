/* The tags that select a member of `family`. */
#ifndef FB_MARKUP_MEMBER_TAGS_H
#define FB_MARKUP_MEMBER_TAGS_H

#include "params/params.h"

/* Returns the font index of the member that a tag's name selects, or 0. Letter case is ignored. */
uint8_t fb_find_tag_member(const fb_family *family, const char *name, size_t size);

/* Whether the text has <NAME> or [NAME] for a member. */
bool fb_has_member_tag(const fb_family *family, const char *text);

#endif
