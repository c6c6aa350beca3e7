/* The corners of a rendered outline, for mitered outlines. */
#include "base/error.h"
#include "font/glyph_images.h"

#include FT_OUTLINE_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPEATED_POINTS = 8 };
/* The cosine of about 11 degrees. The miter of a lesser turn is within 0.5% of the round join. */
static const float smooth_turn = 0.98F;

typedef struct contour {
    const FT_Vector *points;
    int32_t count;
} contour;

/* From a point towards the next that lies elsewhere, going by step, with y down. False if there is none. */
static bool find_direction(contour loop, int32_t from, int32_t step, float direction[2]) {
    for (int32_t i = 0, at = from; i < MAX_REPEATED_POINTS; i++) {
        at = (at + step + loop.count) % loop.count;
        float x = (float)(loop.points[at].x - loop.points[from].x),
              y = (float)(loop.points[from].y - loop.points[at].y);
        float length = sqrtf(x * x + y * y);
        if (length == 0) continue;
        direction[0] = x / length;
        direction[1] = y / length;
        return true;
    }
    return false;
}

/* forward is the step that has the ink on its right. */
static bool find_corner(contour loop, int32_t index, int32_t forward, fb_box box, fb_corner *corner) {
    float back[2], ahead[2];
    if (!find_direction(loop, index, -forward, back) || !find_direction(loop, index, forward, ahead)) return false;
    bool turns_right = back[1] * ahead[0] > back[0] * ahead[1];
    if (!turns_right || -(back[0] * ahead[0] + back[1] * ahead[1]) > smooth_turn) return false;
    *corner = (fb_corner){.x = (float)(loop.points[index].x - (FT_Pos)box.left * 64) / 64,
                          .y = (float)((FT_Pos)box.top * 64 - loop.points[index].y) / 64,
                          .arriving = {-back[0], -back[1]},
                          .leaving = {ahead[0], ahead[1]}};
    return true;
}

/* Counts them, and writes them unless corners is NULL. */
static size_t list_corners(FT_Outline *outline, fb_box box, fb_corner *corners) {
    int32_t forward = FT_Outline_Get_Orientation(outline) == FT_ORIENTATION_POSTSCRIPT ? -1 : 1;
    size_t count = 0;
    for (int32_t i = 0, first = 0; i < outline->n_contours; first = outline->contours[i++] + 1) {
        contour loop = {outline->points + first, outline->contours[i] + 1 - first};
        for (int32_t point = 0; point < loop.count; point++) {
            fb_corner corner;
            if (FT_CURVE_TAG(outline->tags[first + point]) != FT_CURVE_TAG_ON) continue;
            if (!find_corner(loop, point, forward, box, &corner)) continue;
            if (corners) corners[count] = corner;
            count++;
        }
    }
    return count;
}

bool fb_needs_corners(const fb_params *params) {
    for (size_t i = 0; i < fb_count_outlines(&params->style.effects); i++)
        if (params->style.effects.outlines.items[i].join == FB_JOIN_MITER) return params->atlas.type != FB_TYPE_MONO;
    return false;
}

fb_code fb_shape_add_corners(fb_shape *shape, FT_Outline *outline, fb_error *err) {
    size_t count = list_corners(outline, shape->box, NULL), alignment = _Alignof(fb_corner);
    size_t start = (shape->memory_size + alignment - 1) / alignment * alignment;
    size_t size = start + count * sizeof(fb_corner);
    uint8_t *memory = realloc(shape->memory, size);
    if (!memory) return fb_fail_memory(err);
    memset(memory + shape->memory_size, 0, start - shape->memory_size);
    fb_corner *corners = (fb_corner *)(memory + start);
    shape->corners = (fb_corners){corners, list_corners(outline, shape->box, corners)};
    shape->memory = shape->bitmap.texels = memory;
    shape->memory_size = size;
    return FB_OK;
}
