/* Shared by the check of a finished field (check.c, strokes.c) and its repair (repair.c). cells.c has the accessors. */
#ifndef FB_FIELD_ARTIFACTS_H
#define FB_FIELD_ARTIFACTS_H

#include "field/stages.h"

enum { FB_MAX_ARTIFACTS = 256, FB_MAX_DEFECTIVE_CELLS = 64, FB_CELL_CORNERS = 4 };

/* A glyph's finished bytes, and the outline that they should draw. An mtsdf's alpha is left as the true distance. */
typedef struct fb_rendered_field {
    fb_field_scratch *scratch;
    const fb_field_options *options;
    const fb_image *image;
} fb_rendered_field;

/* A cell, by its top left texel. */
typedef struct fb_cell_position {
    int32_t x, y;
} fb_cell_position;

static inline bool fb_has_cell(const fb_rendered_field *field, fb_cell_position position) {
    return position.x >= 0 && position.y >= 0 && position.x < field->image->width - 1 &&
           position.y < field->image->height - 1;
}

/* A point that decodes to the wrong side: the middle of a lost stroke or gap, or the deepest point of a hole or
 * speck. */
typedef struct fb_artifact {
    fb_point point;
    float width_px; /* Of the stroke or gap; FB_SAFE_WIDTH_PX for a hole or speck. */
    bool is_ink;    /* What the point should be. */
} fb_artifact;

/* `count` keeps increasing when `items` is full; cell_count stops at FB_MAX_DEFECTIVE_CELLS + 1. */
typedef struct fb_artifacts {
    fb_artifact items[FB_MAX_ARTIFACTS];
    fb_cell_position cells[FB_MAX_DEFECTIVE_CELLS];
    size_t count, cell_count;
    float error_area; /* Approximate area of the artifacts, in square texels. */
    bool has_crack;   /* Even a short crack may continue through cells that the prefilter skipped. */
} fb_artifacts;

static inline void fb_add_artifact(fb_artifacts *artifacts, fb_artifact artifact, float error_area) {
    if (artifacts->count < FB_MAX_ARTIFACTS) artifacts->items[artifacts->count] = artifact;
    artifacts->count++;
    artifacts->error_area += error_area;
}

/* A cell's bytes as distances in texels. One channel is read as three equal ones. */
fb_cell fb_read_cell(const fb_rendered_field *field, fb_cell_position position);

/* fb_read_cell plus the true distances, which the kernel's find_wrong_samples needs. */
fb_cell fb_read_cell_with_distances(const fb_rendered_field *field, fb_cell_position position);

/* The distance that a shader decodes at (x, y) within a cell; both are from 0 to 1. */
static inline float fb_decode_cell(const fb_cell *cell, float x, float y) {
    float values[3];
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
        const float *corners = cell->channels[c];
        const float top = corners[0] + (corners[1] - corners[0]) * x;
        values[c] = top + (corners[3] + (corners[2] - corners[3]) * x - top) * y;
    }
    return fb_median(values[0], values[1], values[2]);
}

/* The same at a point of the image. */
float fb_decode_point(const fb_rendered_field *field, fb_point point);

/* Lists the segments near a cell in the outline's `found`. Returns false if there are none, or the work budget is
 * exhausted. */
bool fb_search_around(const fb_rendered_field *field, fb_cell_position position);

/* Adds the strokes and gaps beside the cell's part of the outline that are not drawn, after fb_search_around. */
void fb_find_lost_strokes(const fb_rendered_field *field, fb_cell_position position, const fb_cell *cell,
                          fb_artifacts *artifacts);

/* Changes only the cell's four corner texels, to remove the artifacts in it where possible. */
void fb_repair_cell(const fb_rendered_field *field, fb_cell_position position, const fb_artifacts *artifacts);

#endif
