/* The rules that involve several parameters; lib/targets has those of each engine. A parameter at its default is never
 * rejected. After a change, regenerate schema/params.schema.json, from which the dashboard reads the rules. */
#include "base/error.h"
#include "params/rules/rules.h"
#include "targets/target.h"

static fb_code check_target(fb_params *params, fb_error *err) {
    if (params->atlas.target == FB_TARGET_NONE) return FB_OK;
    const fb_engine *engine = fb_get_engine(params->atlas.target);
    const fb_params defaults = fb_get_target_defaults(params);
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < FB_MAX_ENGINE_RULES && engine->rules[i]; i++)
        code = fb_apply_rule(engine->rules[i], params, &defaults, err);
    if (code == FB_OK && engine->check_params) code = engine->check_params(engine, params, err);
    uint32_t formats = fb_type_is_field(params->atlas.type) ? engine->field_formats : engine->bitmap_formats;
    if (code != FB_OK || params->atlas.formats & (formats | engine->optional_formats)) return code;
    return fb_fail(err, FB_INVALID, "/formats", "%s loads type %s from the %s format; add it, or leave formats out",
                   engine->name, fb_get_type_name(params->atlas.type),
                   fb_get_format_name((fb_format)__builtin_ctz(formats)));
}

/* clang-format off */
#define SET(parameter) {parameter, FB_IS_SET, 0}
#define UNSET(parameter) {parameter, FB_IS_UNSET, 0}
#define IS(parameter, choices) {parameter, FB_IS_ANY_OF, choices}
#define IS_NOT(parameter, choices) {parameter, FB_IS_NONE_OF, choices}

#define BITMAP IS("/type", FB_BITMAP_TYPES)
#define FIELD IS("/type", FB_FIELD_TYPES)
#define N64 IS("/formats", 1 << FB_FORMAT_N64)
#define LVGL IS("/formats", 1 << FB_FORMAT_LVGL)
#define PAGE_SIZE_CONSTRAINTS {"/page/max_size", "/page/shape", "/page/multiple_of"}

enum {
    FIT = 1, /* The words that size takes. */
    AUTO = 2,
    POT_SHAPES = 1 << 2 | 1 << 3, /* pot and pot-square. */
    WITH_RANGE_MIDDLE = 1 << FB_FORMAT_JSON | 1 << FB_FORMAT_LAYOUT | 1 << FB_FORMAT_CSV | 1 << FB_FORMAT_KTX2 |
                        1 << FB_FORMAT_ARFONT,
    GRAY = 1 << FB_PIXELS_GRAY,
    N64_WITHOUT_ALPHA = 1 << FB_PIXELS_I4 | 1 << FB_PIXELS_I8,
    N64_GRAYS = N64_WITHOUT_ALPHA | 1 << FB_PIXELS_IA4 | 1 << FB_PIXELS_IA8 | 1 << FB_PIXELS_IA16,
    N64_WITH_ALPHA =
        1 << FB_PIXELS_IA4 | 1 << FB_PIXELS_IA8 | 1 << FB_PIXELS_IA16 | 1 << FB_PIXELS_RGBA16 | 1 << FB_PIXELS_RGBA32
};

const fb_rule fb_rule_table[] = {
    /* LVGL. Its step can change the type, so it comes first. */
    {{"/lvgl"}, {IS_NOT("/formats", 1 << FB_FORMAT_LVGL)},
     .message = "lvgl applies only to the lvgl format; choose target lvgl, or add lvgl to formats"},
    {{"/type"}, {LVGL}, .choices = FB_FIELD_TYPES,
     .message = "LVGL cannot draw distance fields ({type}); choose type bitmap or mono"},
    {{"/shadow", "/outline", "/bevel", "/color", "/icons"}, {LVGL},
     .message = "an LVGL font holds only alpha, so it cannot hold the colours of {field}; leave {field} out"},
    {.step = fb_resolve_lvgl},

    {.step = fb_normalize_hinting},
    {{"/range", "/range_middle"}, {BITMAP},
     .message = "{field} is for distance fields, and type is \"{type}\"; leave it out, or choose a type such as msdf"},
    {{"/hinting"}, {FIELD},
     .message = "a distance field ({type}) is never hinted; leave hinting out, or choose type bitmap"},
    {{"/gamma"}, {IS_NOT("/type", 1 << FB_TYPE_BITMAP)},
     .message = "gamma adjusts antialiased coverage, which type {type} lacks; leave it out, or choose type bitmap"},
    {{"/embedded_bitmaps"}, {FIELD},
     .message = "a distance field ({type}) is made from outlines; leave embedded_bitmaps out, or choose type bitmap"},

    {PAGE_SIZE_CONSTRAINTS, {SET("/page/size")},
     .message = "page.{member} applies only if page.size is unset; remove one of them"},
    {.step = fb_check_page_multiple},

    {{"/y_origin"}, {IS_NOT("/formats", 1 << FB_FORMAT_JSON | 1 << FB_FORMAT_CSV), UNSET("/strings")},
     .message = "y_origin is for json and csv, and neither is in formats; the other formats have a fixed y axis"},
    {.step = fb_add_implied_formats},

    /* Compressed pages. */
    {{"/texture"}, {SET("/target")},
     .message = "{engine} cannot draw a font from a compressed single-channel page; leave texture out, or leave target "
                "out and load the ktx2 with your own shader"},
    {{"/texture"}, {N64}, .message = "the n64 format does not support compression; leave texture out"},
    {{"/texture"}, {IS("/type", FB_MULTI_CHANNEL_TYPES)},
     .message = "texture compresses one channel, and an {type} has more; leave it out, or choose type sdf"},
    {{"/texture"}, {BITMAP, IS_NOT("/pixels", GRAY)},
     .message = "texture compresses one channel; leave it out, or choose pixels gray, without colours or effects"},
    {{"/texture"}, {IS("/pixels", 1 << FB_PIXELS_RGBA)},
     .message = "texture compresses one channel, and rgba has four; leave it out, or choose pixels gray"},

    /* Colours and effects. */
    {.step = fb_resolve_pixels},
    {{"/outline/color", "/outline/mode", "/outline/join"}, {UNSET("/outline/width")}, .error_field = "/outline/width",
     .message = "an outline needs a width above 0"},
    {{"/shadow/color", "/shadow/inner", "/shadow/mode"},
     {UNSET("/shadow/x"), UNSET("/shadow/y"), UNSET("/shadow/blur"), UNSET("/shadow/spread")}, .error_field = "/shadow",
     .message = "a shadow needs an offset (x, y), a blur or a spread, or the glyph hides it"},
    {{"/shadow/mode"}, {SET("/shadow/inner")},
     .message = "an inner shadow lies on the glyph, and cannot be in the layer behind it; leave its mode out"},
    {{"/bevel/angle", "/bevel/highlight", "/bevel/shade"}, {UNSET("/bevel/width")}, .error_field = "/bevel/width",
     .message = "a bevel needs a width above 0"},
    {{"/shadow", "/outline", "/bevel", "/color", "/alpha"}, {FIELD},
     .message = "{field} cannot be baked into a distance field ({type}); apply it in the shader, or choose type "
                "bitmap"},
    {{"/shadow", "/outline/color", "/bevel", "/color", "/alpha"},
     {SET("/outline/width"), IS("/outline/mode", 1 << FB_OUTLINE_CHANNEL)},
     .message = "outline.mode \"channel\" fills the texture with two masks, which the renderer colours and blends; "
                "leave {field} out, or choose mode \"baked\""},

    /* Icons. */
    {{"/icons"}, {IS_NOT("/type", 1 << FB_TYPE_BITMAP)},
     .message = "icons have colours of their own, which type {type} cannot hold; choose type bitmap, or bake them in "
                "an atlas of their own"},
    {{"/icons"}, {SET("/outline/width"), IS("/outline/mode", 1 << FB_OUTLINE_CHANNEL)},
     .message = "icons have colours of their own, which outline.mode \"channel\" cannot hold; choose another mode"},
    {{"/pixels"}, {SET("/icons")}, .choices = GRAY | N64_GRAYS,
     .message = "icons have colours of their own, which {pixels} texels cannot hold; leave pixels out"},

    /* Texel formats. */
    {{"/type"}, {N64}, .choices = FB_MULTI_CHANNEL_TYPES,
     .message = "the n64 cannot draw an {type}; choose bitmap, mono or sdf"},
    {{"/pixels"}, {IS("/type", FB_MULTI_CHANNEL_TYPES)}, .choices = GRAY | N64_WITHOUT_ALPHA | N64_WITH_ALPHA,
     .message = "an {type} has its own channels; leave pixels out or choose rgba, or choose type sdf"},
    {{"/pixels"}, {N64}, .choices = 1 << FB_PIXELS_RGBA | GRAY,
     .message = "the n64 format has no {pixels} texels; choose i4, i8, ia4, ia8, ia16, rgba16 or rgba32"},
    {{"/pixels"}, {N64, FIELD}, .choices = N64_WITH_ALPHA,
     .message = "a distance field has one channel; choose pixels i4 or i8"},
    {{"/pixels"}, {IS_NOT("/formats", 1 << FB_FORMAT_N64)}, .choices = N64_WITHOUT_ALPHA | N64_WITH_ALPHA,
     .message = "{pixels} is for the n64 format; add it to formats, or choose rgba or gray"},
    {.step = fb_check_pixels_support_effects},

    {.step = check_target},
    {{"/guid_seed"}, {IS_NOT("/target", 1 << FB_TARGET_unity)},
     .message = "guid_seed applies only to target unity; leave it out, or choose that target"},

    /* A field whose edge is not at 0.5. */
    {.step = fb_check_range_middle},
    {{"/range_middle"}, {SET("/target")},
     .message = "{engine} takes the value 0.5 for the edge, so glyphs would be too bold or too thin; leave "
                "range_middle out"},
    {{"/range_middle"}, {IS("/formats", ~WITH_RANGE_MIDDLE & ((1 << FB_FORMAT_COUNT) - 1))},
     .message = "of the descriptors only json, layout and arfont can state range_middle; choose formats from those, "
                "csv and ktx2"},
    {{"/range_middle"}, {IS("/effort", 1 << FB_EFFORT_BEST)},
     .message = "effort best requires range_middle 0; remove effort or range_middle"},
    {{"/range_middle"}, {IS("/size", AUTO)},
     .message = "size \"auto\" requires range_middle 0; bake once without range_middle, then set size to the result"},

    /* Cells. */
    {{"/grid"}, {IS_NOT("/layout", 1 << FB_LAYOUT_GRID)},
     .message = "grid applies only to layout \"grid\"; leave it out, or choose that layout"},
    {{"/grid/cell_shape", "/grid/cell_multiple_of"}, {SET("/grid/cell")},
     .message = "grid.{member} applies only if grid.cell is unset; remove one of them"},
    {{"/grid/cell_multiple_of"}, {IS("/grid/cell_shape", POT_SHAPES)},
     .message = "the cell's sides are powers of two already; leave cell_multiple_of out"},

    /* A size that the bake chooses. */
    {{"/auto_size"}, {IS_NOT("/size", AUTO)},
     .message = "auto_size applies only to size \"auto\"; leave it out, or choose that size"},
    {{"/size"}, {BITMAP}, .choices = AUTO,
     .message = "size \"auto\" is for distance fields, and type {type} is drawn at the size that it is baked at; give "
                "that size, or choose a type such as msdf"},
    {{"/size"}, {N64}, .choices = AUTO,
     .message = "size \"auto\" does not allow for the n64's texels and small textures; give a size, or \"fit\""},
    {{"/range"}, {SET("/auto_size/effect_width")},
     .message = "auto_size.effect_width determines range; remove one of them"},
    {{"/scales"}, {IS("/size", AUTO)},
     .message = "size \"auto\" finds one size, and a distance field serves every scale from it; leave scales out"},
    {{"/size_by"}, {IS("/size", AUTO)}, .message = "size \"auto\" finds pixels per em; leave size_by out"},
    {{"/embolden", "/tracking", "/line_height", "/base", "/wrap"}, {IS("/size", AUTO)},
     .message = "{field} is in pixels, and size \"auto\" has no fixed pixels per em; bake once without it, then set "
                "size to the result"},
    {.step = fb_check_offsets_with_auto_size},

    /* The sizes of pages and glyphs. */
    {{"/mipmaps"}, {N64}, .message = "the n64 format has no mip levels; leave mipmaps out"},
    {PAGE_SIZE_CONSTRAINTS, {N64},
     .message = "n64 textures have a fixed size; set page.size, or omit page for {n64_page}"},
    {.step = fb_resolve_n64_page},
    {.step = fb_check_mipmap_sides},
    {.step = fb_check_page_to_fit},
    {{"/scales"}, {IS("/size", FIT)}, .message = "size \"fit\" finds one size; leave scales out, or give sizes"},
    {.step = fb_resolve_sizes},
    {.step = fb_check_scaled_lengths},

    /* Locks. */
    {.step = fb_imply_stable},
    {{"/lock", "/stable"}, {SET("/gutter")},
     .message = "a lock does not record gutters; bake without {field}, or use spacing"},
    {{"/lock", "/stable"}, {IS("/layout", 1 << FB_LAYOUT_GRID)},
     .message = "a grid's cells follow the characters' order, so a new one moves the rest; bake without {field}, or "
                "choose layout packed"},
    {{"/lock", "/stable"}, {IS("/size", FIT)},
     .message = "size \"fit\" changes with the characters, and so does every glyph; bake without {field}, or give a "
                "size"},
    {{"/lock", "/stable"}, {IS("/size", AUTO)},
     .message = "size \"auto\" can change with the characters, and so would every glyph; bake once without {field}, "
                "then give the size and range found"},
    {.step = NULL},
};
/* clang-format on */

fb_code fb_params_reconcile(fb_params *params, fb_error *err) {
    const fb_params defaults = fb_get_target_defaults(params);
    params->resolved = (fb_resolved){.page = params->atlas.page};
    fb_code code = FB_OK;
    for (const fb_rule *rule = fb_rule_table; code == FB_OK && (rule->step || rule->fields[0]); rule++)
        code = fb_apply_rule(rule, params, &defaults, err);
    return code;
}
