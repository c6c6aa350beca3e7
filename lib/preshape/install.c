/* Adds the PUA glyphs to the baked font as ordinary characters, so that every descriptor and the layout file have them.
 */
#include "base/error.h"
#include "preshape/pua_table.h"

#include <stdlib.h>

enum { INDEX_COUNT = UINT16_MAX + 1 }; /* Descriptors keep 16 bits for an index. */

static int compare_codes(const void *a, const void *b) {
    return FB_COMPARE(((const fb_pua_entry *)a)->code, ((const fb_pua_entry *)b)->code);
}

/* Moves the items from index `at` on, of `count`, up by `added` positions. */
static void open_gap(void *items, size_t size, size_t count, size_t at, size_t added) {
    memmove((char *)items + (at + added) * size, (char *)items + at * size, (count - at) * size);
}

static fb_placement make_placement(const fb_strike *strike, size_t size_index, const fb_pua_glyph *pua_glyph) {
    fb_placement glyph = pua_glyph->glyph == FB_NO_GLYPH ? (fb_placement){0} : strike->glyphs[pua_glyph->glyph];
    fb_pua_metrics pixels = fb_get_pua_metrics(pua_glyph, strike->size_px, size_index);
    glyph.advance_em = (double)pixels.advance / strike->size_px;
    if (glyph.box.width == 0) return glyph;
    glyph.origin_x = (int32_t)pixels.x;
    glyph.origin_y = (int32_t)pixels.y;
    glyph.box.left += (int32_t)pixels.x;
    glyph.box.top += (int32_t)pixels.y;
    return glyph;
}

static void renumber_uses(fb_repertoire *repertoire, uint32_t added) {
    size_t at = repertoire->unmapped_start;
    for (size_t i = 0; i < repertoire->shaped.glyphs.count; i++)
        if (repertoire->shaped.glyphs.items[i].glyph >= at) repertoire->shaped.glyphs.items[i].glyph += added;
    for (size_t i = 0; i < repertoire->characters.count; i++)
        if (repertoire->characters.items[i].glyph >= at) repertoire->characters.items[i].glyph += added;
    for (size_t i = 0; i < repertoire->nameless.count; i++) repertoire->nameless.items[i] += added;
}

/* The new glyphs have characters, so they go before those that have none. */
static bool add_glyphs(fb_pua_table *table) {
    fb_baked_font *font = table->font;
    fb_repertoire *repertoire = &font->repertoire;
    size_t count = repertoire->glyphs.count, at = repertoire->unmapped_start, added = table->used.count;
    if (!FB_RESERVE(&repertoire->glyphs, count + added)) return false;
    fb_glyph_id *ids = repertoire->glyphs.items;
    open_gap(ids, sizeof *ids, count, at, added);
    for (size_t i = 0; i < added; i++) {
        uint32_t *glyph = &table->used.items[i].pua_glyph.glyph;
        if (*glyph != FB_NO_GLYPH && *glyph >= at) *glyph += (uint32_t)added;
        ids[at + i] = *glyph == FB_NO_GLYPH ? (fb_glyph_id){0} : ids[*glyph];
    }
    renumber_uses(repertoire, (uint32_t)added);
    for (size_t number = 0; number < fb_count_all_strikes(font); number++) {
        fb_strike *strike = &font->strikes[number];
        fb_placement *glyphs = realloc(strike->glyphs, (count + added) * sizeof *glyphs);
        if (!glyphs) return false;
        strike->glyphs = glyphs;
        open_gap(glyphs, sizeof *glyphs, count, at, added);
        size_t size_index = strike->outline_layer ? number - font->strike_count : number;
        for (size_t i = 0; i < added; i++)
            glyphs[at + i] = make_placement(strike, size_index, &table->used.items[i].pua_glyph);
    }
    repertoire->glyphs.count += added;
    repertoire->unmapped_start += added;
    return true;
}

/* NAME.strings.json identifies a glyph by its font and index, and must not find a PUA glyph, which has another offset.
 * So copies get unused indices, from 65535 down, where few fonts have glyphs. */
fb_code fb_assign_aliases(fb_repertoire *repertoire, size_t first, size_t end, fb_error *err) {
    bool *is_used = fb_allocate(INDEX_COUNT, sizeof *is_used);
    if (!is_used) return fb_fail_memory(err);
    for (size_t i = 0; i < repertoire->glyphs.count; i++)
        is_used[fb_get_listed_index(repertoire->glyphs.items[i]) % INDEX_COUNT] = true;
    uint32_t alias = INDEX_COUNT;
    for (size_t i = first; alias > 0 && i < end; i++) {
        do alias--;
        while (alias > 0 && is_used[alias]);
        repertoire->glyphs.items[i].alias = alias;
    }
    free(is_used);
    if (alias > 0) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/preshape",
                   "the glyphs and their preshaped copies exceed the 65535 indices of a descriptor; bake a  "
                   "smaller charset");
}

/* Merges the two sorted arrays from the end, and renumbers the kerning pairs, which hold character indices. */
static bool add_characters(fb_pua_table *table) {
    fb_baked_font *font = table->font;
    fb_repertoire *repertoire = &font->repertoire;
    size_t old = repertoire->characters.count, added = table->used.count;
    size_t first_glyph = repertoire->unmapped_start - added;
    if (!FB_RESERVE(&repertoire->characters, old + added)) return false;
    uint32_t *shifts = fb_allocate(old, sizeof *shifts); /* How many codes come before each old character. */
    if (!shifts) return false;
    fb_character *characters = repertoire->characters.items;
    repertoire->characters.count += added;
    while (added > 0) {
        fb_character *last = &characters[old + added - 1];
        if (old > 0 && characters[old - 1].codepoint > table->used.items[added - 1].code) {
            *last = characters[--old];
            shifts[old] = (uint32_t)added;
        } else {
            added--;
            *last = (fb_character){table->used.items[added].code, (uint32_t)(first_glyph + added)};
        }
    }
    for (size_t i = 0; i < font->kerning.count; i++) {
        fb_kerning_pair *pair = &font->kerning.items[i];
        pair->first += shifts[pair->first];
        pair->second += shifts[pair->second];
    }
    free(shifts);
    return true;
}

fb_code fb_install_pua_glyphs(fb_pua_table *table, fb_error *err) {
    if (table->used.count == 0) return FB_OK;
    qsort(table->used.items, table->used.count, sizeof *table->used.items, compare_codes);
    if (!add_glyphs(table) || !add_characters(table)) return fb_fail_memory(err);
    fb_repertoire *repertoire = &table->font->repertoire;
    return fb_assign_aliases(repertoire, repertoire->unmapped_start - table->used.count, repertoire->unmapped_start,
                             err);
}
