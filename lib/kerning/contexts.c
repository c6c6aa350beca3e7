/* Contextual GPOS lookups. Most of their rules span three glyphs or more and cannot match a bare pair. The rest are
 * read only as far as to tell which pairs they might move; shaping then finds the amounts. */
#include "kerning/search.h"

enum { TYPE_SINGLE = 1, TYPE_EXTENSION = 9 };
enum { BY_GLYPH = 1, BY_CLASS, BY_COVERAGE }; /* The subtable formats. */
enum { BACKTRACK, INPUT, LOOKAHEAD, PART_COUNT };

typedef struct context {
    fb_kern_search *search;
    fb_lookup *lookup;
    fb_table subtable, classes[PART_COUNT];
    uint32_t format;
    bool chained;
} context;

/* A rule's three sequences and its lookup records, as counts and positions in its table. */
typedef struct rule_layout {
    size_t counts[PART_COUNT], starts[PART_COUNT];
    size_t record_count, records;
} rule_layout;

/* The input sequence's start is where its first item would be: only coverage rules store that item. */
static rule_layout read_rule_layout(const context *from, fb_table rule) {
    rule_layout layout = {0};
    size_t omitted = from->format == BY_COVERAGE ? 0 : 2, at = 2 - omitted;
    if (!from->chained) {
        layout.counts[INPUT] = fb_table_u16(rule, at);
        layout.record_count = fb_table_u16(rule, at + 2);
        layout.starts[INPUT] = at + 4 - omitted;
        layout.records = layout.starts[INPUT] + 2 * layout.counts[INPUT];
        return layout;
    }
    for (int part = 0; part < PART_COUNT; part++) {
        layout.counts[part] = fb_table_u16(rule, at);
        layout.starts[part] = at + 2 - (part == INPUT ? omitted : 0);
        at = layout.starts[part] + 2 * layout.counts[part];
    }
    layout.record_count = fb_table_u16(rule, at);
    layout.records = at + 2;
    return layout;
}

static fb_glyph_test read_glyph_test(const context *from, fb_table rule, int part, size_t at) {
    if (from->format == BY_COVERAGE) return (fb_glyph_test){FB_TEST_COVERED, 0, fb_table_follow(rule, at)};
    return (fb_glyph_test){from->format == BY_CLASS ? FB_TEST_CLASS : FB_TEST_GLYPH, fb_table_u16(rule, at),
                           from->classes[part]};
}

/* Whether the rule calls a lookup that can look at a neighbouring glyph. */
static bool calls_wider_lookup(fb_kern_search *search, fb_table rule, const rule_layout *layout) {
    fb_table lookups = fb_table_follow(search->gpos, 8);
    for (size_t i = 0; i < layout->record_count && fb_kern_consume_budget(search, 1); i++) {
        fb_table lookup = fb_table_follow(lookups, 2 + 2 * fb_table_u16(rule, layout->records + 4 * i + 2));
        uint32_t type = fb_table_u16(lookup, 0);
        if (type == TYPE_EXTENSION) type = fb_table_u16(fb_table_follow(lookup, 6), 2);
        if (type > TYPE_SINGLE) return true;
    }
    return false;
}

static void add_rule(const context *from, fb_glyph_test first, fb_glyph_test second) {
    if (fb_kern_consume_budget(from->search, sizeof(fb_context_rule)))
        fb_kern_check_allocation(from->search, FB_PUSH(&from->lookup->rules, (fb_context_rule){first, second}));
}

/* `start` tests the rule's first input glyph, unless the rule has a coverage table for it. */
static void load_rule(const context *from, fb_table rule, fb_glyph_test start) {
    rule_layout layout = read_rule_layout(from, rule);
    size_t length = layout.counts[BACKTRACK] + layout.counts[INPUT] + layout.counts[LOOKAHEAD];
    if (!layout.counts[INPUT] || length > 2) return;
    if (from->format == BY_COVERAGE) start = read_glyph_test(from, rule, INPUT, layout.starts[INPUT]);
    if (layout.counts[BACKTRACK]) {
        add_rule(from, read_glyph_test(from, rule, BACKTRACK, layout.starts[BACKTRACK]), start);
    } else if (layout.counts[LOOKAHEAD]) {
        add_rule(from, start, read_glyph_test(from, rule, LOOKAHEAD, layout.starts[LOOKAHEAD]));
    } else if (length == 2) {
        add_rule(from, start, read_glyph_test(from, rule, INPUT, layout.starts[INPUT] + 2));
    } else if (calls_wider_lookup(from->search, rule, &layout)) {
        add_rule(from, start, (fb_glyph_test){.kind = FB_TEST_ANY});
        add_rule(from, (fb_glyph_test){.kind = FB_TEST_ANY}, start);
    }
}

void fb_kern_load_context(fb_kern_search *search, fb_lookup *lookup, fb_table subtable, bool chained) {
    context from = {search, lookup, subtable, .format = fb_table_u16(subtable, 0), .chained = chained};
    if (from.format == BY_COVERAGE) load_rule(&from, subtable, (fb_glyph_test){.kind = FB_TEST_ANY});
    if (from.format != BY_GLYPH && from.format != BY_CLASS) return;

    size_t sets_at = 4;
    if (from.format == BY_CLASS) {
        for (int part = 0; part < PART_COUNT; part++)
            from.classes[part] = fb_table_follow(subtable, chained ? 4 + 2 * part : 4);
        sets_at = chained ? 10 : 6;
    }
    fb_table coverage = fb_table_follow(subtable, 2);
    uint32_t set_count = fb_table_count(subtable, sets_at, 2);
    for (uint32_t index = 0; index < set_count && fb_kern_consume_budget(search, 1); index++) {
        fb_glyph_test start = {FB_TEST_COVERAGE_INDEX, index, coverage};
        if (from.format == BY_CLASS) /* Class 0 is every glyph not listed; the coverage is a tighter bound on it. */
            start = index ? (fb_glyph_test){FB_TEST_CLASS, index, from.classes[INPUT]}
                          : (fb_glyph_test){FB_TEST_COVERED, 0, coverage};
        fb_table set = fb_table_follow(subtable, sets_at + 2 + 2 * index);
        uint32_t count = fb_table_count(set, 0, 2);
        for (size_t i = 0; i < count && fb_kern_consume_budget(search, 4); i++)
            load_rule(&from, fb_table_follow(set, 2 + 2 * i), start);
    }
}

static bool passes_test(const fb_glyph_test *test, uint32_t glyph) {
    switch (test->kind) {
    case FB_TEST_GLYPH: return glyph == test->value;
    case FB_TEST_CLASS: return fb_get_glyph_class(test->table, glyph) == test->value;
    case FB_TEST_COVERED: return fb_get_coverage_index(test->table, glyph) >= 0;
    case FB_TEST_COVERAGE_INDEX: return fb_get_coverage_index(test->table, glyph) == (int32_t)test->value;
    default: return true;
    }
}

void fb_kern_mark_context(fb_kern_search *search, const fb_context_rule *rule) {
    if (!passes_test(&rule->first, search->entries[search->first].glyph) ||
        !fb_kern_consume_budget(search, search->entry_count))
        return;
    for (uint32_t second = 0; second < search->entry_count; second++)
        if (passes_test(&rule->second, search->entries[second].glyph)) fb_kern_add_pair(search, second, 0, true);
}
