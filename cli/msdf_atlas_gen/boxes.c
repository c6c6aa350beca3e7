#include "msdf_atlas_gen/boxes.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* The library's bounds, and msdf-atlas-gen's default. */
#define MIN_RANGE_PX 0.125
enum { MAX_RANGE_PX = 256, MAX_PADDING_PX = 255, DEFAULT_RANGE_PX = 2 };

/* The order of an asymmetric padding's values. */
enum { LEFT, BOTTOM, RIGHT, TOP, SIDE_COUNT };

static bool set_member(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0;
}

static bool is_in_em(const fb_flag_value *given) { return given->flag && strstr(given->flag, "em"); }
static bool is_asymmetric(const fb_flag_value *given) { return given->flag && given->flag[1] == 'a'; }

bool fb_dropin_is_grid(const fb_dropin *dropin) {
    const fb_flag_value *given = dropin->given;
    return given[FB_OPTION_GRID].flag || given[FB_OPTION_COLUMNS].flag || given[FB_OPTION_CELL].flag ||
           given[FB_OPTION_CELL_SHAPE].flag || given[FB_OPTION_CELL_ORIGIN].flag;
}

static bool set_cell_shape(json_t *grid, const char *constraint) {
    static const struct {
        const char *constraint, *shape;
        int multiple_of;
    } shapes[] = {{"pots", "pot-square", 1},
                  {"potr", "pot", 1},
                  {"square", "square", 1},
                  {"square2", "square", 2},
                  {"square4", "square", 4}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (strcasecmp(constraint, shapes[i].constraint) == 0)
            return set_member(grid, "cell_shape", json_string(shapes[i].shape)) &&
                   set_member(grid, "cell_multiple_of", json_integer(shapes[i].multiple_of));
    return true;
}

static const char *parse_shared_origin(const char *setting) {
    static const char *const settings[][2] = {
        {"off", "none"}, {"disable", "none"}, {"disabled", "none"}, {"0", "none"},  {"false", "none"},
        {"n", "none"},   {"no", "none"},      {"none", "none"},     {"on", "both"}, {"enable", "both"},
        {"1", "both"},   {"enabled", "both"}, {"true", "both"},     {"hv", "both"}, {"y", "both"},
        {"yes", "both"}, {"h", "x"},          {"horizontal", "x"}};
    for (size_t i = 0; setting && i < sizeof settings / sizeof *settings; i++)
        if (strcasecmp(setting, settings[i][0]) == 0) return settings[i][1];
    return "y";
}

bool fb_dropin_set_grid(const fb_dropin *dropin, json_t *params) {
    if (!fb_dropin_is_grid(dropin)) return true;
    const fb_flag_value *columns = &dropin->given[FB_OPTION_COLUMNS], *cell = &dropin->given[FB_OPTION_CELL];
    const char *constraint = dropin->given[FB_OPTION_CELL_SHAPE].text;
    const char *origin = parse_shared_origin(dropin->given[FB_OPTION_CELL_ORIGIN].text);
    if (cell->flag && constraint) fb_cli_notice("-uniformcellconstraint has no effect beside -uniformcell");
    json_t *grid = json_pack("{sb ss}", "ink_only", true, "shared_origin", origin);
    if (!set_member(params, "grid", grid) || !set_member(params, "layout", json_string("grid"))) return false;
    if (columns->flag && !set_member(grid, "columns", json_real(columns->numbers[0]))) return false;
    if (cell->flag) return set_member(grid, "cell", json_pack("[ff]", cell->numbers[0], cell->numbers[1]));
    return !constraint || set_cell_shape(grid, constraint);
}

static bool has_em_range(const fb_dropin *dropin) {
    return is_in_em(&dropin->given[FB_OPTION_RANGE]) && !fb_dropin_is_mask(dropin);
}

bool fb_dropin_has_em_lengths(const fb_dropin *dropin) {
    return has_em_range(dropin) || is_in_em(&dropin->given[FB_OPTION_PADDING]) ||
           is_in_em(&dropin->given[FB_OPTION_OUTER_PADDING]);
}

/* In the flag's own unit. */
static double get_range_width(const fb_flag_value *range) {
    if (!range->flag) return DEFAULT_RANGE_PX;
    return is_asymmetric(range) ? range->numbers[1] - range->numbers[0] : range->numbers[0];
}

static double get_padding(const fb_flag_value *padding, int side) {
    return padding->numbers[is_asymmetric(padding) ? side : 0];
}

void fb_dropin_clamp_size_range(const fb_dropin *dropin, double *min_px, double *max_px) {
    double range_em = has_em_range(dropin) ? get_range_width(&dropin->given[FB_OPTION_RANGE]) : 0;
    if (range_em > 0) {
        *min_px = fmax(*min_px, MIN_RANGE_PX / range_em);
        *max_px = fmin(*max_px, MAX_RANGE_PX / range_em);
    }
    const fb_flag_value *paddings[] = {&dropin->given[FB_OPTION_PADDING], &dropin->given[FB_OPTION_OUTER_PADDING]};
    for (int i = 0; i < 2 * SIDE_COUNT; i++) {
        double padding_em =
            is_in_em(paddings[i / SIDE_COUNT]) ? get_padding(paddings[i / SIDE_COUNT], i % SIDE_COUNT) : 0;
        if (padding_em > 0) *max_px = fmin(*max_px, MAX_PADDING_PX / padding_em);
    }
}

/* Finite, as JSON demands, and rounded so that 0.1 em at size 30 is 3 pixels and no more. */
static double convert_to_pixels(const fb_flag_value *given, double length, double size_px) {
    return round(fmax(fmin(is_in_em(given) ? length * size_px : length, 1e9), -1e9) * 1e6) / 1e6;
}

/* Rounded up to whole texels, so there is never less room than was asked for. */
static json_t *create_padding(const fb_flag_value *padding, double size_px) {
    double texels[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++)
        texels[side] = ceil(convert_to_pixels(padding, get_padding(padding, side), size_px));
    return json_pack("[IIII]", (json_int_t)texels[TOP], (json_int_t)texels[RIGHT], (json_int_t)texels[BOTTOM],
                     (json_int_t)texels[LEFT]);
}

bool fb_dropin_set_lengths(const fb_dropin *dropin, json_t *params, double size_px) {
    const fb_flag_value *range = &dropin->given[FB_OPTION_RANGE];
    if (!set_member(params, "padding", create_padding(&dropin->given[FB_OPTION_PADDING], size_px)) ||
        !set_member(params, "gutter", create_padding(&dropin->given[FB_OPTION_OUTER_PADDING], size_px)))
        return false;
    if (fb_dropin_is_mask(dropin)) return true;
    double middle = is_asymmetric(range) ? range->numbers[0] / 2 + range->numbers[1] / 2 : 0;
    return set_member(params, "range", json_real(convert_to_pixels(range, get_range_width(range), size_px))) &&
           set_member(params, "range_middle", json_real(convert_to_pixels(range, middle, size_px)));
}
