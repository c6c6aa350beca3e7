#include "kerning/collect.h"

#include "base/error.h"
#include "kerning/pair_shaper.h"
#include "kerning/search.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A step is about one table record read. Shaping has a limit in processor time too, because a corrupt font can make
 * HarfBuzz take any time over one pair. */
enum { MAX_STEPS = 200000000, STEPS_PER_SHAPED_PAIR = 100, MAX_SHAPING_SECONDS = 20 };

typedef struct collector {
    fb_kern_search search;
    hb_blob_t *gpos, *gdef, *kern, *kerx;
    fb_pair_shaper *shaper; /* Made when first needed: it has HarfBuzz check all of GPOS. */
    time_t shaping_deadline;
    size_t shaped_count;
} collector;

static fb_table get_blob_table(hb_blob_t *blob) {
    unsigned size = 0;
    const char *bytes = hb_blob_get_data(blob, &size);
    return (fb_table){(const uint8_t *)bytes, size};
}

static bool has_table(hb_face_t *face, hb_tag_t tag) {
    hb_blob_t *blob = hb_face_reference_table(face, tag);
    bool present = hb_blob_get_length(blob) > 0;
    hb_blob_destroy(blob);
    return present;
}

static void open_tables(collector *self) {
    fb_kern_search *search = &self->search;
    hb_face_t *face = hb_font_get_face(search->font);
    self->gpos = hb_face_reference_table(face, HB_TAG('G', 'P', 'O', 'S'));
    self->gdef = hb_face_reference_table(face, HB_TAG('G', 'D', 'E', 'F'));
    self->kern = hb_face_reference_table(face, HB_TAG('k', 'e', 'r', 'n'));
    if (fb_table_u16(get_blob_table(self->gpos), 0) == 1) search->gpos = get_blob_table(self->gpos);
    if (fb_table_u16(get_blob_table(self->gdef), 0) == 1) search->gdef = get_blob_table(self->gdef);
    search->kern = get_blob_table(self->kern);
    self->kerx = hb_face_reference_table(face, HB_TAG('k', 'e', 'r', 'x'));
    search->kerx = get_blob_table(self->kerx);
    search->has_kerx = search->kerx.size > 0;
    search->prefers_kerx = search->has_kerx && (!has_table(face, HB_TAG('G', 'S', 'U', 'B')) ||
                                                has_table(face, HB_TAG('m', 'o', 'r', 'x')));
    search->coordinates = hb_font_get_var_coords_normalized(search->font, &search->axis_count);
    fb_kern_compute_region_scalars(search);
    uint32_t lookup_count = fb_table_count(fb_table_follow(search->gpos, 8), 0, 2);
    search->lookups = fb_allocate(lookup_count, sizeof *search->lookups);
    if (fb_kern_check_allocation(search, search->lookups)) search->lookup_count = lookup_count;
}

/* Unicode's default-ignorable characters, which shaping hides and kerns across, except the fillers that it draws. */
static bool is_ignorable(uint32_t codepoint) {
    static const uint32_t ranges[][2] = {
        {0xad, 0xad},     {0x34f, 0x34f},     {0x61c, 0x61c},     {0x17b4, 0x17b5}, {0x180b, 0x180e},
        {0x200b, 0x200f}, {0x202a, 0x202e},   {0x2060, 0x206f},   {0xfe00, 0xfe0f}, {0xfeff, 0xfeff},
        {0xfff0, 0xfff8}, {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff},
    };
    for (size_t i = 0; i < FB_COUNT_OF(ranges) && codepoint >= ranges[i][0]; i++)
        if (codepoint <= ranges[i][1]) return true;
    return false;
}

static fb_kern_entry make_entry(fb_kern_search *search, fb_kerning_character character) {
    fb_table classes = fb_table_follow(search->gdef, 4);
    /* Where the font does not say which glyphs are marks, a shaper places them by rule, whatever their kerning. */
    bool placed_by_rule =
        !classes.size && hb_unicode_general_category(hb_unicode_funcs_get_default(), character.codepoint) ==
                             HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
    return (fb_kern_entry){
        .glyph = character.glyph,
        .glyph_class = classes.size ? fb_get_glyph_class(classes, character.glyph) : FB_CLASS_BASE,
        .run = fb_kern_get_run(search, character.codepoint),
        .is_kernable = character.glyph <= UINT16_MAX && !placed_by_rule && !is_ignorable(character.codepoint),
    };
}

static void index_entries(fb_kern_search *search, const fb_kerning_character *inputs) {
    search->entries = fb_allocate(search->entry_count, sizeof *search->entries);
    search->in_row = fb_allocate(search->entry_count / 64 + 1, sizeof *search->in_row);
    if (!fb_kern_check_allocation(search, search->entries && search->in_row)) return;
    for (uint32_t i = 0; i < search->entry_count; i++) {
        search->entries[i] = make_entry(search, inputs[i]);
        search->glyph_limit = FB_MAX(search->glyph_limit, search->entries[i].glyph + 1u);
    }
    search->entry_of_glyph = fb_allocate(search->glyph_limit, sizeof *search->entry_of_glyph);
    if (!fb_kern_check_allocation(search, search->entry_of_glyph)) return;
    memset(search->entry_of_glyph, 0xff, search->glyph_limit * sizeof *search->entry_of_glyph); /* FB_NO_KERN_ENTRY */
    for (uint32_t i = 0; i < search->entry_count; i++) {
        search->entries[i].next_same_glyph = search->entry_of_glyph[search->entries[i].glyph];
        search->entry_of_glyph[search->entries[i].glyph] = i;
    }
}

static void apply_run(fb_kern_search *search, const fb_kerning_run *run) {
    search->run = run;
    fb_kern_apply_gpos(search);
    if (run->uses_kern) fb_kern_apply_kern_table(search);
    if (run->uses_kerx) fb_kern_apply_kerx_table(search);
}

/* A pair is in the script of its first character, or of the second where the first is neutral. */
static void fill_row(fb_kern_search *search, uint32_t first) {
    const fb_kern_entry *entry = &search->entries[first];
    search->first = first;
    search->row_is_empty = true;
    if (!entry->is_kernable) return;
    if (entry->run != FB_NEUTRAL_RUN) {
        apply_run(search, &search->runs.items[entry->run]);
        return;
    }
    for (size_t i = 0; i < search->runs.count; i++)
        if (search->runs.items[i].same_as == i) apply_run(search, &search->runs.items[i]);
}

static time_t get_thread_cpu_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec;
}

static void shape_pair(collector *self, fb_kern_entry *second) {
    fb_kern_search *search = &self->search;
    if (!self->shaper) {
        self->shaper = fb_pair_shaper_create(search->font);
        self->shaping_deadline = get_thread_cpu_seconds() + MAX_SHAPING_SECONDS;
    }
    if (++self->shaped_count % 16 == 0 && get_thread_cpu_seconds() > self->shaping_deadline) search->steps_left = -1;
    if (!fb_kern_check_allocation(search, self->shaper) || !fb_kern_consume_budget(search, STEPS_PER_SHAPED_PAIR))
        return;
    const fb_kern_entry *first = &search->entries[search->first];
    const fb_kerning_run *run = &search->runs.items[first->run != FB_NEUTRAL_RUN ? first->run : second->run];
    fb_kern_check_allocation(search,
                             fb_pair_shaper_measure(self->shaper, run, first->glyph, second->glyph, &second->amount));
}

/* Moves the row's pairs to *pairs, and leaves the row clear. */
static fb_code flush_row(collector *self, fb_kerning_pairs *pairs, fb_error *err) {
    fb_kern_search *search = &self->search;
    for (uint32_t word = 0; word <= search->entry_count / 64; word++) {
        for (; search->in_row[word]; search->in_row[word] &= search->in_row[word] - 1) {
            uint32_t second = word * 64 + __builtin_ctzll(search->in_row[word]);
            fb_kern_entry *entry = &search->entries[second];
            if (entry->needs_shaping) shape_pair(self, entry);
            int32_t amount = FB_MAX(FB_MIN(entry->amount, INT32_MAX), -INT32_MAX);
            entry->amount = 0;
            entry->needs_shaping = false;
            if (!amount) continue;
            if (pairs->count >= FB_MAX_KERNING_PAIRS)
                return fb_fail(err, FB_LIMIT, "/kerning",
                               "the charset has more than %d kerning pairs; bake fewer characters or turn kerning off",
                               FB_MAX_KERNING_PAIRS);
            if (!FB_PUSH(pairs, (fb_kerning_pair){search->first, second, amount})) return fb_fail_memory(err);
        }
    }
    return FB_OK;
}

static void release_collector(collector *self) {
    fb_kern_search *search = &self->search;
    for (uint32_t i = 0; i < search->lookup_count; i++) {
        fb_lookup *lookup = &search->lookups[i];
        for (size_t j = 0; j < lookup->subtables.count; j++) free(lookup->subtables.items[j].members.starts);
        free(lookup->subtables.items);
        free(lookup->rules.items);
    }
    for (size_t i = 0; i < search->runs.count; i++) free(search->runs.items[i].lookups.items);
    free(search->runs.items);
    free(search->lookups);
    free(search->entries);
    free(search->entry_of_glyph);
    free(search->in_row);
    free(search->region_scalars);
    fb_pair_shaper_destroy(self->shaper);
    hb_blob_destroy(self->gpos);
    hb_blob_destroy(self->gdef);
    hb_blob_destroy(self->kern);
    hb_blob_destroy(self->kerx);
}

fb_code fb_kerning_collect(hb_font_t *font, hb_language_t language, const fb_kerning_character *characters,
                           size_t count, fb_kerning_pairs *pairs, fb_error *err) {
    collector self = {.search = {.font = font, .language = language, .entry_count = count, .steps_left = MAX_STEPS}};
    fb_kern_search *search = &self.search;
    open_tables(&self);
    index_entries(search, characters);
    fb_code code = FB_OK;
    for (uint32_t first = 0; first < count && code == FB_OK && search->steps_left >= 0; first++) {
        fill_row(search, first);
        if (!search->row_is_empty) code = flush_row(&self, pairs, err);
    }
    if (code == FB_OK && search->out_of_memory) code = fb_fail_memory(err);
    if (code == FB_OK && search->steps_left < 0)
        code = fb_fail(err, FB_LIMIT, "/kerning",
                       "the font's kerning takes too long to read for %zu characters; bake fewer or turn kerning off",
                       count);
    release_collector(&self);
    return code;
}
