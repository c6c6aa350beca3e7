/* Gives each glyph of each font a box, and each distinct image a rectangle on the shared pages. */
#ifndef FB_PLACEMENT_PLACEMENT_H
#define FB_PLACEMENT_PLACEMENT_H

#include "glyphs/loader.h"
#include "lock/lock.h"
#include "pack/pack.h"

typedef struct fb_sprites {
    fb_sprite *items; /* By font, strike and first glyph. */
    fb_rect *rects;   /* One for each sprite. */
    size_t count;
} fb_sprites;

typedef struct fb_placement_input {
    const fb_shapes *shapes; /* One for each font. The sprites borrow them. */
    const fb_lock *lock;     /* All zero without the parameter `lock`. */
    bool is_size_search;     /* Changes the suggestions in errors. */
} fb_placement_input;

/* Sets the glyphs of all strikes, and the atlas's page size, page count and grid. Release the result also after a
 * failure. */
fb_code fb_place_glyphs(const fb_placement_input *input, fb_atlas_data *atlas, fb_sprites *sprites,
                        fb_warnings *warnings, fb_error *err);

/* The first part of fb_place_glyphs: sets the glyphs' advances and boxes, but no positions. */
fb_code fb_create_sprites(const fb_shapes *shapes, fb_atlas_data *atlas, fb_sprites *sprites, fb_error *err);

/* Undoes fb_place_glyphs, so that another size can be tried. */
void fb_release_placement(fb_atlas_data *atlas, fb_sprites *sprites);
void fb_release_sprites(fb_sprites *sprites);

#endif
