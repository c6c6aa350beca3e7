/* Serialises the atlas data into named files, by the rows of export/formats.c. */
#include "base/error.h"
#include "effects/effects.h"
#include "export/export.h"
#include "pipeline/stages.h"
#include "text/layout_file.h"

#include <stdio.h>
#include <stdlib.h>

fb_code fb_file_create(fb_file *file, const char *stem, fb_file_kind kind, fb_buffer *content, fb_error *err) {
    *file =
        (fb_file){.media_type = kind.media_type, .data = content->data, .size = content->size, .format = kind.format};
    char *name = NULL;
    if (content->failed || asprintf(&name, "%s%s", stem, kind.suffix) < 0) return fb_fail_memory(err);
    file->name = name;
    if (file->size > FB_MAX_FILE_BYTES)
        return fb_fail(err, FB_LIMIT, "",
                       "%s would exceed the limit of %zu MiB a file; use smaller pages or fewer glyphs", name,
                       FB_MAX_FILE_BYTES >> 20);
    fb_hash(file->data, file->size, file->sha256);
    return FB_OK;
}

/* Appends count empty files, for threads to fill in a fixed order. */
static fb_code add_files(fb_files *files, size_t count, fb_error *err) {
    for (size_t i = 0; i < count; i++)
        if (!FB_PUSH(files, (fb_file){0})) return fb_fail_memory(err);
    return FB_OK;
}

/* Takes ownership of content. `written` is the result of its writer. */
static fb_code finish_file(fb_file *file, const char *stem, const fb_exporter *exporter, fb_code written,
                           fb_buffer *content, fb_error *err) {
    fb_file_kind kind = {fb_exporter_get_name(exporter), exporter->suffix, exporter->media_type};
    if (written == FB_OK) return fb_file_create(file, stem, kind, content, err);
    free(content->data);
    return written;
}

static int32_t count_encoding_files(const fb_exporter *exporter, const fb_params *params) {
    if (!exporter->encode) return 0;
    return exporter->file_per_level ? 1 + params->atlas.mipmaps : 1;
}

static size_t count_files_per_page(const fb_params *params) {
    size_t count = 0;
    for (const fb_exporter *each = NULL; (each = fb_get_next_exporter(params, each));)
        count += (size_t)count_encoding_files(each, params);
    return count;
}

/* NAME_07 or NAME_07.mip2, and then the suffix. */
static void format_level_name(const fb_atlas_data *atlas, size_t page, int32_t level, const char *suffix,
                              char name[FB_FILE_NAME_SIZE]) {
    char mip[16] = "";
    if (level > 0) snprintf(mip, sizeof mip, ".mip%d", level);
    int digits = snprintf(NULL, 0, "%d", atlas->page_count - 1);
    snprintf(name, FB_FILE_NAME_SIZE, "%s_%0*d%s%s", atlas->fonts->stem, digits, (int)page, mip, suffix);
}

static bool create_mip_levels(fb_page *page, int32_t mipmaps) {
    bool colors = page->content == FB_PAGE_COLORS || page->content == FB_PAGE_UNMARKED_COLORS;
    for (int32_t level = 0; level <= mipmaps; level++) {
        const fb_image *image = fb_page_level(page, level);
        if (colors && !fb_bleed_colors(image)) return false;
        if (level < mipmaps && !fb_create_mip_level(image, colors, &page->mipmaps[level])) return false;
    }
    return true;
}

typedef struct page_encoder {
    fb_atlas_data *atlas;
    const fb_executor *executor;
    fb_file *files;
    unsigned parallel_page_count;
} page_encoder;

typedef struct page_progress {
    const fb_executor *executor;
    double fraction;
} page_progress;

static bool report_page(void *context) {
    const page_progress *self = context;
    return fb_report_progress(self->executor, self->fraction);
}

static fb_code encode_level(const page_encoder *self, const fb_exporter *exporter, size_t page, int32_t level,
                            fb_file *file, fb_error *err) {
    unsigned threads_per_page = (self->executor->thread_count - 1) / self->parallel_page_count + 1;
    page_progress progress = {self->executor, (double)page / self->atlas->page_count};
    fb_page_part part = {self->atlas->fonts->params,
                         &self->atlas->pages[page],
                         level,
                         threads_per_page,
                         self->parallel_page_count == 1 ? report_page : NULL,
                         &progress};
    char stem[FB_FILE_NAME_SIZE];
    format_level_name(self->atlas, page, level, "", stem);
    fb_buffer content = {0};
    return finish_file(file, stem, exporter, exporter->encode(&part, &content, err), &content, err);
}

static fb_code encode_page(void *context, unsigned thread, size_t index, fb_error *err) {
    const page_encoder *self = context;
    const fb_params *params = self->atlas->fonts->params;
    fb_page *page = &self->atlas->pages[index];
    fb_file *first = &self->files[index * count_files_per_page(params)], *file = first;
    format_level_name(self->atlas, index, 0, fb_main_encoding->suffix, page->name);
    fb_code code = create_mip_levels(page, params->atlas.mipmaps) ? FB_OK : fb_fail_memory(err);
    for (const fb_exporter *each = NULL; (each = fb_get_next_exporter(params, each));)
        for (int32_t level = 0; code == FB_OK && level < count_encoding_files(each, params); level++)
            code = encode_level(self, each, index, level, file++, err);
    page->png = first->data; /* The main encoding is the first. */
    page->png_size = first->size;
    return code;
}

fb_code fb_encode_pages(const fb_executor *executor, fb_atlas_data *atlas, fb_files *files, fb_error *err) {
    const fb_params *params = atlas->fonts->params;
    fb_code code = add_files(files, (size_t)atlas->page_count * count_files_per_page(params), err);
    /* Compressing a page can take seconds, and only the calling thread may check for cancellation. So compressed pages
     * are encoded one at a time, each by all threads. */
    fb_executor page_executor = *executor;
    page_executor.thread_count = params->atlas.texture != FB_TEXTURE_PLAIN
                                     ? 1
                                     : FB_MIN(executor->thread_count, (unsigned)FB_MAX(atlas->page_count, 1));
    page_encoder encoder = {atlas, executor, files->items, page_executor.thread_count};
    return code == FB_OK ? fb_run_parallel(&page_executor, (size_t)atlas->page_count, 1, encode_page, &encoder, err)
                         : code;
}

/* Of one strike, or with NULL of all. */
static fb_code write_descriptor(const fb_baked_font *font, fb_files *files, const fb_exporter *exporter,
                                const fb_strike *strike, fb_error *err) {
    fb_code code = add_files(files, 1, err);
    if (code != FB_OK) return code;
    fb_buffer content = {0};
    if (strike)
        code = exporter->describe(font, strike, &content, err);
    else
        exporter->describe_all(font, &content);
    fb_file *file = &files->items[files->count - 1];
    return finish_file(file, strike ? strike->stem : font->stem, exporter, code, &content, err);
}

static fb_code write_descriptor_parts(const fb_baked_font *font, fb_files *files, const fb_exporter *exporter,
                                      fb_error *err) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < exporter->count_parts(font->params); i++) {
        fb_buffer content = {0};
        const char *part = exporter->describe_part(font, i, &content);
        if (content.size == 0 && !content.failed) continue;
        char suffix[FB_FILE_NAME_SIZE];
        const char *extension = strrchr(exporter->suffix, '.');
        snprintf(suffix, sizeof suffix, "%.*s%s%s%s", (int)(extension - exporter->suffix), exporter->suffix,
                 part ? "." : "", part ? part : "", extension);
        fb_exporter named = *exporter;
        named.suffix = suffix;
        code = add_files(files, 1, err);
        fb_file *file = code == FB_OK ? &files->items[files->count - 1] : NULL;
        code = finish_file(file, font->stem, &named, code, &content, err);
    }
    return code;
}

fb_code fb_write_descriptors(const fb_baked_font *font, fb_files *files, fb_error *err) {
    fb_code code = FB_OK;
    for (size_t strike = 0; strike < fb_count_all_strikes(font); strike++)
        for (const fb_exporter *each = NULL; code == FB_OK && (each = fb_get_next_exporter(font->params, each));)
            if (each->describe) code = write_descriptor(font, files, each, &font->strikes[strike], err);
    for (const fb_exporter *each = NULL; code == FB_OK && (each = fb_get_next_exporter(font->params, each));)
        if (each->describe_all && (!each->is_per_atlas || font == font->atlas->fonts))
            code = write_descriptor(font, files, each, NULL, err);
        else if (each->describe_part)
            code = write_descriptor_parts(font, files, each, err);
    return code;
}

fb_code fb_write_layout(const fb_baked_font *font, fb_file *file, fb_error *err) {
    fb_buffer content = {0};
    fb_write_layout_file(font, &content);
    return fb_file_create(file, FB_LAYOUT_FILE_NAME, (fb_file_kind){"layout", "", "application/octet-stream"}, &content,
                          err);
}
