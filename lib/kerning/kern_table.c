/* The `kern` table, in Microsoft's layout and in Apple's, and `kerx`. Pairs are in visual order, left glyph first. */
#include "kerning/search.h"

enum { PAIR_SIZE = 6 }; /* Left glyph, right glyph, amount. */
enum { MICROSOFT_HORIZONTAL = 0x01, MICROSOFT_CROSS_STREAM = 0x04 };
enum { APPLE_VERTICAL = 0x80, APPLE_CROSS_STREAM = 0x40, APPLE_VARIATION = 0x20 };

static fb_kern_subtable read_header(fb_table table, bool apple) {
    fb_kern_subtable subtable = {.table = table, .body = fb_table_from(table, apple ? 8 : 6)};
    subtable.length = apple ? fb_table_u32(table, 0) : fb_table_u16(table, 2);
    subtable.format = fb_table_u8(table, apple ? 5 : 4);
    subtable.moves_along_line =
        apple ? !(fb_table_u8(table, 4) & (APPLE_VERTICAL | APPLE_CROSS_STREAM | APPLE_VARIATION))
              : (fb_table_u8(table, 5) & (MICROSOFT_HORIZONTAL | MICROSOFT_CROSS_STREAM)) == MICROSOFT_HORIZONTAL;
    return subtable;
}

static fb_kern_subtable read_extended_header(fb_table table) {
    return (fb_kern_subtable){.table = table,
                              .body = fb_table_from(table, 12),
                              .length = fb_table_u32(table, 0),
                              .format = fb_table_u8(table, 7),
                              .extended = true,
                              .moves_along_line = !(fb_table_u8(table, 4) & APPLE_VERTICAL)};
}

/* An amount in `kerx` may be the offset of a list of variations, so its pairs are shaped. */
static void add_glyph(fb_kern_search *search, uint32_t glyph, int32_t amount) {
    const fb_kern_entry *first = &search->entries[search->first];
    uint32_t second = fb_kern_find_entry(search, glyph);
    for (; second != FB_NO_KERN_ENTRY && fb_kern_consume_budget(search, 1);
         second = search->entries[second].next_same_glyph) {
        const fb_kern_entry *right = search->run->right_to_left ? first : &search->entries[second];
        if (right->glyph_class != FB_CLASS_MARK) fb_kern_add_pair(search, second, amount, search->run->uses_kerx);
    }
}

/* In right-to-left text the row's glyph is the right one, so each left glyph's pairs are searched for it. */
static void apply_pair_list(fb_kern_search *search, const fb_kern_subtable *subtable) {
    fb_table pairs = fb_table_from(subtable->body, subtable->extended ? 16 : 8);
    uint32_t declared_count = subtable->extended ? fb_table_u32(subtable->body, 0) : fb_table_u16(subtable->body, 0);
    uint32_t count = FB_MIN(declared_count, pairs.size / PAIR_SIZE);
    uint32_t glyph = search->entries[search->first].glyph;
    if (!search->run->right_to_left) {
        size_t i = fb_table_lower_bound(pairs, count, PAIR_SIZE, glyph);
        for (; i < count && fb_table_u16(pairs, i * PAIR_SIZE) == glyph && fb_kern_consume_budget(search, 1); i++)
            add_glyph(search, fb_table_u16(pairs, i * PAIR_SIZE + 2), fb_table_i16(pairs, i * PAIR_SIZE + 4));
        return;
    }
    while (count && fb_kern_consume_budget(search, 8)) {
        uint32_t left = fb_table_u16(pairs, 0), length = fb_table_lower_bound(pairs, count, PAIR_SIZE, left + 1);
        size_t i = fb_table_lower_bound(fb_table_from(pairs, 2), length, PAIR_SIZE, glyph);
        if (i < length && fb_table_u16(pairs, i * PAIR_SIZE + 2) == glyph)
            add_glyph(search, left, fb_table_i16(pairs, i * PAIR_SIZE + 4));
        pairs = fb_table_from(pairs, (size_t)length * PAIR_SIZE);
        count -= length;
    }
}

static void apply_subtable(fb_kern_search *search, const fb_kern_subtable *subtable) {
    if (!subtable->moves_along_line) return;
    if (subtable->format == 0)
        apply_pair_list(search, subtable);
    else
        fb_kern_mark_by_classes(search, subtable);
}

void fb_kern_apply_kern_table(fb_kern_search *search) {
    uint32_t version = fb_table_u16(search->kern, 0);
    if (version > 1) return;
    bool apple = version == 1;
    uint32_t count = apple ? fb_table_u32(search->kern, 4) : fb_table_u16(search->kern, 2);
    fb_table rest = fb_table_from(search->kern, apple ? 8 : 4);
    for (uint32_t i = 0; i < count && rest.size && fb_kern_consume_budget(search, 4); i++) {
        fb_kern_subtable subtable = read_header(rest, apple);
        apply_subtable(search, &subtable);
        if (!subtable.length) return;
        rest = fb_table_from(rest, subtable.length);
    }
}

void fb_kern_apply_kerx_table(fb_kern_search *search) {
    fb_table rest = fb_table_from(search->kerx, 8);
    for (uint32_t i = 0; i < fb_table_u32(search->kerx, 4) && rest.size && fb_kern_consume_budget(search, 4); i++) {
        fb_kern_subtable subtable = read_extended_header(rest);
        apply_subtable(search, &subtable);
        if (!subtable.length) return;
        rest = fb_table_from(rest, subtable.length);
    }
}
