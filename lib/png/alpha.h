/* White RGBA rows from their alpha alone. Each channel is filtered on its own, and white differs from its prediction
 * only in an image's first texel, so three bytes in four are known to be zero. */
#ifndef FB_PNG_ALPHA_H
#define FB_PNG_ALPHA_H

#include "png/tokens.h"

/* Both take the filtered rows of the alpha, as an image of one channel, with FB_TOKEN_PADDING after them. at_top says
 * that they are its first. */

/* Writes the filtered RGBA rows. */
void fb_widen_alpha(const fb_filtered_rows *alpha, bool at_top, uint8_t *out);

/* Writes the tokens of those rows, and returns how many. */
size_t fb_tokenize_alpha_rows(const fb_filtered_rows *alpha, bool at_top, fb_deflate_token *tokens);

#endif
