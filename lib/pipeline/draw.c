/* Creates the pages, and renders each sprite directly into its rectangle. */
#include "base/error.h"
#include "export/export.h"
#include "pipeline/stages.h"
#include "targets/target.h"
#include <stdlib.h>
#include <string.h>

enum { SPRITES_PER_BATCH = 8 };

typedef struct draw_context {
    const fb_atlas_data *atlas;
    const fb_sprites *sprites;
    const fb_field_cache *fields;
    fb_tiles tiles;
    fb_render_scratch scratch[FB_MAX_THREADS];
} draw_context;

static fb_code read_tiles(const fb_inputs *inputs, const fb_effects *effects, fb_tiles *tiles, fb_error *err) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < fb_count_fills(effects); i++) {
        const char *id = fb_get_fill(effects, i)->image;
        size_t index = 0;
        while (index < tiles->count && strcmp(tiles->items[index].id, id) != 0) index++;
        if (!id[0] || index < tiles->count) continue;
        if (!FB_PUSH(tiles, (fb_fill_tile){.id = id})) return fb_fail_memory(err);
        code = fb_read_input_image(inputs, id, i == 0 ? "/color/image" : "/outline", &tiles->items[index].image, err);
    }
    return code;
}

static fb_code create_pages(fb_atlas_data *atlas, fb_error *err) {
    const fb_params *params = atlas->fonts->params;
    bool is_opaque = true;
    for (const fb_baked_font *font = atlas->fonts; font < atlas->fonts + atlas->font_count; font++)
        is_opaque &= font->params->style.effects.color.flat.alpha == UINT8_MAX;
    bool is_rgba = params->resolved.channels == 4;
    fb_page_content content = FB_PAGE_VALUES;
    if (is_rgba && fb_has_premultiplied_pages(params))
        content = FB_PAGE_PREMULTIPLIED;
    else if (fb_atlas_has_colors(atlas))
        content = fb_get_engine(params->atlas.target)->needs_linear_ktx2 ? FB_PAGE_UNMARKED_COLORS : FB_PAGE_COLORS;
    /* The usual page is white, with coverage as its alpha. Storing only the alpha takes a quarter of the memory. */
    bool is_alpha_only = is_rgba && content == FB_PAGE_VALUES && is_opaque &&
                         fb_get_renderer(params->atlas.type)->channel_count == 1 && fb_can_export_from_alpha(params);

    atlas->pages = fb_allocate((size_t)atlas->page_count, sizeof *atlas->pages);
    if (!atlas->pages) return fb_fail_memory(err);
    fb_render_options options = fb_get_render_options(atlas->fonts->strikes, NULL);
    for (fb_page *page = atlas->pages; page < atlas->pages + atlas->page_count; page++) {
        if (!fb_image_create(&page->image, atlas->page_width, atlas->page_height,
                             is_alpha_only ? 1 : params->resolved.channels))
            return fb_fail_memory(err);
        page->content = content;
        page->is_alpha_only = is_alpha_only;
        fb_clear_render_target(&options, &page->image);
    }
    return FB_OK;
}

static fb_code draw_sprite(void *context, unsigned thread, size_t index, fb_error *err) {
    draw_context *self = context;
    fb_sprite *sprite = &self->sprites->items[index];
    if (!fb_is_shape_visible(sprite->shape, sprite->strike)) return FB_OK;
    const fb_rect *rect = &self->sprites->rects[index];
    fb_image target =
        fb_image_get_view(&self->atlas->pages[rect->page].image, rect->x, rect->y, rect->width, rect->height);
    size_t font_index = (size_t)(sprite->font - self->atlas->fonts);
    if (font_index > 0) { /* The page has the background of the first font. */
        fb_render_options options = fb_get_render_options(sprite->strike, NULL);
        fb_clear_render_target(&options, &target);
    }
    fb_box box = fb_get_sprite_placement(sprite)->box;
    const fb_cached_field *cached = fb_field_cache_find(&self->fields[font_index], sprite->glyph, box);
    if (!cached) return fb_render_sprite(sprite, &self->tiles, &self->scratch[thread], box, &target, err);
    fb_copy_distance_field(&cached->image, &target);
    sprite->report = cached->report;
    return FB_OK;
}

/* Copies to each glyph the offset by which fitting moved its sprite. */
static void copy_shifts(const fb_sprites *sprites, const fb_baked_font *font) {
    for (const fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++)
        for (fb_placement *glyph = strike->glyphs; glyph < strike->glyphs + font->repertoire.glyphs.count; glyph++) {
            if (glyph->sprite == FB_NO_SPRITE) continue;
            glyph->shift_x = sprites->items[glyph->sprite].report.shift_px.x;
            glyph->shift_y = sprites->items[glyph->sprite].report.shift_px.y;
        }
}

fb_code fb_draw_pages(const fb_inputs *inputs, const fb_field_cache *fields, const fb_executor *executor,
                      const fb_sprites *sprites, fb_atlas_data *atlas, fb_error *err) {
    draw_context context = {atlas, sprites, .fields = fields};
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < atlas->font_count; i++)
        code = read_tiles(inputs, &atlas->fonts[i].params->style.effects, &context.tiles, err);
    if (code == FB_OK) code = create_pages(atlas, err);
    if (code == FB_OK) code = fb_run_parallel(executor, sprites->count, SPRITES_PER_BATCH, draw_sprite, &context, err);
    for (size_t i = 0; code == FB_OK && i < atlas->font_count; i++) copy_shifts(sprites, &atlas->fonts[i]);
    for (size_t i = 0; i < FB_MAX_THREADS; i++) fb_release_render_scratch(&context.scratch[i]);
    for (size_t i = 0; i < context.tiles.count; i++) free(context.tiles.items[i].image.texels);
    free(context.tiles.items);
    return code;
}
