/* Changes texts that overflow so that they fit. A string that only its rounded advances make too wide is wrapped again,
 * and a text with `"overflow": "ellipsis"` is shortened. A text's drawn width is known only after preshaping, so each
 * pass measures one candidate for each text that is still undecided. */
#ifndef FB_BOXES_FIT_H
#define FB_BOXES_FIT_H

#include "boxes/measure.h"

/* Runs a bake's stages up to the advances and preshaped texts, and measures them. */
typedef fb_code fb_text_pass_fn(void *context, const fb_params *params, fb_measure_options options,
                                fb_measurements *out, fb_error *err);

typedef enum fb_fit_state { FB_FIT_WRAPPING, FB_FIT_SHORTENING, FB_FIT_DONE } fb_fit_state;

typedef struct fb_text_change {
    fb_keyed_text original;
    size_t index;    /* Of the text among all. */
    char *shortened; /* NULL if the text is complete. */
    double wrap;     /* Replaces the string's box_wrap. */

    fb_fit_state state;
    double previous_wrap;
    int wrap_attempt_count;
    int64_t fitting_length, length, overflowing_length; /* A binary search, in grapheme clusters. */
} fb_text_change;

typedef FB_ARRAY(fb_text_change) fb_text_changes;

/* Whether fb_fit_texts can find any change. */
bool fb_may_change_texts(const fb_params *params);

/* Fills a zeroed list from the measurements of params. Release it also after a failure. */
fb_code fb_fit_texts(const fb_params *params, const fb_measurements *measurements, fb_text_pass_fn *measure,
                     void *context, fb_text_changes *changes, fb_error *err);
void fb_release_text_changes(fb_text_changes *changes);

typedef enum fb_text_subset { FB_ALL_TEXTS, FB_CHANGED_TEXTS, FB_UNDECIDED_TEXTS } fb_text_subset;

/* Copies params with the changes applied. The copy borrows from both. False when memory runs out; release it also then.
 */
bool fb_apply_text_changes(const fb_params *params, const fb_text_changes *changes, fb_text_subset subset,
                           fb_params *copy);
void fb_release_changed_params(fb_params *copy);

#endif
