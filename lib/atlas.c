/* The public functions on a bake's settings and on its result. */
#include "diagnostics/diagnostic.h"
#include "export/export.h"
#include "pipeline/results.h"

#include <stdlib.h>

fb_code fb_runner_create(fb_runner **out, fb_error *err) {
    fb_runner *runner = calloc(1, sizeof *runner);
    if (!runner) return fb_fail_memory(err);
    *out = runner;
    return FB_OK;
}

void fb_runner_destroy(fb_runner *runner) { free(runner); }

void fb_runner_set_threads(fb_runner *runner, unsigned threads) { runner->threads = FB_MIN(threads, FB_MAX_THREADS); }

void fb_runner_set_progress(fb_runner *runner, fb_progress_fn *progress, void *user) {
    runner->progress = progress;
    runner->user = user;
}

void fb_runner_set_missing(fb_runner *runner, fb_missing_fn *missing, void *user) {
    runner->missing = missing;
    runner->missing_user = user;
}

static void release_file(const fb_file *file) {
    free((void *)file->name);
    free((void *)file->data);
}

void fb_atlas_destroy(fb_atlas *atlas) {
    if (!atlas) return;
    release_file(&atlas->manifest);
    release_file(&atlas->layout);
    for (size_t i = 0; i < atlas->files.count; i++) release_file(&atlas->files.items[i]);
    free(atlas->files.items);
    fb_release_warnings(&atlas->warnings);
    fb_release_atlas_data(&atlas->data);
    free(atlas->params);
    free(atlas->glyphs);
    free(atlas);
}

const char *fb_atlas_key(const fb_atlas *atlas) { return atlas->key; }

const fb_file *fb_atlas_manifest(const fb_atlas *atlas) { return atlas->manifest.name ? &atlas->manifest : NULL; }

const fb_file *fb_atlas_layout(const fb_atlas *atlas) { return atlas->layout.name ? &atlas->layout : NULL; }

size_t fb_atlas_file_count(const fb_atlas *atlas) { return atlas->files.count; }

const fb_file *fb_atlas_file(const fb_atlas *atlas, size_t index) {
    return index < atlas->files.count ? &atlas->files.items[index] : NULL;
}

size_t fb_atlas_warning_count(const fb_atlas *atlas) { return atlas->warnings.count; }

const char *fb_atlas_warning_code(const fb_atlas *atlas, size_t index) {
    return index < atlas->warnings.count ? atlas->warnings.items[index].code : NULL;
}

const char *fb_atlas_warning_message(const fb_atlas *atlas, size_t index) {
    return index < atlas->warnings.count ? atlas->warnings.items[index].message : NULL;
}

fb_code fb_atlas_describe_warnings(const fb_atlas *atlas, char **json, fb_error *err) {
    return fb_json_finish(fb_warnings_to_json(&atlas->warnings), JSON_COMPACT, json, err);
}

size_t fb_atlas_page_count(const fb_atlas *atlas) { return (size_t)atlas->data.page_count; }

void fb_atlas_page_size(const fb_atlas *atlas, uint32_t *width, uint32_t *height) {
    *width = (uint32_t)atlas->data.page_width;
    *height = (uint32_t)atlas->data.page_height;
}

size_t fb_atlas_size_count(const fb_atlas *atlas) { return atlas->data.fonts->strike_count; }

const fb_baked_size *fb_atlas_size(const fb_atlas *atlas, size_t index) {
    return index < fb_atlas_size_count(atlas) ? &atlas->sizes[index] : NULL;
}

size_t fb_atlas_glyph_count(const fb_atlas *atlas) { return fb_count_records(&atlas->data.fonts->repertoire); }

const fb_baked_glyph *fb_atlas_glyph(const fb_atlas *atlas, size_t size_index, size_t index) {
    size_t count = fb_atlas_glyph_count(atlas);
    if (size_index >= fb_atlas_size_count(atlas) || index >= count) return NULL;
    return &atlas->glyphs[size_index * count + index];
}

const fb_baked_glyph *fb_atlas_outline_glyph(const fb_atlas *atlas, size_t size_index, size_t index) {
    const fb_baked_glyph *glyph = fb_atlas_glyph(atlas, size_index, index);
    if (!glyph || !atlas->data.fonts->layered) return NULL;
    return glyph + fb_atlas_size_count(atlas) * fb_atlas_glyph_count(atlas);
}

size_t fb_atlas_kerning_count(const fb_atlas *atlas) { return atlas->data.fonts->kerning.count; }

double fb_atlas_kerning(const fb_atlas *atlas, size_t index, uint32_t *first, uint32_t *second) {
    const fb_baked_font *font = atlas->data.fonts;
    *first = *second = 0;
    if (index >= font->kerning.count) return 0;
    const fb_kerning_pair *pair = &font->kerning.items[index];
    *first = font->repertoire.characters.items[pair->first].codepoint;
    *second = font->repertoire.characters.items[pair->second].codepoint;
    return fb_get_kerning_em(font, pair);
}

const uint32_t *fb_atlas_missing(const fb_atlas *atlas, size_t *count) {
    *count = atlas->data.fonts->repertoire.missing.count;
    return atlas->data.fonts->repertoire.missing.items;
}

fb_code fb_atlas_font_json(const fb_atlas *atlas, size_t font_index, size_t size_index, char **json, fb_error *err) {
    if (font_index >= atlas->data.font_count)
        return fb_fail(err, FB_INVALID, "", "there is no font %zu; the atlas has fonts 0 to %zu", font_index,
                       atlas->data.font_count - 1);
    const fb_baked_font *font = &atlas->data.fonts[font_index];
    if (size_index >= font->strike_count)
        return fb_fail(err, FB_INVALID, "", "there is no size %zu; the atlas has sizes 0 to %zu", size_index,
                       font->strike_count - 1);
    fb_buffer text = {0};
    fb_code code = fb_write_json(font, &font->strikes[size_index], &text, err);
    fb_buffer_append(&text, "", 1);
    if (code == FB_OK && text.failed) code = fb_fail_memory(err);
    if (code == FB_OK)
        *json = (char *)text.data;
    else
        free(text.data);
    return code;
}

fb_code fb_atlas_json(const fb_atlas *atlas, size_t size_index, char **json, fb_error *err) {
    return fb_atlas_font_json(atlas, 0, size_index, json, err);
}
