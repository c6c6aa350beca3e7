/* Finds strokes, and gaps between strokes, that fell between the texels. */
#include "field/artifacts.h"

/* The largest distance between samples of the outline. */
#define SAMPLE_SPACING_PX 0.4f
/* An edge that decodes this close to its true position has lost nothing, if the field slopes across it. */
#define EDGE_TOLERANCE_PX 0.1f
/* The sides of a stroke face each other to within 20 degrees; those of a pointed tip or a notch do not. */
#define FACING_COSINE (-0.94f)
/* A narrower gap is a crack between parts that are meant to touch. */
#define MIN_GAP_EM 0.01f
/* A crack this narrow, with sides parallel to within 11 degrees, should decode to SEAM_PX at least. It is repaired as
 * if a stroke of CRACK_COVER_PX lay over it. */
#define CRACK_PX FB_SLIVER_PX
#define PARALLEL_COSINE (-0.98f)
#define SEAM_PX 0.16f
#define CRACK_COVER_PX 1.0f
/* A narrower stroke is a sliver that the font's own rendering does not show. A repair would make a speck of it. */
#define MIN_STROKE_EM 0.004f
/* A lost hairline is more visible than its area suggests, and a closed gap less. */
#define HAIRLINE_PX 0.3f
#define GAP_WEIGHT 0.25f

/* A point of the outline, and the length of outline that it represents. */
typedef struct outline_sample {
    fb_point point, direction;
    float length;
    float clearance; /* No side that faces it is nearer. */
} outline_sample;

static fb_point get_normal(outline_sample sample, bool into_ink) {
    return into_ink ? (fb_point){-sample.direction.y, sample.direction.x}
                    : (fb_point){sample.direction.y, -sample.direction.x};
}

/* How far it is along normal to a side that faces the sample; FB_SAFE_WIDTH_PX if none is nearer. */
static float measure_width(const fb_polygon *outline, outline_sample sample, fb_point normal, float facing_cosine) {
    float width = FB_SAFE_WIDTH_PX;
    for (size_t i = 0; i < outline->found.count; i++) {
        const fb_segment *other = &outline->segments.items[outline->found.items[i]];
        if (fb_dot(other->direction, sample.direction) > facing_cosine) continue;
        const fb_point from = fb_subtract(other->from, sample.point), to = fb_subtract(other->to, sample.point);
        if ((fb_dot(from, sample.direction) < 0) == (fb_dot(to, sample.direction) < 0)) continue;
        const float distance = fb_cross(from, other->direction) / fb_cross(normal, other->direction);
        if (distance > 0) width = FB_MIN(width, distance);
    }
    return width;
}

/* A stroke that is about as wide as the glyph's others is no sliver, however fine they all are. */
static bool is_ink_sliver(const fb_polygon *outline, float size_px, float width) {
    return width < MIN_STROKE_EM * size_px && width * outline->length < fabsf(outline->area);
}

static float get_max_crack_width(float size_px) { return FB_MIN(CRACK_PX, MIN_GAP_EM * size_px); }

fb_sliver fb_classify_sliver(const fb_polygon *outline, float size_px, fb_point point, fb_point direction) {
    const outline_sample sample = {.point = point, .direction = direction};
    if (measure_width(outline, sample, get_normal(sample, false), FACING_COSINE) < get_max_crack_width(size_px))
        return FB_SLIVER_OF_GAP;
    const float width = measure_width(outline, sample, get_normal(sample, true), FACING_COSINE);
    return width < CRACK_PX && is_ink_sliver(outline, size_px, width) ? FB_SLIVER_OF_INK : FB_NO_SLIVER;
}

/* Looks for a lost stroke where the ink has shrunk, and for a lost gap where it has grown. */
static void check_loss(const fb_rendered_field *field, outline_sample sample, bool is_ink, fb_artifacts *artifacts) {
    const fb_point normal = get_normal(sample, is_ink);
    const float width = measure_width(&field->scratch->outline, sample, normal, FACING_COSINE);
    const float size_px = field->options->size_px;
    if (width >= FB_SAFE_WIDTH_PX) return;
    if (is_ink ? is_ink_sliver(&field->scratch->outline, size_px, width) : width < MIN_GAP_EM * size_px) return;
    const fb_point middle = fb_add_scaled(sample.point, normal, width / 2);
    /* A stroke that has only moved to its far side is still there. */
    if ((fb_decode_point(field, middle) < 0) != is_ink) return;
    if ((fb_decode_point(field, fb_add_scaled(sample.point, normal, width)) < 0) != is_ink) return;
    /* Each of the two sides adds half. */
    const float area = sample.length / 2 * FB_MAX(width, HAIRLINE_PX);
    fb_add_artifact(artifacts, (fb_artifact){middle, width, is_ink}, is_ink ? area : area * GAP_WEIGHT);
}

/* A crack between parts that are meant to touch is drawn as a seam, or as a row of pinholes. */
static void check_crack(const fb_rendered_field *field, outline_sample sample, bool is_open, fb_artifacts *artifacts) {
    const fb_point normal = get_normal(sample, false);
    const float width = measure_width(&field->scratch->outline, sample, normal, PARALLEL_COSINE);
    if (width >= get_max_crack_width(field->options->size_px)) return;
    artifacts->has_crack = true;
    fb_add_artifact(artifacts, (fb_artifact){fb_add_scaled(sample.point, normal, width / 2), CRACK_COVER_PX, true},
                    sample.length * (is_open ? HAIRLINE_PX : HAIRLINE_PX / 2));
}

static void check_sample(const fb_rendered_field *field, outline_sample sample, const fb_cell *cell, fb_point in_cell,
                         fb_artifacts *artifacts) {
    const float edge = fb_decode_cell(cell, in_cell.x, in_cell.y);
    if (sample.clearance < CRACK_PX && edge < SEAM_PX) check_crack(field, sample, edge < 0, artifacts);
    const bool shrunk = edge < 0;
    if (fabsf(edge) < EDGE_TOLERANCE_PX) {
        const fb_point beyond = fb_add_scaled(in_cell, get_normal(sample, shrunk), 3 * EDGE_TOLERANCE_PX);
        if ((fb_decode_cell(cell, beyond.x, beyond.y) < 0) != shrunk) return;
    }
    check_loss(field, sample, shrunk, artifacts);
}

/* The least distance from this segment's line to the found segments that face it. Most segments are so far from any
 * that they need no samples. */
static float measure_clearance(const fb_polygon *outline, const fb_segment *segment) {
    static const float unless_facing[] = {FB_SAFE_WIDTH_PX, -INFINITY};
    float clearance = FB_SAFE_WIDTH_PX;
    for (size_t i = 0; i < outline->found.count; i++) {
        const fb_segment *other = &outline->segments.items[outline->found.items[i]];
        const float from = fb_cross(segment->direction, fb_subtract(other->from, segment->from));
        const float to = fb_cross(segment->direction, fb_subtract(other->to, segment->from));
        const float gap = (fabsf(from + to) - fabsf(from - to)) / 2;
        const float least = unless_facing[fb_dot(other->direction, segment->direction) <= FACING_COSINE];
        const float counted = FB_MAX(gap, least);
        clearance = FB_MIN(clearance, counted);
    }
    return clearance;
}

static void check_segment(const fb_rendered_field *field, const fb_segment *segment, fb_point origin,
                          const fb_cell *cell, fb_artifacts *artifacts) {
    const fb_point to_centre = fb_subtract((fb_point){origin.x + 0.5f, origin.y + 0.5f}, segment->from);
    const float half_diagonal = 0.71f, along = fb_dot(to_centre, segment->direction);
    const float aside = fabsf(fb_cross(segment->direction, to_centre));
    const float beyond = fabsf(along - segment->length / 2) - segment->length / 2;
    if (FB_MAX(aside, beyond) > half_diagonal) return;
    const fb_polygon *outline = &field->scratch->outline;
    if (!fb_consume_budget(field->scratch, 4 * outline->found.count)) return;
    const float clearance = measure_clearance(outline, segment);
    if (clearance >= FB_SAFE_WIDTH_PX) return;
    const int32_t count = (int32_t)(segment->length / SAMPLE_SPACING_PX) + 1;
    const float spacing = segment->length / (float)count, first = FB_MAX(along - half_diagonal, 0);
    const int32_t end = fb_ceil_clamped((along + half_diagonal) / spacing, 0, count);
    for (int32_t i = (int32_t)(first / spacing); i < end; i++) {
        const fb_point point = fb_add_scaled(segment->from, segment->direction, ((float)i + 0.5f) * spacing);
        const fb_point in_cell = fb_subtract(point, origin);
        if ((in_cell.x < 0) | (in_cell.x >= 1) | (in_cell.y < 0) | (in_cell.y >= 1)) continue;
        check_sample(field, (outline_sample){point, segment->direction, spacing, clearance}, cell, in_cell, artifacts);
    }
}

void fb_find_lost_strokes(const fb_rendered_field *field, fb_cell_position position, const fb_cell *cell,
                          fb_artifacts *artifacts) {
    const fb_polygon *outline = &field->scratch->outline;
    const fb_point origin = {(float)position.x, (float)position.y};
    for (size_t i = 0; i < outline->found.count; i++)
        check_segment(field, &outline->segments.items[outline->found.items[i]], origin, cell, artifacts);
}
