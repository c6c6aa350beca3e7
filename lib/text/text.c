/* A text's settings, and the quads that result. */
#include "text/text.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

fb_code fb_text_create(const fb_typeface *typeface, fb_text **out, fb_error *err) {
    fb_text *text = calloc(1, sizeof *text);
    if (!text) return fb_fail_memory(err);
    text->typeface = typeface;
    text->settings.size_px = typeface->sizes[0].size_px;
    *out = text;
    return FB_OK;
}

void fb_text_destroy(fb_text *text) {
    if (!text) return;
    free(text->outline_quads.items);
    free(text->quads.items);
    free(text->missing.items);
    free(text);
}

fb_code fb_text_set_size(fb_text *text, double size, fb_error *err) {
    if (!(size >= 1 && size <= FB_MAX_TEXT_SIZE))
        return fb_fail(err, FB_INVALID, "", "text size: expected 1 to %d, got %g", FB_MAX_TEXT_SIZE, size);
    size_t strike = 0; /* Prefer a larger strike: minification loses less than magnification. */
    while (strike + 1 < text->typeface->counts[FB_SECTION_SIZES] && text->typeface->sizes[strike].size_px < size)
        strike++;
    text->settings.size_px = size;
    text->settings.strike = strike;
    return FB_OK;
}

double fb_text_scale(const fb_text *text) {
    return text->settings.size_px / text->typeface->sizes[text->settings.strike].size_px;
}

fb_code fb_text_set_wrap_width(fb_text *text, double width, fb_error *err) {
    if (!(width >= 0)) return fb_fail(err, FB_INVALID, "", "wrap width: expected 0 or more, got %g", width);
    text->settings.wrap_width_px = width;
    return FB_OK;
}

void fb_text_set_snap(fb_text *text, bool snap) { text->settings.snap = snap; }

double fb_text_to_pixels(const fb_text *text, double em) {
    double pixels = em * text->settings.size_px;
    return text->settings.snap ? round(pixels) : pixels;
}

void fb_text_clear(fb_text *text) {
    const fb_layout_size *size = &text->typeface->sizes[text->settings.strike];
    text->outline_quads.count = text->quads.count = text->missing.count = 0;
    text->metrics = (fb_text_metrics){
        .baseline = fb_text_to_pixels(text, size->ascender_em),
        .line_height = fb_text_to_pixels(text, size->line_height_em),
        .scale = fb_text_scale(text),
    };
}

static bool add_quad(fb_text *text, const fb_layout_glyph *glyph, bool outline, double x, double y, size_t offset) {
    if (glyph->width == 0 || glyph->height == 0) return true;
    double scale = text->metrics.scale, baseline = text->metrics.height + text->metrics.baseline;
    fb_quad quad = {
        .x = (float)(x + glyph->left * scale),
        .y = (float)(baseline + y - glyph->top * scale),
        .width = (float)(glyph->width * scale),
        .height = (float)(glyph->height * scale),
        .texel_x = glyph->x,
        .texel_y = glyph->y,
        .texel_width = glyph->width,
        .texel_height = glyph->height,
        .page = glyph->page,
        .offset = offset,
        .outline = outline,
    };
    return outline ? FB_PUSH(&text->outline_quads, quad) : FB_PUSH(&text->quads, quad);
}

bool fb_text_add_glyph(fb_text *text, const fb_layout_glyph *glyph, double x, double y, size_t offset) {
    const fb_typeface *typeface = text->typeface;
    if (typeface->shifts) {
        x += typeface->shifts[glyph - typeface->glyphs].x * text->metrics.scale;
        y -= typeface->shifts[glyph - typeface->glyphs].y * text->metrics.scale;
    }
    if (typeface->outlines && !add_quad(text, &typeface->outlines[glyph - typeface->glyphs], true, x, y, offset))
        return false;
    return add_quad(text, glyph, false, x, y, offset);
}

void fb_text_end_line(fb_text *text, double width) {
    fb_text_metrics *metrics = &text->metrics;
    metrics->width = fmax(metrics->width, width);
    metrics->height = (double)++metrics->line_count * metrics->line_height;
}

const fb_text_metrics *fb_text_measures(const fb_text *text) { return &text->metrics; }

size_t fb_text_quad_count(const fb_text *text) { return text->outline_quads.count + text->quads.count; }

const fb_quad *fb_text_quad(const fb_text *text, size_t index) {
    if (index < text->outline_quads.count) return &text->outline_quads.items[index];
    index -= text->outline_quads.count;
    return index < text->quads.count ? &text->quads.items[index] : NULL;
}

const uint32_t *fb_text_missing(const fb_text *text, size_t *count) {
    *count = text->missing.count;
    return text->missing.items;
}
