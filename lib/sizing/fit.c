/* The search behind `size: "fit"`. */
#include "base/error.h"
#include "font/measures.h"
#include "sizing/sizing.h"
#include <math.h>

/* The first candidate, which is cheap and gives a good estimate of the glyphs' area. */
enum { PROBE_SIZE_PX = 24, AREA_ESTIMATE_COUNT = 2 };

typedef struct fit_search {
    fb_glyph_loader *loaders;
    const fb_lock *lock;
    fb_executor executor;
    fb_atlas_data *atlas;
    fb_shapes *shapes;
    fb_warnings *warnings;
    fb_sprites sprites; /* Of the last candidate. */
} fit_search;

static bool has_fit_size(const fb_baked_font *font) { return font->params->resolved.sizes_px.count == 0; }

static bool is_too_large(fb_code code) { return code == FB_NO_ROOM || code == FB_LIMIT; }

static void set_size(fit_search *self, double size_px) {
    fb_release_placement(self->atlas, &self->sprites);
    for (size_t i = 0; i < self->atlas->font_count; i++) {
        fb_baked_font *font = &self->atlas->fonts[i];
        if (!has_fit_size(font)) continue;
        if (!fb_sizes_share_shapes(font->params)) fb_release_shapes(&self->shapes[i]);
        fb_set_strike_size(self->loaders[i].chains[0], font, 0, size_px);
    }
}

static fb_code try_size(fit_search *self, double size_px, fb_error *err) {
    set_size(self, size_px);
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < self->atlas->font_count; i++)
        code = fb_load_shapes(&self->loaders[i], &self->atlas->fonts[i], &self->executor, &self->shapes[i],
                              self->warnings, err);
    const fb_placement_input input = {self->shapes, self->lock, .is_size_search = true};
    return code == FB_OK ? fb_place_glyphs(&input, self->atlas, &self->sprites, self->warnings, err) : code;
}

/* The factor for the last candidate at which the rectangles would cover the pages, if area grew with size squared. */
static double estimate_growth(const fit_search *self) {
    const fb_params *params = self->atlas->fonts->params;
    const fb_page_params *page = &params->resolved.page;
    double area = 1, spacing = params->atlas.spacing;
    for (const fb_rect *rect = self->sprites.rects; rect < self->sprites.rects + self->sprites.count; rect++)
        area += (rect->width + spacing) * (rect->height + spacing);
    return sqrt((double)page->size[0] * page->size[1] * FB_MAX(page->max_count, 1) / area);
}

/* Sizes are counted in steps. The first candidates come from the area, the next from an exponential search, and the
 * last from bisection. */
static fb_code search_scalable_sizes(fit_search *self, fb_error *err) {
    double step_px = fb_uses_outlines(self->atlas->fonts->params) ? 0.25 : 1;
    int32_t min = (int32_t)(FB_MIN_SIZE_PX / step_px), max = (int32_t)(FB_MAX_SIZE_PX / step_px);
    for (size_t i = 0; i < self->atlas->font_count; i++) {
        if (!has_fit_size(&self->atlas->fonts[i])) continue;
        while (min < max && fb_font_set_get_em_size_px(self->loaders[i].chains[0], min * step_px) < FB_MIN_SIZE_PX)
            min++;
        while (max > min && fb_font_set_get_em_size_px(self->loaders[i].chains[0], max * step_px) > FB_MAX_SIZE_PX)
            max--;
    }
    int32_t next = FB_MAX(FB_MIN((int32_t)(PROBE_SIZE_PX / step_px), max), min);
    int32_t fitting = min - 1, too_large = max + 1, stride = 1;
    for (int attempt = 0; fitting + 1 < too_large; attempt++) {
        fb_code code = try_size(self, next * step_px, err);
        if (code != FB_OK && (!is_too_large(code) || next == min)) return code;
        *(code == FB_OK ? &fitting : &too_large) = next;
        if (attempt < AREA_ESTIMATE_COUNT && self->sprites.count > 0) {
            next = (int32_t)fmin(next * estimate_growth(self), max);
        } else {
            stride = FB_MAX(FB_MIN(stride, (too_large - fitting) / 2), 1);
            next += code == FB_OK ? stride : -stride;
            stride *= 2;
        }
        next = FB_MAX(FB_MIN(next, too_large - 1), fitting + 1);
    }
    set_size(self, fitting * step_px);
    return FB_OK;
}

/* A size that does not fit, plus a quarter, since a larger size of a bitmap font may be narrower. */
static int32_t find_upper_bound(fit_search *self, const bool is_available[FB_MAX_SIZE_PX + 1]) {
    for (int32_t size = FB_MIN_SIZE_PX; size <= FB_MAX_SIZE_PX; size++) {
        if (!is_available[size]) continue;
        fb_error ignored;
        fb_code code = try_size(self, size, &ignored);
        size += size / 4;
        if (is_too_large(code)) return FB_MIN(size, FB_MAX_SIZE_PX);
    }
    return FB_MAX_SIZE_PX;
}

/* Each size of a bitmap font is a separate design, so each is tried, in descending order. */
static fb_code search_fixed_sizes(fit_search *self, const bool is_available[FB_MAX_SIZE_PX + 1], fb_error *err) {
    fb_code code = FB_OK;
    for (int32_t size = find_upper_bound(self, is_available); size >= FB_MIN_SIZE_PX; size--) {
        if (!is_available[size]) continue;
        code = try_size(self, size, err);
        if (!is_too_large(code)) return code;
    }
    if (code != FB_OK) return code;
    return fb_fail(err, FB_INVALID, "/size", "the bitmap fonts have no size in common from %d to %d; choose others",
                   FB_MIN_SIZE_PX, FB_MAX_SIZE_PX);
}

fb_code fb_resolve_fit_size(fb_glyph_loader *loaders, const fb_lock *lock, const fb_executor *executor,
                            fb_atlas_data *atlas, fb_shapes *shapes, fb_warnings *warnings, fb_error *err) {
    bool is_available[FB_MAX_SIZE_PX + 1] = {0}, has_fixed_sizes = false, is_needed = false;
    for (size_t i = 0; i < atlas->font_count; i++) {
        if (!has_fit_size(&atlas->fonts[i])) continue;
        is_needed = true;
        bool in_font[FB_MAX_SIZE_PX + 1] = {0};
        if (!fb_font_set_get_fixed_sizes(loaders[i].chains[0], &atlas->fonts[i].repertoire, in_font)) continue;
        for (size_t size = 0; size <= FB_MAX_SIZE_PX; size++)
            is_available[size] = in_font[size] && (is_available[size] || !has_fixed_sizes);
        has_fixed_sizes = true;
    }
    if (!is_needed) return FB_OK;
    fit_search self = {loaders, lock, fb_pause_progress(executor), atlas, shapes, .warnings = warnings};
    fb_code code = has_fixed_sizes ? search_fixed_sizes(&self, is_available, err) : search_scalable_sizes(&self, err);
    fb_release_placement(atlas, &self.sprites);
    return code;
}
