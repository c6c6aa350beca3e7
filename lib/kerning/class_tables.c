/* The class-based subtables of `kern` and `kerx`: arrays and state machines. They are read only to find the pairs that
 * they could move; HarfBuzz computes the amounts. `kerx` has wider fields than `kern`. */
#include "kerning/search.h"

enum { END_OF_TEXT = 0, OUT_OF_BOUNDS = 1 }; /* Classes that every state machine has. */
enum { DONT_ADVANCE = 0x4000, ACTION_OFFSET = 0x3fff, NO_ACTION = 0xffff, MAX_TRANSITIONS = 16 };

static uint32_t read_sized(fb_table table, size_t at, size_t size) {
    return size == 1 ? fb_table_u8(table, at) : size == 2 ? fb_table_u16(table, at) : fb_table_u32(table, at);
}

/* A first glyph, a count, and that many values. */
static uint32_t look_up_trimmed(fb_table table, uint32_t glyph, size_t size, uint32_t fallback) {
    uint32_t index = glyph - fb_table_u16(table, 0);
    return index < fb_table_u16(table, 2) ? read_sized(table, 4 + index * size, size) : fallback;
}

/* An AAT lookup table, with values of `size` bytes. */
static uint32_t look_up_value(fb_table table, uint32_t glyph, size_t size, uint32_t fallback) {
    uint32_t format = fb_table_u16(table, 0);
    if (format == 0) return read_sized(table, 2 + glyph * size, size);
    if (format == 8) return look_up_trimmed(fb_table_from(table, 2), glyph, size, fallback);
    if (format == 10) return look_up_trimmed(fb_table_from(table, 4), glyph, fb_table_u16(table, 2), fallback);
    uint32_t unit_size = fb_table_u16(table, 2), count = fb_table_u16(table, 4);
    fb_table units = fb_table_from(table, 12);
    if (unit_size < 4) return fallback;
    count = FB_MIN(count, units.size / unit_size);
    size_t index = fb_table_lower_bound(units, count, unit_size, glyph);
    if (index == count) return fallback;
    fb_table unit = fb_table_from(units, index * unit_size);
    if (format == 6) return fb_table_u16(unit, 0) == glyph ? read_sized(unit, 2, size) : fallback;
    uint32_t first = fb_table_u16(unit, 2);
    if (glyph < first) return fallback;
    return format == 2 ? read_sized(unit, 4, size)
                       : read_sized(table, fb_table_u16(unit, 4) + (glyph - first) * size, size);
}

/* Reads field `number` of those that start a subtable's body. */
static uint32_t read_field(const fb_kern_subtable *subtable, size_t number) {
    size_t size = subtable->extended ? 4 : 2;
    return read_sized(subtable->body, number * size, size);
}

static uint32_t get_machine_class(const fb_kern_subtable *subtable, uint32_t glyph) {
    fb_table classes = fb_table_from(subtable->body, read_field(subtable, 1));
    uint32_t class = subtable->extended ? look_up_value(classes, glyph, 2, OUT_OF_BOUNDS)
                                        : look_up_trimmed(classes, glyph, 1, OUT_OF_BOUNDS);
    return class < read_field(subtable, 0) ? class : OUT_OF_BOUNDS;
}

/* Whether the machine reaches an action on a text of two classes. After MAX_TRANSITIONS it is assumed to. */
static bool reaches_action(const fb_kern_subtable *subtable, uint32_t first, uint32_t second) {
    const uint32_t text[] = {first, second, END_OF_TEXT};
    size_t class_count = read_field(subtable, 0), states = read_field(subtable, 2), entries = read_field(subtable, 3);
    size_t cell_size = subtable->extended ? 2 : 1, entry_size = subtable->extended ? 6 : 4, row = states, at = 0;
    for (int transitions = 0; transitions < MAX_TRANSITIONS; transitions++) {
        size_t entry = entries + entry_size * read_sized(subtable->body, row + text[at] * cell_size, cell_size);
        uint32_t next = fb_table_u16(subtable->body, entry), flags = fb_table_u16(subtable->body, entry + 2);
        if (subtable->extended ? fb_table_u16(subtable->body, entry + 4) != NO_ACTION : flags & ACTION_OFFSET)
            return true;
        if (at == FB_COUNT_OF(text) - 1) return false;
        row = subtable->extended ? states + next * class_count * cell_size : next;
        at += !(flags & DONT_ADVANCE);
    }
    return true;
}

/* In `kern`, format 2's classes are offsets from the subtable's start. In `kerx` they are indices into its array. */
static uint32_t get_array_class(const fb_kern_subtable *subtable, uint32_t glyph, bool right) {
    if (subtable->format == 3) {
        size_t glyph_count = read_field(subtable, 0), classes = 6 + 2 * (size_t)fb_table_u8(subtable->body, 2);
        return glyph < glyph_count ? fb_table_u8(subtable->body, classes + right * glyph_count + glyph) : 0;
    }
    fb_table classes = fb_table_from(subtable->table, read_field(subtable, (subtable->format == 6 ? 2 : 1) + right));
    if (!subtable->extended) return look_up_trimmed(classes, glyph, 2, 0);
    return look_up_value(classes, glyph, subtable->format == 6 && read_field(subtable, 0) & 1 ? 4 : 2, 0);
}

static bool array_has_value(const fb_kern_subtable *subtable, size_t left, size_t right) {
    fb_table body = subtable->body;
    if (subtable->format == 3) {
        size_t indices = 6 + 2 * ((size_t)fb_table_u8(body, 2) + read_field(subtable, 0));
        return fb_table_u16(body, 6 + 2 * (size_t)fb_table_u8(body, indices + left * fb_table_u8(body, 4) + right));
    }
    if (!subtable->extended) return fb_table_u16(subtable->table, (left + right) & ~(size_t)1);
    size_t size = subtable->format == 6 && read_field(subtable, 0) & 1 ? 4 : 2;
    return read_sized(subtable->table, read_field(subtable, subtable->format == 6 ? 4 : 3) + (left + right) * size,
                      size);
}

static void mark_by_machine(fb_kern_search *search, const fb_kern_subtable *subtable) {
    uint32_t own = get_machine_class(subtable, search->entries[search->first].glyph), last = UINT32_MAX;
    bool acts = false;
    for (uint32_t second = 0; second < search->entry_count; second++) {
        uint32_t other = get_machine_class(subtable, search->entries[second].glyph);
        /* A machine may run backwards. */
        if (other != last) acts = reaches_action(subtable, own, other) || reaches_action(subtable, other, own);
        last = other;
        if (acts) fb_kern_add_pair(search, second, 0, true);
    }
}

static void mark_by_array(fb_kern_search *search, const fb_kern_subtable *subtable) {
    bool first_is_right = search->run->right_to_left;
    uint32_t own = get_array_class(subtable, search->entries[search->first].glyph, first_is_right);
    for (uint32_t second = 0; second < search->entry_count; second++) {
        uint32_t other = get_array_class(subtable, search->entries[second].glyph, !first_is_right);
        if (array_has_value(subtable, first_is_right ? other : own, first_is_right ? own : other))
            fb_kern_add_pair(search, second, 0, true);
    }
}

void fb_kern_mark_by_classes(fb_kern_search *search, const fb_kern_subtable *subtable) {
    uint32_t format = subtable->format;
    if (!fb_kern_consume_budget(search, search->entry_count)) return;
    if (format == 1 || (format == 4 && subtable->extended)) mark_by_machine(search, subtable);
    if (format == 2 || format == (subtable->extended ? 6 : 3)) mark_by_array(search, subtable);
}
