/* Reading OpenType tables that may be corrupt: whatever lies outside a table reads as zero, and so as empty. */
#ifndef FB_KERNING_TABLE_H
#define FB_KERNING_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* The bytes from the start of some structure to the end of the font table that holds it. */
typedef struct fb_table {
    const uint8_t *bytes;
    size_t size;
} fb_table;

static inline uint32_t fb_table_u8(fb_table table, size_t at) { return at < table.size ? table.bytes[at] : 0; }

static inline uint32_t fb_table_u16(fb_table table, size_t at) {
    if (table.size < 2 || at > table.size - 2) return 0;
    return (uint32_t)table.bytes[at] << 8 | table.bytes[at + 1];
}

static inline int32_t fb_table_i16(fb_table table, size_t at) { return (int16_t)fb_table_u16(table, at); }

static inline uint32_t fb_table_u32(fb_table table, size_t at) {
    return fb_table_u16(table, at) << 16 | fb_table_u16(table, at + 2);
}

static inline fb_table fb_table_from(fb_table table, size_t at) {
    return at < table.size ? (fb_table){table.bytes + at, table.size - at} : (fb_table){0};
}

/* What the 16-bit offset stored at `at` points to. A null offset gives an empty table. */
static inline fb_table fb_table_follow(fb_table table, size_t at) {
    uint32_t offset = fb_table_u16(table, at);
    return offset ? fb_table_from(table, offset) : (fb_table){0};
}

static inline fb_table fb_table_follow32(fb_table table, size_t at) {
    uint32_t offset = fb_table_u32(table, at);
    return offset ? fb_table_from(table, offset) : (fb_table){0};
}

/* The 16-bit count stored at `at` of the records that follow it, or 0 if they would overrun the table. */
static inline uint32_t fb_table_count(fb_table table, size_t at, size_t record_size) {
    uint32_t count = fb_table_u16(table, at);
    return at + 2 + count * record_size <= table.size ? count : 0;
}

/* Of records sorted by their leading 16 bits, the first whose key is at least `key`; count if there is none. */
uint32_t fb_table_lower_bound(fb_table records, uint32_t count, size_t record_size, uint32_t key);

/* The glyph's index in a Coverage table, or -1. */
int32_t fb_get_coverage_index(fb_table coverage, uint32_t glyph);

/* The glyph's class in a ClassDef table. */
uint32_t fb_get_glyph_class(fb_table classes, uint32_t glyph);

#endif
