/* A string may raise or lower a glyph, such as a mark. A fill depends on the height above the baseline, so each height
 * of a glyph needs its own image. The copies get glyph indices that the atlas does not use. */
#include "base/error.h"
#include "glyphs/loader.h"

#include <stdlib.h>

enum { INDEX_COUNT = UINT16_MAX + 1 }; /* Descriptors keep 16 bits for an index. */

typedef struct index_allocator {
    fb_repertoire *repertoire;
    bool (*is_used)[INDEX_COUNT]; /* For each font. */
    uint32_t scanned_counts[FB_MAX_FONTS];
} index_allocator;

static int compare_glyph_and_height(const void *left, const void *right) {
    const fb_shaped_glyph *a = *(fb_shaped_glyph *const *)left, *b = *(fb_shaped_glyph *const *)right;
    return a->glyph != b->glyph ? FB_COMPARE(a->glyph, b->glyph) : FB_COMPARE(a->y, b->y);
}

/* Counts down from the top, where few fonts have glyphs. 0 when none is left. */
static uint32_t allocate_index(index_allocator *self, uint32_t font) {
    while (self->scanned_counts[font] < UINT16_MAX) {
        uint32_t index = UINT16_MAX - self->scanned_counts[font]++;
        if (!self->is_used[font][index]) return index;
    }
    return 0;
}

static fb_code add_copy(index_allocator *self, const fb_shaped_glyph *use, fb_error *err) {
    fb_glyph_id copy = self->repertoire->glyphs.items[use->glyph];
    copy.rise_em = use->y;
    copy.alias = allocate_index(self, copy.font);
    if (copy.alias == 0)
        return fb_fail(err, FB_LIMIT, "/strings",
                       "a gradient or an image needs a glyph for each height at which the strings place it, and that "
                       "makes more than 65535 of one font; bake fewer, or use plain colours");
    return FB_PUSH(&self->repertoire->glyphs, copy) ? FB_OK : fb_fail_memory(err);
}

static fb_code replace_with_copies(index_allocator *self, fb_shaped_glyph **uses, size_t count, fb_error *err) {
    qsort((void *)uses, count, sizeof(fb_shaped_glyph *), compare_glyph_and_height);
    fb_shaped_glyph last = {0};
    for (size_t i = 0; i < count; i++) {
        fb_code code = uses[i]->glyph == last.glyph && uses[i]->y == last.y ? FB_OK : add_copy(self, uses[i], err);
        if (code != FB_OK) return code;
        last = *uses[i];
        uses[i]->glyph = (uint32_t)self->repertoire->glyphs.count - 1;
    }
    return FB_OK;
}

fb_code fb_copy_raised_glyphs(const fb_params *params, fb_repertoire *repertoire, fb_error *err) {

    fb_shaped *shaped = &repertoire->shaped;
    if (shaped->glyphs.count == 0 || !fb_has_varying_fill(&params->style.effects)) return FB_OK;
    index_allocator self = {.repertoire = repertoire, .is_used = fb_allocate(FB_MAX_FONTS, sizeof *self.is_used)};
    fb_shaped_glyph **uses = (fb_shaped_glyph **)fb_allocate(shaped->glyphs.count, sizeof(fb_shaped_glyph *));
    fb_code code = self.is_used && uses ? FB_OK : fb_fail_memory(err);
    size_t count = 0;
    for (size_t i = 0; self.is_used && i < repertoire->glyphs.count; i++) {
        fb_glyph_id glyph = repertoire->glyphs.items[i];
        if (glyph.font < FB_MAX_FONTS && glyph.index < INDEX_COUNT) self.is_used[glyph.font][glyph.index] = true;
    }
    for (size_t i = 0; uses && i < shaped->glyphs.count; i++) {
        fb_shaped_glyph *use = &shaped->glyphs.items[i];
        if (use->y != 0 && !use->member && repertoire->glyphs.items[use->glyph].font < FB_MAX_FONTS)
            uses[count++] = use;
    }
    if (self.is_used && uses) code = replace_with_copies(&self, uses, count, err);
    free(self.is_used);
    free((void *)uses);
    return code;
}
