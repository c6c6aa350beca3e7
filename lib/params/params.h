/* The parameters as the stages read them. table.c has their names, ranges and defaults. */
#ifndef FB_PARAMS_PARAMS_H
#define FB_PARAMS_PARAMS_H

#include "base/image.h"
#include "base/ranges.h"
#include "fontbake.h"
#include "params/fill.h"
#include "params/icons.h"

enum {
    FB_MAX_FONTS = 17,
    FB_MAX_SIZES = 32,
    FB_MAX_PAGE_SIDE = 16384,
    FB_MAX_AXES = 64,
    FB_MAX_FEATURES = 64,
    FB_MAX_MIPMAPS = 8
};
enum { FB_MAX_EFFECTS = 8 }; /* Outlines in a list, and shadows. */
enum { FB_LANGUAGE_SIZE = 64, FB_FACE_UNSET = -1 };
enum { FB_STYLE_NAME_SIZE = 25, FB_MAX_MEMBERS = 16 };
enum { FB_MAX_WRAP_PX = 65536, FB_MAX_RANGE_PX = 256 };
enum { FB_MIN_SIZE_PX = 4, FB_MAX_SIZE_PX = 1024, FB_N64_TEXTURE_BYTES = 4096 };

/* The order of each enum is that of its names in table.c. */
typedef enum fb_type { FB_TYPE_BITMAP, FB_TYPE_MONO, FB_TYPE_SDF, FB_TYPE_PSDF, FB_TYPE_MSDF, FB_TYPE_MTSDF } fb_type;
typedef enum fb_hinting {
    FB_HINTING_LIGHT,
    FB_HINTING_NONE,
    FB_HINTING_FULL,
    FB_HINTING_AUTO,
    FB_HINTING_STRONG
} fb_hinting;
typedef enum fb_embedded { FB_EMBEDDED_AUTO, FB_EMBEDDED_ALWAYS, FB_EMBEDDED_NEVER } fb_embedded;
typedef enum fb_size_by { FB_SIZE_BY_EM, FB_SIZE_BY_LINE, FB_SIZE_BY_CAP } fb_size_by;
/* When unset, a missing character of text or strings is an error, and any other is only reported. */
typedef enum fb_missing { FB_MISSING_UNSET = -1, FB_MISSING_REPORT, FB_MISSING_FAIL } fb_missing;
typedef enum fb_effort { FB_EFFORT_FAST, FB_EFFORT_BEST } fb_effort;
typedef enum fb_y_origin { FB_Y_BOTTOM, FB_Y_TOP } fb_y_origin;
typedef enum fb_format {
    FB_FORMAT_JSON,
    FB_FORMAT_FNT,
    FB_FORMAT_XML,
    FB_FORMAT_CSV,
    FB_FORMAT_FNT_BINARY,
    FB_FORMAT_FNT_JSON,
    FB_FORMAT_KTX2,
    FB_FORMAT_N64,
    FB_FORMAT_C,
    FB_FORMAT_LAYOUT,
    FB_FORMAT_ARFONT,
    FB_FORMAT_MESSAGES,
    FB_FORMAT_LVGL,
    FB_FORMAT_COUNT
} fb_format;
typedef enum fb_pixels {
    FB_PIXELS_UNSET = -1,
    FB_PIXELS_RGBA,
    FB_PIXELS_GRAY,
    FB_PIXELS_I4, /* This and the rest are the Nintendo 64's. */
    FB_PIXELS_I8,
    FB_PIXELS_IA4,
    FB_PIXELS_IA8,
    FB_PIXELS_IA16,
    FB_PIXELS_RGBA16,
    FB_PIXELS_RGBA32
} fb_pixels;
typedef enum fb_texture { FB_TEXTURE_PLAIN, FB_TEXTURE_BC4, FB_TEXTURE_EAC } fb_texture;
typedef enum fb_arrangement { FB_LAYOUT_PACKED, FB_LAYOUT_GRID } fb_arrangement;
typedef enum fb_alpha { FB_ALPHA_STRAIGHT, FB_ALPHA_PREMULTIPLIED } fb_alpha;
typedef enum fb_outline_mode {
    FB_OUTLINE_UNSET = -1, /* Baked, but rejected where that cuts the joins of a cursive script. */
    FB_OUTLINE_BAKED,
    FB_OUTLINE_CHANNEL,
    FB_OUTLINE_LAYER
} fb_outline_mode;
typedef enum fb_shadow_mode { FB_SHADOW_BAKED, FB_SHADOW_LAYER } fb_shadow_mode;
typedef enum fb_join { FB_JOIN_ROUND, FB_JOIN_MITER } fb_join;
typedef enum fb_side { FB_UP, FB_RIGHT, FB_DOWN, FB_LEFT } fb_side;

/* The choices of `target`. Each is defined by the file of that name in lib/targets. */
#define FB_FOR_EACH_TARGET(X)                                                                                          \
    X(pixi)                                                                                                            \
    X(phaser) X(love) X(godot) X(libgdx) X(raylib) X(three) X(n64) X(cocos) X(defold) X(monogame) X(unity) X(lvgl)
typedef int32_t fb_target; /* An index into that list, or FB_TARGET_NONE. */
#define FB_TARGET_ENUMERATOR(name) FB_TARGET_##name,
enum { FB_TARGET_NONE = -1, FB_FOR_EACH_TARGET(FB_TARGET_ENUMERATOR) };

typedef struct fb_axis_setting {
    char *axis; /* A tag or a name. */
    double value;
} fb_axis_setting;

/* At most one of the two is set. */
typedef struct fb_variation {
    char *instance;
    FB_ARRAY(fb_axis_setting) axes; /* Sorted by axis. */
} fb_variation;

typedef struct fb_font_choice {
    char id[FB_HASH_SIZE]; /* Empty until set. */
    int32_t face;          /* FB_FACE_UNSET is face 0, unless that would choose the region of Han characters. */
    fb_variation variation;
    double scale;      /* Of a fallback, against the main font. */
    int32_t offset[2]; /* Of a fallback: right and down. */
} fb_font_choice;

typedef FB_ARRAY(fb_font_choice) fb_fallback;

/* OpenType tags, as HarfBuzz packs them. Ascending and distinct; the unused ones are 0. */
typedef struct fb_features {
    size_t count;
    uint32_t tags[FB_MAX_FEATURES];
} fb_features;

typedef struct fb_charset {
    fb_ranges
        codepoints; /* No surrogates. Unmerged, because text files append to it: merge a copy to get sorted ranges. */
    fb_ranges required;  /* The subset of codepoints that a font must have. Unmerged too. */
    bool all_characters; /* Also every character that the fonts map. */
    fb_ranges glyphs;    /* The main font's, by index. Merged. */
    bool all_glyphs;
    uint32_t presets;      /* A bit for each preset that was named. */
    uint8_t *seen_in_text; /* Two flag bits for each code point that text has added (see charset/text.c), or NULL. */
} fb_charset;

/* The base direction of a string's lines. */
typedef enum fb_direction {
    FB_DIRECTION_LANGUAGE, /* The language's if the string has a right-to-left letter, else left to right. */
    FB_DIRECTION_AUTO,     /* That of each line's first strong character. */
    FB_DIRECTION_LTR,
    FB_DIRECTION_RTL
} fb_direction;

/* The ASCII punctuation that can mark a token of a string's `source` as message syntax. */
#define FB_SYNTAX_CHARACTERS "#$%&*<>@[\\]^_`{|}~"

typedef struct fb_string {
    char *id, *text; /* UTF-8. */
    char *source;    /* The source-language text, or NULL if it shares none of FB_SYNTAX_CHARACTERS with `text`. */
    double wrap;     /* Its own width, or 0 for none. */
    fb_direction direction;
    bool has_wrap, has_direction; /* If false, the top-level parameter applies. */
    bool has_box_wrap;            /* Its box has a width, so box_wrap replaces the bake's `wrap`. */
    double box_wrap;
} fb_string;

typedef FB_ARRAY(fb_string) fb_strings; /* Sorted by id, bytewise. */

typedef enum fb_overflow { FB_OVERFLOW_UNSET = -1, FB_OVERFLOW_REPORT, FB_OVERFLOW_ELLIPSIS } fb_overflow;

/* An element of `boxes`. Each limit is 0 for none. */
typedef struct fb_box_params {
    struct json_t *ids; /* An array of globs. */
    double width, height;
    int32_t max_lines;
    fb_overflow overflow;
} fb_box_params;

typedef FB_ARRAY(fb_box_params) fb_boxes;

enum { FB_ELLIPSIS = 0x2026 };

enum { FB_MAX_PATTERNS = 16 };

typedef struct fb_patterns {
    char *sources[FB_MAX_PATTERNS]; /* For base/pattern.h, or "default". */
    size_t count;
    bool is_set; /* An empty list turns the default ones off. */
} fb_patterns;

typedef struct fb_page_params {
    int32_t size[2]; /* 0, 0 to choose it. */
    int32_t max_size;
    int32_t shape; /* An fb_page_shape. */
    int32_t multiple_of;
    int32_t max_count; /* 0 for no limit. */
} fb_page_params;

typedef enum fb_shared_origin { FB_ORIGIN_BOTH, FB_ORIGIN_X, FB_ORIGIN_Y, FB_ORIGIN_NONE } fb_shared_origin;

typedef struct fb_grid_params {
    int32_t columns;    /* 0 for as many as fit. */
    int32_t cell[2];    /* With spacing and gutter; 0, 0 to choose it. */
    int32_t cell_shape; /* An fb_page_shape. */
    int32_t cell_multiple_of;
    fb_shared_origin shared_origin;
    bool ink_only;
} fb_grid_params;

static inline bool fb_grid_shares_x(const fb_grid_params *grid) { return grid->shared_origin <= FB_ORIGIN_X; }

static inline bool fb_grid_shares_y(const fb_grid_params *grid) {
    return grid->shared_origin == FB_ORIGIN_BOTH || grid->shared_origin == FB_ORIGIN_Y;
}

/* Ascending and distinct; the unused items are 0. */
typedef struct fb_numbers {
    size_t count;
    double items[FB_MAX_SIZES];
} fb_numbers;

typedef struct fb_size_choice {
    fb_numbers numbers; /* Empty for "fit", and for "auto" until a bake has chosen. */
    bool is_auto;
    bool is_explicit; /* The parameters give it. Otherwise a distance field may be baked larger than the default. */
} fb_size_choice;

typedef struct fb_auto_size {
    double outliers;     /* A fraction of the glyphs with ink. */
    double effect_width; /* In em; 0 leaves the range as it is. */
} fb_auto_size;

typedef struct fb_outline_params {
    double width; /* Outward from the glyph's edge; 0 for none. */
    fb_fill color;
    fb_outline_mode mode; /* The first outline's mode applies to all. */
    fb_join join;
} fb_outline_params;

/* The narrowest first. count is 0 unless the parameter is a list. */
typedef struct fb_outline_list {
    fb_outline_params items[FB_MAX_EFFECTS];
    size_t count;
} fb_outline_list;

/* Of the glyph and its outlines. None while x, y, blur and spread are all 0. */
typedef struct fb_shadow_params {
    double x, y; /* Right and down. */
    double blur; /* As in CSS: twice the Gaussian's standard deviation. */
    fb_color color;
    double spread; /* How far the shadow grows before it is blurred. */
    bool inner;    /* It falls on the glyph, as if that were cut out of the page. */
    fb_shadow_mode mode;
} fb_shadow_params;

/* The topmost first, as in CSS. count is 0 unless the parameter is a list. */
typedef struct fb_shadow_list {
    fb_shadow_params items[FB_MAX_EFFECTS];
    size_t count;
} fb_shadow_list;

typedef struct fb_bevel_params {
    double width; /* Inward from the glyph's edge; 0 for none. */
    double angle; /* Where the light comes from, in degrees anticlockwise from the right. */
    fb_color highlight, shade;
} fb_bevel_params;

/* Values computed from several parameters. Stages read these instead of the parameters of the same name. */
typedef struct fb_resolved {
    fb_numbers sizes_px; /* Each size times each scale. Empty while `size` is. */
    fb_pixels pixels;    /* Unset for msdf and mtsdf. */
    int32_t channels;    /* Of the pages: 1, 3 or 4. */
    int32_t margin[4];   /* By fb_side: how far outline and shadow reach past a glyph's own box. */
    fb_page_params page;
    double length_scale; /* What the lengths have been multiplied by. */
    fb_params *scaled;   /* One for each of sizes_px, during a bake with scale_lengths. Else NULL. */
} fb_resolved;

/* How a bitmap glyph is painted. */
typedef struct fb_effects {
    fb_fill color;
    union {
        fb_outline_list outlines;
        fb_outline_params outline; /* The first. */
    };
    union {
        fb_shadow_list shadows;
        fb_shadow_params shadow; /* The first. */
    };
    fb_bevel_params bevel;
} fb_effects;

typedef struct fb_lvgl_params {
    int32_t bpp; /* 0 for the type's default. */
    bool compress;
} fb_lvgl_params;

/* The options that all fonts of an atlas share. It owns no memory. */
typedef struct fb_atlas_options {
    fb_type type;
    double range;
    double range_middle; /* The distance, positive inside, halfway through the range. */
    fb_effort effort;
    int32_t spacing;
    fb_page_params page;
    fb_arrangement layout;
    fb_grid_params grid;
    int32_t gutter[4]; /* By fb_side. */
    bool stable;
    fb_pixels pixels;
    fb_alpha alpha;
    int32_t mipmaps;
    fb_texture texture;
    int32_t max_texture_bytes; /* 0 for no limit. */
    uint32_t formats;          /* A bit for each fb_format. */
    fb_y_origin y_origin;
    fb_lvgl_params lvgl;
    fb_target target;
    char name[65];
    char guid_seed[65];      /* Empty for none. */
    char lock[FB_HASH_SIZE]; /* Empty for none. */
} fb_atlas_options;

/* The names of the members of `family`, sorted. The member at index i is font 1 + i of the atlas. */
typedef struct fb_family {
    char names[FB_MAX_MEMBERS][FB_STYLE_NAME_SIZE];
    size_t count;
} fb_family;

/* The options of one font of an atlas. Lengths are pixels. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): members are grouped by topic, and a bake has few styles. */
typedef struct fb_font_style {
    char name[FB_STYLE_NAME_SIZE]; /* Empty for the first font. */
    fb_family family;              /* Equal in the main style and in all members. */
    bool has_own_fallback;         /* A member that sets `fallback`, and so ignores fb_params_add_fallback. */
    bool omits_texts;              /* A member with "strings": null, which takes nothing from translation files. */
    fb_font_choice font;
    fb_fallback fallback;
    fb_features features;
    char language[FB_LANGUAGE_SIZE]; /* A canonical BCP 47 tag, or empty. */
    bool scale_lengths;
    union {
        fb_size_choice size_choice;
        fb_numbers size; /* Its numbers. */
    };
    fb_auto_size auto_size;
    fb_numbers scales;
    double embolden; /* The increase in stroke width. */
    double slant;    /* Degrees, clockwise. */
    fb_hinting hinting;
    fb_embedded embedded_bitmaps;
    double gamma;
    fb_charset charset;
    fb_strings strings;
    struct json_t *messages, *catalogs; /* Validated and never modified. NULL if empty. */
    double wrap;                        /* 0 for none. */
    fb_direction direction;
    fb_boxes boxes;
    fb_overflow overflow;
    struct json_t *box_widths, *placeholder_values; /* Objects, or NULL if empty. */
    fb_patterns placeholders, tags;
    fb_icons icons;
    fb_missing missing;
    bool notdef, kerning;
    bool glyph_characters;
    bool preshape;
    fb_size_by size_by;
    double line_height; /* 0 for the font's. */
    double tracking;
    int32_t base; /* Below 0 for the font's. */
    bool equal_digits, number_placeholders;
    int32_t padding[4]; /* By fb_side. */
    fb_effects effects;
} fb_font_style;

/* The parameters of one font: the atlas options and its style. Those of the first font also own the others'. */
struct fb_params {
    fb_atlas_options atlas;
    fb_font_style style;
    FB_ARRAY(fb_params *) extra_styles; /* Each has equal atlas options, and no extra styles. */
    size_t input_bytes;                 /* Of the JSON and the text files so far. */
    fb_resolved resolved;
};

static inline size_t fb_count_styles(const fb_params *params) { return 1 + params->extra_styles.count; }

static inline const fb_params *fb_get_style_params(const fb_params *params, size_t index) {
    return index == 0 ? params : params->extra_styles.items[index - 1];
}

/* The members come first in extra_styles. A member's own parameters have none, except during a bake. */
static inline size_t fb_count_members(const fb_params *params) {
    return params->extra_styles.count > 0 ? params->style.family.count : 0;
}

/* Whether a bitmap's pages hold colour times alpha. An outline's own channel is that too: white within black. */
static inline bool fb_has_premultiplied_pages(const fb_params *params) {
    return params->atlas.alpha == FB_ALPHA_PREMULTIPLIED || params->style.effects.outline.mode == FB_OUTLINE_CHANNEL;
}

/* The parameters whose lengths and margin are scaled for size_px. */
static inline const fb_params *fb_params_get_at_size(const fb_params *params, double size_px) {
    for (size_t i = 0; params->resolved.scaled && i < params->resolved.sizes_px.count; i++)
        if (params->resolved.sizes_px.items[i] == size_px) return &params->resolved.scaled[i];
    return params;
}

/* The width that a string is wrapped to, before scale_lengths, or 0. */
static inline double fb_get_wrap_width(const fb_params *params, const fb_string *string) {
    return string->has_wrap ? string->wrap : string->has_box_wrap ? string->box_wrap : params->style.wrap;
}

static inline bool fb_params_have_boxes(const fb_params *params) {
    return params->style.boxes.count > 0 || params->style.box_widths;
}

static inline bool fb_has_wrapped_string(const fb_params *params) {
    for (size_t i = 0; i < params->style.strings.count; i++)
        if (fb_get_wrap_width(params, &params->style.strings.items[i]) > 0) return true;
    return false;
}

/* Index 0 is the main font, and the fallbacks follow. */
static inline const fb_font_choice *fb_params_get_font(const fb_params *params, size_t font) {
    return font == 0 ? &params->style.font : &params->style.fallback.items[font - 1];
}

/* 1 for the main font, and for glyphs that come from no font. */
static inline double fb_params_get_font_scale(const fb_params *params, size_t font) {
    return font == 0 || font > params->style.fallback.count ? 1 : params->style.fallback.items[font - 1].scale;
}

/* Whether tracking or a fallback's offset moves glyphs. Both are in pixels, so their value in em depends on the size.
 */
static inline bool fb_has_glyph_offsets(const fb_params *params) {
    for (size_t i = 0; i < params->style.fallback.count; i++)
        if (params->style.fallback.items[i].offset[0] || params->style.fallback.items[i].offset[1]) return true;
    return params->style.tracking != 0;
}

static inline bool fb_is_preshaping(const fb_params *params) {
    return params->style.preshape && params->style.strings.count > 0;
}

/* The side, in texels, of the squares that glyphs never share: a texel of the smallest mip level, or its compressed
 * block of 4 by 4. */
static inline int32_t fb_get_block_size(const fb_params *params) {
    return (params->atlas.texture == FB_TEXTURE_PLAIN ? 1 : 4) << params->atlas.mipmaps;
}

static inline bool fb_type_is_field(fb_type type) { return type >= FB_TYPE_SDF; }

static inline bool fb_params_has_format(const fb_params *params, fb_format format) {
    return params->atlas.formats >> format & 1;
}

static inline int32_t fb_get_lvgl_bpp(const fb_atlas_options *atlas) {
    if (atlas->lvgl.bpp) return atlas->lvgl.bpp;
    return atlas->type == FB_TYPE_MONO ? 1 : 4;
}

/* Light hinting leaves stems between pixels, and without greys they come out in uneven widths. */
static inline fb_hinting fb_params_get_hinting(const fb_params *params) {
    return params->atlas.type == FB_TYPE_MONO && params->style.hinting == FB_HINTING_LIGHT ? FB_HINTING_FULL
                                                                                           : params->style.hinting;
}

static inline bool fb_has_outline(const fb_effects *effects) { return effects->outline.width > 0; }

static inline bool fb_shadow_is_visible(const fb_shadow_params *shadow) {
    return shadow->x != 0 || shadow->y != 0 || shadow->blur > 0 || shadow->spread > 0;
}

static inline bool fb_has_shadow(const fb_effects *effects) { return fb_shadow_is_visible(&effects->shadow); }

static inline bool fb_has_effects(const fb_effects *effects) {
    return fb_has_outline(effects) || fb_has_shadow(effects) || effects->bevel.width > 0;
}

static inline size_t fb_count_outlines(const fb_effects *effects) {
    return effects->outlines.count > 0 ? effects->outlines.count : fb_has_outline(effects);
}

static inline size_t fb_count_shadows(const fb_effects *effects) {
    return effects->shadows.count > 0 ? effects->shadows.count : fb_has_shadow(effects);
}

/* The glyph's fill is number 0, and those of the outlines follow. */
static inline size_t fb_count_fills(const fb_effects *effects) { return 1 + fb_count_outlines(effects); }

static inline const fb_fill *fb_get_fill(const fb_effects *effects, size_t fill) {
    return fill == 0 ? &effects->color : &effects->outlines.items[fill - 1].color;
}

static inline bool fb_has_varying_fill(const fb_effects *effects) {
    for (size_t i = 0; i < fb_count_fills(effects); i++)
        if (fb_fill_varies(fb_get_fill(effects, i))) return true;
    return false;
}

/* Whether outlines and outer shadows are separate glyphs. Mode "layer" on any of them applies to all. */
static inline bool fb_has_outline_layer(const fb_effects *effects) {
    for (size_t i = 0; i < fb_count_shadows(effects); i++)
        if (effects->shadows.items[i].mode == FB_SHADOW_LAYER) return true;
    return effects->outline.mode == FB_OUTLINE_LAYER;
}

/* Its width is 0 if there is none. */
static inline const fb_outline_params *fb_get_widest_outline(const fb_effects *effects) {
    return &effects->outlines.items[effects->outlines.count > 0 ? effects->outlines.count - 1 : 0];
}

/* A miter is cut off square at this many widths from its corner. */
enum { FB_MITER_LIMIT = 2 };

/* The outline's maximum distance from the ink. The corners of a clipped miter are up to sqrt(5) widths away. */
static inline double fb_get_outline_extent(double width, fb_join join) {
    return join == FB_JOIN_MITER ? (FB_MITER_LIMIT + 0.25) * width : width;
}

/* The regional forms of the Han characters that a language selects. */
typedef enum fb_han_region {
    FB_HAN_UNKNOWN,
    FB_HAN_JAPANESE,
    FB_HAN_KOREAN,
    FB_HAN_SIMPLIFIED,
    FB_HAN_TRADITIONAL
} fb_han_region;

/* language is canonical, or empty. */
fb_han_region fb_get_han_region(const char *language);

/* The names that the parameters use. */
const char *fb_get_type_name(fb_type type);
const char *fb_get_pixels_name(fb_pixels pixels);
const char *fb_get_format_name(fb_format format);

/* The size of a texel, for the Nintendo 64's formats. */
int32_t fb_get_n64_texel_bits(fb_pixels pixels);

/* The bytes in a row of a Nintendo 64 texture, which is padded to a multiple of 8. */
static inline int32_t fb_get_n64_row_bytes(fb_pixels pixels, int32_t width) {
    return (width * fb_get_n64_texel_bits(pixels) + 63) / 64 * 8;
}

/* Computes resolved.margin from the outlines and shadows. */
void fb_resolve_margin(fb_params *params);

/* size * scale, rounded to six decimals like parsed numbers. */
double fb_scale_size(double size, double scale);

#endif
