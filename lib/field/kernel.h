/* The vector code in simd/, which is compiled once for each instruction set. All sets give the same bits. */
#ifndef FB_FIELD_KERNEL_H
#define FB_FIELD_KERNEL_H

#include "base/image.h"
#include "field/polygon.h"

enum {
    FB_TILE_SIDE = 4,
    FB_TILE_TEXELS = FB_TILE_SIDE * FB_TILE_SIDE,
    FB_BAND_ROWS = 64, /* Large glyphs are measured in bands, whose tiles stay in the cache. */
    FB_CELL_SAMPLES = 16,
    FB_GOAL_SAMPLES = 3 * FB_CELL_SAMPLES,
};

/* Sample patterns in a cell: FB_GRIDS grids of 4 x 4, which interleave to 8 x 8, then the channel crossings that
 * fb_probe_fn uses. */
enum { FB_GRIDS = 4, FB_CROSSINGS = FB_GRIDS };

/* Anything this wide covers a texel centre wherever it lies, so every kind of field holds it. */
#define FB_SAFE_WIDTH_PX 1.05f

/* A field before it is rounded to bytes: signed distances in texels, positive in the ink, within +-limit. Each plane
 * has whole tiles, and can be read for a row and FB_MAX_LANES + 1 values past them. */
typedef struct fb_planes {
    float *channels[3]; /* All three are one plane in a psdf, and the true distance in an sdf. */
    float *true_distance;
    int32_t width, height, stride;
    float limit; /* Half the range. */
    float reach; /* Segments further than this from a texel do not count. */
} fb_planes;

/* The state of 4 x 4 texels while segments are measured: for each colour, the nearest segment so far. */
typedef struct fb_tile {
    float squared[FB_COLOURS][FB_TILE_TEXELS];
    float pseudo_squared[FB_COLOURS][FB_TILE_TEXELS]; /* Negative outside. */
    int32_t winding[FB_TILE_TEXELS];
} fb_tile;

typedef struct fb_band {
    fb_tile *tiles;
    int32_t top;           /* The first texel row. */
    int32_t columns, rows; /* In tiles. */
} fb_band;

/* The square between four texel centres. Corners run clockwise from the top left. */
typedef struct fb_cell {
    float channels[3][4];
    float true_distance[4];
} fb_cell;

/* Positions in a cell, from 0 to 1, and the outline's exact distances there. */
typedef struct fb_samples {
    float x[FB_CELL_SAMPLES], y[FB_CELL_SAMPLES];
    float true_distance[FB_CELL_SAMPLES], pseudo_distance[FB_CELL_SAMPLES];
    float tolerance[FB_CELL_SAMPLES]; /* The largest accepted error. */
} fb_samples;

/* The target of a repair: each sample should decode to at least `margin` on `side` (1 or -1). Unused samples have
 * weight 0. */
typedef struct fb_goal {
    float x[FB_GOAL_SAMPLES], y[FB_GOAL_SAMPLES];
    float side[FB_GOAL_SAMPLES], margin[FB_GOAL_SAMPLES], weight[FB_GOAL_SAMPLES];
} fb_goal;

/* Lists in polygon->found, in order, the segments from `first` on whose bounds reach into area. */
typedef void fb_search_fn(fb_polygon *polygon, size_t first, const fb_bounds *area);
/* Gives a band's tiles their winding numbers in flat, which is indexed. */
typedef void fb_compute_winding_fn(const fb_polygon *flat, const fb_band *band);
/* Fills a band's rows of the planes. Its tiles hold the winding numbers, and the polygon is indexed. */
typedef void fb_measure_fn(const fb_polygon *polygon, const fb_band *band, const fb_planes *planes);
/* Lists the plane indices, from `first` to `end`, of the cells that may have interpolation artifacts, and returns the
 * count. end - first is a multiple of FB_MAX_LANES. */
typedef size_t fb_prefilter_cells_fn(const fb_planes *planes, uint32_t first, uint32_t end, uint32_t *cells);
/* Keeps the listed cells that decode differently from a plain distance field, and returns the count. `cells` has
 * capacity for FB_MAX_LANES more. */
typedef size_t fb_filter_cells_fn(const fb_planes *planes, uint32_t *cells, size_t count);
/* Places samples where the cell is most at risk, and measures them, within +-limit, against polygon->found. */
typedef void fb_probe_fn(const fb_polygon *polygon, const fb_cell *cell, fb_point origin, float limit,
                         fb_samples *samples);
/* The cell's decoding error at the samples in excess of their tolerance; 0 if it passes. */
typedef float fb_measure_error_fn(const fb_cell *cell, const fb_samples *samples);
/* Places samples in a pattern, and measures their true distances, within +-FB_SAFE_WIDTH_PX, against polygon->found.
 * Returns a bit for each that decodes to the wrong side, or nearly does. */
typedef unsigned fb_find_wrong_samples_fn(const fb_polygon *polygon, const fb_cell *cell, fb_point origin, int pattern,
                                          fb_samples *samples);
/* The weighted sum of squares by which the cell misses its goal. */
typedef float fb_compute_loss_fn(const fb_cell *cell, const fb_goal *goal);
/* Lists, as fb_prefilter_cells_fn does, the cells in which a stroke or gap could be lost. It reads a row above and two
 * below, and may list up to FB_MAX_LANES - 1 cells past end. */
typedef size_t fb_find_ridges_fn(const fb_planes *planes, uint32_t first, uint32_t end, uint32_t *cells);
/* Rounds the planes to bytes. */
typedef void fb_store_fn(const fb_planes *planes, const fb_image *target);

typedef struct fb_kernel {
    const char *name;
    fb_search_fn *search;
    fb_compute_winding_fn *compute_winding;
    fb_measure_fn *measure;
    fb_prefilter_cells_fn *prefilter_cells;
    fb_filter_cells_fn *filter_cells;
    fb_probe_fn *probe;
    fb_measure_error_fn *measure_error;
    fb_find_wrong_samples_fn *find_wrong_samples;
    fb_compute_loss_fn *compute_loss;
    fb_store_fn *store;
    fb_find_ridges_fn *find_ridges;
} fb_kernel;

extern const fb_kernel fb_kernel_scalar, fb_kernel_sse2, fb_kernel_avx2, fb_kernel_avx512, fb_kernel_neon,
    fb_kernel_simd128;

/* The widest kernel that the processor runs and FONTBAKE_SIMD allows. */
const fb_kernel *fb_kernel_choose(void);

static inline float fb_median(float a, float b, float c) {
    const float low = FB_MIN(a, b), high = FB_MAX(a, b), capped = FB_MIN(high, c);
    return FB_MAX(low, capped);
}

/* ceil(value), clamped to [low, high]. value is within +-2^30. */
static inline int32_t fb_ceil_clamped(float value, int32_t low, int32_t high) {
    const int32_t integer = (int32_t)value, ceiling = integer + ((float)integer < value), raised = FB_MAX(ceiling, low);
    return FB_MIN(raised, high);
}

#endif
