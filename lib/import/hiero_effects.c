/* Hiero's effects. Each is a line effect.class and the lines after it, and is painted over those before. */
#include "base/names.h"
#include "import/import.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { JOIN_MITER, JOIN_ROUND, JOIN_BEVEL, MAX_BLUR_KERNEL = 15, MAX_LAYERS = 8 };

typedef struct effect_stack {
    fb_import *import;
    const fb_setting *effect; /* The line effect.class of the one being read. */
    int size_px;
    json_t *fill, *outlines, *shadows;
    const fb_setting *fill_effect;
    double field_spread_px, outline_px;
    double shadow_px[4]; /* How far shadows reach past the outlines: up, right, down and left. */
} effect_stack;

static json_t *read_colour(effect_stack *stack, const char *key, const char *default_value, double opacity) {
    fb_settings *settings = &stack->import->settings;
    const char *digits = fb_settings_get_text(settings, key, default_value);
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6) {
        fb_settings_reject(settings, fb_settings_find(settings, key), "a colour such as ff8000");
        digits = default_value;
    }
    if (opacity >= 1) return json_sprintf("#%s", digits);
    return json_sprintf("#%s%02x", digits, (unsigned)lround(fmax(opacity, 0) * 255));
}

static void set_fill(effect_stack *stack, json_t *fill) {
    if (stack->fill) fb_import_add_note_at(stack->import, stack->fill_effect, "left out: a later fill covers it");
    json_decref(stack->fill);
    stack->fill = fill;
    stack->fill_effect = stack->effect;
}

static void read_plain_fill(effect_stack *stack) { set_fill(stack, read_colour(stack, "effect.Color", "ffffff", 1)); }

/* It is `scale` ascents high, and its middle lies half an ascent and a descent below the line's top. */
static void read_gradient(effect_stack *stack) {
    fb_import *import = stack->import;
    json_t *top = read_colour(stack, "effect.Top color", "00ffff", 1),
           *bottom = read_colour(stack, "effect.Bottom color", "0000ff", 1);
    json_t *fill = json_pack("{s[oo]}", "gradient", top, bottom);
    int offset = fb_settings_get_integer(&import->settings, "effect.Offset", 0);
    double scale = fb_settings_get_number(&import->settings, "effect.Scale", 1);
    if (fb_settings_get_flag(&import->settings, "effect.Cyclic", false))
        fb_import_add_note(import, "effect.Cyclic", "left out: the gradient keeps its end colours above and below");
    if (import->has_line_metrics) {
        int ascent = fb_round_like_java(import->traits.ascent * stack->size_px),
            descent = fb_round_like_java(import->traits.descent * stack->size_px);
        int middle = ascent - ascent / 2 - descent - offset;
        double half = fmax(ascent * scale / 2, 0.5);
        fill =
            fb_json_put(fb_json_put(fill, "from", fb_json_number(middle + half)), "to", fb_json_number(middle - half));
    } else {
        fb_import_add_note_at(import, stack->effect, "without the font, its offset and scale are left out");
    }
    set_fill(stack, fill);
}

static bool check_layer_limit(effect_stack *stack, const json_t *layers) {
    if (json_array_size(layers) < MAX_LAYERS) return true;
    fb_import_add_note_at(stack->import, stack->effect, "left out: a bake takes up to 8 of these");
    return false;
}

/* Hiero strokes along the edge, so half the width lies outside. */
static void read_outline(effect_stack *stack) {
    fb_import *import = stack->import;
    if (!check_layer_limit(stack, stack->outlines)) return;
    double width = fb_settings_get_number(&import->settings, "effect.Width", 2) / 2;
    int join = fb_settings_get_integer(&import->settings, "effect.Join", JOIN_BEVEL);
    if (join == JOIN_BEVEL) fb_import_add_note(import, "effect.Join", "bevelled corners become round");
    if (stack->fill)
        fb_import_add_note(import, "effect.Width", "the half of the outline that covers the glyph is left out");
    stack->outline_px = fmax(stack->outline_px, width);
    json_t *colour = read_colour(stack, "effect.Color", "000000", 1);
    fb_import_append(import, stack->outlines,
                     json_pack("{so so ss}", "width", fb_json_number(width), "color", colour, "join",
                               join == JOIN_MITER ? "miter" : "round"));
}

static void read_wavy_outline(effect_stack *stack) {
    fb_import_add_note_at(stack->import, stack->effect, "it becomes a plain outline");
    read_outline(stack);
}

/* A binomial kernel of n texels has a variance of (n - 1) / 4, and `blur` is two standard deviations. */
static void read_shadow(effect_stack *stack) {
    fb_settings *settings = &stack->import->settings;
    if (!check_layer_limit(stack, stack->shadows)) return;
    double x = fb_settings_get_number(settings, "effect.X distance", 2),
           y = fb_settings_get_number(settings, "effect.Y distance", 2);
    int kernel = fb_settings_get_integer(settings, "effect.Blur kernel size", 0),
        passes = fb_settings_get_integer(settings, "effect.Blur passes", 1);
    bool is_blurred = kernel > 1 && kernel <= MAX_BLUR_KERNEL && passes > 0;
    double blur = is_blurred ? round(100 * sqrt(passes * (kernel - 1))) / 100 : 0;
    if (stack->fill || json_array_size(stack->outlines) > 0)
        fb_import_add_note_at(stack->import, stack->effect, "it goes under the glyph and outlines, not over them");
    const double shift[] = {-y, x, y, -x};
    for (size_t side = 0; side < 4; side++) stack->shadow_px[side] = fmax(stack->shadow_px[side], blur + shift[side]);
    json_t *colour =
        read_colour(stack, "effect.Color", "000000", fb_settings_get_number(settings, "effect.Opacity", 0.6));
    json_t *shadow = json_pack("{so so so so}", "x", fb_json_number(x), "y", fb_json_number(y), "blur",
                               fb_json_number(blur), "color", colour);
    if (json_array_insert_new(stack->shadows, 0, shadow) != 0) fb_import_set(stack->import, "shadow", NULL);
}

/* Its Scale only makes Hiero's distances more exact. */
static void read_field(effect_stack *stack) {
    fb_settings *settings = &stack->import->settings;
    stack->field_spread_px = fmax(fb_settings_get_number(settings, "effect.Spread", 1), 0.5);
    fb_settings_get_integer(settings, "effect.Scale", 1);
    if (!fb_name_matches(fb_settings_get_text(settings, "effect.Color", "ffffff"), "ffffff"))
        fb_import_add_note(stack->import, "effect.Color", "left out: a distance field is white");
}

static const struct effect {
    const char *class_name;
    void (*read)(effect_stack *stack);
} effects[] = {
    {"ColorEffect", read_plain_fill},
    {"GradientEffect", read_gradient},
    {"OutlineEffect", read_outline},
    {"OutlineWobbleEffect", read_wavy_outline},
    {"OutlineZigzagEffect", read_wavy_outline},
    {"ShadowEffect", read_shadow},
    {"DistanceFieldEffect", read_field},
};

/* The package is not compared, as Slick's Hiero has another. */
static const struct effect *find_effect(const fb_setting *setting) {
    const char *dot = strrchr(setting->value, '.');
    for (size_t i = 0; i < FB_COUNT_OF(effects); i++)
        if (fb_name_matches(dot ? dot + 1 : setting->value, effects[i].class_name)) return &effects[i];
    return NULL;
}

static bool begins_effect(const fb_setting *setting) { return fb_name_matches(setting->key, "effect.class"); }

static bool is_effect_setting(const fb_setting *setting) {
    return strncmp(setting->key, "effect.", strlen("effect.")) == 0;
}

static bool has_field(const fb_settings *settings) {
    for (size_t i = 0; i < settings->all.count; i++) {
        const struct effect *effect =
            begins_effect(&settings->all.items[i]) ? find_effect(&settings->all.items[i]) : NULL;
        if (effect && effect->read == read_field) return true;
    }
    return false;
}

/* Reads the effect that the searched settings hold. */
static void read_effect(effect_stack *stack, bool drawn, bool is_field) {
    fb_settings *settings = &stack->import->settings;
    settings->all.items[settings->first].is_used = true;
    stack->effect = &settings->all.items[settings->first];
    const struct effect *effect = find_effect(stack->effect);
    if (effect && drawn && (!is_field || effect->read == read_field)) {
        effect->read(stack);
        return;
    }
    bool is_plain_white = effect && effect->read == read_plain_fill &&
                          fb_name_matches(fb_settings_get_text(settings, "effect.Color", "ffffff"), "ffffff");
    if (!is_plain_white || is_field)
        fb_import_add_note_at(stack->import, stack->effect,
                              !effect ? "left out: this effect is unknown"
                              : drawn ? "left out: a distance field takes no other effect"
                                      : "left out, as Hiero too draws effects only with its Java renderer");
    for (size_t i = settings->first; i < settings->end; i++)
        if (is_effect_setting(&settings->all.items[i])) settings->all.items[i].is_used = true;
}

static void set_layers(fb_import *import, const char *parameter, json_t *layers) {
    if (json_array_size(layers) > 0)
        fb_import_set(import, parameter, json_incref(json_array_size(layers) > 1 ? layers : json_array_get(layers, 0)));
}

static void set_effects(const effect_stack *stack) {
    fb_import *import = stack->import;
    if (stack->field_spread_px > 0) {
        fb_import_set(import, "type", json_string("sdf"));
        fb_import_set(import, "range", fb_json_number(2 * stack->field_spread_px));
        fb_import_set(import, "pixels", json_string("rgba"));
    }
    bool has_layers = json_array_size(stack->outlines) + json_array_size(stack->shadows) > 0;
    if (stack->fill || has_layers)
        fb_import_set(import, "color", stack->fill ? json_incref(stack->fill) : json_string("#00000000"));
    set_layers(import, "outline", stack->outlines);
    set_layers(import, "shadow", stack->shadows);
}

bool fb_import_hiero_effects(fb_import *import, bool drawn, int size_px, int padding[4]) {
    fb_settings *settings = &import->settings;
    effect_stack stack = {.import = import, .size_px = size_px, .outlines = json_array(), .shadows = json_array()};
    bool is_field = drawn && has_field(settings);
    for (size_t i = 0; i < settings->all.count; i++) {
        if (!begins_effect(&settings->all.items[i])) continue;
        settings->first = i;
        settings->end = i + 1;
        while (settings->end < settings->all.count && !begins_effect(&settings->all.items[settings->end]))
            settings->end++;
        read_effect(&stack, drawn, is_field);
    }
    settings->first = 0;
    settings->end = settings->all.count;
    set_effects(&stack);
    for (size_t side = 0; side < 4; side++)
        padding[side] -= (int)ceil(stack.field_spread_px + stack.outline_px + stack.shadow_px[side]);
    json_decref(stack.fill);
    json_decref(stack.outlines);
    json_decref(stack.shadows);
    return is_field;
}
