/* The search for a charset's kerning pairs, shared by the readers of each kind of table.
 *
 * It processes one row at a time: a first character, and every second character that the tables name for it. Pair
 * tables add their amounts to the row. Whatever else could move a pair marks it, and HarfBuzz shapes that pair. */
#ifndef FB_KERNING_SEARCH_H
#define FB_KERNING_SEARCH_H

#include "base/array.h"
#include "kerning/table.h"

#include <hb.h>

#define FB_NO_KERN_ENTRY UINT32_MAX

typedef enum fb_glyph_class { FB_CLASS_BASE = 1, FB_CLASS_LIGATURE, FB_CLASS_MARK } fb_glyph_class;

/* A character of the charset, and its cell in the current row. */
typedef struct fb_kern_entry {
    int64_t amount;
    uint32_t matched_pass;    /* The last pass of a lookup in which a subtable matched it as the second. */
    uint32_t next_same_glyph; /* Another character, or FB_NO_KERN_ENTRY. */
    uint16_t glyph, glyph_class;
    uint16_t run; /* Index into fb_kern_search.runs. */
    bool is_kernable, needs_shaping;
} fb_kern_entry;

/* The characters that a class-based pair subtable puts in each of its second classes. */
typedef struct fb_class_members {
    uint32_t *starts, *entries; /* Class c has entries[starts[c]] up to entries[starts[c + 1]]. One allocation. */
} fb_class_members;

typedef struct fb_pair_subtable {
    fb_table table, coverage;
    fb_class_members members; /* Filled when first needed. */
} fb_pair_subtable;

/* One position of a contextual rule. */
typedef struct fb_glyph_test {
    enum { FB_TEST_ANY, FB_TEST_GLYPH, FB_TEST_CLASS, FB_TEST_COVERED, FB_TEST_COVERAGE_INDEX } kind;
    uint32_t value;
    fb_table table;
} fb_glyph_test;

typedef struct fb_context_rule {
    fb_glyph_test first, second;
} fb_context_rule;

typedef struct fb_lookup {
    bool loaded;
    uint32_t flags;
    fb_table mark_filter;
    FB_ARRAY(fb_pair_subtable) subtables;
    FB_ARRAY(fb_context_rule) rules; /* Those that two glyphs alone can satisfy. */
} fb_lookup;

/* A script and direction, and what kerns text in it. */
typedef struct fb_kerning_run {
    hb_script_t script;
    hb_language_t language;
    bool right_to_left, uses_kern, uses_kerx;
    FB_ARRAY(uint32_t) lookups; /* Ascending. */
    uint16_t same_as;           /* The first run that is kerned in the same way. */
} fb_kerning_run;

/* The run of digits, punctuation and all else that takes its neighbour's script. */
enum { FB_NEUTRAL_RUN = 0 };

typedef struct fb_kern_search {
    hb_font_t *font;
    hb_language_t language;
    fb_table gpos, gdef, kern, kerx;
    bool has_kerx, prefers_kerx;
    const int *coordinates; /* Normalised, 2.14. */
    float *region_scalars;
    unsigned axis_count, region_count;

    fb_kern_entry *entries;
    uint32_t *entry_of_glyph; /* For glyphs below glyph_limit. */
    uint32_t entry_count, glyph_limit;
    FB_ARRAY(fb_kerning_run) runs;
    fb_lookup *lookups;
    uint32_t lookup_count;

    uint32_t first;            /* The row's character. */
    const fb_kerning_run *run; /* The run being applied to the row. */
    uint32_t pass;             /* Counts the lookups applied. */
    uint64_t *in_row;          /* A bit for each character. */
    bool row_is_empty;

    int64_t steps_left; /* Tables can point to the same bytes many times, so their size does not bound the work. */
    bool out_of_memory;
} fb_kern_search;

/* Consumes the work budget. Returns false once the search must stop. */
static inline bool fb_kern_consume_budget(fb_kern_search *search, size_t steps) {
    search->steps_left -= (int64_t)steps;
    return search->steps_left >= 0;
}

/* Stops the search unless an allocation succeeded, and returns whether it did. */
static inline bool fb_kern_check_allocation(fb_kern_search *search, bool succeeded) {
    if (!succeeded) {
        search->out_of_memory = true;
        search->steps_left = -1;
    }
    return succeeded;
}

static inline uint32_t fb_kern_find_entry(const fb_kern_search *search, uint32_t glyph) {
    return glyph < search->glyph_limit ? search->entry_of_glyph[glyph] : FB_NO_KERN_ENTRY;
}

/* Adds to the row's pair with `second`, if that pair belongs to the run being applied. */
static inline void fb_kern_add_pair(fb_kern_search *search, uint32_t second, int64_t amount, bool needs_shaping) {
    fb_kern_entry *entry = &search->entries[second];
    const fb_kern_entry *first = &search->entries[search->first];
    const fb_kerning_run *run = &search->runs.items[entry->run];
    if (!entry->is_kernable) return;
    if (first->run == FB_NEUTRAL_RUN) {
        if (run->same_as != search->run->same_as) return;
    } else if (entry->run != FB_NEUTRAL_RUN && run->right_to_left != search->run->right_to_left) {
        return;
    }
    /* Whether a mark keeps an advance that kerning gave it depends on the script's shaper. */
    const fb_kern_entry *left = search->run->right_to_left ? entry : first;
    entry->needs_shaping |= needs_shaping || left->glyph_class == FB_CLASS_MARK;
    entry->amount += amount;
    search->in_row[second / 64] |= UINT64_C(1) << second % 64;
    search->row_is_empty = false;
}

/* runs.c: the index of the character's run, which is added to search->runs if it is new. */
uint16_t fb_kern_get_run(fb_kern_search *search, uint32_t codepoint);

/* variations.c */
void fb_kern_compute_region_scalars(fb_kern_search *search);
/* What a Device table adds at the font's coordinates, in font units. */
int32_t fb_kern_get_delta(fb_kern_search *search, fb_table device);
/* The FeatureTableSubstitution table in force at the font's coordinates; empty if there is none. */
fb_table fb_kern_find_feature_substitutions(fb_kern_search *search);

/* gpos.c: applies search->run's lookups to the row. */
void fb_kern_apply_gpos(fb_kern_search *search);

/* contexts.c */
void fb_kern_load_context(fb_kern_search *search, fb_lookup *lookup, fb_table subtable, bool chained);
void fb_kern_mark_context(fb_kern_search *search, const fb_context_rule *rule);

/* kern_table.c: these apply `kern` and `kerx` to the row. */
void fb_kern_apply_kern_table(fb_kern_search *search);
void fb_kern_apply_kerx_table(fb_kern_search *search);

typedef struct fb_kern_subtable {
    fb_table table, body; /* From its header, and from after that. */
    size_t length;
    uint32_t format;
    bool extended; /* It is in `kerx`. */
    bool moves_along_line;
} fb_kern_subtable;

/* class_tables.c: marks the row's pairs that a subtable of any format but 0 could move. */
void fb_kern_mark_by_classes(fb_kern_search *search, const fb_kern_subtable *subtable);

#endif
