/* Internal to this directory: the packer's view of the sprites. */
#ifndef FB_PLACEMENT_PACKING_H
#define FB_PLACEMENT_PACKING_H

#include "placement/placement.h"

/* Lengths are blocks: see fb_get_block_size. */
typedef struct fb_packing {
    const fb_params *params; /* For the atlas options. */
    const fb_sprites *sprites;
    int32_t block; /* Its side, in texels. */
    fb_pack_options options;
    fb_rect *blocks; /* One for each sprite. */
    fb_pages pages;
    bool is_placed;
} fb_packing;

/* pages.c: chooses the pages, and positions sprites->rects on them. */
fb_code fb_pack_sprites(const fb_placement_input *input, const fb_sprites *sprites, fb_atlas_data *atlas,
                        fb_warnings *warnings, fb_error *err);

/* locked.c: positions the blocks as the lock says, unless it is incompatible. */
fb_code fb_apply_lock(const fb_lock *lock, const fb_atlas_data *atlas, fb_packing *packing, fb_warnings *warnings,
                      fb_error *err);

/* grid.c: sets grid->cell, and makes it the box of each sprite. */
fb_code fb_make_grid_cells(const fb_baked_font *first_font, const fb_sprites *sprites, fb_grid *grid, fb_error *err);
/* Chooses the pages for grid.columns, ignoring page.max_count. There is at least one sprite. */
fb_code fb_choose_grid_pages(fb_packing *packing, fb_error *err);
/* Positions the blocks on the chosen pages, row by row. */
fb_code fb_place_grid_cells(fb_packing *packing, fb_grid *grid, fb_error *err);

#endif
