#include "text/rasterize.h"

#include <math.h>

typedef struct sampler {
    const fb_layout_face *face;
    fb_image glyph;
    fb_pass pass;
    bool nearest;
    float sharpness; /* A field's range, in samples. */
    float edge;      /* Its value at the glyph's edge. */
} sampler;

static bool is_field(const fb_layout_face *face) {
    return face->texel_format == FB_TEXELS_DISTANCE || face->texel_format == FB_TEXELS_MEDIAN;
}

static fb_rgba make_white(float alpha) { return (fb_rgba){alpha, alpha, alpha, alpha}; }

/* Returns the value to interpolate: a premultiplied colour, or a field's distances. It is 0 outside the glyph's
 * rectangle. */
static fb_rgba read_texel(const sampler *self, int32_t x, int32_t y) {
    if (x < 0 || y < 0 || x >= self->glyph.width || y >= self->glyph.height) return make_white(0);
    const uint8_t *bytes = fb_image_get_texel(&self->glyph, x, y);
    float last = (float)bytes[self->glyph.channels - 1] / 255;
    if (self->glyph.channels == 1 || self->face->texel_format == FB_TEXELS_DISTANCE) return make_white(last);
    fb_rgba texel = (fb_rgba){bytes[0], bytes[1], bytes[2], 255} / 255;
    if (self->face->texel_format == FB_TEXELS_STRAIGHT) return texel * last;
    if (self->face->texel_format == FB_TEXELS_TWO_MASKS)
        return self->pass == FB_PASS_FILL ? make_white(texel[0]) : (fb_rgba){0, 0, 0, last};
    texel[3] = last;
    return texel;
}

/* x and y are in texels from the glyph's corner. */
static fb_rgba filter_texels(const sampler *self, float x, float y) {
    if (self->nearest) return read_texel(self, (int32_t)floorf(x), (int32_t)floorf(y));
    float left = floorf(x - 0.5F), top = floorf(y - 0.5F), x_fraction = x - 0.5F - left, y_fraction = y - 0.5F - top;
    int32_t column = (int32_t)left, row = (int32_t)top;
    fb_rgba upper = read_texel(self, column, row) * (1 - x_fraction) + read_texel(self, column + 1, row) * x_fraction;
    fb_rgba lower =
        read_texel(self, column, row + 1) * (1 - x_fraction) + read_texel(self, column + 1, row + 1) * x_fraction;
    return upper * (1 - y_fraction) + lower * y_fraction;
}

static fb_rgba sample_color(const sampler *self, float x, float y) {
    fb_rgba value = filter_texels(self, x, y);
    if (!is_field(self->face)) return value;
    float median = FB_MAX(FB_MIN(value[0], value[1]), FB_MIN(FB_MAX(value[0], value[1]), value[2]));
    float coverage = (median - self->edge) * self->sharpness + 0.5F;
    return make_white(FB_MAX(0, FB_MIN(coverage, 1)));
}

fb_extent fb_get_quad_extent(const fb_text *text, const fb_quad *quad) {
    const fb_layout_face *face = text->typeface->face;
    double scale = text->metrics.scale;
    /* Filtering spreads a bitmap's outermost texels by half a texel; pixel centres lie half a pixel in. */
    double spread = scale > 1 && !is_field(face) && !face->is_unfiltered ? (scale - 1) / 2 : 0;
    return (fb_extent){floor(quad->x - spread), floor(quad->y - spread), ceil(quad->x + quad->width + spread),
                       ceil(quad->y + quad->height + spread)};
}

/* The mean of count x count samples, step texels apart, in the pixel whose corner is at texel x, y. */
static fb_rgba shade_pixel(const sampler *self, float x, float y, int count, float step) {
    fb_rgba sum = {0};
    for (int row = 0; row < count; row++)
        for (int column = 0; column < count; column++)
            sum += sample_color(self, x + ((float)column + 0.5F) * step, y + ((float)row + 0.5F) * step);
    return sum / (float)(count * count);
}

void fb_rasterize_quad(const fb_canvas *canvas, const fb_text *text, const fb_quad *quad, const fb_image *page,
                       fb_pass pass) {
    const fb_layout_face *face = text->typeface->face;
    float scale = (float)text->metrics.scale;
    int samples = (int)ceilf(1 / scale); /* Per axis, so that minification skips no texel. */
    /* The antialiased edge must end within the range on both sides, or the quad's background becomes visible. */
    float edge = fminf(fmaxf(text->typeface->edge, 1 / 255.0F), 254 / 255.0F);
    sampler self = {
        .face = face,
        .glyph = fb_image_get_view(page, quad->texel_x, quad->texel_y, quad->texel_width, quad->texel_height),
        .pass = pass,
        .nearest = face->is_unfiltered && scale >= 1,
        .sharpness = fmaxf(0.5F / fminf(edge, 1 - edge), (float)face->range_px * scale * (float)samples),
        .edge = edge,
    };
    fb_extent extent = fb_get_quad_extent(text, quad);
    for (int32_t y = (int32_t)extent.top; y < extent.bottom; y++) {
        fb_rgba *row = canvas->pixels + (size_t)(y - canvas->frame.top) * (size_t)canvas->frame.width;
        for (int32_t x = (int32_t)extent.left; x < extent.right; x++) {
            fb_rgba color = shade_pixel(&self, ((float)x - quad->x) / scale, ((float)y - quad->y) / scale, samples,
                                        1 / (scale * (float)samples));
            fb_rgba *pixel = &row[x - canvas->frame.left];
            *pixel = color + *pixel * (1 - color[3]);
        }
    }
}
