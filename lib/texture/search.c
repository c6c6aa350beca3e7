/* Finds a block's palette, and the shade of each texel. Ties go to the first found. */
#include "base/array.h"
#include "texture/estimator.h"

#include <float.h>
#include <string.h>

enum {
    MAX_INSET_PERCENT = 80, /* How far from an extreme towards the middle the coarse search goes. */
    FIELD_STEP = 4,         /* The fine search's first step, in byte units. */
    COVERAGE_STEP = 32,
    SEED_COUNT = 3,     /* The best estimated spans, which the fine search starts from. */
    MAX_CANDIDATES = 5, /* The best estimated palettes, whose texels are then refined. */
    SEEN_SLOTS = 256
};

/* A shade for each texel, from one palette. */
typedef struct rounding {
    const fb_block_costs *costs;
    const int32_t *shades;
    uint8_t ranks[FB_BLOCK_TEXELS];
    int32_t slopes[FB_BLOCK_TEXELS]; /* Half the cost's derivative by the texel's error. */
    int64_t cost;
} rounding;

static void round_to_shades(rounding *self, const int32_t shades[FB_BLOCK_TEXELS]) {
    const fb_block_costs *costs = self->costs;
    int32_t errors[FB_BLOCK_TEXELS], ranks[FB_BLOCK_TEXELS] = {0};
    for (int rank = 0; rank < FB_BLOCK_SHADES - 1; rank++)
        for (int i = 0; i < FB_BLOCK_TEXELS; i++) ranks[i] += self->shades[rank] < shades[i];
    for (int i = 0; i < FB_BLOCK_TEXELS; i++) {
        self->ranks[i] = (uint8_t)ranks[i];
        errors[i] = self->shades[ranks[i]] - costs->values[i];
        self->slopes[i] = costs->linear[i];
    }
    for (int i = 0; i < FB_BLOCK_TEXELS; i++)
        for (int j = 0; j < FB_BLOCK_TEXELS; j++) self->slopes[j] += costs->weights[i][j] * errors[i];
    self->cost = costs->fixed;
    for (int i = 0; i < FB_BLOCK_TEXELS; i++) self->cost += ((int64_t)self->slopes[i] + costs->linear[i]) * errors[i];
}

/* What moving a texel by some ranks adds to its error. 0 past the palette's ends. */
static int64_t get_error_change(const rounding *self, int32_t texel, int32_t rank_step) {
    int32_t rank = self->ranks[texel] + rank_step;
    return rank < 0 || rank >= FB_BLOCK_SHADES ? 0 : self->shades[rank] - self->shades[self->ranks[texel]];
}

static int64_t get_cost_change(const rounding *self, int32_t texel, int64_t change) {
    return change * (2 * (int64_t)self->slopes[texel] + change * self->costs->weights[texel][texel]);
}

static void move_texel(rounding *self, int32_t texel, int32_t rank_step) {
    const fb_block_costs *costs = self->costs;
    int64_t change = get_error_change(self, texel, rank_step);
    self->cost += get_cost_change(self, texel, change);
    for (int i = 0; i < FB_BLOCK_TEXELS; i++) self->slopes[i] += (int32_t)change * costs->weights[texel][i];
    self->ranks[texel] = (uint8_t)(self->ranks[texel] + rank_step);
}

/* False if no texel gains by the next shade. */
static bool move_singles(rounding *self) {
    int64_t before = self->cost;
    for (int32_t i = 0; i < FB_BLOCK_TEXELS; i++) {
        int32_t rank_step = self->slopes[i] > 0 ? -1 : 1;
        if (get_cost_change(self, i, get_error_change(self, i, rank_step)) < 0) move_texel(self, i, rank_step);
    }
    return self->cost < before;
}

/* Moves linked texels in opposite ways, which keeps their crossing about where it is. False if no pair gains. */
static bool move_pairs(rounding *self) {
    static const int32_t moves[][2] = {{1, -1}, {-1, 1}, {1, -2}, {-1, 2}, {2, -1}, {-2, 1}};
    const fb_block_costs *costs = self->costs;
    int64_t before = self->cost;
    for (const struct fb_block_link *link = costs->links; link < costs->links + costs->link_count; link++)
        for (size_t i = 0; i < FB_COUNT_OF(moves); i++) {
            int64_t a = get_error_change(self, link->a, moves[i][0]), b = get_error_change(self, link->b, moves[i][1]);
            if (!a || !b ||
                get_cost_change(self, link->a, a) + get_cost_change(self, link->b, b) +
                        2 * a * b * costs->weights[link->a][link->b] >=
                    0)
                continue;
            move_texel(self, link->a, moves[i][0]);
            move_texel(self, link->b, moves[i][1]);
        }
    return self->cost < before;
}

/* Moves the texels from the given shades, and makes the result the best choice if it is cheaper. */
static void refine_candidate(const fb_block_costs *costs, const fb_block_choice *choice,
                             const int32_t shades[FB_BLOCK_TEXELS], fb_block_choice *best) {
    rounding texels = {.costs = costs, .shades = choice->palette.shades};
    round_to_shades(&texels, shades);
    while (move_singles(&texels)) continue;
    if (texels.cost / 2 >= best->cost) return; /* Pairs are slow, and seldom halve a cost. */
    while (move_pairs(&texels) && move_singles(&texels)) continue;
    if (texels.cost >= best->cost) return;
    *best = (fb_block_choice){.span = choice->span, .palette = choice->palette, .cost = texels.cost};
    memcpy(best->ranks, texels.ranks, sizeof best->ranks);
}

typedef struct candidate {
    fb_block_choice choice;
    fb_block_estimate estimate;
} candidate;

/* A top-k search. Spans are queued until there is one for each lane of the estimator. */
typedef struct endpoint_search {
    const fb_block_codec *codec;
    fb_block_estimator estimator;
    fb_block_span spans[FB_ESTIMATOR_LANES];
    fb_block_palette palettes[FB_ESTIMATOR_LANES];
    candidate candidates[MAX_CANDIDATES]; /* Cheapest first. */
    uint16_t seen[SEEN_SLOTS];            /* Headers already queued: many spans give the same one. */
    int32_t queued_count, count, capacity;
} endpoint_search;

static float get_cost_threshold(const endpoint_search *self) {
    return self->count < self->capacity ? FLT_MAX : self->candidates[self->count - 1].estimate.cost;
}

static void insert_candidate(endpoint_search *self, int32_t lane, const fb_block_estimate *estimate) {
    for (int32_t i = 0; i < self->count; i++)
        if (self->candidates[i].estimate.cost == estimate->cost) return; /* Most likely the same shades. */
    self->count = FB_MIN(self->count + 1, self->capacity);
    int32_t index = self->count - 1;
    for (; index > 0 && self->candidates[index - 1].estimate.cost > estimate->cost; index--)
        self->candidates[index] = self->candidates[index - 1];
    self->candidates[index] = (candidate){{.span = self->spans[lane], .palette = self->palettes[lane]}, *estimate};
}

static void estimate_queued(endpoint_search *self) {
    fb_block_estimate estimates[FB_ESTIMATOR_LANES];
    if (self->queued_count == 0) return;
    for (int32_t lane = self->queued_count; lane < FB_ESTIMATOR_LANES; lane++) self->palettes[lane] = self->palettes[0];
    if (fb_block_estimate_costs(&self->estimator, self->palettes, get_cost_threshold(self), estimates))
        for (int32_t lane = 0; lane < self->queued_count; lane++)
            if (estimates[lane].cost < get_cost_threshold(self)) insert_candidate(self, lane, &estimates[lane]);
    self->queued_count = 0;
}

static void queue_span(endpoint_search *self, fb_block_span span) {
    self->spans[self->queued_count] = span;
    fb_block_palette *palette = &self->palettes[self->queued_count];
    self->codec->build_palette(span, palette);
    uint16_t header = (uint16_t)(palette->header[0] << 8 | palette->header[1]);
    uint16_t *seen = &self->seen[(uint16_t)(header * 40503U) / (65536 / SEEN_SLOTS)]; /* Fibonacci hashing. */
    if (*seen == header && header != 0) return;
    *seen = header;
    if (++self->queued_count == FB_ESTIMATOR_LANES) estimate_queued(self);
}

/* Queues spans that start at the block's extremes, and ever narrower ones, which have finer shades. */
static void search_coarsely(endpoint_search *self, const fb_block_costs *costs) {
    int32_t low = UINT8_MAX, high = 0;
    for (int i = 0; i < FB_BLOCK_TEXELS; i++) {
        low = FB_MIN(low, costs->values[i] >> 3);
        high = FB_MAX(high, costs->values[i] >> 3);
    }
    /* A field is smooth away from its outline, but coverage has greys anywhere between two extremes. */
    int32_t endpoint_count = costs->link_count ? self->codec->endpoint_count : 1;
    if (costs->edge == 0 && low < high) endpoint_count = self->codec->endpoint_count + 2;
    int32_t middle = costs->link_count ? FB_MIN(FB_MAX(costs->edge >> 3, low), high) : (low + high) / 2;
    for (int32_t i = 0; i < endpoint_count; i++)
        for (int32_t j = 0; j < endpoint_count; j++) {
            fb_block_span span = {0, low + (middle - low) * i * MAX_INSET_PERCENT / (100 * endpoint_count),
                                  high - (high - middle) * j * MAX_INSET_PERCENT / (100 * endpoint_count)};
            for (; span.spacing < self->codec->spacing_count; span.spacing++) queue_span(self, span);
        }
    estimate_queued(self);
}

/* Moves the ends of the best few spans, by ever smaller steps. */
static void search_finely(endpoint_search *self, int32_t seed_count, int32_t step) {
    static const int32_t moves[][2] = {{-1, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (; step > 0; step /= 2) {
        fb_block_span spans[MAX_CANDIDATES];
        int32_t count = FB_MIN(seed_count, self->count);
        for (int32_t i = 0; i < count; i++) spans[i] = self->candidates[i].choice.span;
        for (const fb_block_span *span = spans; span < spans + count; span++)
            for (size_t i = 0; i < FB_COUNT_OF(moves); i++)
                queue_span(self, (fb_block_span){span->spacing, span->low + step * moves[i][0],
                                                 span->high + step * moves[i][1]});
        estimate_queued(self);
    }
}

static bool is_blank(const fb_block_costs *costs) {
    for (int i = 0; i < FB_BLOCK_TEXELS; i++)
        if (costs->values[i]) return false;
    return true;
}

fb_block_choice fb_block_search(const fb_block_codec *codec, const fb_block_costs *costs, const fb_block_span *start) {
    fb_block_choice best = {0};
    if (is_blank(costs)) {
        codec->build_palette(best.span, &best.palette);
        return best;
    }
    /* Without links the estimate is the exact cost, so one candidate is enough. */
    endpoint_search search = {.codec = codec, .capacity = costs->link_count ? MAX_CANDIDATES : 1};
    fb_block_estimator_prepare(costs, &search.estimator);
    if (start)
        queue_span(&search, *start);
    else
        search_coarsely(&search, costs);
    estimate_queued(&search);
    int32_t step = costs->edge ? FIELD_STEP : COVERAGE_STEP;
    search_finely(&search, start ? 1 : SEED_COUNT, start ? step / 2 : step);
    best.cost = INT64_MAX;
    for (const candidate *entry = search.candidates; entry < search.candidates + search.count; entry++)
        refine_candidate(costs, &entry->choice, entry->estimate.shades, &best);
    return best;
}
