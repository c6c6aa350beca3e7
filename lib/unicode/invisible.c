#include "unicode/invisible.h"

#include "base/ranges.h"

bool fb_is_ignorable(uint32_t codepoint) {
    static const fb_range ranges[] = {{0xad, 0xad},       {0x34f, 0x34f},    {0x61c, 0x61c},   {0x17b4, 0x17b5},
                                      {0x180b, 0x180f},   {0x200b, 0x200f},  {0x202a, 0x202e}, {0x2060, 0x206f},
                                      {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},  {0xfff0, 0xfff8}, {0x1bca0, 0x1bca3},
                                      {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff}};
    return fb_is_in_ranges(codepoint, ranges, FB_COUNT_OF(ranges));
}

bool fb_is_invisible(uint32_t codepoint) {
    static const fb_range others[] = {{0, 0x1f},        {0x7f, 0x9f},     {0x115f, 0x1160}, {0x2028, 0x2029},
                                      {0x3164, 0x3164}, {0xffa0, 0xffa0}, {0xfff9, 0xfffb}};
    return fb_is_ignorable(codepoint) || fb_is_in_ranges(codepoint, others, FB_COUNT_OF(others));
}
