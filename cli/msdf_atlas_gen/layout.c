/* msdf-atlas-gen's layout: the JSON of each font with its -fontscale and -fontname, and several as `variants`. */
#include "msdf_atlas_gen/page.h"

#include <string.h>

static double get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* Multiplies a number, or each number of an object. Nothing is done to a key that is absent. */
static bool scale_member(json_t *object, const char *key, double factor) {
    json_t *value = json_object_get(object, key);
    if (json_is_number(value))
        return json_object_set_new(object, key, json_real(get_number(object, key) * factor)) == 0;
    bool ok = true;
    for (void *each = json_object_iter(value); ok && each; each = json_object_iter_next(value, each))
        ok = json_object_iter_set_new(value, each,
                                      json_real(json_number_value(json_object_iter_value(each)) * factor)) == 0;
    return ok;
}

static bool scale_each(json_t *list, const char *key, double factor) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!scale_member(json_array_get(list, i), key, factor)) return false;
    return true;
}

/* From the font's own em to the page's. */
static bool scale_layout(json_t *layout, double factor) {
    json_t *atlas = json_object_get(layout, "atlas"), *grid = json_object_get(atlas, "grid");
    json_t *glyphs = json_object_get(layout, "glyphs");
    return scale_member(atlas, "size", 1 / factor) && scale_member(grid, "originX", factor) &&
           scale_member(grid, "originY", factor) && scale_member(layout, "metrics", factor) &&
           scale_each(glyphs, "advance", factor) && scale_each(glyphs, "planeBounds", factor) &&
           scale_each(json_object_get(layout, "kerning"), "advance", factor);
}

static json_t *create_font_layout(const fb_atlas *atlas, const fb_dropin_font *font, size_t index) {
    char *json = NULL;
    fb_error err;
    if (!fb_cli_check(fb_atlas_font_json(atlas, index, 0, &json, &err), &err)) return NULL;
    json_t *layout = json_loads(json, 0, NULL);
    fb_free(json);
    const char *name = font->flags.given[FB_OPTION_NAME].text;
    bool ok = (layout && (font->scale == 1 || scale_layout(layout, font->scale))) || fb_cli_error("out of memory");
    ok = ok && (!name || json_object_set_new(layout, "name", json_string(name)) == 0 ||
                fb_cli_error("-fontname is not UTF-8"));
    if (!ok) json_decref(layout);
    return ok ? layout : NULL;
}

json_t *fb_create_layout(const fb_atlas *atlas, const fb_dropin_font *fonts, size_t count) {
    if (count == 1) return create_font_layout(atlas, fonts, 0);
    json_t *layout = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        json_t *variant = create_font_layout(atlas, &fonts[i], i);
        if (i == 0) layout = json_pack("{sO s[]}", "atlas", json_object_get(variant, "atlas"), "variants");
        json_object_del(variant, "atlas");
        ok = variant && (json_array_append_new(json_object_get(layout, "variants"), variant) == 0 ||
                         fb_cli_error("out of memory"));
    }
    if (!ok) json_decref(layout);
    return ok ? layout : NULL;
}

/* The lesser y comes first: the bottom if y points up, else the top. */
static void write_bounds(const json_t *bounds, bool downward, FILE *out) {
    fprintf(out, ",%.15g,%.15g,%.15g,%.15g", get_number(bounds, "left"),
            get_number(bounds, downward ? "top" : "bottom"), get_number(bounds, "right"),
            get_number(bounds, downward ? "bottom" : "top"));
}

/* With several fonts, a first column has the font's number. */
void fb_layout_write_csv(const json_t *layout, FILE *out) {
    const json_t *variants = json_object_get(layout, "variants");
    bool downward = strcmp(json_string_value(json_object_get(json_object_get(layout, "atlas"), "yOrigin")), "top") == 0;
    for (size_t font = 0; font < (variants ? json_array_size(variants) : 1); font++) {
        const json_t *glyphs = json_object_get(variants ? json_array_get(variants, font) : layout, "glyphs");
        for (size_t i = 0; i < json_array_size(glyphs); i++) {
            const json_t *glyph = json_array_get(glyphs, i);
            if (variants) fprintf(out, "%zu,", font);
            fprintf(out, "%.0f,%.15g", get_number(glyph, json_object_get(glyph, "unicode") ? "unicode" : "index"),
                    get_number(glyph, "advance"));
            write_bounds(json_object_get(glyph, "planeBounds"), downward, out);
            write_bounds(json_object_get(glyph, "atlasBounds"), downward, out);
            fputc('\n', out);
        }
    }
}
