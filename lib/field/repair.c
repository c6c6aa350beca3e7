/* Repairs a defective cell: adjusts its corner bytes while that lowers the loss of the 3 x 3 cells around it. */
#include "field/artifacts.h"

#include <string.h>

enum { SIDE = 3, GRIDS = 2, GRID_SAMPLES = GRIDS * FB_CELL_SAMPLES, ALL_CHANNELS = 7 };

/* A sample should decode to its own side by half its distance, up to this. */
#define MARGIN_PX 0.12f
/* An artifact's point should decode to its own side by this fraction of its width. */
#define ARTIFACT_MARGIN 0.25f
/* The weights of an artifact and of a sample deep enough to become one. A sample beside the edge has weight 1. */
#define ARTIFACT_WEIGHT 24.0f
#define DEEP_WEIGHT 12.0f
#define DEEP_PX 0.33f
/* No texel further than this from the outline changes sides. */
#define MAX_SHIFT_PX 0.45f
/* A smaller gain is not worth a texel's true distance. */
#define MIN_GAIN 0.002f

typedef struct goal {
    fb_goal samples;
    float loss; /* With the bytes as they are. */
    bool exists;
} goal;

typedef struct patch {
    const fb_rendered_field *field;
    fb_cell_position first;
    goal goals[SIDE][SIDE];
} patch;

static bool is_in_cell(fb_point p) { return p.x >= 0 && p.x <= 1 && p.y >= 0 && p.y <= 1; }

static void set_sample(fb_goal *self, int i, fb_point in_cell, bool is_ink, float margin, float weight) {
    self->x[i] = in_cell.x;
    self->y[i] = in_cell.y;
    self->side[i] = is_ink ? 1 : -1;
    self->margin[i] = margin;
    self->weight[i] = weight;
}

static float compute_cell_loss(const fb_rendered_field *field, fb_cell_position position, const goal *self) {
    const fb_cell cell = fb_read_cell(field, position);
    return field->scratch->kernel->compute_loss(&cell, &self->samples);
}

static void add_grids(const fb_rendered_field *field, fb_cell_position position, fb_goal *self) {
    const fb_field_scratch *scratch = field->scratch;
    const fb_cell cell = fb_read_cell_with_distances(field, position);
    fb_search_around(field, position);
    for (int grid = 0; grid < GRIDS; grid++) {
        fb_samples samples;
        scratch->kernel->find_wrong_samples(&scratch->outline, &cell, (fb_point){(float)position.x, (float)position.y},
                                            grid, &samples);
        for (int i = 0; i < FB_CELL_SAMPLES; i++) {
            const float distance = samples.true_distance[i], depth = fabsf(distance);
            set_sample(self, grid * FB_CELL_SAMPLES + i, (fb_point){samples.x[i], samples.y[i]}, distance > 0,
                       FB_MIN(depth / 2, MARGIN_PX), depth > DEEP_PX ? DEEP_WEIGHT : 1);
        }
    }
}

static void set_goal(const fb_rendered_field *field, fb_cell_position position, const fb_artifacts *artifacts,
                     goal *self) {
    *self = (goal){.exists = fb_has_cell(field, position)};
    if (!self->exists) return;
    add_grids(field, position, &self->samples);
    int used = GRID_SAMPLES;
    for (size_t i = 0; i < FB_MIN(artifacts->count, FB_MAX_ARTIFACTS) && used < FB_GOAL_SAMPLES; i++) {
        const fb_artifact *artifact = &artifacts->items[i];
        const fb_point in_cell = fb_subtract(artifact->point, (fb_point){(float)position.x, (float)position.y});
        if (!is_in_cell(in_cell)) continue;
        set_sample(&self->samples, used++, in_cell, artifact->is_ink, artifact->width_px * ARTIFACT_MARGIN,
                   ARTIFACT_WEIGHT);
    }
    self->loss = compute_cell_loss(field, position, self);
}

/* The i-th of the four cells in the patch that share a corner of the centre cell. Cell 0 is the centre cell. */
static fb_cell_position get_adjacent_cell(int corner, int i) {
    return (fb_cell_position){i % 2 ? corner % 2 * 2 : 1, i / 2 ? corner / 2 * 2 : 1};
}

/* Whether a texel that is not beside the edge has gone over to the other side. */
static bool has_crossed(const fb_rendered_field *field, int32_t x, int32_t y, const uint8_t *texel) {
    const fb_planes *planes = &field->scratch->planes;
    const float distance = planes->true_distance[y * planes->stride + x];
    const float value = field->image->channels == 1 ? (float)texel[0] : fb_median(texel[0], texel[1], texel[2]);
    return fabsf(distance) > MAX_SHIFT_PX && (value > 127.5f) != (distance > 0);
}

/* Adds step to some channels of a corner, and keeps the change if the loss of the four cells around it falls. */
static bool try_adjustment(patch *self, int corner, unsigned channels, int step) {
    const fb_image *image = self->field->image;
    const int column = corner % 2, row = corner / 2;
    uint8_t *texel = fb_image_get_texel(image, self->first.x + 1 + column, self->first.y + 1 + row), before[3];
    const size_t count = image->channels == 1 ? 1 : 3;
    memcpy(before, texel, count);
    for (size_t c = 0; c < count; c++)
        if (channels >> c & 1) texel[c] = (uint8_t)FB_MIN(FB_MAX(texel[c] + step, 0), 255);
    if (has_crossed(self->field, self->first.x + 1 + column, self->first.y + 1 + row, texel)) {
        memcpy(texel, before, count);
        return false;
    }
    float losses[FB_CELL_CORNERS] = {0}, gain = 0;
    /* The defective cell comes first, since most adjustments do not improve it. */
    for (int i = 0; i < FB_CELL_CORNERS && (i == 0 || losses[0] < self->goals[1][1].loss - MIN_GAIN); i++) {
        const fb_cell_position at = get_adjacent_cell(corner, i);
        const goal *cell = &self->goals[at.y][at.x];
        if (!cell->exists) continue;
        losses[i] =
            compute_cell_loss(self->field, (fb_cell_position){self->first.x + at.x, self->first.y + at.y}, cell);
        gain += cell->loss - losses[i];
    }
    if (gain <= MIN_GAIN || losses[0] >= self->goals[1][1].loss - MIN_GAIN) {
        memcpy(texel, before, count);
        return false;
    }
    for (int i = 0; i < FB_CELL_CORNERS; i++)
        self->goals[get_adjacent_cell(corner, i).y][get_adjacent_cell(corner, i).x].loss = losses[i];
    return true;
}

/* Whether the artifacts in a cell are all on their side, by most of their margin. */
static bool is_repaired(const fb_rendered_field *field, fb_cell_position position, const fb_artifacts *artifacts) {
    for (size_t i = 0; i < FB_MIN(artifacts->count, FB_MAX_ARTIFACTS); i++) {
        const fb_artifact *artifact = &artifacts->items[i];
        const fb_point in_cell = fb_subtract(artifact->point, (fb_point){(float)position.x, (float)position.y});
        if (!is_in_cell(in_cell)) continue;
        const float distance = fb_decode_point(field, artifact->point);
        if ((artifact->is_ink ? distance : -distance) < artifact->width_px * ARTIFACT_MARGIN * 0.7f) return false;
    }
    return true;
}

void fb_repair_cell(const fb_rendered_field *field, fb_cell_position position, const fb_artifacts *artifacts) {
    static const float steps_px[] = {0.3f, 0.4f, 0.15f, 0.06f};
    static const unsigned channel_sets[] = {ALL_CHANNELS, 1, 2, 4};
    if (is_repaired(field, position, artifacts)) return;
    patch self;
    self.field = field;
    self.first = (fb_cell_position){position.x - 1, position.y - 1};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            set_goal(field, (fb_cell_position){self.first.x + x, self.first.y + y}, artifacts, &self.goals[y][x]);
    const size_t sets = field->image->channels == 1 ? 1 : FB_COUNT_OF(channel_sets);
    for (size_t i = 0; i < FB_COUNT_OF(steps_px) && (i == 0 || !is_repaired(field, position, artifacts)); i++) {
        const int step = fb_ceil_clamped(steps_px[i] * 255 / field->options->range_px, 1, 255);
        for (size_t set = 0; set < sets; set++)
            for (int corner = 0; corner < FB_CELL_CORNERS; corner++)
                if (!try_adjustment(&self, corner, channel_sets[set], step))
                    try_adjustment(&self, corner, channel_sets[set], -step);
    }
}
