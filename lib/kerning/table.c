#include "kerning/table.h"

enum { RANGE_SIZE = 6 }; /* First glyph, last glyph, value. */

uint32_t fb_table_lower_bound(fb_table records, uint32_t count, size_t record_size, uint32_t key) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (fb_table_u16(records, middle * record_size) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The range that holds the glyph in a Coverage or ClassDef table of format 2; empty if there is none. */
static fb_table find_range(fb_table table, uint32_t glyph) {
    uint32_t count = fb_table_count(table, 2, RANGE_SIZE);
    uint32_t index = fb_table_lower_bound(fb_table_from(table, 6), count, RANGE_SIZE, glyph);
    fb_table range = fb_table_from(table, 4 + (size_t)index * RANGE_SIZE);
    return index < count && fb_table_u16(range, 0) <= glyph ? range : (fb_table){0};
}

int32_t fb_get_coverage_index(fb_table coverage, uint32_t glyph) {
    uint32_t format = fb_table_u16(coverage, 0);
    if (format == 1) {
        fb_table glyphs = fb_table_from(coverage, 4);
        uint32_t count = fb_table_count(coverage, 2, 2), index = fb_table_lower_bound(glyphs, count, 2, glyph);
        return index < count && fb_table_u16(glyphs, 2 * index) == glyph ? (int32_t)index : -1;
    }
    if (format != 2) return -1;
    fb_table range = find_range(coverage, glyph);
    return range.size ? (int32_t)(fb_table_u16(range, 4) + glyph - fb_table_u16(range, 0)) : -1;
}

uint32_t fb_get_glyph_class(fb_table classes, uint32_t glyph) {
    uint32_t format = fb_table_u16(classes, 0);
    if (format == 1) {
        uint32_t index = glyph - fb_table_u16(classes, 2);
        return index < fb_table_count(classes, 4, 2) ? fb_table_u16(classes, 6 + 2 * index) : 0;
    }
    return format == 2 ? fb_table_u16(find_range(classes, glyph), 4) : 0;
}
