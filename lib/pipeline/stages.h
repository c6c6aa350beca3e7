/* The stages that join several directories. bake.c runs them, and owns what they read and make. */
#ifndef FB_PIPELINE_STAGES_H
#define FB_PIPELINE_STAGES_H

#include "base/executor.h"
#include "pipeline/results.h"
#include "placement/placement.h"
#include "render/field_cache.h"
#include "shaping/shaping.h"

/* select.c: sets the font's faces, and starts its repertoire, to which fb_shape_strings adds. *shaping is zeroed; close
 * it also after a failure. */
fb_code fb_select_glyphs(const fb_glyph_loader *loader, fb_baked_font *font, fb_shaping_font *shaping,
                         fb_warnings *warnings, fb_error *err);
void fb_close_shaping_font(fb_shaping_font *shaping);

typedef FB_ARRAY(uint32_t) fb_codepoint_list;
/* Lists the code points that any style of the atlas lacks, ascending and distinct. False when memory runs out. */
bool fb_list_missing_codepoints(const fb_atlas_data *atlas, fb_codepoint_list *list);

fb_code fb_find_kerning(fb_font_set *font_set, fb_baked_font *font, fb_warnings *warnings, fb_error *err);

/* draw.c: creates the pages, renders each sprite and sets its report. `fields` has a cache for each font. */
fb_code fb_draw_pages(const fb_inputs *inputs, const fb_field_cache *fields, const fb_executor *executor,
                      const fb_sprites *sprites, fb_atlas_data *atlas, fb_error *err);

/* files.c: makes the pages' mip levels, names and files, which must be the first of the list. */
fb_code fb_encode_pages(const fb_executor *executor, fb_atlas_data *atlas, fb_files *files, fb_error *err);
fb_code fb_write_descriptors(const fb_baked_font *font, fb_files *files, fb_error *err);
fb_code fb_write_layout(const fb_baked_font *font, fb_file *file, fb_error *err);

typedef struct fb_file_kind {
    const char *format, *suffix, *media_type;
} fb_file_kind;

/* Makes a file named stem + suffix. Takes ownership of content, also on failure. */
fb_code fb_file_create(fb_file *file, const char *stem, fb_file_kind kind, fb_buffer *content, fb_error *err);

/* manifest.c */
fb_code fb_write_manifest(const char *canonical_params, const fb_sprites *sprites, fb_atlas *result, fb_error *err);

#endif
