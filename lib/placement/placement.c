/* Measures the glyphs, and merges those with equal images into one sprite. */
#include "base/error.h"
#include "export/export.h"
#include "placement/packing.h"
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

/* A hash table of sprite indices, each plus 1, with linear probing. */
typedef struct sprite_table {
    fb_sprites *sprites;
    uint32_t *buckets;
    size_t bucket_count; /* A power of two, and at least twice the sprite count. */
} sprite_table;

static bool has_same_image(const fb_sprites *sprites, uint32_t index, const fb_sprite *sprite, fb_box box) {
    const fb_sprite *other = &sprites->items[index];
    return other->strike == sprite->strike && sprites->rects[index].width == box.width &&
           sprites->rects[index].height == box.height && other->shape->memory_size == sprite->shape->memory_size &&
           memcmp(other->shape->memory, sprite->shape->memory, sprite->shape->memory_size) == 0 &&
           fb_get_fill_key(other) == fb_get_fill_key(sprite) &&
           other->shape->without_effects == sprite->shape->without_effects;
}

static uint32_t add_sprite(fb_sprites *sprites, const fb_sprite *sprite, fb_box box) {
    sprites->items[sprites->count] = *sprite;
    sprites->rects[sprites->count] = (fb_rect){.width = box.width, .height = box.height};
    return (uint32_t)sprites->count++;
}

static uint32_t find_or_add_sprite(sprite_table *table, const fb_sprite *sprite, uint32_t hash, fb_box box) {
    size_t mask = table->bucket_count - 1, bucket = hash & mask;
    for (; table->buckets[bucket]; bucket = (bucket + 1) & mask)
        if (has_same_image(table->sprites, table->buckets[bucket] - 1, sprite, box)) return table->buckets[bucket] - 1;
    table->buckets[bucket] = add_sprite(table->sprites, sprite, box) + 1;
    return table->buckets[bucket] - 1;
}

static fb_code measure_strike(sprite_table *table, fb_baked_font *font, const fb_shapes *shapes, size_t strike_index,
                              fb_error *err) {
    fb_strike *strike = &font->strikes[strike_index];
    strike->glyphs = fb_allocate(font->repertoire.glyphs.count, sizeof *strike->glyphs);
    if (!strike->glyphs) return fb_fail_memory(err);
    const fb_atlas_options *atlas_options = &font->params->atlas;
    const fb_render_options options = fb_get_render_options(strike, NULL);
    const fb_shape *shape = fb_get_strike_shapes(shapes, font, strike_index);
    uint32_t seed = (uint32_t)table->sprites->count * 2654435769U;
    for (uint32_t i = 0; i < font->repertoire.glyphs.count; i++, shape++) {
        const fb_sprite sprite = {shape, font, strike, .glyph = i};
        fb_placement *glyph = &strike->glyphs[i];
        glyph->advance_em = shape->advance_em;
        glyph->colored = shape->bitmap.channels == 4 && !strike->outline_layer;
        glyph->sprite = FB_NO_SPRITE;
        font->has_colored_glyphs |= glyph->colored;
        bool is_visible = fb_is_shape_visible(shape, strike);
        if (is_visible) glyph->box = fb_measure_glyph(&options, shape);
        if (atlas_options->layout == FB_LAYOUT_GRID) {
            /* Blank glyphs get cells too, so that a character's cell follows from its index in the charset. */
            if (!atlas_options->grid.ink_only || glyph->box.width > 0)
                glyph->sprite = add_sprite(table->sprites, &sprite, glyph->box);
        } else if (is_visible) {
            glyph->checksum = libdeflate_crc32(fb_get_fill_key(&sprite), shape->memory, shape->memory_size);
            glyph->sprite = find_or_add_sprite(table, &sprite, glyph->checksum + seed, glyph->box);
        }
    }
    return FB_OK;
}

/* A layer has the metrics of its strike. Engines identify a font by its face name, so that must differ. */
static void add_outline_layers(fb_baked_font *font) {
    font->layered = true;
    for (const fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++) {
        fb_strike layer = *strike;
        layer.outline_layer = true;
        snprintf(layer.stem, sizeof layer.stem, "%.*s.outline", (int)(sizeof layer.stem - sizeof ".outline"),
                 strike->stem);
        const char *face = strike->face.name[0] ? strike->face.name : font->stem;
        size_t length = FB_MIN(strlen(face), sizeof layer.face.name - sizeof " outline");
        while (((uint8_t)face[length] & 0xC0) == 0x80) length--; /* Not within a character. */
        snprintf(layer.face.name, sizeof layer.face.name, "%.*s outline", (int)length, face);
        font->strikes[strike - font->strikes + font->strike_count] = layer;
    }
}

fb_code fb_create_sprites(const fb_shapes *shapes, fb_atlas_data *atlas, fb_sprites *sprites, fb_error *err) {
    size_t capacity = 0;
    for (fb_baked_font *font = atlas->fonts; font < atlas->fonts + atlas->font_count; font++) {
        if (fb_has_outline_layer(&font->params->style.effects)) add_outline_layers(font);
        capacity += fb_count_all_strikes(font) * font->repertoire.glyphs.count;
    }
    sprite_table table = {sprites, .bucket_count = 16};
    while (table.bucket_count < 2 * capacity) table.bucket_count *= 2;
    table.buckets = fb_allocate(table.bucket_count, sizeof *table.buckets);
    *sprites = (fb_sprites){fb_allocate(capacity, sizeof(fb_sprite)), fb_allocate(capacity, sizeof(fb_rect)), 0};
    fb_code code = table.buckets && sprites->items && sprites->rects ? FB_OK : fb_fail_memory(err);
    for (size_t i = 0; i < atlas->font_count; i++)
        for (size_t strike = 0; code == FB_OK && strike < fb_count_all_strikes(&atlas->fonts[i]); strike++)
            code = measure_strike(&table, &atlas->fonts[i], &shapes[i], strike, err);
    free(table.buckets);
    return code;
}

static void copy_positions(const fb_sprites *sprites, const fb_baked_font *font) {
    for (const fb_strike *strike = font->strikes; strike < font->strikes + fb_count_all_strikes(font); strike++)
        for (fb_placement *glyph = strike->glyphs; glyph < strike->glyphs + font->repertoire.glyphs.count; glyph++) {
            if (glyph->sprite == FB_NO_SPRITE) continue;
            glyph->x = sprites->rects[glyph->sprite].x;
            glyph->y = sprites->rects[glyph->sprite].y;
            glyph->page = sprites->rects[glyph->sprite].page;
        }
}

fb_code fb_place_glyphs(const fb_placement_input *input, fb_atlas_data *atlas, fb_sprites *sprites,
                        fb_warnings *warnings, fb_error *err) {
    fb_code code = fb_create_sprites(input->shapes, atlas, sprites, err);
    if (code == FB_OK && atlas->fonts->params->atlas.layout == FB_LAYOUT_GRID)
        code = fb_make_grid_cells(atlas->fonts, sprites, &atlas->grid, err);
    for (size_t i = 0; code == FB_OK && i < atlas->font_count; i++)
        code = fb_check_format_glyph_limits(&atlas->fonts[i], err);
    if (code == FB_OK) code = fb_pack_sprites(input, sprites, atlas, warnings, err);
    for (size_t i = 0; code == FB_OK && i < atlas->font_count; i++) copy_positions(sprites, &atlas->fonts[i]);
    return code;
}

void fb_release_sprites(fb_sprites *sprites) {
    free(sprites->items);
    free(sprites->rects);
    *sprites = (fb_sprites){0};
}

void fb_release_placement(fb_atlas_data *atlas, fb_sprites *sprites) {
    for (fb_baked_font *font = atlas->fonts; font < atlas->fonts + atlas->font_count; font++)
        for (size_t i = 0; i < fb_count_all_strikes(font); i++) {
            free(font->strikes[i].glyphs);
            font->strikes[i].glyphs = NULL;
        }
    fb_release_sprites(sprites);
}
