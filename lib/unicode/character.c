/* Properties of single characters. */
#include "unicode/unicode.h"

#include <unicode/uchar.h>

bool fb_is_private_use(uint32_t codepoint) { return u_charType((UChar32)codepoint) == U_PRIVATE_USE_CHAR; }

fb_letter_direction fb_get_letter_direction(uint32_t codepoint) {
    if (fb_is_private_use(codepoint)) return FB_LETTER_NEUTRAL;
    UCharDirection direction = u_charDirection((UChar32)codepoint);
    if (direction == U_LEFT_TO_RIGHT) return FB_LETTER_LTR;
    return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC ? FB_LETTER_RTL : FB_LETTER_NEUTRAL;
}
