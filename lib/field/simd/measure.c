/* The distance kernel. Each segment visits only the tiles within its reach; a lane is a texel. */
#include "field/simd/integers.h"
#include "field/simd/segment.h"

static const float tile_x[FB_TILE_TEXELS] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
static const float tile_y[FB_TILE_TEXELS] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};

/* Segments longer than this visit tiles along their line, and not all those in their bounds. */
#define LONG_SEGMENT_PX 12.0f

static void clear_tiles(const fb_band *band, float reach) {
    for (fb_tile *tile = band->tiles; tile < band->tiles + band->columns * band->rows; tile++) {
        for (int colour = 0; colour < FB_COLOURS; colour++) {
            for (int i = 0; i < FB_TILE_TEXELS; i += FB_LANES) {
                vstore(tile->squared[colour] + i, vsplat(reach * reach));
                vstore(tile->pseudo_squared[colour] + i, vsplat(0));
            }
        }
    }
}

typedef struct tile_span {
    int32_t first, end;
} tile_span;

/* The tiles, of `count` in a line, that have a texel centre between two coordinates. */
static inline tile_span find_tiles_between(float low, float high, int32_t count) {
    const float per_texel = 1.0f / FB_TILE_SIDE;
    return (tile_span){fb_ceil_clamped((low - (FB_TILE_SIDE - 1)) * per_texel, 0, count),
                       fb_ceil_clamped(high * per_texel, 0, count)};
}

/* The tiles of one row that a slanting segment can reach. top is the row's y from the segment's start. */
static tile_span find_tiles_along(const fb_segment *segment, float top, float reach, tile_span within) {
    const fb_point direction = segment->direction;
    const float slope = direction.x / direction.y, margin = reach / fabsf(direction.y);
    const float upper = segment->from.x + top * slope, lower = upper + (FB_TILE_SIDE - 1) * slope;
    const tile_span span = find_tiles_between(FB_MIN(upper, lower) - margin, FB_MAX(upper, lower) + margin, within.end);
    return (tile_span){FB_MAX(span.first, within.first), span.end};
}

typedef struct tile_spans {
    int32_t first[FB_MAX_LANES], end[FB_MAX_LANES];
} tile_spans;

/* find_tiles_between for FB_MAX_LANES segments, from their least and greatest coordinates. A lane is a segment. */
static inline void find_tiles_in_reach(const float *minima, const float *maxima, float origin, float reach,
                                       int32_t count, tile_spans *spans) {
    const float per_texel = 1.0f / FB_TILE_SIDE;
    for (int i = 0; i < FB_MAX_LANES; i += FB_LANES) {
        const vfloat low = vload(minima + i) - origin - reach, high = vload(maxima + i) - origin + reach;
        vstore_int(spans->first + i, vceil_clamped((low - (float)(FB_TILE_SIDE - 1)) * per_texel, count));
        vstore_int(spans->end + i, vceil_clamped(high * per_texel, count));
    }
}

static inline void measure_segment(const fb_segment *segment, const fb_band *band, float reach, tile_span rows,
                                   tile_span all_columns) {
    const fb_point from = {segment->from.x, segment->from.y - (float)band->top};
    const fb_point direction = segment->direction;
    const bool slants = segment->length * FB_MIN(fabsf(direction.x), fabsf(direction.y)) > LONG_SEGMENT_PX;
    const fb_segment_extent extent = fb_get_segment_extent(segment);
    const size_t colour = segment->colour;

    for (int32_t row = rows.first; row < rows.end; row++) {
        const float top = (float)(row * FB_TILE_SIDE) - from.y;
        const tile_span columns = slants ? find_tiles_along(segment, top, reach, all_columns) : all_columns;
        fb_tile *tiles = band->tiles + row * band->columns;
        for (int i = 0; i < FB_TILE_TEXELS; i += FB_LANES) {
            const vfloat y = vload(tile_y + i) + top, along_y = y * direction.y, across_y = y * direction.x;
            vfloat x = vload(tile_x + i) + ((float)(columns.first * FB_TILE_SIDE) - from.x);
            for (int32_t column = columns.first; column < columns.end; column++) {
                float *squared = tiles[column].squared[colour] + i, *pseudo = tiles[column].pseudo_squared[colour] + i;
                const vdistance own = vdistance_to(extent, along_y + x * direction.x, across_y - x * direction.y);
                const vdistance best = vnearer(own, (vdistance){vload(squared), vload(pseudo)});
                vstore(squared, best.squared);
                vstore(pseudo, best.pseudo_squared);
                x += (float)FB_TILE_SIDE;
            }
        }
    }
}

static inline void measure_segments(const fb_polygon *polygon, const fb_band *band, float reach) {
    const size_t count = polygon->segments.count, stride = polygon->bounds_stride;
    for (size_t first = 0; first < count; first += FB_MAX_LANES) {
        const float *min_x = polygon->min_x + first, *min_y = min_x + stride;
        tile_spans columns, rows;
        find_tiles_in_reach(min_x, min_x + 2 * stride, 0, reach, band->columns, &columns);
        find_tiles_in_reach(min_y, min_y + 2 * stride, (float)band->top, reach, band->rows, &rows);
        for (size_t i = 0; i < FB_MIN(count - first, FB_MAX_LANES); i++)
            measure_segment(&polygon->segments.items[first + i], band, reach, (tile_span){rows.first[i], rows.end[i]},
                            (tile_span){columns.first[i], columns.end[i]});
    }
}

/* Stores lanes i and up of the tile whose first texel is at `corner`. */
static inline void store_in_plane(float *corner, size_t stride, int i, vfloat value) {
    enum { RUN = FB_MIN(FB_LANES, FB_TILE_SIDE) };
    float lanes[FB_LANES];
    vstore(lanes, value);
#pragma GCC unroll 4
    for (int lane = 0; lane < FB_LANES; lane += RUN) {
        const size_t texel = (size_t)i + (size_t)lane;
        memcpy(corner + texel / FB_TILE_SIDE * stride + texel % FB_TILE_SIDE, lanes + lane, RUN * sizeof(float));
    }
}

static inline void resolve_lanes(const fb_tile *tile, int i, const fb_planes *planes, size_t plane_index) {
    const size_t stride = (size_t)planes->stride;
    const float limit = planes->limit, reach_squared = planes->reach * planes->reach;
    vdistance colours[FB_COLOURS];
#pragma GCC unroll 3
    for (int c = 0; c < FB_COLOURS; c++)
        colours[c] = (vdistance){vload(tile->squared[c] + i), vload(tile->pseudo_squared[c] + i)};
    const vdistance nearest = vnearer(colours[0], vnearer(colours[1], colours[2]));

    vint winding;
    memcpy(&winding, tile->winding + i, sizeof winding);
    const vfloat sign = vabs(vfrom_int(winding)) - 0.5f;
    const vfloat true_distance = vwith_sign(vmin(vsqrt(nearest.squared), vsplat(limit)), sign);
    store_in_plane(planes->true_distance + plane_index, stride, i, true_distance);
    if (planes->channels[0] == planes->true_distance) return;

    /* The winding number decides the side, except on the outline itself. */
    const vmask agrees = vbelow(nearest.squared, reach_squared) & vabove(nearest.pseudo_squared * sign, -1e-6f);
    if (planes->channels[0] == planes->channels[1]) {
        const vfloat pseudo = vclamp(vsigned_root(nearest.pseudo_squared), -limit, limit);
        store_in_plane(planes->channels[0] + plane_index, stride, i, vselect(agrees, pseudo, true_distance));
        return;
    }
    /* A channel takes the nearer of the two colours that write to it. With neither in reach, it follows the others. */
#pragma GCC unroll 3
    for (int c = 0; c < FB_COLOURS; c++) {
        const vdistance own = vnearer(colours[c == 0 ? 1 : 0], colours[c == 2 ? 1 : 2]);
        const vfloat squared = vselect(vbelow(own.squared, reach_squared), own.pseudo_squared, nearest.pseudo_squared);
        const vfloat pseudo = vclamp(vsigned_root(squared), -limit, limit);
        store_in_plane(planes->channels[c] + plane_index, stride, i, vselect(agrees, pseudo, true_distance));
    }
}

void FB_SIMD_NAME(fb_measure)(const fb_polygon *polygon, const fb_band *band, const fb_planes *planes) {
    const fb_planes layout = *planes; /* A copy, which the stores cannot alias. */
    const fb_band area = *band;
    clear_tiles(&area, layout.reach);
    measure_segments(polygon, &area, layout.reach);
    const fb_tile *tile = area.tiles;
    for (int32_t row = 0; row < area.rows; row++) {
        size_t plane_index = (size_t)(area.top + row * FB_TILE_SIDE) * (size_t)layout.stride;
        for (int32_t column = 0; column < area.columns; column++, tile++, plane_index += FB_TILE_SIDE)
            for (int i = 0; i < FB_TILE_TEXELS; i += FB_LANES) resolve_lanes(tile, i, &layout, plane_index);
    }
}
