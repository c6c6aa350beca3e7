/* Unity, with TextMeshPro. export/unity writes the asset. */
#include "targets/constraints.h"

enum {
    DEFAULT_RANGE = 12, /* The Font Asset Creator's default padding, 5. */
    MIN_RANGE = 4       /* A padding of 1. A quad extends at least 1.25 texels past the glyph's rectangle. */
};

static void adjust_defaults(fb_params *defaults) {
    defaults->atlas.type = FB_TYPE_SDF;
    defaults->atlas.range = DEFAULT_RANGE;
}

/* Unity's padding is the reach of the distance field, so it is converted to the equivalent range. */
static fb_code convert_padding_to_range(fb_params *params, fb_error *err) {
    int32_t *padding = params->style.padding;
    for (int side = 1; side < 4; side++)
        if (padding[side] != padding[0])
            return fb_fail(err, FB_INVALID, "/padding",
                           "Unity pads a distance field equally on all sides; give one number");
    if (padding[0] == 0) return FB_OK;
    double range = 2 * (padding[0] + 1);
    if (range > FB_MAX_RANGE_PX)
        return fb_fail(err, FB_INVALID, "/padding", "padding %d is range %g in Unity, above the limit of %d; reduce it",
                       padding[0], range, FB_MAX_RANGE_PX);
    if (params->atlas.range != DEFAULT_RANGE && params->atlas.range != range)
        return fb_fail(err, FB_INVALID, "/padding",
                       "padding %d is range %g in Unity, but range is %g; remove one of them", padding[0], range,
                       params->atlas.range);
    params->atlas.range = range;
    memset(params->style.padding, 0, sizeof params->style.padding);
    return FB_OK;
}

static fb_code normalize_params(fb_params *params, fb_error *err) {
    if (!fb_type_is_field(params->atlas.type)) {
        /* TextMeshPro expands a bitmap's quad by one texel, which must be transparent. */
        for (int side = 0; side < 4; side++) params->style.padding[side] = FB_MAX(params->style.padding[side], 1);
        return FB_OK;
    }
    if (params->atlas.range < MIN_RANGE)
        return fb_fail(err, FB_INVALID, "/range", "Unity needs a range of at least %d, and range is %g", MIN_RANGE,
                       params->atlas.range);
    return convert_padding_to_range(params, err);
}

static const fb_rule normalize = {.step = normalize_params};

static const fb_rule reject_multi_channel_fields = {
    .fields = {"/type"},
    .choices = FB_MULTI_CHANNEL_TYPES,
    .message = "{engine}'s shaders read a distance from one channel, and an {type} has more; choose type sdf",
};

static const fb_rule reject_premultiplied_alpha = {
    .fields = {"/alpha"},
    .message = "{engine}'s bitmap shaders blend straight alpha; leave alpha out",
};

static const fb_rule reject_outline_channel = {
    .fields = {"/outline/mode"},
    .choices = 1 << FB_OUTLINE_CHANNEL,
    .message = "{engine} has no shader for outline.mode \"channel\"; choose mode \"baked\" or \"layer\"",
};

const fb_engine fb_engine_unity = {
    .name = "Unity",
    /* The asset is always written, so any format is accepted beside it. */
    .bitmap_formats = 1 << FB_FORMAT_JSON,
    .field_formats = 1 << FB_FORMAT_JSON,
    .optional_formats = UINT32_MAX,
    .adjust_defaults = adjust_defaults,
    .rules = {&reject_multi_channel_fields, &reject_premultiplied_alpha, &reject_outline_channel, &normalize},
    .checks = {fb_warn_about_ignored_notdef},
};
