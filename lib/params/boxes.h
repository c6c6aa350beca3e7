/* Assigns each string and message its box. */
#ifndef FB_PARAMS_BOXES_H
#define FB_PARAMS_BOXES_H

#include "fontbake_messages.h"
#include "params/params.h"

typedef struct fb_keyed_text {
    const char *id, *text;
    const fb_string *string; /* NULL for an entry of `messages`. */
    fb_text_box box;         /* Before scale_lengths. */
    bool allows_ellipsis;
} fb_keyed_text;

typedef struct fb_unused_glob {
    const char *glob;
    size_t box_index;
} fb_unused_glob;

/* It borrows from the parameters. */
typedef struct fb_keyed_texts {
    FB_ARRAY(fb_keyed_text) texts; /* Sorted by id. */
    FB_ARRAY(fb_unused_glob) unused_globs;
} fb_keyed_texts;

/* Fills a zeroed list. False when memory runs out; release it also then. */
bool fb_list_keyed_texts(const fb_params *params, fb_keyed_texts *list);
void fb_release_keyed_texts(fb_keyed_texts *list);

/* The width that a text in the box is wrapped to, or 0 for none. */
static inline double fb_get_box_wrap(fb_text_box box) { return box.max_lines == 1 ? 0 : box.width; }

/* Whether any text may be shortened. */
bool fb_params_allow_ellipsis(const fb_params *params);

/* Fails unless the boxes' pixels refer to one known size, and sets each string's box_wrap. */
fb_code fb_apply_boxes(fb_params *params, fb_error *err);

#endif
