#include "font/visible.h"

#include "base/ranges.h"
#include "unicode/invisible.h"

#include <hb.h>

bool fb_should_have_ink(uint32_t codepoint) {
    /* The blank Braille pattern, the object replacement character, and the null notehead. */
    static const fb_range blanks[] = {{0x2800, 0x2800}, {0xfffc, 0xfffc}, {0x1d159, 0x1d159}};
    hb_unicode_general_category_t category = hb_unicode_general_category(hb_unicode_funcs_get_default(), codepoint);
    return category != HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR && !fb_is_invisible(codepoint) &&
           !fb_is_in_ranges(codepoint, blanks, FB_COUNT_OF(blanks));
}
