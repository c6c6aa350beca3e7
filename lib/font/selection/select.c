/* From the characters asked for to the glyphs that draw them. */
#include "base/error.h"
#include "font/selection.h"
#include "font/selection/features.h"
#include "targets/target.h"
#include "unicode/invisible.h"

#include <assert.h>
#include <stdlib.h>

/* Every icon is among the characters. */
static uint32_t find_icon_index(const fb_repertoire *repertoire, uint32_t codepoint) {
    const fb_character *found = fb_find_character(repertoire, codepoint);
    assert(found);
    return found->glyph;
}

bool fb_selection_add_glyph(fb_selection *selection, fb_glyph_id glyph, uint32_t *repertoire_index) {
    if (fb_glyph_is_icon(glyph)) {
        *repertoire_index = find_icon_index(selection->repertoire, glyph.index);
        return true;
    }
    uint32_t *known = &selection->repertoire_indices[glyph.font][glyph.index];
    if (!*known) {
        if (!FB_PUSH(&selection->repertoire->glyphs, glyph)) return false;
        *known = (uint32_t)selection->repertoire->glyphs.count;
    }
    *repertoire_index = *known - 1;
    return true;
}

static bool add_character(fb_selection *self, uint32_t codepoint, fb_glyph_id glyph) {
    fb_repertoire *repertoire = self->repertoire;
    fb_character character = {codepoint, (uint32_t)repertoire->glyphs.count};
    bool is_unique = glyph.synthetic_space || fb_glyph_is_icon(glyph); /* No other character can have it. */
    if (self->font_set->params->atlas.layout == FB_LAYOUT_GRID && !is_unique)
        self->repertoire_indices[glyph.font][glyph.index] = 0; /* A cell each. */
    bool placed =
        is_unique ? FB_PUSH(&repertoire->glyphs, glyph) : fb_selection_add_glyph(self, glyph, &character.glyph);
    return placed && FB_PUSH(&repertoire->characters, character);
}

static bool find_glyph(const fb_font_set *font_set, fb_substituter *substituter, uint32_t codepoint,
                       fb_glyph_id *glyph) {
    for (*glyph = (fb_glyph_id){0}; glyph->font < font_set->count; glyph->font++) {
        glyph->index = fb_face_get_glyph(&font_set->faces[glyph->font], codepoint);
        if (glyph->index == 0) continue;
        glyph->index = fb_substitute_glyph(substituter, codepoint, *glyph);
        return true;
    }
    return false;
}

static bool select_character(fb_selection *self, fb_substituter *substituter, uint32_t codepoint) {
    if (fb_icons_find(&self->font_set->params->style.icons, codepoint))
        return add_character(self, codepoint, (fb_glyph_id){.font = FB_ICON_FONT, .index = codepoint});
    fb_glyph_id glyph = {0};
    if (find_glyph(self->font_set, substituter, codepoint, &glyph)) return add_character(self, codepoint, glyph);
    if (fb_font_set_synthesize_space(self->font_set, codepoint, &glyph)) return add_character(self, codepoint, glyph);
    return fb_is_invisible(codepoint) || FB_PUSH(&self->repertoire->missing, codepoint);
}

static int compare_with_codepoint(const void *codepoint, const void *character) {
    return FB_COMPARE(*(const uint32_t *)codepoint, ((const fb_character *)character)->codepoint);
}

static int compare_characters(const void *left, const void *right) {
    return compare_with_codepoint(&((const fb_character *)left)->codepoint, right);
}

/* Adds the characters that map to glyphs chosen by index, as far as the target and formats can name them. They keep
 * those glyphs whatever the features would make of them, and add no cell to a grid, where a program counts cells. */
static bool add_characters_of_indices(fb_selection *self) {
    const fb_params *params = self->font_set->params;
    const fb_face *face = &self->font_set->faces[0];
    fb_repertoire *repertoire = self->repertoire;
    if (!params->style.glyph_characters ||
        (!params->style.charset.all_glyphs && params->style.charset.glyphs.count == 0))
        return true;
    if (!FT_IS_SFNT(face->ft) && !(face->ft->charmap && face->ft->charmap->encoding == FT_ENCODING_UNICODE))
        return true; /* Its codes may be other characters'. */
    bool narrow = fb_is_limited_to_bmp(params);
    size_t requested = repertoire->characters.count;
    fb_ranges mapped = {0};
    bool ok = fb_face_list_characters(face, &mapped);
    fb_ranges_merge(&mapped);
    for (size_t i = 0; ok && i < mapped.count; i++)
        for (uint32_t codepoint = mapped.items[i].first; ok && codepoint <= mapped.items[i].last; codepoint++) {
            uint32_t index = fb_face_get_glyph(face, codepoint);
            bool chosen = params->style.charset.all_glyphs || fb_ranges_contain(&params->style.charset.glyphs, index);
            if (!index || !chosen || (narrow && codepoint > UINT16_MAX)) continue;
            if (requested == 0 || !bsearch(&codepoint, repertoire->characters.items, requested, sizeof(fb_character),
                                           compare_with_codepoint))
                ok =
                    FB_PUSH(&repertoire->characters, (fb_character){codepoint, self->repertoire_indices[0][index] - 1});
        }
    free(mapped.items);
    if (repertoire->characters.count > requested)
        qsort(repertoire->characters.items, repertoire->characters.count, sizeof(fb_character), compare_characters);
    return ok;
}

static bool list_nameless(fb_repertoire *repertoire) {
    bool *named = fb_allocate(repertoire->glyphs.count, sizeof *named), ok = named != NULL;
    size_t end = 0;
    for (size_t i = 0; ok && i < repertoire->characters.count; i++) {
        named[repertoire->characters.items[i].glyph] = true;
        end = FB_MAX(end, (size_t)repertoire->characters.items[i].glyph + 1);
    }
    for (size_t repertoire_index = repertoire->unmapped_start; ok && repertoire_index < end; repertoire_index++) {
        repertoire->named_count += named[repertoire_index];
        ok = named[repertoire_index] || FB_PUSH(&repertoire->nameless, (uint32_t)repertoire_index);
    }
    free(named);
    return ok;
}

static void find_digits(fb_selection *self, fb_substituter *substituter) {
    fb_repertoire *repertoire = self->repertoire;
    for (uint32_t digit = '0'; digit <= '9'; digit++)
        repertoire->digit_count +=
            find_glyph(self->font_set, substituter, digit, &repertoire->digits[repertoire->digit_count]);
}

static bool is_mapped_by_any_font(const fb_font_set *font_set, uint32_t codepoint) {
    for (size_t font = 0; font < font_set->count; font++)
        if (fb_face_get_glyph(&font_set->faces[font], codepoint)) return true;
    return false;
}

static bool requests_any_glyph(const fb_font_set *font_set) {
    const fb_params *params = font_set->params;
    const fb_ranges *requested = &params->style.charset.codepoints;
    for (size_t i = 0; i < requested->count; i++)
        for (uint32_t code = requested->items[i].first; code <= requested->items[i].last; code++)
            if (is_mapped_by_any_font(font_set, code)) return true;
    return params->style.charset.all_glyphs || params->style.charset.glyphs.count > 0 ||
           params->style.icons.count > 0 || params->style.strings.count > 0;
}

/* If the atlas lacks the space, an engine draws another glyph or closes the gap. The space is not added alone, as that
 * would hide that nothing is left to bake. */
static bool target_needs_space(const fb_font_set *font_set) {
    return font_set->params->atlas.target != FB_TARGET_NONE && is_mapped_by_any_font(font_set, ' ') &&
           requests_any_glyph(font_set);
}

static bool add_optional(const fb_selection *self, fb_ranges *ranges) {
    for (size_t i = 0; self->optional && i < self->optional->count; i++)
        for (uint32_t code = self->optional->items[i].first; code <= self->optional->items[i].last; code++)
            if (is_mapped_by_any_font(self->font_set, code) && !fb_ranges_add(ranges, code, code)) return false;
    return !target_needs_space(self->font_set) || fb_ranges_add(ranges, ' ', ' ');
}

/* A program may count a grid's cells, so there the optional characters take theirs after all that were asked for. */
static bool add_optional_cells(fb_selection *self, fb_substituter *substituter) {
    fb_repertoire *repertoire = self->repertoire;
    fb_ranges ranges = {0};
    FB_ARRAY(fb_character) added = {0};
    bool ok = add_optional(self, &ranges);
    fb_ranges_merge(&ranges);
    for (size_t i = 0; ok && i < ranges.count; i++)
        for (fb_character next = {.codepoint = ranges.items[i].first}; ok && next.codepoint <= ranges.items[i].last;
             next.codepoint++) {
            fb_glyph_id glyph = {0};
            if (!fb_find_character(repertoire, next.codepoint) &&
                find_glyph(self->font_set, substituter, next.codepoint, &glyph))
                ok = fb_selection_add_glyph(self, glyph, &next.glyph) && FB_PUSH(&added, next);
        }
    for (size_t i = 0; ok && i < added.count; i++) ok = FB_PUSH(&repertoire->characters, added.items[i]);
    if (ok && added.count > 0)
        qsort(repertoire->characters.items, repertoire->characters.count, sizeof(fb_character), compare_characters);
    free(ranges.items);
    free(added.items);
    return ok;
}

static fb_code select_indices(fb_selection *self, fb_range range, const char *at, fb_error *err) {
    long count = self->font_set->faces[0].ft->num_glyphs;
    if (range.last >= (uint32_t)count)
        return fb_fail(err, FB_INVALID, at, "the font has no glyph %u: it has %ld, counted from 0", range.last, count);
    for (uint32_t index = range.first, repertoire_index = 0; index <= range.last; index++)
        if (!fb_selection_add_glyph(self, (fb_glyph_id){.index = index}, &repertoire_index)) return fb_fail_memory(err);
    return FB_OK;
}

static fb_code select_unmapped(fb_selection *self, fb_substituter *substituter, fb_error *err) {
    const fb_params *params = self->font_set->params;
    fb_range all = {0, (uint32_t)FB_MAX(self->font_set->faces[0].ft->num_glyphs - 1, 0)};
    self->repertoire->unmapped_start = self->repertoire->glyphs.count;
    fb_code code = params->style.notdef ? select_indices(self, (fb_range){0, 0}, "/notdef", err) : FB_OK;
    if (code == FB_OK && params->style.charset.all_glyphs) code = select_indices(self, all, "/charset/glyphs", err);
    for (size_t i = 0; code == FB_OK && i < params->style.charset.glyphs.count; i++)
        code = select_indices(self, params->style.charset.glyphs.items[i], "/charset/glyphs", err);
    if (code != FB_OK) return code;
    bool ok = add_characters_of_indices(self) &&
              (params->atlas.layout != FB_LAYOUT_GRID || add_optional_cells(self, substituter));
    return ok && list_nameless(self->repertoire) ? FB_OK : fb_fail_memory(err);
}

static fb_code select_glyphs(fb_selection *self, fb_error *err) {
    const fb_charset *charset = &self->font_set->params->style.charset;
    fb_ranges ranges = {0};
    bool ok = self->font_set->params->atlas.layout == FB_LAYOUT_GRID || add_optional(self, &ranges);
    for (size_t i = 0; ok && i < charset->codepoints.count; i++) ok = FB_PUSH(&ranges, charset->codepoints.items[i]);
    for (size_t font = 0; ok && charset->all_characters && font < self->font_set->count; font++)
        ok = fb_face_list_characters(&self->font_set->faces[font], &ranges);
    const fb_icons *icons = &self->font_set->params->style.icons;
    for (size_t i = 0; ok && i < icons->count; i++)
        ok = FB_PUSH(&ranges, (fb_range){icons->items[i].code, icons->items[i].code});
    fb_ranges_merge(&ranges);
    fb_substituter substituter;
    fb_substituter_open(&substituter, self->font_set);
    for (size_t i = 0; ok && i < ranges.count; i++)
        for (uint32_t codepoint = ranges.items[i].first; ok && codepoint <= ranges.items[i].last; codepoint++)
            ok = select_character(self, &substituter, codepoint);
    if (self->font_set->params->style.equal_digits) find_digits(self, &substituter);
    fb_code code = ok ? select_unmapped(self, &substituter, err) : FB_OK;
    fb_code closed = fb_substituter_close(&substituter, self->warnings, code == FB_OK ? err : NULL);
    if (code == FB_OK) code = closed;
    free(ranges.items);
    return ok ? code : fb_fail_memory(err);
}

static fb_code check_not_empty(const fb_selection *self, fb_error *err) {
    const fb_params *params = self->font_set->params;
    if (self->repertoire->glyphs.count > 0 || self->repertoire->missing.count > 0 || params->style.strings.count > 0 ||
        params->style.charset.all_characters)
        return FB_OK;
    return fb_fail(err, FB_INVALID, "/charset", "nothing is left to bake: the charset has only invisible characters");
}

fb_code fb_selection_open(fb_selection *selection, fb_error *err) {
    const fb_font_set *font_set = selection->font_set;
    assert(font_set->count > 0);
    for (size_t font = 0; font < font_set->count; font++) {
        selection->repertoire_indices[font] =
            fb_allocate((size_t)font_set->faces[font].ft->num_glyphs, sizeof(uint32_t));
        if (!selection->repertoire_indices[font]) return fb_fail_memory(err);
    }
    fb_code code = select_glyphs(selection, err);
    if (code == FB_OK) code = check_not_empty(selection, err);
    return code == FB_OK ? fb_selection_check_regions(selection, err) : code;
}

void fb_selection_close(fb_selection *selection) {
    for (size_t font = 0; font < FB_COUNT_OF(selection->repertoire_indices); font++)
        free(selection->repertoire_indices[font]);
}
