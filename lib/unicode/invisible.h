/* Invisible characters, which fonts need not contain. */
#ifndef FB_UNICODE_INVISIBLE_H
#define FB_UNICODE_INVISIBLE_H

#include <stdbool.h>
#include <stdint.h>

/* Unicode's Default_Ignorable_Code_Point, except the Hangul fillers, which have an advance in fonts that contain them.
 */
bool fb_is_ignorable(uint32_t codepoint);

/* Those, the fillers, the controls, and the separators of lines and paragraphs. */
bool fb_is_invisible(uint32_t codepoint);

#endif
