/* Positions sprites where the lock has them. The lock is untrusted: its positions are proposals that the packer
 * validates. */
#include "diagnostics/diagnostic.h"
#include "placement/packing.h"

#include <stdio.h>
#include <stdlib.h>

/* Repacking is suggested if it saves at least this percentage and this number of texels. */
enum { WASTEFUL_PERCENT = 25, WASTEFUL_TEXELS = 128 * 128 };

/* A `glyph` line of the lock. Glyphs that share a rectangle share is_used. */
typedef struct lock_entry {
    fb_lock_glyph glyph;
    bool *is_used;
} lock_entry;

typedef int compare_fn(const void *left, const void *right);

typedef struct matcher {
    const fb_atlas_data *atlas;
    const fb_packing *packing;
    lock_entry *entries;
    bool *flags;
    size_t entry_count;
    size_t proposed_count; /* Sprites that were given a position. */
    size_t rejected_count; /* Unchanged glyphs whose position is already used, or is not aligned to a block. */
} matcher;

static int compare_size(const fb_lock_glyph *a, const fb_lock_glyph *b) {
    if (a->size != b->size) return FB_COMPARE(a->size, b->size);
    return a->width != b->width ? FB_COMPARE(a->width, b->width) : FB_COMPARE(a->height, b->height);
}

static int compare_position(const void *left, const void *right) {
    const fb_lock_glyph *a = left, *b = right;
    if (a->page != b->page) return FB_COMPARE(a->page, b->page);
    if (a->y != b->y) return FB_COMPARE(a->y, b->y);
    return a->x != b->x ? FB_COMPARE(a->x, b->x) : compare_size(a, b);
}

static int compare_image(const void *left, const void *right) {
    const fb_lock_glyph *a = left, *b = right;
    return a->checksum != b->checksum ? FB_COMPARE(a->checksum, b->checksum) : compare_size(a, b);
}

static int compare_name(const void *left, const void *right) {
    const fb_lock_glyph *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : compare_size(a, b);
}

static int compare_identity(const void *a, const void *b) {
    return compare_image(a, b) ? compare_image(a, b) : compare_name(a, b);
}

/* Ties are broken by position, so that the result depends neither on the line order nor on qsort. */
static int order_by_image(const void *a, const void *b) {
    return compare_image(a, b) ? compare_image(a, b) : compare_position(a, b);
}
static int order_by_name(const void *a, const void *b) {
    return compare_name(a, b) ? compare_name(a, b) : compare_position(a, b);
}
static int order_by_identity(const void *a, const void *b) {
    return compare_identity(a, b) ? compare_identity(a, b) : compare_position(a, b);
}

/* How a glyph is matched, in order of priority: by image and name; by image, as when a font is renumbered; by name and
 * box size, as when a glyph is redrawn. */
static const struct match_rule {
    compare_fn *match, *order;
} match_rules[] = {
    {compare_identity, order_by_identity}, {compare_image, order_by_image}, {compare_name, order_by_name}};

static const lock_entry *find_first_match(const matcher *self, const fb_lock_glyph *key, compare_fn *match) {
    size_t low = 0, high = self->entry_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (match(&self->entries[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < self->entry_count && match(&self->entries[low], key) == 0 ? &self->entries[low] : NULL;
}

static void match_record(matcher *self, const fb_baked_font *font, const fb_strike *strike, fb_character record,
                         compare_fn *match) {

    const fb_placement *glyph = &strike->glyphs[record.glyph];
    uint32_t sprite = glyph->sprite;
    if (sprite == FB_NO_SPRITE || self->packing->blocks[sprite].page != FB_UNPLACED) return;

    fb_lock_name name = fb_get_lock_name(font, strike, record);
    fb_lock_glyph key = {name.text, fb_encode_lock_size(strike->size_px), .width = glyph->box.width,
                         .height = glyph->box.height, .checksum = glyph->checksum};
    const lock_entry *match_result = find_first_match(self, &key, match);
    if (!match_result) return;
    int32_t block = self->packing->block;
    if (*match_result->is_used || match_result->glyph.x % block || match_result->glyph.y % block) {
        self->rejected_count += match == compare_identity;
        return;
    }
    *match_result->is_used = true;
    self->proposed_count++;
    fb_rect *rect = &self->packing->blocks[sprite];
    *rect = (fb_rect){rect->width, rect->height, match_result->glyph.x / block, match_result->glyph.y / block,
                      match_result->glyph.page};
}

static void match_glyphs(matcher *self, const fb_lock *lock) {

    for (size_t i = 0; i < self->packing->sprites->count; i++) self->packing->blocks[i].page = FB_UNPLACED;
    for (size_t i = 0; i < self->entry_count; i++) self->entries[i].glyph = lock->glyphs.items[i];
    qsort(self->entries, self->entry_count, sizeof(lock_entry), compare_position);
    for (size_t i = 0; i < self->entry_count; i++) {
        lock_entry *next = &self->entries[i];
        next->is_used = i > 0 && compare_position(next - 1, next) == 0 ? next[-1].is_used : &self->flags[i];
    }
    for (const struct match_rule *rule = match_rules; rule < match_rules + FB_COUNT_OF(match_rules); rule++) {
        qsort(self->entries, self->entry_count, sizeof(lock_entry), rule->order);
        for (const fb_baked_font *font = self->atlas->fonts; font < self->atlas->fonts + self->atlas->font_count;
             font++)
            for (size_t strike = 0; strike < fb_count_all_strikes(font); strike++)
                for (size_t i = 0; i < fb_count_records(&font->repertoire); i++)
                    match_record(self, font, &font->strikes[strike], fb_get_record(&font->repertoire, i), rule->match);
    }
}

static fb_code report_ignored_lock(fb_warnings *warnings, const char *reason, fb_error *err) {
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){
                                 .code = "lock_set_aside",
                                 .field = "/lock",
                                 .message = "the lock is ignored and all glyphs are repacked, because {cause}",
                                 .values = FB_JSON("{ss}", "cause", reason),
                                 .fix = FB_JSON("{sn}", "lock"),
                             });
}

static bool is_block_aligned(const fb_lock *lock, int32_t block) {
    for (size_t i = 0; i < lock->glyphs.count; i++)
        if (lock->glyphs.items[i].x % block || lock->glyphs.items[i].y % block) return false;
    return true;
}

/* If the lock was made with incompatible parameters, writes the reason and returns true. */
static bool find_incompatibility(const fb_lock *lock, const fb_params *params, const fb_packing *packing, char *reason,
                                 size_t size) {
    int32_t block = packing->block, width = lock->page_width, height = lock->page_height;
    if (strcmp(lock->type, fb_get_type_name(params->atlas.type)) != 0)
        snprintf(reason, size, "it is for type %.16s, not %s", lock->type, fb_get_type_name(params->atlas.type));
    else if (lock->spacing != params->atlas.spacing)
        snprintf(reason, size, "it is for spacing %d, not %d", lock->spacing, params->atlas.spacing);
    else if (lock->mipmaps != params->atlas.mipmaps)
        snprintf(reason, size, "it is for mipmaps %d, not %d", lock->mipmaps, params->atlas.mipmaps);
    else if (params->atlas.texture != FB_TEXTURE_PLAIN && !is_block_aligned(lock, block))
        snprintf(reason, size, "its glyphs are not aligned to the blocks that texture needs");
    else if (width % block || height % block || !fb_pack_allows(&packing->options, width / block, height / block))
        snprintf(reason, size, "the parameter page does not allow its pages of %dx%d", width, height);
    else
        return false;
    return true;
}

static int64_t count_texels(fb_pages pages, int32_t block) {
    return (int64_t)pages.width * block * pages.height * block * pages.count;
}

static fb_code report_wasted_area(fb_warnings *warnings, const fb_packing *packing, fb_error *err) {
    int64_t current_area = count_texels(packing->pages, packing->block), sprite_area = 0;
    int64_t max_repacked_area = current_area - FB_MAX(current_area * WASTEFUL_PERCENT / 100, WASTEFUL_TEXELS);
    for (const fb_rect *rect = packing->sprites->rects; rect < packing->sprites->rects + packing->sprites->count;
         rect++)
        sprite_area += (int64_t)rect->width * rect->height;
    if (sprite_area > max_repacked_area) return FB_OK;

    fb_rect *rects = fb_allocate(packing->sprites->count, sizeof *rects);
    if (!rects) return fb_fail_memory(err);
    memcpy(rects, packing->blocks, packing->sprites->count * sizeof *rects);
    fb_pages repacked = {0};
    fb_code code = fb_pack(rects, packing->sprites->count, &packing->options, &repacked, err);
    free(rects);
    if (code != FB_OK) return code == FB_NO_ROOM ? FB_OK : code;
    if (count_texels(repacked, packing->block) > max_repacked_area) return FB_OK;
    int saving_percent = (int)(100 - 100 * count_texels(repacked, packing->block) / current_area);
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){
                                 .code = "lock_wasteful",
                                 .field = "/lock",
                                 .message = "after repacking, the pages would be {saving_percent}% smaller, but every "
                                            "glyph would move; for that, use build --repack, or bake without the lock",
                                 .values = FB_JSON("{si}", "saving_percent", saving_percent),
                                 .fix = FB_JSON("{sn}", "lock"),
                             });
}

static fb_code pack_remaining(fb_warnings *warnings, const matcher *match_result, fb_packing *packing, fb_error *err) {
    if (match_result->proposed_count == 0 && match_result->entry_count > 0)
        return report_ignored_lock(warnings, "it has none of these glyphs with this font, size, padding and effects",
                                   err);
    if (match_result->proposed_count == 0) return FB_OK;
    size_t kept_count = 0;
    fb_code code =
        fb_pack_extend(packing->blocks, packing->sprites->count, &packing->options, &packing->pages, &kept_count, err);
    if (code == FB_NO_ROOM || (code == FB_OK && count_texels(packing->pages, packing->block) > (int64_t)FB_MAX_TEXELS))
        return report_ignored_lock(warnings, "keeping its positions would need more pages than are allowed", err);
    if (code != FB_OK) return code;
    packing->is_placed = true;
    size_t moved_count = match_result->rejected_count + match_result->proposed_count - kept_count;
    if (moved_count > 0)
        code = fb_report_warning(warnings, err,
                                 (fb_diagnostic){
                                     .code = "lock_repaired",
                                     .field = "/lock",
                                     .message = "the lock puts {count} glyph{count?|s} over others or off the page, as "
                                                "a merge may; {count?it is|they are} repositioned",
                                     .values = FB_JSON("{sI}", "count", (json_int_t)moved_count),
                                 });
    return code == FB_OK ? report_wasted_area(warnings, packing, err) : code;
}

fb_code fb_apply_lock(const fb_lock *lock, const fb_atlas_data *atlas, fb_packing *packing, fb_warnings *warnings,
                      fb_error *err) {
    char reason[96];
    if (find_incompatibility(lock, packing->params, packing, reason, sizeof reason))
        return report_ignored_lock(warnings, reason, err);
    matcher match_result = {atlas, packing, .entries = fb_allocate(lock->glyphs.count, sizeof(lock_entry)),
                            .flags = fb_allocate(lock->glyphs.count, sizeof(bool)), .entry_count = lock->glyphs.count};
    packing->pages = (fb_pages){lock->page_width / packing->block, lock->page_height / packing->block, 1};
    bool is_allocated = match_result.entries && match_result.flags;
    if (is_allocated) match_glyphs(&match_result, lock);
    fb_code code = is_allocated ? pack_remaining(warnings, &match_result, packing, err) : fb_fail_memory(err);
    free(match_result.entries);
    free(match_result.flags);
    return code;
}
