/* Variable fonts: GDEF's item variation store and GPOS's feature variations. The arithmetic is in floats and in
 * HarfBuzz's order, so that amounts round as they do there. */
#include "kerning/search.h"

#include <math.h>

enum { VARIATION_INDEX_FORMAT = 0x8000, LONG_WORDS = 0x8000, REGION_AXIS_SIZE = 6 };

static int32_t get_coordinate(const fb_kern_search *search, uint32_t axis) {
    return axis < search->axis_count ? search->coordinates[axis] : 0;
}

static fb_table get_variation_store(const fb_kern_search *search) {
    return fb_table_u32(search->gdef, 0) >= 0x10003 ? fb_table_follow32(search->gdef, 14) : (fb_table){0};
}

static float compute_axis_scalar(fb_table axis, int32_t at) {
    int32_t start = fb_table_i16(axis, 0), peak = fb_table_i16(axis, 2), end = fb_table_i16(axis, 4);
    if (start > peak || peak > end || (start < 0 && end > 0) || peak == 0 || at == peak) return 1;
    if (at <= start || at >= end) return 0;
    return at < peak ? (float)(at - start) / (float)(peak - start) : (float)(end - at) / (float)(end - peak);
}

void fb_kern_compute_region_scalars(fb_kern_search *search) {
    fb_table regions = fb_table_follow32(get_variation_store(search), 2);
    size_t axes = fb_table_u16(regions, 0), count = fb_table_count(regions, 2, axes * REGION_AXIS_SIZE);
    if (!search->axis_count || !fb_kern_consume_budget(search, count * axes)) return;
    search->region_scalars = fb_allocate(count, sizeof *search->region_scalars);
    if (!fb_kern_check_allocation(search, search->region_scalars)) return;
    search->region_count = count;
    for (size_t region = 0; region < count; region++) {
        float scalar = 1;
        for (size_t axis = 0; axis < axes; axis++) {
            fb_table record = fb_table_from(regions, 4 + (region * axes + axis) * REGION_AXIS_SIZE);
            scalar *= compute_axis_scalar(record, get_coordinate(search, axis));
        }
        search->region_scalars[region] = scalar;
    }
}

static int32_t read_signed(fb_table table, size_t at, size_t size) {
    if (size == 1) return (int8_t)fb_table_u8(table, at);
    return size == 2 ? fb_table_i16(table, at) : (int32_t)fb_table_u32(table, at);
}

int32_t fb_kern_get_delta(fb_kern_search *search, fb_table device) {
    /* The other formats hold hinting for one pixel size. */
    if (!search->region_count || fb_table_u16(device, 4) != VARIATION_INDEX_FORMAT) return 0;
    fb_table store = get_variation_store(search);
    size_t outer = fb_table_u16(device, 0), inner = fb_table_u16(device, 2);
    if (outer >= fb_table_count(store, 6, 4)) return 0;
    fb_table data = fb_table_follow32(store, 8 + 4 * outer);
    size_t count = fb_table_count(data, 4, 2), wide_count = fb_table_u16(data, 2) & ~LONG_WORDS;
    size_t narrow_size = fb_table_u16(data, 2) & LONG_WORDS ? 2 : 1;
    if (inner >= fb_table_u16(data, 0) || wide_count > count || !fb_kern_consume_budget(search, count)) return 0;

    size_t at = 6 + 2 * count + inner * (count + wide_count) * narrow_size;
    float delta = 0;
    for (size_t i = 0; i < count; i++) {
        size_t region = fb_table_u16(data, 6 + 2 * i), size = i < wide_count ? 2 * narrow_size : narrow_size;
        if (region < search->region_count) delta += search->region_scalars[region] * (float)read_signed(data, at, size);
        at += size;
    }
    return (int32_t)floorf(fminf(fmaxf(delta, -1e9f), 1e9f) + 0.5f);
}

static bool are_conditions_met(fb_kern_search *search, fb_table conditions) {
    uint32_t count = fb_table_count(conditions, 0, 4);
    for (size_t i = 0; i < count && fb_kern_consume_budget(search, 1); i++) {
        fb_table condition = fb_table_follow32(conditions, 2 + 4 * i);
        int32_t at = get_coordinate(search, fb_table_u16(condition, 2));
        if (fb_table_u16(condition, 0) != 1 || at < fb_table_i16(condition, 4) || at > fb_table_i16(condition, 6))
            return false;
    }
    return true;
}

fb_table fb_kern_find_feature_substitutions(fb_kern_search *search) {
    if (fb_table_u32(search->gpos, 0) < 0x10001) return (fb_table){0};
    fb_table variations = fb_table_follow32(search->gpos, 10);
    uint32_t count = fb_table_u32(variations, 4);
    for (size_t i = 0; i < count && fb_kern_consume_budget(search, 1); i++)
        if (are_conditions_met(search, fb_table_follow32(variations, 8 + 8 * i)))
            return fb_table_follow32(variations, 12 + 8 * i);
    return (fb_table){0};
}
