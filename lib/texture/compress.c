/* Builds each block's cost function, and runs the search on it.
 *
 * Eight shades are too few to keep a distance field's values, but a shader draws the outline only where the field
 * crosses the edge value, between texels. So the cost is mostly the error of the interpolated value at points along the
 * outline, where one texel's error can cancel another's, even across blocks. */
#include "base/array.h"
#include "base/error.h"
#include "base/parallel.h"
#include "texture/block.h"

#include <stdlib.h>

enum {
    WEIGHT_SCALE = 64,      /* The sum of a point's interpolation weights. An error there weighs this squared. */
    INSIDE_WEIGHT = 2,      /* Of a texel's own error in the ink; outside it, the codec's outside_weight. */
    NEAR_WEIGHT = 128,      /* Added for a texel at the edge value, whose side an error would change. */
    NEAR_PERCENT = 130,     /* The distance from the outline, in % of a texel, at which NEAR_WEIGHT is 0. */
    STEEPER_PERCENT = 30,   /* Steepens the field near the outline, since narrow palettes flatten it. */
    SAG_PERCENT = 110,      /* get_curvature underestimates. */
    CLEAR_WEIGHT = 1 << 19, /* In coverage, where a clear texel must stay so. Times an error, it fits 31 bits. */
    SOLID_WEIGHT = 4,       /* In coverage, where greys weigh 1. */
    LINK_WEIGHT = 512,      /* Texel pairs with this weight are also adjusted together. */
    FIELD_PASSES = 2,       /* Later passes compensate for the neighbouring blocks' errors. */
    MIN_ROWS_PER_THREAD = 2
};

typedef struct compressor {
    const fb_image *image;
    const fb_compression *options;
    int32_t columns;      /* Of blocks. */
    int16_t *errors;      /* For each texel; 0 until its block is encoded. */
    fb_block_span *spans; /* For each block. */
    uint8_t *blocks;
    bool *linked;         /* For each block: whether its errors matter to its neighbours'. */
    int32_t min_ink_byte; /* The first byte that is at the edge value or past it. */
    int32_t pass, first_row;
} compressor;

static int32_t get_value(const fb_image *image, int32_t x, int32_t y) {
    return fb_block_scale_byte(image->texels[(size_t)y * image->stride + (size_t)x]);
}

static int16_t *get_error_pointer(const compressor *self, int32_t x, int32_t y) {
    return &self->errors[(size_t)y * (size_t)self->image->width + (size_t)x];
}

/* Adds what a texel's error costs by itself. */
static void add_texel(const fb_compression *options, int32_t texel, int32_t value, fb_block_costs *costs) {
    costs->values[texel] = value;
    if (options->edge == 0) {
        costs->weights[texel][texel] = value == 0 ? CLEAR_WEIGHT : value == FB_BLOCK_WHITE ? SOLID_WEIGHT : 1;
        return;
    }
    int32_t depth = value - options->edge, reach = FB_MAX(options->slope * NEAR_PERCENT / 100, 1);
    int32_t nearness = abs(depth) < reach ? NEAR_WEIGHT * (reach - abs(depth)) / reach : 0;
    int32_t linear_term = -nearness * depth * (depth < 0 ? STEEPER_PERCENT * 2 / 3 : STEEPER_PERCENT) / 100;
    int32_t weight = nearness + (depth < 0 ? options->codec->outside_weight : INSIDE_WEIGHT);
    costs->weights[texel][texel] = weight;
    costs->linear[texel] = linear_term;
    if (linear_term) costs->fixed += (int64_t)linear_term * linear_term / weight;
}

/* The square between the centres of four texels, row by row. */
typedef struct cell {
    int32_t values[4];
    int32_t texel_indices[4];         /* Index of each corner texel in the block, or -1. */
    int32_t errors[4];                /* Of those outside. */
    int32_t curvatures[2];            /* The field's second differences, across and down. */
    int32_t linear[4], weights[4][4]; /* As in fb_block_costs, of the points in this cell. */
} cell;

static inline int32_t get_second_difference(const fb_image *image, int32_t x, int32_t y, int32_t down) {
    int32_t across = !down;
    if (x < across || y < down || x + across == image->width || y + down == image->height) return 0;
    return get_value(image, x - across, y - down) + get_value(image, x + across, y + down) - 2 * get_value(image, x, y);
}

/* For each of the cell's two rows or columns, the smaller of the second differences at its ends counts, and only if
 * they agree: the ridge inside a straight stroke bends one of them. */
static int32_t get_curvature(const fb_image *image, int32_t x, int32_t y, int32_t down) {
    int32_t sum = 0;
    for (int32_t line = 0; line < 2; line++, x += down, y += !down) {
        int32_t a = get_second_difference(image, x, y, down),
                b = get_second_difference(image, x + !down, y + down, down);
        if ((a < 0) == (b < 0)) sum += abs(a) < abs(b) ? a : b;
    }
    return sum / 2;
}

/* Adds the squared error of the value that is interpolated at a point, which is given in 1/WEIGHT_SCALE of the cell. */
static void add_point(cell *square, int32_t x, int32_t y, fb_block_costs *costs) {
    /* Interpolation cuts across curves and corners by about this much, so an error of the opposite sign helps. */
    int32_t sag = (x * (WEIGHT_SCALE - x) * square->curvatures[0] + y * (WEIGHT_SCALE - y) * square->curvatures[1]) /
                  (2 * WEIGHT_SCALE);
    int32_t interpolation_weights[4], outside = sag * SAG_PERCENT / 100;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        interpolation_weights[i] =
            ((i % 2 ? x : WEIGHT_SCALE - x) * (i / 2 ? y : WEIGHT_SCALE - y) + WEIGHT_SCALE / 2) / WEIGHT_SCALE;
        outside += interpolation_weights[i] * square->errors[i];
    }
    costs->fixed += (int64_t)outside * outside;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        square->linear[i] += interpolation_weights[i] * outside;
        for (int j = 0; j < 4; j++) square->weights[i][j] += interpolation_weights[i] * interpolation_weights[j];
    }
}

/* Adds the points where the outline crosses two horizontal and two vertical lines through the cell. */
static void add_crossings(cell *square, int32_t edge, fb_block_costs *costs) {
    const int32_t *values = square->values;
#pragma GCC unroll 4
    for (int32_t line = 0; line < 4; line++) {
        int32_t at = line % 2 ? WEIGHT_SCALE / 4 : 3 * WEIGHT_SCALE / 4, is_vertical = line / 2;
        int32_t from = values[0] * (WEIGHT_SCALE - at) + values[2 - is_vertical] * at - edge * WEIGHT_SCALE;
        int32_t to = values[1 + is_vertical] * (WEIGHT_SCALE - at) + values[3] * at - edge * WEIGHT_SCALE;
        if ((from < 0) == (to < 0)) continue;
        int32_t along = (WEIGHT_SCALE * abs(from) + abs(to - from) / 2) / abs(to - from);
        add_point(square, is_vertical ? at : along, is_vertical ? along : at, costs);
    }
}

/* Adds the cell whose first texel is at x, y to the block whose first is at left, top. */
static void add_cell(const compressor *self, int32_t x, int32_t y, int32_t left, int32_t top, fb_block_costs *costs) {
    cell square = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int32_t column = x + i % 2 - left, row = y + i / 2 - top;
        bool inside = column >= 0 && column < FB_BLOCK_SIDE && row >= 0 && row < FB_BLOCK_SIDE;
        square.values[i] = get_value(self->image, left + column, top + row);
        square.texel_indices[i] = inside ? row * FB_BLOCK_SIDE + column : -1;
        square.errors[i] = inside ? 0 : *get_error_pointer(self, left + column, top + row);
    }
    for (int32_t down = 0; down < 2 && !self->options->fitted; down++)
        square.curvatures[down] = get_curvature(self->image, x, y, down);
    add_crossings(&square, self->options->edge, costs);
    for (int i = 0; i < 4; i++) {
        if (square.texel_indices[i] < 0) continue;
        costs->linear[square.texel_indices[i]] += square.linear[i];
        for (int j = 0; j < 4; j++)
            if (square.texel_indices[j] >= 0)
                costs->weights[square.texel_indices[i]][square.texel_indices[j]] += square.weights[i][j];
    }
}

static bool is_crossed(const compressor *self, int32_t x, int32_t y) {
    const uint8_t *above = &self->image->texels[(size_t)y * self->image->stride + (size_t)x];
    const uint8_t *below = above + self->image->stride;
    int32_t ink = self->min_ink_byte;
    return ((above[0] >= ink) + (above[1] >= ink) + (below[0] >= ink) + (below[1] >= ink)) % 4 != 0;
}

static void add_outline(const compressor *self, int32_t left, int32_t top, fb_block_costs *costs) {
    for (int32_t y = FB_MAX(top - 1, 0); y < FB_MIN(top + FB_BLOCK_SIDE, self->image->height - 1); y++)
        for (int32_t x = FB_MAX(left - 1, 0); x < FB_MIN(left + FB_BLOCK_SIDE, self->image->width - 1); x++)
            if (is_crossed(self, x, y)) add_cell(self, x, y, left, top, costs);
    for (int a = 0; a < FB_BLOCK_TEXELS; a++)
        for (int b = a + 1; b < FB_BLOCK_TEXELS; b++)
            if (costs->weights[a][b] >= LINK_WEIGHT)
                costs->links[costs->link_count++] = (struct fb_block_link){(uint8_t)a, (uint8_t)b};
}

static void compress_block(const compressor *self, int32_t column, int32_t row) {
    int32_t left = column * FB_BLOCK_SIDE, top = row * FB_BLOCK_SIDE;
    size_t block = (size_t)row * (size_t)self->columns + (size_t)column;
    if (self->pass > 0 && !self->linked[block]) return;
    fb_block_costs costs = {.edge = self->options->edge};
    for (int32_t i = 0; i < FB_BLOCK_TEXELS; i++)
        add_texel(self->options, i, get_value(self->image, left + i % FB_BLOCK_SIDE, top + i / FB_BLOCK_SIDE), &costs);
    if (self->options->edge) add_outline(self, left, top, &costs);
    self->linked[block] = costs.link_count > 0;
    fb_block_choice choice = fb_block_search(self->options->codec, &costs, self->pass ? &self->spans[block] : NULL);
    self->spans[block] = choice.span;
    self->options->codec->write(&choice.palette, choice.ranks, self->blocks + block * FB_BLOCK_BYTES);
    for (int32_t i = 0; i < FB_BLOCK_TEXELS; i++)
        *get_error_pointer(self, left + i % FB_BLOCK_SIDE, top + i / FB_BLOCK_SIDE) =
            (int16_t)(choice.palette.shades[choice.ranks[i]] - costs.values[i]);
}

static bool should_continue(void *context, double progress) {
    const fb_compression *options = ((const compressor *)context)->options;
    return !options->should_continue || options->should_continue(options->context);
}

static fb_code compress_row(void *context, unsigned worker, size_t index, fb_error *err) {
    const compressor *self = context;
    for (int32_t column = 0; column < self->columns; column++)
        compress_block(self, column, self->first_row + 2 * (int32_t)index);
    return FB_OK;
}

/* Even and odd rows of blocks alternate, so that no thread reads errors that another is writing. */
static fb_code compress_rows(compressor *self, fb_error *err) {
    int32_t rows = self->image->height / FB_BLOCK_SIDE, passes = self->options->edge ? FIELD_PASSES : 1;
    fb_loop loop = {0, MIN_ROWS_PER_THREAD, self->options->threads, compress_row, should_continue, self};
    fb_code code = FB_OK;
    for (int32_t half_pass = 0; code == FB_OK && half_pass < 2 * passes; half_pass++) {
        self->pass = half_pass / 2;
        self->first_row = half_pass % 2;
        loop.count = (size_t)(rows + 1 - self->first_row) / 2;
        code = fb_loop_run(&loop, err);
    }
    return code;
}

fb_code fb_compress_blocks(const fb_image *image, const fb_compression *options, fb_buffer *out, fb_error *err) {
    size_t texels = (size_t)image->width * (size_t)image->height, count = texels / FB_BLOCK_TEXELS;
    compressor self = {.image = image, .options = options, .columns = image->width / FB_BLOCK_SIDE};
    self.errors = fb_allocate(texels, sizeof *self.errors);
    self.spans = fb_allocate(count, sizeof *self.spans);
    self.blocks = fb_allocate(count, FB_BLOCK_BYTES);
    self.linked = fb_allocate(count, sizeof *self.linked);
    while (self.min_ink_byte < UINT8_MAX && fb_block_scale_byte(self.min_ink_byte) < options->edge) self.min_ink_byte++;
    bool allocated = self.errors && self.spans && self.blocks && self.linked;
    fb_code code = allocated ? compress_rows(&self, err) : fb_fail_memory(err);
    if (code == FB_OK) fb_buffer_append(out, self.blocks, count * FB_BLOCK_BYTES);
    free(self.errors);
    free(self.spans);
    free(self.blocks);
    free(self.linked);
    return code;
}
