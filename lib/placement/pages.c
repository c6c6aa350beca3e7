/* Puts the rectangles on pages.
 *
 * With mipmaps it packs whole blocks, each one texel of the smallest level, and leaves a block between neighbours. So
 * on no level does a texel, or a bilinear sample at a glyph's edge, mix two glyphs.
 *
 * With a compressed texture a block is 4 such texels a side. That is too wide for a gap, so each rectangle takes its
 * gap into its own blocks, and no two share a block on any level. */
#include "diagnostics/diagnostic.h"
#include "placement/packing.h"
#include "targets/target.h"

#include <stdlib.h>

static int32_t count_blocks(int32_t texels, int32_t block) { return (texels + block - 1) / block; }

/* In blocks, with the gutters before and after. A glyph starts where a block does. */
static int32_t count_side_blocks(const fb_params *params, int32_t texels, int32_t before, int32_t after) {
    int32_t mip_texel = 1 << params->atlas.mipmaps, block = fb_get_block_size(params);
    int32_t side = count_blocks(texels + after, mip_texel);
    if (params->atlas.texture != FB_TEXTURE_PLAIN)
        side += FB_MAX(count_blocks(params->atlas.spacing, mip_texel), params->atlas.mipmaps > 0);
    return count_blocks(before, block) + count_blocks(side * mip_texel, block);
}

static fb_pack_options get_pack_options(const fb_atlas_data *atlas, int32_t block) {
    const fb_params *params = atlas->fonts->params;
    bool has_fit_size = false;
    for (size_t i = 0; i < atlas->font_count; i++) has_fit_size |= atlas->fonts[i].params->style.size.count == 0;
    const fb_page_params *page = &params->resolved.page;
    int32_t multiple_of = page->multiple_of; /* Less the factors of 2 that a block supplies. */
    for (int32_t factor = block; factor > 1 && multiple_of % 2 == 0; factor /= 2) multiple_of /= 2;
    return (fb_pack_options){
        .width = page->size[0] / block,
        .height = page->size[1] / block,
        .max_side = page->max_size / block,
        .shape = (fb_page_shape)page->shape,
        .multiple_of = multiple_of,
        .max_count = has_fit_size ? FB_MAX(page->max_count, 1) : page->max_count,
        .spacing = params->atlas.texture != FB_TEXTURE_PLAIN
                       ? 0
                       : FB_MAX(count_blocks(params->atlas.spacing, block), params->atlas.mipmaps > 0),
        .wide = params->atlas.stable,
        .thorough = params->atlas.effort == FB_EFFORT_BEST,
    };
}

static fb_code report_no_room(const fb_packing *packing, fb_pages pages, bool is_size_search, fb_error *err) {
    const fb_params *params = packing->params;
    const fb_sprites *sprites = packing->sprites;
    int32_t max_count = packing->options.max_count;
    bool has_fixed_size = params->resolved.page.size[0] > 0;
    const char *alternative = is_size_search   ? "bake fewer characters"
                              : has_fixed_size ? "lower the size (\"fit\" finds the largest)"
                                               : "lower the size";
    const fb_engine *engine = fb_get_engine(params->atlas.target);
    if (pages.count > 0 && fb_engine_loads_one_page(engine, params->atlas.type))
        return fb_report_error(
            err, FB_NO_ROOM,
            (fb_diagnostic){
                .code = "one_page_only",
                .field = has_fixed_size ? "/page/size" : "/page/max_size",
                .message = "the glyphs need {page_count} pages of {page_width}x{page_height}, but {engine} loads one "
                           "page; make it larger, or {alternative}",
                .values = FB_JSON("{si ss si si ss}", "page_count", pages.count, "engine", engine->name, "page_width",
                                  pages.width, "page_height", pages.height, "alternative", alternative),
            });
    if (pages.count > 0)
        return fb_report_error(
            err, FB_NO_ROOM,
            (fb_diagnostic){
                .code = "too_many_pages",
                .field = "/page/max_count",
                .message = "the glyphs need {page_count} pages of {page_width}x{page_height}{is_smallest_size? even at "
                           "the smallest size|}, but page.max_count is {max_count}; allow {page_count} pages, make "
                           "them larger, or {alternative}",
                .values = FB_JSON("{si si sb si si ss}", "page_count", pages.count, "max_count", max_count,
                                  "is_smallest_size", is_size_search, "page_width", pages.width, "page_height",
                                  pages.height, "alternative", alternative),
                .fix = is_size_search || params->resolved.page.max_count == 0
                           ? NULL
                           : FB_JSON("{s{si}}", "page", "max_count", pages.count),
            });
    size_t largest = 0;
    double largest_ratio = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        double ratio =
            FB_MAX((double)sprites->rects[i].width / pages.width, (double)sprites->rects[i].height / pages.height);
        if (ratio > largest_ratio) largest = i, largest_ratio = ratio;
    }
    const int32_t *gutter = params->atlas.gutter;
    fb_glyph_label label = fb_get_glyph_label(&sprites->items[largest].font->repertoire, sprites->items[largest].glyph);
    return fb_report_error(
        err, FB_NO_ROOM,
        (fb_diagnostic){
            .code = "glyph_exceeds_page",
            .field = has_fixed_size ? "/page/size" : "/page/max_size",
            .message = "{glyph} is {width}x{height} at size {size}, larger than a page of {page_width}x{page_height}; "
                       "make the pages larger, or {alternative}",
            .values = FB_JSON("{ss si si sf si si ss}", "glyph",
                              params->atlas.layout == FB_LAYOUT_GRID ? "the grid's cell" : label.text, "width",
                              sprites->rects[largest].width + gutter[FB_LEFT] + gutter[FB_RIGHT], "height",
                              sprites->rects[largest].height + gutter[FB_UP] + gutter[FB_DOWN], "size",
                              sprites->items[largest].strike->size_px, "page_width", pages.width, "page_height",
                              pages.height, "alternative", alternative),
        });
}

static fb_code place_blocks(const fb_placement_input *input, const fb_sprites *sprites, fb_atlas_data *atlas,
                            fb_rect *blocks, fb_warnings *warnings, fb_error *err) {
    const fb_params *params = atlas->fonts->params;
    int32_t block = fb_get_block_size(params);
    fb_pack_options options = get_pack_options(atlas, block);
    fb_packing packing = {params, sprites, block, options, .blocks = blocks};
    fb_code code = params->atlas.lock[0] ? fb_apply_lock(input->lock, atlas, &packing, warnings, err) : FB_OK;
    if (code == FB_OK && params->atlas.grid.columns > 0 && sprites->count > 0) {
        code = fb_choose_grid_pages(&packing, err);
        if (code != FB_OK) return code;
        if (options.max_count > 0 && packing.pages.count > options.max_count)
            code = fb_fail(err, FB_NO_ROOM, "/page/max_count", "too many pages"); /* Explained below. */
    } else if (code == FB_OK && !packing.is_placed) {
        code = fb_pack(blocks, sprites->count, &options, &packing.pages, err);
    }
    if (code == FB_OK && params->atlas.layout == FB_LAYOUT_GRID)
        code = fb_place_grid_cells(&packing, &atlas->grid, err);
    fb_pages pages = packing.pages;
    pages.width *= block;
    pages.height *= block;
    if (code == FB_NO_ROOM && (pages.width == 0 || sprites->count == 0))
        return fb_fail(err, FB_NO_ROOM, "/page/max_size",
                       "no page up to page.max_size has sides that divide both by "
                       "page.multiple_of and by the %d that %s; raise it",
                       block, params->atlas.texture == FB_TEXTURE_PLAIN ? "mipmaps need" : "texture needs");
    if (code != FB_OK) return code == FB_NO_ROOM ? report_no_room(&packing, pages, input->is_size_search, err) : code;
    if ((uint64_t)pages.width * pages.height * pages.count > FB_MAX_TEXELS) return fb_fail_texel_limit(err);
    atlas->page_width = pages.width;
    atlas->page_height = pages.height;
    atlas->page_count = pages.count;
    for (size_t i = 0; i < sprites->count; i++) {
        sprites->rects[i].x = (blocks[i].x + count_blocks(params->atlas.gutter[FB_LEFT], block)) * block;
        sprites->rects[i].y = (blocks[i].y + count_blocks(params->atlas.gutter[FB_UP], block)) * block;
        sprites->rects[i].page = blocks[i].page;
    }
    return FB_OK;
}

fb_code fb_pack_sprites(const fb_placement_input *input, const fb_sprites *sprites, fb_atlas_data *atlas,
                        fb_warnings *warnings, fb_error *err) {
    const fb_params *params = atlas->fonts->params;
    fb_rect *blocks = fb_allocate(sprites->count, sizeof *blocks);
    if (!blocks) return fb_fail_memory(err);
    const int32_t *gutter = params->atlas.gutter;
    uint64_t texels = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        blocks[i].width = count_side_blocks(params, sprites->rects[i].width, gutter[FB_LEFT], gutter[FB_RIGHT]);
        blocks[i].height = count_side_blocks(params, sprites->rects[i].height, gutter[FB_UP], gutter[FB_DOWN]);
        texels += (uint64_t)sprites->rects[i].width * sprites->rects[i].height;
    }
    fb_code code =
        texels > FB_MAX_TEXELS ? fb_fail_texel_limit(err) : place_blocks(input, sprites, atlas, blocks, warnings, err);
    free(blocks);
    return code;
}
