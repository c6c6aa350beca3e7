/* `layout: "grid"`: the size and the positions of the cells. */
#include "diagnostics/diagnostic.h"
#include "pack/page_size.h"
#include "placement/packing.h"

#include <math.h>

typedef struct dimensions {
    int32_t width, height;
} dimensions;

static int32_t divide_up(int32_t count, int32_t size) { return (count + size - 1) / size; }

/* The smallest box that holds every glyph, and unless ink_only the baseline from the pen to the longest advance. On an
 * axis without a shared origin, its length is that of the longest glyph. */
static fb_box compute_common_cell(const fb_grid_params *grid, const fb_sprites *sprites) {
    int32_t left = 0, right = 1, top = 1, bottom = 0, widest = 1, tallest = 1;
    bool is_first = grid->ink_only;
    for (size_t i = 0; i < sprites->count; i++) {
        const fb_strike *strike = sprites->items[i].strike;
        const fb_placement *glyph = fb_get_sprite_placement(&sprites->items[i]);
        fb_box box = glyph->box;

        if (is_first) left = right = box.left, top = bottom = box.top, is_first = false;
        if (!grid->ink_only)
            right = FB_MAX(right, (int32_t)lround(fmin(glyph->advance_em * strike->size_px, 2 * FB_MAX_PAGE_SIDE)));
        left = FB_MIN(left, box.left);
        right = FB_MAX(right, box.left + box.width);
        top = FB_MAX(top, box.top);
        bottom = FB_MIN(bottom, box.top - box.height);
        widest = FB_MAX(widest, box.width);
        tallest = FB_MAX(tallest, box.height);
    }
    return (fb_box){left, top, fb_grid_shares_x(grid) ? right - left : widest,
                    fb_grid_shares_y(grid) ? top - bottom : tallest};
}

/* The next length, upwards, that the shape and the multiple allow. */
static int32_t round_side_up(const fb_pack_options *options, int32_t length) {
    return fb_get_enclosing_page(options, length, length).width;
}

static bool is_square(fb_page_shape shape) { return shape == FB_SHAPE_SQUARE || shape == FB_SHAPE_POT_SQUARE; }

static dimensions round_size_up(const fb_pack_options *options, dimensions min_size) {
    if (is_square(options->shape)) min_size.width = min_size.height = FB_MAX(min_size.width, min_size.height);
    return (dimensions){round_side_up(options, min_size.width), round_side_up(options, min_size.height)};
}

static dimensions round_size_down(fb_pack_options options, dimensions max_size) {
    if (is_square(options.shape)) max_size.width = max_size.height = FB_MIN(max_size.width, max_size.height);
    options.max_side = max_size.width;
    int32_t width = fb_get_largest_page(&options).width;
    options.max_side = max_size.height;
    return (dimensions){width, fb_get_largest_page(&options).width};
}

/* The distance between cell origins. min_size is what the glyphs need. */
static dimensions choose_step(const fb_params *params, int32_t cell_count, dimensions min_size) {
    const fb_grid_params *grid = &params->atlas.grid;
    if (grid->cell[0] > 0) return (dimensions){grid->cell[0], grid->cell[1]};
    fb_pack_options shape = {.shape = (fb_page_shape)grid->cell_shape, .multiple_of = grid->cell_multiple_of};
    dimensions step = round_size_up(&shape, min_size);
    const int32_t *page = params->resolved.page.size;
    if (grid->columns == 0 || page[0] == 0) return step;
    int32_t rows = divide_up(FB_MAX(cell_count, 1), grid->columns);
    dimensions page_filling_step =
        round_size_down(shape, (dimensions){page[0] / grid->columns, FB_MAX(page[1] / rows, step.height)});
    return page_filling_step.width >= step.width && page_filling_step.height >= step.height ? page_filling_step : step;
}

/* Centres the box. An odd extra texel goes to the right and the top. */
static fb_box expand_box(fb_box box, int32_t width, int32_t height) {
    int32_t extra_height = height - box.height;
    return (fb_box){box.left - (width - box.width) / 2, box.top + extra_height - extra_height / 2, width, height};
}

static fb_box get_glyph_cell(const fb_grid_params *grid, fb_box cell, fb_box ink) {
    if (ink.width == 0) return cell;
    fb_box centred = expand_box(ink, cell.width, cell.height);
    if (!fb_grid_shares_x(grid)) cell.left = centred.left;
    if (!fb_grid_shares_y(grid)) cell.top = centred.top;
    return cell;
}

fb_code fb_make_grid_cells(const fb_baked_font *first_font, const fb_sprites *sprites, fb_grid *grid, fb_error *err) {
    const fb_params *params = first_font->params;
    fb_box cell = compute_common_cell(&params->atlas.grid, sprites);
    dimensions gap = {params->atlas.spacing + params->atlas.gutter[FB_LEFT] + params->atlas.gutter[FB_RIGHT],
                      params->atlas.spacing + params->atlas.gutter[FB_UP] + params->atlas.gutter[FB_DOWN]};
    dimensions min_size = {cell.width + gap.width, cell.height + gap.height},
               step = choose_step(params, (int32_t)sprites->count, min_size);
    if (step.width < min_size.width || step.height < min_size.height)
        return fb_report_error(
            err, FB_NO_ROOM,
            (fb_diagnostic){
                .code = "cell_too_small",
                .field = "/grid/cell",
                .message = "at size {size} the glyphs need cells of {width}x{height}, and those given are "
                           "{cell_width}x{cell_height}; make them larger, or lower the size",
                .values = FB_JSON("{sf si si si si}", "size", first_font->strikes[0].size_px, "width", min_size.width,
                                  "height", min_size.height, "cell_width", step.width, "cell_height", step.height),
                .fix = FB_JSON("{s{sn}}", "grid", "cell"),
            });
    cell = grid->cell = expand_box(cell, step.width - gap.width, step.height - gap.height);
    for (size_t i = 0; i < sprites->count; i++) {
        fb_placement *glyph = fb_get_sprite_placement(&sprites->items[i]);
        glyph->box = get_glyph_cell(&params->atlas.grid, cell, glyph->box);
        sprites->rects[i] = (fb_rect){.width = cell.width, .height = cell.height};
    }
    return FB_OK;
}

/* In blocks. */
static dimensions get_cell_step(const fb_packing *packing) {
    return (dimensions){packing->blocks->width + packing->options.spacing,
                        packing->blocks->height + packing->options.spacing};
}

fb_code fb_choose_grid_pages(fb_packing *packing, fb_error *err) {
    const fb_pack_options *options = &packing->options;
    int32_t columns = packing->params->atlas.grid.columns, block = packing->block;
    dimensions step = get_cell_step(packing);
    fb_pages *pages = &packing->pages;
    *pages = fb_get_largest_page(options);
    int32_t rows = divide_up((int32_t)packing->sprites->count, columns);
    int32_t rows_on_page = FB_MIN(rows, (pages->height + options->spacing) / step.height);
    if (rows_on_page == 0 || (int64_t)columns * step.width > pages->width + options->spacing)
        return fb_fail(err, FB_NO_ROOM, "/grid/columns",
                       "at size %g, a row of %d cells of %dx%d is larger than a page of %dx%d; choose fewer columns or "
                       "larger pages, or lower the size",
                       packing->sprites->items[0].strike->size_px, columns, step.width * block, step.height * block,
                       pages->width * block, pages->height * block);
    pages->count = divide_up(rows, rows_on_page);
    if (options->width > 0) return FB_OK;
    dimensions used = {FB_MIN(columns * step.width, pages->width), FB_MIN(rows_on_page * step.height, pages->height)};
    used = round_size_up(options, used);
    pages->width = used.width;
    pages->height = used.height;
    return FB_OK;
}

/* Rows and columns are optimal for equal rectangles, so the grid fits the pages that the packer chose. */
fb_code fb_place_grid_cells(fb_packing *packing, fb_grid *grid, fb_error *err) {
    const fb_grid_params *grid_params = &packing->params->atlas.grid;

    int32_t count = (int32_t)packing->sprites->count, spacing = packing->options.spacing;
    if (count == 0) return FB_OK;
    dimensions step = get_cell_step(packing);
    grid->step_x = step.width * packing->block;
    grid->step_y = step.height * packing->block;
    bool has_size_constraint =
        grid_params->cell[0] > 0 || grid_params->cell_shape != FB_SHAPE_FREE || grid_params->cell_multiple_of > 1;
    if (has_size_constraint && packing->block > 1)
        return fb_fail(err, FB_INVALID, "/grid",
                       "mipmaps or texture align glyphs to blocks of %d texels, which determine the cell size; omit "
                       "grid.cell, cell_shape and cell_multiple_of",
                       packing->block);
    grid->columns = grid_params->columns > 0 ? grid_params->columns : (packing->pages.width + spacing) / step.width;
    grid->rows = FB_MIN((packing->pages.height + spacing) / step.height, divide_up(count, grid->columns));
    for (int32_t i = 0; i < count; i++) {
        packing->blocks[i].x = i % grid->columns * step.width;
        packing->blocks[i].y = i / grid->columns % grid->rows * step.height;
        packing->blocks[i].page = i / grid->columns / grid->rows;
    }
    packing->pages.count = packing->blocks[count - 1].page + 1;
    return FB_OK;
}
