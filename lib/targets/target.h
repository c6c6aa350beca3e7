/* The `target` parameter: what each engine needs in order to load and draw an atlas.
 *
 * To add a target, define `const fb_engine fb_engine_NAME` in NAME.c and append NAME to FB_FOR_EACH_TARGET in
 * params/params.h. constraints.h has the rules and checks that several engines share. The engine guides say how each
 * fact was verified. The canonical form omits a target's defaults, so a released default may change only if the engine
 * drew its result wrongly. */
#ifndef FB_TARGETS_TARGET_H
#define FB_TARGETS_TARGET_H

#include "diagnostics/warnings.h"
#include "params/rule.h"
#include "targets/bmfont.h"

typedef enum fb_text_module { FB_TEXT_MODULE_NONE, FB_TEXT_MODULE_LUA, FB_TEXT_MODULE_JAVASCRIPT } fb_text_module;

/* How a game on the engine formats its messages. */
typedef struct fb_engine_syntax {
    fb_text_module text_module;
    bool reads_argument_numbers;  /* Its formatter or text module accepts %2$s and {1}. */
    bool formats_catalogs_itself; /* It loads PO files, and formats them without printf. */
    bool has_color_stack;         /* In its markup, [name] pushes a colour and [] pops it. */
    bool has_spaced_plural_forms; /* Its libraries, such as vue-i18n, write plural forms as "a | b". */
} fb_engine_syntax;

/* Changes to the BMFont records, for an engine that interprets them in its own way. Each may be NULL. */
typedef struct fb_bm_adjustments {
    void (*adjust_header)(fb_bm_header *header);
    /* For `fnt` alone, because the result may be negative. */
    void (*adjust_fnt_padding)(const fb_baked_font *font, const fb_strike *strike, int32_t padding[4]);
    void (*adjust_char)(const fb_baked_font *font, const fb_strike *strike, fb_character character, fb_bm_char *record);
    double (*adjust_kerning)(double amount_px);
} fb_bm_adjustments;

enum { FB_MAX_ENGINE_RULES = 8, FB_MAX_ENGINE_CHECKS = 4 };

typedef struct fb_engine fb_engine;

/* Fails, or appends warnings, if the engine would load or draw the placed atlas wrongly. */
typedef fb_code fb_engine_check_fn(const fb_engine *engine, const fb_baked_font *font, fb_warnings *warnings,
                                   fb_error *err);

/* A member that is zero imposes nothing. A *_formats member is a bit mask of fb_format, and *_types of fb_type. */
struct fb_engine {
    const char *name; /* For messages. */

    /* Defaults */
    uint32_t bitmap_formats, field_formats; /* `formats` must include one of them, or one of optional_formats. */
    uint32_t optional_formats;              /* Only some versions of the engine load them. */
    uint32_t rgba_types, ktx2_rgba_types;   /* Distance fields that default to RGBA: always, and with ktx2. */
    uint32_t single_page_types;             /* page.max_count defaults to 1. */
    bool disables_preshape;                 /* Otherwise `preshape` defaults to true. */
    void (*adjust_defaults)(fb_params *defaults);

    /* Validation */
    const fb_rule *rules[FB_MAX_ENGINE_RULES];
    fb_code (*check_params)(const fb_engine *engine, const fb_params *params, fb_error *err);
    fb_engine_check_fn *checks[FB_MAX_ENGINE_CHECKS];
    uint32_t shaderless_types;       /* It loads them, but the game must supply the shader. */
    const char *premultiplied_setup; /* What the game must do to draw premultiplied pages. */

    /* Properties that change what is baked */
    bool is_bmp_only; /* It cannot draw code points above U+FFFF. */
    bool ignores_kerning;
    bool needs_nonzero_advances; /* It replaces an advance of 0 by the glyph's width. */
    bool needs_linear_ktx2;      /* The GPU decodes an sRGB page, and the engine never encodes the result again. */
    bool needs_field_script;     /* Its importer rejects distance fields, so a generated script loads them. */

    /* How it lays out text */
    bool uses_unicode_line_breaks;
    const uint32_t
        *break_characters;      /* Otherwise, those after which it breaks a line, ending with 0. NULL for the space. */
    bool splits_long_words;     /* Otherwise a word that is wider than the line extends past it. */
    bool trims_trailing_spaces; /* They do not count towards a line's width. */

    fb_bm_adjustments bmfont;
    fb_engine_syntax syntax;
};

#define FB_DECLARE_ENGINE(name) extern const fb_engine fb_engine_##name;
FB_FOR_EACH_TARGET(FB_DECLARE_ENGINE)

/* For FB_TARGET_NONE, an engine whose members are all zero. */
const fb_engine *fb_get_engine(fb_target target);

/* The defaults for params's target, which also depend on its type, strings and formats. They own no memory. */
fb_params fb_get_target_defaults(const fb_params *params);

static inline bool fb_engine_loads_one_page(const fb_engine *engine, fb_type type) {
    return engine->single_page_types >> type & 1;
}

/* Whether the target or a format limits code points to U+FFFF. */
static inline bool fb_is_limited_to_bmp(const fb_params *params) {
    return fb_get_engine(params->atlas.target)->is_bmp_only || fb_params_has_format(params, FB_FORMAT_N64);
}

/* Checks the selected characters and the atlas type against the target. */
fb_code fb_check_target_repertoire(const fb_params *params, const fb_repertoire *repertoire, fb_warnings *warnings,
                                   fb_error *err);

/* Checks the placed atlas against the target. omitted_pairs is the fonts' kerning if the engine ignores kerning and
 * the atlas has none, and is otherwise empty. */
fb_code fb_check_target_atlas(const fb_baked_font *font, const fb_kerning_pairs *omitted_pairs, fb_warnings *warnings,
                              fb_error *err);

#endif
