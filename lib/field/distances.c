/* Allocates the planes, and runs the kernel's winding and distance passes band by band. */
#include "field/stages.h"

#include <string.h>

enum { CACHE_LINE = 64 };

/* A right-angled corner that is offset by d has its tip sqrt(2) d away. The same factor spans a cell's diagonal. */
#define MITRE 1.42f
/* Every texel of a cell that holds a corner must see both its edges, however small the range. */
#define MIN_REACH_PX 2.0f

static int32_t count_tiles(int32_t texels) { return (texels + FB_TILE_SIDE - 1) / FB_TILE_SIDE; }

static bool lay_out_planes(fb_field_scratch *scratch, const fb_field_options *options, fb_box box) {
    const size_t stride = (size_t)count_tiles(box.width) * FB_TILE_SIDE;
    const size_t texels = stride * (size_t)count_tiles(box.height) * FB_TILE_SIDE;
    const size_t padding = stride + 2 * (size_t)FB_MAX_LANES, size = texels + padding;
    const size_t count = options->kind == FB_FIELD_SDF ? 1 : options->kind == FB_FIELD_PSDF ? 2 : 4;
    if (!FB_RESERVE(&scratch->plane_memory, count * size)) return false;
    float *memory = scratch->plane_memory.items;
    for (size_t i = 0; i < count; i++) memset(memory + i * size + texels, 0, padding * sizeof *memory);

    const float limit = options->range_px / 2;
    fb_planes *planes = &scratch->planes;
    *planes = (fb_planes){.true_distance = memory,
                          .width = box.width,
                          .height = box.height,
                          .stride = (int32_t)stride,
                          .limit = limit,
                          .reach = FB_MAX(limit * MITRE, MIN_REACH_PX)};
    for (size_t i = 0; i < 3; i++) planes->channels[i] = memory + FB_MIN(i + 1, count - 1) * size;
    return true;
}

/* Estimates how many times a segment will be tested against a tile or a column. */
static size_t estimate_steps(const fb_field_scratch *scratch) {
    const fb_planes *planes = &scratch->planes;
    const float margin = 2 * planes->reach + FB_TILE_SIDE;
    const float tiles =
        (scratch->outline.length + margin * (float)scratch->outline.segments.count) * margin / FB_TILE_TEXELS;
    const float columns = scratch->flat.length / 4 + (float)scratch->flat.segments.count;
    const int32_t bands = planes->height / FB_BAND_ROWS + 1;
    return (size_t)(tiles + columns * (float)bands);
}

fb_stage_status fb_measure_distances(fb_field_scratch *scratch, const fb_field_options *options, fb_box box) {
    if (!lay_out_planes(scratch, options, box)) return FB_OUT_OF_MEMORY;
    if (!fb_consume_budget(scratch, estimate_steps(scratch))) return FB_TOO_COMPLEX;

    fb_band band = {.columns = count_tiles(box.width)};
    const size_t tiles = (size_t)band.columns * (size_t)count_tiles(FB_MIN(box.height, FB_BAND_ROWS));
    if (!FB_RESERVE(&scratch->tile_memory, tiles * sizeof(fb_tile) + CACHE_LINE)) return FB_OUT_OF_MEMORY;
    char *memory = scratch->tile_memory.items;
    band.tiles = (fb_tile *)(memory + -(uintptr_t)memory % CACHE_LINE);
    for (; band.top < box.height; band.top += FB_BAND_ROWS) {
        band.rows = count_tiles(FB_MIN(box.height - band.top, FB_BAND_ROWS));
        scratch->kernel->compute_winding(&scratch->flat, &band);
        scratch->kernel->measure(&scratch->outline, &band, &scratch->planes);
    }
    return FB_DONE;
}
