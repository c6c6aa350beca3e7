/* Moves the texels beside the outline so that the edge that a shader decodes lies on it. */
#ifndef FB_FIELD_FIT_H
#define FB_FIELD_FIT_H

#include "field/stages.h"

/* A lane for each channel, and a spare one. */
typedef float fb_channels __attribute__((vector_size(16), aligned(4)));

/* A point whose decoded distance should be within [low, high]. Both are 0 on the outline; beside it, one is
 * infinite. */
typedef struct fb_fit_point {
    fb_channels value; /* Interpolated from the four texels around it. */
    float low, high;
    float weight, small_error; /* An error counts by its square up to small_error, and by its size beyond. */
    uint32_t cell;             /* Plane index of the cell's top left texel. */
} fb_fit_point;

/* A texel's interpolation weight in a point. A texel's links form a list, which link 0 terminates. */
typedef struct fb_fit_link {
    uint32_t point, next;
    float weight;
} fb_fit_link;

typedef struct fb_fit_texel {
    fb_channels value, measured;
    uint32_t plane_index;
    uint32_t first_link;
    bool is_active; /* The next sweep updates it. */
} fb_fit_texel;

typedef struct fb_fit {
    FB_ARRAY(fb_fit_point) points;
    FB_ARRAY(fb_fit_link) links;
    FB_ARRAY(fb_fit_texel) texels;
    FB_ARRAY(uint32_t) texel_at; /* For each plane index: the index in `texels` plus 1, or 0. */
    FB_ARRAY(uint8_t) at_risk;   /* For each cell. */
    FB_ARRAY(uint8_t) candidate; /* An image that may replace the best so far. */
} fb_fit;

/* How far a fitted field is from its outline. */
typedef struct fb_fit_error {
    float edge_px;      /* The mean size of the decoded distance on the outline. */
    float max_error_px; /* The furthest from the outline that a point decodes to the wrong side, or as a crack. */
} fb_fit_error;

/* Fits the channels of scratch's planes, which are measured and corrected, and corrects them again. */
fb_stage_status fb_fit_texels(fb_field_scratch *scratch, fb_fit *fit, float size_px, fb_fit_error *fit_error);

/* Like fb_field_draw: fits one or more variants, and writes the best. */
fb_stage_status fb_draw_fitted(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options,
                               fb_box box, const fb_image *target, fb_field_report *report);

void fb_fit_destroy(fb_fit *fit);

#endif
