/* Colours a glyph, its outlines and its shadows, and joins them. A lane is a texel. */
#include "base/array.h"
#include "effects/lanes.h"
#include "effects/masks.h"

#include <stdlib.h>
#include <string.h>

/* Premultiplied: the colours go up to 255 and alpha to 1. */
typedef struct premultiplied_color {
    fb_floats red, green, blue, alpha;
} premultiplied_color;

/* One row of every layer, each padded to a multiple of FB_RUN. */
typedef struct layers {
    size_t width; /* Including the padding. */
    size_t outline_count, shadow_count;
    /* The rows of the glyph, then of each outline, then of each shadow. */
    fb_color *colors;
    float *coverage; /* Up to 255. */
} layers;

/* The bit offset of a channel in a texel that is loaded as a 32-bit integer. */
static inline int get_channel_shift(int channel) {
    return 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 - channel : channel);
}

static inline fb_floats extract_channel(fb_ints colors, int channel) {
    return __builtin_convertvector(colors >> get_channel_shift(channel) & UINT8_MAX, fb_floats);
}

static inline fb_floats load_run(const float *values) {
    fb_floats run;
    memcpy(&run, values, sizeof run);
    return run;
}

static inline void add_layer(premultiplied_color *mix, const fb_color *run, fb_floats coverage) {
    fb_ints colors;
    memcpy(&colors, run, sizeof colors);
    const fb_floats alpha = coverage * extract_channel(colors, 3) / (255 * 255);
    mix->red += extract_channel(colors, 0) * alpha;
    mix->green += extract_channel(colors, 1) * alpha;
    mix->blue += extract_channel(colors, 2) * alpha;
    mix->alpha += alpha;
}

/* The colour behind a translucent `front` with which the two composite to `total`. */
static premultiplied_color solve_background(premultiplied_color total, premultiplied_color front) {
    const fb_floats transparency = 1 - front.alpha,
                    alpha = fb_min_lanes((total.alpha - front.alpha) / transparency, fb_splat(1));
    return (premultiplied_color){fb_min_lanes((total.red - front.red) / transparency, 255 * alpha),
                                 fb_min_lanes((total.green - front.green) / transparency, 255 * alpha),
                                 fb_min_lanes((total.blue - front.blue) / transparency, 255 * alpha), alpha};
}

/* The glyph and its outlines share a texel side by side, so they add up: one laid over another would leave a seam. */
static inline premultiplied_color mix_run(const layers *row, size_t x, bool backing_alone) {
    premultiplied_color mix = {0};
    fb_floats covered = load_run(row->coverage + x);
    /* Under an opaque glyph the backing is hidden, but filtering will reach it. */
    if (backing_alone) {
        add_layer(&mix, row->colors + x, covered);
        covered = fb_select_lanes(mix.alpha == 1, fb_splat(0), covered);
        mix = (premultiplied_color){0};
    }
    add_layer(&mix, row->colors + x, covered);
    const premultiplied_color glyph = mix;
    size_t at = x + row->width;
    for (size_t i = 0; i < row->outline_count; i++, at += row->width) {
        const fb_floats grown = load_run(row->coverage + at), extra = grown - fb_min_lanes(grown, covered);
        add_layer(&mix, row->colors + at, extra);
        covered += extra;
    }
    for (size_t i = 0; i < row->shadow_count; i++, at += row->width)
        add_layer(&mix, row->colors + at, load_run(row->coverage + at) * (1 - mix.alpha));
    return backing_alone ? solve_background(mix, glyph) : mix;
}

typedef uint32_t texels __attribute__((vector_size(sizeof(fb_ints))));

static inline texels pack_channel(fb_floats value, int channel) {
    return (texels)(__builtin_convertvector(value + 0.5F, fb_ints) & UINT8_MAX) << get_channel_shift(channel);
}

static inline void store_run(premultiplied_color mix, bool premultiplied, size_t count, uint8_t *out) {
    const texels alpha = pack_channel(mix.alpha * 255, 3), is_visible = (texels)(alpha != 0);
    const fb_floats scale =
        premultiplied ? fb_splat(1) : 1 / fb_select_lanes((fb_ints)is_visible, mix.alpha, fb_splat(1));
    texels run = {0};
    memcpy(&run, out, count * sizeof(fb_color));
    run &= ~is_visible & ~((uint32_t)UINT8_MAX << get_channel_shift(3));
    run |= is_visible & (pack_channel(mix.red * scale, 0) | pack_channel(mix.green * scale, 1) |
                         pack_channel(mix.blue * scale, 2) | alpha);
    memcpy(out, &run, count * sizeof(fb_color));
}

static void mix_row(const fb_painting *painting, layers row, size_t width, uint8_t *out) {
    const bool premultiplied = painting->is_premultiplied;
    const bool backing_alone = !(painting->layers & FB_PAINT_GLYPH);
    for (size_t x = 0; x < width; x += FB_RUN, out += sizeof(texels)) {
        const premultiplied_color mix = mix_run(&row, x, backing_alone);
        if (x + FB_RUN <= width)
            store_run(mix, premultiplied, FB_RUN, out);
        else
            store_run(mix, premultiplied, width - x, out);
    }
}

/* Lays a colour over another, whose opacity stays. coverage goes up to 255. */
static fb_color apply_tint(fb_color under, fb_color over, uint8_t coverage) {
    const uint32_t total = 255 * 255, weight = (uint32_t)coverage * over.alpha, rest = total - weight;
    return (fb_color){(uint8_t)((under.red * rest + over.red * weight + total / 2) / total),
                      (uint8_t)((under.green * rest + over.green * weight + total / 2) / total),
                      (uint8_t)((under.blue * rest + over.blue * weight + total / 2) / total), under.alpha};
}

/* Where the glyph covers a texel, its own colour replaces the fill's, and its tints are laid over that. */
static void color_glyph(const fb_painting *painting, const fb_masks *masks, int32_t y, fb_color *colors) {
    const int32_t *margin = painting->margin;
    for (int32_t x = 0; x < masks->fill.width; x++) {
        if (*fb_image_get_texel(&masks->fill, x, y) == 0) continue;
        const uint8_t *own = fb_image_get_texel(painting->glyph, x - margin[FB_LEFT], y - margin[FB_UP]);
        if (painting->glyph->channels > 1) colors[x] = (fb_color){own[0], own[1], own[2], 255};
        for (size_t i = 0; i < masks->tint_count; i++)
            colors[x] = apply_tint(colors[x], masks->tints[i].color, *fb_image_get_texel(&masks->tints[i].mask, x, y));
    }
}

/* Flat colours are written only for row 0, and then reused. */
static void read_colors(const fb_painting *painting, const fb_masks *masks, int32_t y, const layers *row) {
    const fb_effects *effects = painting->effects;
    const bool recolors = painting->glyph->channels > 1 || masks->tint_count > 0;
    fb_fill_frame frame = painting->frame;
    frame.left -= painting->margin[FB_LEFT];
    frame.top += painting->margin[FB_UP];
    fb_color *colors = row->colors;
    for (size_t i = 0; i <= row->outline_count; i++, colors += row->width)
        if (y == 0 || fb_fill_varies(fb_get_fill(effects, i)) || (i == 0 && recolors))
            fb_fill_row(fb_get_fill(effects, i), &frame, y, masks->fill.width, colors);
    for (size_t i = 0; y == 0 && i < row->shadow_count; i++)
        for (size_t x = 0; x < row->width; x++) *colors++ = masks->shadows[i].color;
    if (recolors) color_glyph(painting, masks, y, row->colors);
}

static void read_coverage(const fb_image *mask, int32_t y, float *to) {
    enum { BATCH = 16 }; /* At -O2, GCC vectorises only loops of a known length. */
    const uint8_t *from = fb_image_get_texel(mask, 0, y);
    size_t x = 0;
    for (; x + BATCH <= (size_t)mask->width; x += BATCH) {
        uint8_t bytes[BATCH];
        memcpy(bytes, from + x, sizeof bytes);
        for (size_t i = 0; i < BATCH; i++) to[x + i] = bytes[i];
    }
    for (; x < (size_t)mask->width; x++) to[x] = from[x];
}

static void read_masks(const fb_masks *masks, int32_t y, const layers *row) {
    float *next = row->coverage;
    read_coverage(&masks->fill, y, next);
    for (size_t i = 0; i < masks->outline_count; i++) read_coverage(&masks->outlines[i], y, next += row->width);
    for (size_t i = 0; i < masks->shadow_count; i++) read_coverage(&masks->shadows[i].mask, y, next += row->width);
}

bool fb_mix_masks(const fb_painting *painting, const fb_masks *masks, const fb_image *target) {
    layers row = {((size_t)target->width + FB_RUN - 1) / FB_RUN * FB_RUN, masks->outline_count, masks->shadow_count,
                  NULL, NULL};
    const size_t count = (1 + row.outline_count + row.shadow_count) * row.width;
    row.colors = fb_allocate(count, sizeof *row.colors);
    row.coverage = fb_allocate(count, sizeof *row.coverage);
    const bool ready = row.colors && row.coverage;
    for (int32_t y = 0; ready && y < target->height; y++) {
        read_colors(painting, masks, y, &row);
        read_masks(masks, y, &row);
        mix_row(painting, row, (size_t)target->width, fb_image_get_texel(target, 0, y));
    }
    free(row.colors);
    free(row.coverage);
    return ready;
}
