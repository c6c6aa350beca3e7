/* Finds which texels of a band are ink, by counting the contours' crossings down each column. */
#include "field/simd/integers.h"

enum {
    LIST_SIZE = 256,
    TILE_WORDS = sizeof(fb_tile) / sizeof(int32_t),
};

static const float lane_numbers[FB_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* Crossings are buffered here, so that no branch depends on how many a segment has. */
typedef struct crossings {
    int32_t word_offset[LIST_SIZE + FB_LANES]; /* In words from the first tile's winding numbers. */
    int32_t winding_delta[LIST_SIZE + FB_LANES];
} crossings;

static inline void mark_crossings(const crossings *list, size_t count, const fb_band *band) {
    char *first = (char *)band->tiles + offsetof(fb_tile, winding);
    for (size_t i = 0; i < count; i++)
        *(int32_t *)(first + list->word_offset[i] * sizeof(int32_t)) += list->winding_delta[i];
}

/* Lists the first texels at or below the points where a segment crosses the columns from `first` on. A lane is a
 * column. */
static inline void list_lanes(const fb_segment *segment, const fb_band *band, int32_t first, crossings *list,
                              size_t count) {
    const fb_point a = segment->from, b = segment->to;
    const int32_t height = band->rows * FB_TILE_SIDE;
    const float slope = (b.y - a.y) / (b.x - a.x), start = a.y - (float)band->top;
    const vfloat columns = vload(lane_numbers) + (float)first;
    const vfloat rows = vceil_clamped(start + (columns - a.x) * slope, height);
    /* Below the band, a crossing has no effect. */
    const vmask within = vbelow(rows, (float)height);
    const vint winding_delta = vtruncate(vselect(within, vwith_sign(vsplat(1), vsplat(b.x - a.x)), vsplat(0)));
    const vuint x = (vuint)vtruncate(columns), y = (vuint)vtruncate(vselect(within, rows, vsplat(0)));
    const vuint tile = y / FB_TILE_SIDE * (uint32_t)band->columns + x / FB_TILE_SIDE;
    const vuint word_offset = tile * (uint32_t)TILE_WORDS + y % FB_TILE_SIDE * FB_TILE_SIDE + x % FB_TILE_SIDE;
    memcpy(list->word_offset + count, &word_offset, sizeof word_offset);
    memcpy(list->winding_delta + count, &winding_delta, sizeof winding_delta);
}

static inline void find_crossings(const fb_polygon *flat, const fb_band *band) {
    const size_t segments = flat->segments.count, stride = flat->bounds_stride;
    const int32_t width = band->columns * FB_TILE_SIDE;
    crossings list;
    size_t count = 0;
    for (size_t first = 0; first < segments; first += FB_LANES) {
        const vfloat left = vceil_clamped(vload(flat->min_x + first), width);
        const vfloat right = vceil_clamped(vload(flat->min_x + 2 * stride + first), width);
        int32_t lefts[FB_LANES], rights[FB_LANES];
        vstore_int(lefts, left);
        vstore_int(rights, right);
        for (unsigned lanes = vbits(vless(left, right)); lanes; lanes &= lanes - 1) {
            const size_t lane = (size_t)__builtin_ctz(lanes);
            for (int32_t x = lefts[lane]; x < rights[lane]; x += FB_LANES) {
                list_lanes(&flat->segments.items[first + lane], band, x, &list, count);
                count += (size_t)FB_MIN(rights[lane] - x, FB_LANES);
                if (count < LIST_SIZE) continue;
                mark_crossings(&list, count, band);
                count = 0;
            }
        }
    }
    mark_crossings(&list, count, band);
}

void FB_SIMD_NAME(fb_compute_winding)(const fb_polygon *flat, const fb_band *band) {
    typedef int32_t tile_row __attribute__((vector_size(FB_TILE_SIDE * sizeof(int32_t)), may_alias));
    const fb_band area = *band; /* A copy, which the stores cannot alias. */
    for (int32_t i = 0; i < area.columns * area.rows; i++) memset(area.tiles[i].winding, 0, sizeof area.tiles->winding);
    find_crossings(flat, &area);
    for (int32_t column = 0; column < area.columns; column++) {
        tile_row sums = {0};
        for (int32_t row = 0; row < area.rows; row++) {
            tile_row *winding = (tile_row *)area.tiles[row * area.columns + column].winding;
#pragma GCC unroll 4
            for (int y = 0; y < FB_TILE_SIDE; y++) winding[y] = sums += winding[y];
        }
    }
}
