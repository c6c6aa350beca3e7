/* Checks that read the result of a stage, and add a warning or return an error. */
#ifndef FB_CHECKS_CHECKS_H
#define FB_CHECKS_CHECKS_H

#include "placement/placement.h"

/* After selection: characters that are in no font. */
fb_code fb_check_missing_characters(const fb_baked_font *font, fb_warnings *warnings, fb_error *err);
/* After loading: warns of visible characters without ink, and fails if no glyph has any. */
fb_code fb_check_ink(const fb_baked_font *font, const fb_shapes *shapes, fb_warnings *warnings, fb_error *err);

/* After placement: rejects what the target cannot load, and warns of what it draws differently. */
fb_code fb_check_target_limits(fb_font_set *font_set, const fb_baked_font *font, fb_warnings *warnings, fb_error *err);

/* The GPU memory of all pages and their mip levels, in the pages' own texel format. */
int64_t fb_get_texture_bytes(const fb_atlas_data *atlas);
/* After placement: rejects pages that exceed max_texture_bytes. */
fb_code fb_check_texture_bytes(const fb_atlas_data *atlas, fb_error *err);

/* After rendering: distance fields with artifacts. */
fb_code fb_check_field_artifacts(fb_font_set *font_set, const fb_baked_font *font, const fb_sprites *sprites,
                                 const fb_lock *lock, fb_warnings *warnings, fb_error *err);
/* Baked outlines that cover the previous glyph. */
fb_code fb_check_outline_overlap(const fb_baked_font *font, const fb_shapes *shapes, fb_warnings *warnings,
                                 fb_error *err);

#endif
