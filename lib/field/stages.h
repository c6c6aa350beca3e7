/* The stages of fb_field_draw, in their order. docs/internals/distance-fields.md explains the method. */
#ifndef FB_FIELD_STAGES_H
#define FB_FIELD_STAGES_H

#include "field/field.h"
#include "field/kernel.h"

/* A stage's result. fb_field_draw converts it to an fb_error. */
typedef enum fb_stage_status { FB_DONE, FB_OUT_OF_MEMORY, FB_TOO_COMPLEX } fb_stage_status;

/* A point where another segment crosses or touches this one. */
typedef struct fb_cut {
    uint32_t segment;
    float along; /* From the segment's start. */
    fb_point point;
} fb_cut;

struct fb_field_scratch {
    const fb_kernel *kernel;
    int64_t steps_left; /* Bounds the time that one glyph can take. */

    fb_polygon flat;    /* The font's contours. */
    fb_polygon outline; /* The boundary of their union. */
    fb_planes planes;

    FB_ARRAY(fb_cut) cuts;
    FB_ARRAY(fb_segment) split_segments; /* Of contours that have cuts. */
    FB_ARRAY(fb_polyline) runs;          /* Sequences of split_segments on the boundary, not yet joined. */
    FB_ARRAY(char) tile_memory;
    FB_ARRAY(float) plane_memory;
    FB_ARRAY(uint32_t) cells; /* To be checked. */
    struct fb_fit *fit;       /* NULL until a glyph is fitted. */
};

/* Consumes the glyph's work budget; a step is about one segment tested at one position. Returns false if it is
 * exhausted. */
static inline bool fb_consume_budget(fb_field_scratch *scratch, size_t steps) {
    scratch->steps_left -= (int64_t)steps;
    return scratch->steps_left >= 0;
}

/* Searches an indexed polygon (see fb_search_fn), and consumes budget for the search and for each segment found. */
static inline bool fb_search(fb_field_scratch *scratch, fb_polygon *polygon, size_t first, fb_bounds area) {
    scratch->kernel->search(polygon, first, &area);
    return fb_consume_budget(scratch, (polygon->segments.count - first) / FB_MAX_LANES + polygon->found.count);
}

/* Points closer than this coincide. It is far above rounding errors and far below what a field can show. */
#define FB_CONTACT_PX (1.0f / 256)

/* One way to position and colour a glyph. All zeros is the default. */
typedef struct fb_field_variant {
    fb_point shift_px;     /* As in fb_field_report. */
    uint8_t colour_offset; /* Each contour's colours start this many after those of the one before. */
} fb_field_variant;

/* The stages from flattening to correction, which leave the field in planes. */
fb_stage_status fb_draw_planes(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options,
                               fb_box box, fb_field_variant variant);

/* All the stages, as fb_field_draw runs them when options->fitted is false. */
fb_stage_status fb_draw_unfitted(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options,
                                 fb_box box, const fb_image *target, fb_field_report *report);

/* Fills flat. */
fb_stage_status fb_flatten_outline(const fb_outline *outline, const fb_field_options *options, fb_box box,
                                   fb_point shift_px, fb_polygon *flat);

/* Fills cuts, in order along the contours of flat, which is indexed. */
fb_stage_status fb_find_cuts(fb_field_scratch *scratch);

/* Fills outline from flat and cuts. */
fb_stage_status fb_build_union(fb_field_scratch *scratch);

/* Divides the contours into edges, and gives edges that meet different colours. */
void fb_colour_edges(fb_polygon *outline, uint8_t turn);

/* Fills planes from outline, which is coloured, and takes the signs from flat. */
fb_stage_status fb_measure_distances(fb_field_scratch *scratch, const fb_field_options *options, fb_box box);

/* Repairs the texels between which a shader would decode a wrong shape. outline is indexed. */
fb_stage_status fb_correct_artifacts(fb_field_scratch *scratch);

/* A gap or a stroke, at most FB_SLIVER_PX wide, that the font's own rendering does not show. */
typedef enum fb_sliver { FB_NO_SLIVER, FB_SLIVER_OF_GAP, FB_SLIVER_OF_INK } fb_sliver;
#define FB_SLIVER_PX 0.125f

/* Returns the kind of sliver that the outline borders at `point`, where its tangent is `direction`. `found` lists the
 * segments near it. */
fb_sliver fb_classify_sliver(const fb_polygon *outline, float size_px, fb_point point, fb_point direction);

/* Compares the finished image with outline, which is indexed, where the true distances show a stroke or gap at risk.
 * Repairs the bytes where it can, and reports the remaining artifacts. */
fb_field_report fb_check_thin_strokes(fb_field_scratch *scratch, const fb_field_options *options,
                                      const fb_image *image);
/* The same for every cell near the outline, with more repairs. For fitted texels, which are no longer plain
 * distances. */
fb_field_report fb_check_every_cell(fb_field_scratch *scratch, const fb_field_options *options, const fb_image *image);

#endif
