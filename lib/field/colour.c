/* Edge colouring, after Chlumsky, "Shape Decomposition for Multi-channel Distance Fields" (2015).
 *
 * Two edges of different colours each own a channel, so the median of three keeps the corner between them. */
#include "field/stages.h"

/* A joint that turns by more than 45 degrees is a corner at this size, even if the design rounds it. */
#define SHARP_COSINE 0.7f

static size_t count_edges(fb_segment *segments, size_t count) {
    size_t edges = 0;
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        segments[i].starts_edge |= fb_dot(segments[before].direction, segments[i].direction) < SHARP_COSINE;
        edges += segments[i].starts_edge;
    }
    return edges;
}

static size_t wrap_index(size_t index, size_t count) { return index < count ? index : index - count; }

static void colour_contour(fb_segment *segments, size_t count, size_t first_colour) {
    size_t edges = count_edges(segments, count), start = 0;
    while (edges > 0 && !segments[start].starts_edge) start++;
    if (edges == 1 && count >= 3) { /* A teardrop: its single edge would meet itself with the same colour. */
        segments[wrap_index(start + count / 3, count)].starts_edge = true;
        segments[wrap_index(start + 2 * count / 3, count)].starts_edge = true;
        edges = 3;
    }
    /* Cycling the colours also gives a stroke's two sides different ones, since its end lies between them. */
    size_t edge = 0;
    uint8_t colour = 0;
    for (size_t i = 0; i < count; i++) {
        fb_segment *segment = &segments[wrap_index(start + i, count)];
        if (i > 0 && segment->starts_edge) {
            colour = (uint8_t)(++edge % FB_COLOURS);
            if (edge == edges - 1 && colour == 0) colour = 1; /* The last edge meets the first. */
        }
        segment->colour = (uint8_t)wrap_index(colour + first_colour, FB_COLOURS);
        segment->ends_edge = segments[wrap_index(wrap_index(start + i, count) + 1, count)].starts_edge;
    }
}

void fb_colour_edges(fb_polygon *outline, uint8_t turn) {
    for (size_t i = 0; i < outline->contours.count; i++) {
        const fb_polyline contour = outline->contours.items[i];
        colour_contour(outline->segments.items + contour.first, contour.count, i * turn % FB_COLOURS);
    }
}
