#include "glyphs/loader.h"
#include "base/error.h"
#include "glyphs/icons.h"
#include "glyphs/metrics.h"
#include <stdatomic.h>
#include <stdlib.h>

/* Each thread opens the fonts itself, which costs about as much as loading this many glyphs. */
enum { GLYPHS_PER_BATCH = 128 };

typedef struct load_context {
    fb_glyph_loader *loader;
    const fb_baked_font *font;
    fb_shape *shapes;
    atomic_uint_fast64_t texel_count;
} load_context;

fb_code fb_open_thread_fonts(fb_glyph_loader *loader, unsigned thread, fb_error *err) {
    fb_font_set **font_set = &loader->chains[thread];
    return *font_set ? FB_OK : fb_font_set_open(loader->params, (const fb_font *const *)loader->fonts, font_set, err);
}

fb_code fb_open_glyph_loader(const fb_params *params, const fb_inputs *inputs, fb_glyph_loader *loader, fb_error *err) {
    *loader = (fb_glyph_loader){.params = params, .inputs = inputs};
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < fb_params_font_count(params); i++) {
        const fb_input_data *file = fb_find_input(inputs, fb_params_font_id(params, i));
        code = fb_font_create(file->data, file->size, file->id, &loader->fonts[i], err);
    }
    return code == FB_OK ? fb_open_thread_fonts(loader, 0, err) : code;
}

void fb_close_glyph_loader(fb_glyph_loader *loader) {
    for (size_t i = 0; i < FB_MAX_THREADS; i++) fb_font_set_destroy(loader->chains[i]);
    for (size_t i = 0; i < FB_MAX_FONTS; i++) fb_font_destroy(loader->fonts[i]);
}

fb_code fb_load_glyph(fb_glyph_loader *loader, unsigned thread, fb_glyph_id glyph, const fb_strike *strike,
                      fb_shape *shape, fb_error *err) {
    if (fb_glyph_is_icon(glyph)) return fb_load_icon(loader, glyph, strike, shape, err);
    fb_code code = fb_open_thread_fonts(loader, thread, err);
    return code == FB_OK ? fb_load_scaled_glyph(loader->chains[thread], glyph, strike, shape, err) : code;
}

fb_code fb_check_glyph_sources(const fb_glyph_loader *loader, const fb_repertoire *repertoire, fb_warnings *warnings,
                               fb_error *err) {
    fb_code code = fb_font_set_check_glyphs(loader->chains[0], repertoire, warnings, err);
    return code == FB_OK ? fb_check_icon_images(loader, err) : code;
}

fb_code fb_finalize_strikes(const fb_glyph_loader *loader, fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    fb_font_set *font_set = loader->chains[0];
    fb_code code = FB_OK;
    for (size_t i = 0; i < font->strike_count && code == FB_OK; i++)
        code = fb_font_set_check_embedded(font_set, font->strikes[i].size_px, warnings, err);
    if (code == FB_OK) code = fb_apply_synthetic_style(font_set, font, warnings, err);
    double largest_px = font->strikes[font->strike_count - 1].size_px;
    if (code == FB_OK) code = fb_font_set_check_enlarging(font_set, &font->repertoire, largest_px, warnings, err);
    return code == FB_OK ? fb_finalize_icons(loader, font, warnings, err) : code;
}

static fb_code load_shape(void *context, unsigned thread, size_t index, fb_error *err) {
    load_context *self = context;
    size_t glyph_count = self->font->repertoire.glyphs.count;
    fb_glyph_id glyph = self->font->repertoire.glyphs.items[index % glyph_count];
    fb_shape *shape = &self->shapes[index];
    fb_code code = fb_load_glyph(self->loader, thread, glyph, &self->font->strikes[index / glyph_count], shape, err);
    if (code != FB_OK) return code;
    uint64_t area = (uint64_t)shape->box.width * (uint64_t)shape->box.height;
    return atomic_fetch_add(&self->texel_count, area) + area > FB_MAX_TEXELS ? fb_fail_texel_limit(err) : FB_OK;
}

fb_code fb_load_shapes(fb_glyph_loader *loader, const fb_baked_font *font, const fb_executor *executor,
                       fb_shapes *shapes, fb_warnings *warnings, fb_error *err) {
    if (shapes->items) return FB_OK;
    fb_code code = fb_uses_outlines(font->params) ? FB_OK : fb_check_texel_estimate(loader, font, executor, err);
    if (code != FB_OK) return code;
    size_t count = font->repertoire.glyphs.count * (fb_sizes_share_shapes(font->params) ? 1 : font->strike_count);
    shapes->items = fb_allocate(count, sizeof *shapes->items);
    if (!shapes->items) return fb_fail_memory(err);
    shapes->count = count;
    load_context context = {loader, font, shapes->items, 0};
    code = fb_run_parallel(executor, count, GLYPHS_PER_BATCH, load_shape, &context, err);
    return code == FB_OK ? fb_adjust_shapes(loader->chains[0], font, shapes, warnings, err) : code;
}

void fb_release_shapes(fb_shapes *shapes) {
    for (size_t i = 0; i < shapes->count; i++) free(shapes->items[i].memory);
    free(shapes->items);
    *shapes = (fb_shapes){0};
}
