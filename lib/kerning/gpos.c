/* GPOS lookups, and their pair adjustment subtables. */
#include "kerning/search.h"

enum { TYPE_PAIR = 2, TYPE_CONTEXT = 7, TYPE_CHAINED_CONTEXT = 8, TYPE_EXTENSION = 9 };
enum { USE_MARK_FILTER = 0x10 };
enum { X_PLACEMENT = 0x01, X_ADVANCE = 0x04, X_PLACEMENT_DEVICE = 0x10, X_ADVANCE_DEVICE = 0x40 };
/* Memory is charged as steps, so that the limit on work bounds it too. */
enum { STEPS_PER_MEMBER = 8 };

static void load_lookup(fb_kern_search *search, uint32_t index) {
    fb_lookup *lookup = &search->lookups[index];
    fb_table table = fb_table_follow(fb_table_follow(search->gpos, 8), 2 + 2 * index);
    uint32_t count = fb_table_count(table, 4, 2);
    lookup->loaded = true;
    lookup->flags = fb_table_u16(table, 2);
    if (lookup->flags & USE_MARK_FILTER && fb_table_u32(search->gdef, 0) >= 0x10002) {
        fb_table sets = fb_table_follow(search->gdef, 12);
        uint32_t set = fb_table_u16(table, 6 + 2 * count);
        if (set < fb_table_count(sets, 2, 4)) lookup->mark_filter = fb_table_follow32(sets, 4 + 4 * set);
    }
    for (size_t i = 0; i < count && fb_kern_consume_budget(search, sizeof(fb_context_rule)); i++) {
        uint32_t type = fb_table_u16(table, 0);
        fb_table subtable = fb_table_follow(table, 6 + 2 * i);
        if (type == TYPE_EXTENSION) {
            type = fb_table_u16(subtable, 2);
            subtable = fb_table_follow32(subtable, 4);
        }
        if (type == TYPE_PAIR) {
            fb_pair_subtable pairs = {.table = subtable, .coverage = fb_table_follow(subtable, 2)};
            fb_kern_check_allocation(search, FB_PUSH(&lookup->subtables, pairs));
        } else if (type == TYPE_CONTEXT || type == TYPE_CHAINED_CONTEXT) {
            fb_kern_load_context(search, lookup, subtable, type == TYPE_CHAINED_CONTEXT);
        }
    }
}

static bool lookup_skips(const fb_kern_search *search, const fb_lookup *lookup, const fb_kern_entry *entry) {
    if (entry->glyph_class < FB_CLASS_BASE || entry->glyph_class > FB_CLASS_MARK) return false;
    if (lookup->flags & 1u << entry->glyph_class) return true; /* The flag that ignores a class has its number. */
    if (entry->glyph_class != FB_CLASS_MARK) return false;
    if (lookup->flags & USE_MARK_FILTER) return fb_get_coverage_index(lookup->mark_filter, entry->glyph) < 0;
    uint32_t attachment_class = lookup->flags >> 8;
    return attachment_class && attachment_class != fb_get_glyph_class(fb_table_follow(search->gdef, 10), entry->glyph);
}

/* Where a subtable's two value records keep what changes the distance between the glyphs' origins. */
typedef struct value_layout {
    size_t size; /* Of both records. */
    struct value_field {
        uint8_t at;
        bool is_device, negated;
    } fields[6];
    size_t field_count;
} value_layout;

static void add_value_record(value_layout *layout, uint32_t format, bool is_left) {
    uint32_t placement = X_PLACEMENT | X_PLACEMENT_DEVICE;
    uint32_t relevant_bits = is_left ? placement | X_ADVANCE | X_ADVANCE_DEVICE : placement;
    for (uint32_t bit = 1; bit <= format; bit <<= 1) {
        if (!(format & bit)) continue;
        if (bit & relevant_bits)
            layout->fields[layout->field_count++] =
                (struct value_field){layout->size, bit >= X_PLACEMENT_DEVICE, is_left && bit & placement};
        layout->size += 2;
    }
}

static value_layout read_value_layout(const fb_kern_search *search, fb_table subtable) {
    value_layout layout = {0};
    add_value_record(&layout, fb_table_u16(subtable, 4), !search->run->right_to_left);
    add_value_record(&layout, fb_table_u16(subtable, 6), search->run->right_to_left);
    return layout;
}

/* The amount of the value records at `at` in table, which is also where their device offsets count from. */
static int64_t read_amount(fb_kern_search *search, const value_layout *layout, fb_table table, size_t at) {
    int64_t amount = 0;
    for (const struct value_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        int32_t value = field->is_device ? fb_kern_get_delta(search, fb_table_follow(table, at + field->at))
                                         : fb_table_i16(table, at + field->at);
        amount += field->negated ? -value : value;
    }
    return amount;
}

/* Within a lookup, the first subtable that matches a pair decides it, even with an amount of 0. */
static void record_first_match(fb_kern_search *search, const fb_lookup *lookup, uint32_t second, int64_t amount) {
    fb_kern_entry *entry = &search->entries[second];
    if (entry->matched_pass == search->pass) return;
    entry->matched_pass = search->pass;
    if (amount && !lookup_skips(search, lookup, entry)) fb_kern_add_pair(search, second, amount, false);
}

static void apply_glyph_pairs(fb_kern_search *search, const fb_lookup *lookup, fb_table subtable, uint32_t index) {
    if (index >= fb_table_count(subtable, 8, 2)) return;
    value_layout layout = read_value_layout(search, subtable);
    fb_table set = fb_table_follow(subtable, 10 + 2 * index);
    size_t record_size = 2 + layout.size, count = fb_table_count(set, 0, record_size);
    if (!fb_kern_consume_budget(search, count)) return;
    for (size_t at = 2; at < 2 + count * record_size; at += record_size) {
        uint32_t second = fb_kern_find_entry(search, fb_table_u16(set, at));
        if (second == FB_NO_KERN_ENTRY) continue;
        int64_t amount = read_amount(search, &layout, set, at + 2);
        for (; second != FB_NO_KERN_ENTRY && fb_kern_consume_budget(search, 1);
             second = search->entries[second].next_same_glyph)
            record_first_match(search, lookup, second, amount);
    }
}

/* A counting sort of the characters by class. */
static bool sort_into_classes(fb_kern_search *search, fb_table classes, uint32_t class_count, fb_class_members *out) {
    size_t size = (size_t)class_count + 2 + search->entry_count;
    if (!fb_kern_consume_budget(search, size * STEPS_PER_MEMBER)) return false;
    uint32_t *starts = fb_allocate(size, sizeof *starts);
    if (!fb_kern_check_allocation(search, starts)) return false;
    *out = (fb_class_members){starts, starts + class_count + 2};
    for (uint32_t i = 0; i < search->entry_count; i++) {
        uint32_t class = fb_get_glyph_class(classes, search->entries[i].glyph);
        if (class < class_count) starts[class + 2]++;
    }
    for (uint32_t class = 0; class < class_count; class ++) starts[class + 2] += starts[class + 1];
    for (uint32_t i = 0; i < search->entry_count; i++) {
        uint32_t class = fb_get_glyph_class(classes, search->entries[i].glyph);
        if (class < class_count) out->entries[starts[class + 1]++] = i;
    }
    return true;
}

/* True if the subtable has a row for the first glyph, and so matches it with every second glyph. */
static bool apply_class_pairs(fb_kern_search *search, const fb_lookup *lookup, fb_pair_subtable *subtable) {
    fb_table table = subtable->table;
    size_t row = fb_get_glyph_class(fb_table_follow(table, 8), search->entries[search->first].glyph);
    uint32_t columns = fb_table_u16(table, 14);
    if (row >= fb_table_u16(table, 12) || !fb_kern_consume_budget(search, columns)) return false;
    fb_class_members *members = &subtable->members;
    if (!members->starts && !sort_into_classes(search, fb_table_follow(table, 10), columns, members)) return false;

    value_layout layout = read_value_layout(search, table);
    for (uint32_t column = 0; column < columns; column++) {
        uint32_t start = members->starts[column], end = members->starts[column + 1];
        if (start == end) continue;
        int64_t amount = read_amount(search, &layout, table, 16 + (row * columns + column) * layout.size);
        if (!amount || !fb_kern_consume_budget(search, end - start)) continue;
        for (uint32_t i = start; i < end; i++) record_first_match(search, lookup, members->entries[i], amount);
    }
    return true;
}

static void apply_pair_subtables(fb_kern_search *search, fb_lookup *lookup) {
    const fb_kern_entry *first = &search->entries[search->first];
    if (lookup_skips(search, lookup, first)) return;
    search->pass++;
    for (size_t i = 0; i < lookup->subtables.count && fb_kern_consume_budget(search, 2); i++) {
        fb_pair_subtable *subtable = &lookup->subtables.items[i];
        int32_t index = fb_get_coverage_index(subtable->coverage, first->glyph);
        if (index < 0) continue;
        uint32_t format = fb_table_u16(subtable->table, 0);
        if (format == 1) apply_glyph_pairs(search, lookup, subtable->table, index);
        if (format == 2 && apply_class_pairs(search, lookup, subtable)) return;
    }
}

void fb_kern_apply_gpos(fb_kern_search *search) {
    for (size_t i = 0; i < search->run->lookups.count && fb_kern_consume_budget(search, 1); i++) {
        uint32_t index = search->run->lookups.items[i];
        fb_lookup *lookup = &search->lookups[index];
        if (!lookup->loaded) load_lookup(search, index);
        apply_pair_subtables(search, lookup);
        for (size_t rule = 0; rule < lookup->rules.count && fb_kern_consume_budget(search, 1); rule++)
            fb_kern_mark_context(search, &lookup->rules.items[rule]);
    }
}
