/* Mitered outlines: the round outline, and at each corner the wedge between its arc and the two edges' offsets. */
#include "base/array.h"
#include "effects/masks.h"

#include <math.h>

typedef struct miter_context {
    const fb_image *fill, *grown;
    float width_px;
    bool hard;
} miter_context;

static float clamp_to_unit(float value) { return value < 0 ? 0 : value > 1 ? 1 : value; }

/* (x, y) is from the corner. outward halves the corner's angle. */
static float get_wedge_coverage(const miter_context *self, const fb_corner *corner, const float outward[2], float x,
                                float y) {
    const float *in = corner->arriving, *out = corner->leaving;
    if (x * in[0] + y * in[1] < 0 || x * out[0] + y * out[1] > 0) return 0;
    float first = clamp_to_unit(self->width_px + 0.5F - (x * in[1] - y * in[0])),
          second = clamp_to_unit(self->width_px + 0.5F - (x * out[1] - y * out[0])),
          cut = clamp_to_unit(FB_MITER_LIMIT * self->width_px + 0.5F - (x * outward[0] + y * outward[1]));
    /* The coverages of crossing edges multiply; nearly collinear edges cover the same part of a texel. */
    bool crossing = in[0] * out[0] + in[1] * out[1] < 0.5F;
    return FB_MIN(crossing ? first * second : FB_MIN(first, second), cut);
}

/* Where contours overlap, one's corner may lie deep in another's ink, and its miter would protrude on the far side. */
static bool is_inside_ink(const fb_image *fill, const fb_corner *corner, const float outward[2]) {
    int32_t x = (int32_t)floorf(corner->x + outward[0] / 2), y = (int32_t)floorf(corner->y + outward[1] / 2);
    return x >= 0 && y >= 0 && x < fill->width && y < fill->height && *fb_image_get_texel(fill, x, y) == 255;
}

/* The corner is in the masks' pixels. */
static void add_wedge(const miter_context *self, const fb_corner *corner) {
    float outward[2] = {corner->arriving[0] - corner->leaving[0], corner->arriving[1] - corner->leaving[1]};
    float length = sqrtf(outward[0] * outward[0] + outward[1] * outward[1]);
    outward[0] /= length;
    outward[1] /= length;
    if (is_inside_ink(self->fill, corner, outward)) return;
    /* A circle about this point holds the wedge and its soft edge. */
    float centre_x = corner->x + outward[0] * self->width_px, centre_y = corner->y + outward[1] * self->width_px;
    float radius = 1.5F * self->width_px + 2;
    int32_t left = FB_MAX((int32_t)(centre_x - radius), 0), top = FB_MAX((int32_t)(centre_y - radius), 0);
    int32_t right = FB_MIN((int32_t)(centre_x + radius), self->grown->width - 1),
            bottom = FB_MIN((int32_t)(centre_y + radius), self->grown->height - 1);
    for (int32_t y = top; y <= bottom; y++) {
        uint8_t *row = fb_image_get_texel(self->grown, 0, y);
        for (int32_t x = left; x <= right; x++) {
            if (row[x] == 255) continue;
            float fraction =
                get_wedge_coverage(self, corner, outward, (float)x + 0.5F - corner->x, (float)y + 0.5F - corner->y);
            uint8_t coverage = self->hard ? (fraction >= 0.25F) * 255 : (uint8_t)lrintf(fraction * 255);
            row[x] = FB_MAX(row[x], coverage);
        }
    }
}

static bool is_clear(const fb_image *fill, int32_t x, int32_t y) { return *fb_image_get_texel(fill, x, y) == 0; }

/* In pixel art, a corner is that of a full texel with three clear ones around it. */
static void add_texel_corners(const miter_context *self, int32_t x, int32_t y) {
    static const int32_t directions[5][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    for (int turn = 0; turn < 4; turn++) {
        const int32_t *in = directions[turn], *out = directions[turn + 1];
        int32_t dx = in[0] - out[0], dy = in[1] - out[1];
        if (!is_clear(self->fill, x + dx, y) || !is_clear(self->fill, x, y + dy) ||
            !is_clear(self->fill, x + dx, y + dy))
            continue;
        add_wedge(self, &(fb_corner){.x = (float)(x + (dx > 0)),
                                     .y = (float)(y + (dy > 0)),
                                     .arriving = {(float)in[0], (float)in[1]},
                                     .leaving = {(float)out[0], (float)out[1]}});
    }
}

void fb_add_miters(const fb_painting *painting, const fb_image *fill, double width_px, const fb_image *grown) {
    const miter_context self = {fill, grown, (float)width_px, painting->is_mono};
    const int32_t *margin = painting->margin;
    for (size_t i = 0; i < painting->corners.count; i++) {
        fb_corner corner = painting->corners.items[i];
        corner.x += (float)margin[FB_LEFT];
        corner.y += (float)margin[FB_UP];
        add_wedge(&self, &corner);
    }
    for (int32_t y = 1; !painting->corners.items && y < fill->height - 1; y++)
        for (int32_t x = 1; x < fill->width - 1; x++)
            if (*fb_image_get_texel(fill, x, y) == 255) add_texel_corners(&self, x, y);
}
