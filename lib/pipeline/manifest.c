/* NAME.manifest.json. Nothing in it varies between runs. */
#include "base/json.h"
#include "checks/checks.h"
#include "diagnostics/diagnostic.h"
#include "pipeline/stages.h"

#include <math.h>
#include <stdlib.h>

/* Each rectangle counts with the spacing to its right and below, as far as that lies on the page. */
static double compute_occupancy(const fb_atlas_data *atlas, const fb_sprites *sprites) {
    int32_t spacing = atlas->fonts->params->atlas.spacing;
    double used = 0;
    for (const fb_rect *rect = sprites->rects; rect < sprites->rects + sprites->count; rect++)
        used += (double)FB_MIN(rect->width + spacing, atlas->page_width - rect->x) *
                FB_MIN(rect->height + spacing, atlas->page_height - rect->y);
    return round(used / atlas->page_width / atlas->page_height / atlas->page_count * 1e4) / 1e4;
}

static json_t *list_missing(const fb_atlas_data *atlas) {
    fb_codepoint_list missing = {0};
    json_t *list = fb_list_missing_codepoints(atlas, &missing) ? json_array() : NULL;
    for (size_t i = 0; i < missing.count; i++) list = fb_json_push(list, json_integer(missing.items[i]));
    free(missing.items);
    return list;
}

static json_t *describe_size(const fb_baked_font *font, double size, double scale) {
    const fb_strike *strike = font->strikes;
    while (strike->nominal_px != fb_scale_size(size, scale)) strike++;
    return json_pack("{so so so ss ss*}", "size", fb_json_number(size), "scale", fb_json_number(scale), "pixels",
                     fb_json_number(strike->size_px), "stem", strike->stem, "outline_stem",
                     font->layered ? strike[font->strike_count].stem : NULL);
}

static json_t *append_sizes(json_t *list, const fb_baked_font *font) {
    const fb_numbers fitted = {1, {font->strikes[0].nominal_px}}, *scales = &font->params->style.scales;
    const fb_numbers *sizes = font->params->style.size.count > 0 ? &font->params->style.size : &fitted;
    for (size_t size = 0; size < sizes->count; size++)
        for (size_t scale = 0; scale < scales->count; scale++)
            list = fb_json_push(list, describe_size(font, sizes->items[size], scales->items[scale]));
    return list;
}

static json_t *list_pages(const fb_atlas_data *atlas) {
    json_t *list = json_array();
    for (int32_t i = 0; i < atlas->page_count; i++)
        list = fb_json_push(list, json_pack("{ss si si}", "file", atlas->pages[i].name, "width", atlas->page_width,
                                            "height", atlas->page_height));
    return list;
}

static json_t *list_files(const fb_atlas *atlas) {
    json_t *list = json_array();
    for (const fb_file *file = atlas->files.items; file < atlas->files.items + atlas->files.count; file++)
        list = fb_json_push(
            list, json_pack("{ss sI ss}", "name", file->name, "size", (json_int_t)file->size, "sha256", file->sha256));
    return list;
}

fb_code fb_write_manifest(const char *canonical_params, const fb_sprites *sprites, fb_atlas *result, fb_error *err) {
    const fb_atlas_data *atlas = &result->data;
    size_t glyph_count = 0, kerning_count = 0;
    json_t *sizes = json_array();
    for (size_t i = 0; i < atlas->font_count; i++) {
        glyph_count += fb_count_records(&atlas->fonts[i].repertoire);
        kerning_count += atlas->fonts[i].kerning.count;
        sizes = append_sizes(sizes, &atlas->fonts[i]);
    }
    const fb_baked_font *font = atlas->fonts;
    json_t *manifest = json_object();
    manifest = fb_json_put(manifest, "key", json_string(result->key));
    manifest = fb_json_put(manifest, "params", json_loads(canonical_params, 0, NULL));
    manifest = fb_json_put(manifest, "glyph_count", json_integer((json_int_t)glyph_count));
    manifest = fb_json_put(manifest, "kerning_count", json_integer((json_int_t)kerning_count));
    manifest = fb_json_put(manifest, "missing", list_missing(atlas));
    manifest = fb_json_put(manifest, "warnings", fb_warnings_to_json(&result->warnings));
    manifest = fb_json_put(manifest, "sizes", sizes);
    if (font->auto_size) manifest = fb_json_put(manifest, "auto_size", json_incref(font->auto_size));
    manifest = fb_json_put(manifest, "pages", list_pages(atlas));
    manifest = fb_json_put(manifest, "texture_bytes", json_integer(fb_get_texture_bytes(atlas)));
    manifest = fb_json_put(manifest, "occupancy", fb_json_number(compute_occupancy(atlas, sprites)));
    manifest = fb_json_put(manifest, "files", list_files(result));
    char *text = NULL;
    fb_code code = fb_json_finish(manifest, JSON_INDENT(2), &text, err);
    if (code != FB_OK) return code;
    fb_buffer content = {.data = (uint8_t *)text, .size = strlen(text)};
    fb_file_kind kind = {"manifest", ".manifest.json", "application/json"};
    return fb_file_create(&result->manifest, font->params->atlas.name, kind, &content, err);
}
