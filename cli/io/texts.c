#include "texts.h"

#include "diagnostics.h"
#include "files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *fb_get_shape_option(const json_t *value) {
    return json_is_true(value) ? "true" : json_is_false(value) ? "false" : NULL;
}

fb_translation *fb_text_file_read(const fb_text_file *file) {
    const fb_option options[] = {{"column", file->column},
                                 {"width_column", file->width_column},
                                 {"encoding", file->encoding},
                                 {"shape", file->shape}};
    fb_input input = {0};
    fb_translation *translation = NULL;
    fb_error err;
    if (fb_input_read(file->path, &input))
        fb_cli_check(fb_translation_read_cached(file->cache, file->path, input.data, input.size, options,
                                                sizeof options / sizeof *options, &translation, &err),
                     &err);
    fb_input_release(&input);
    if (translation) fb_print_warnings(fb_list_file_warnings(translation, file->how_to_shape));
    return translation;
}

bool fb_texts_read(const fb_text_file *files, size_t count, fb_texts *texts) {
    *texts = (fb_texts){calloc(count + 1, sizeof(fb_translation *)), 0};
    if (!texts->items) return fb_cli_error("out of memory");
    fb_translation_cache *cache = NULL;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(files[i].path, files[i - 1].path) != 0) {
            fb_translation_cache_destroy(cache);
            if (fb_translation_cache_create(&cache, NULL) != FB_OK) return fb_cli_error("out of memory");
        }
        fb_text_file file = files[i];
        file.cache = cache;
        fb_translation *translation = fb_text_file_read(&file);
        if (translation) texts->items[texts->count++] = translation;
    }
    fb_translation_cache_destroy(cache);
    return texts->count == count;
}

void fb_texts_release(fb_texts *texts) {
    for (size_t i = 0; i < texts->count; i++) fb_translation_destroy(texts->items[i]);
    free(texts->items);
}

fb_code fb_texts_parse_params(const fb_texts *texts, const char *json, fb_params **params, fb_error *err) {
    return fb_params_parse_with(json, strlen(json), (const fb_translation *const *)texts->items, texts->count, params,
                                err);
}

void fb_store_missing(void *user, const uint32_t *codepoints, size_t count) {
    fb_codepoint_list *missing = user;
    free(missing->items);
    missing->items = malloc(count * sizeof *codepoints);
    missing->count = missing->items ? count : 0;
    if (missing->items) memcpy(missing->items, codepoints, count * sizeof *codepoints);
}

/* Editors and CI logs turn a FILE:LINE: prefix into a link. */
static void print_location(const fb_place *location) {
    char number[24] = "", *line = NULL;
    if (location->line) snprintf(number, sizeof number, ":%zu", location->line);
    if (asprintf(&line, "%s%s: %s U+%04X%s%s%s", location->file_name ? location->file_name : "parameters", number,
                 location->character, location->codepoint, location->key[0] ? " in \"" : "", location->key,
                 location->key[0] ? "\"" : "") < 0)
        return;
    fb_utf8_make_printable(line);
    fb_cli_line("%s", line);
    free(line);
}

void fb_texts_report_missing(const fb_texts *texts, const fb_codepoint_list *missing, bool failed) {
    fb_place *locations = NULL;
    size_t count = 0, printed_count = 0;
    fb_error err;
    if (missing->count == 0 ||
        !fb_cli_check(fb_locate_characters((const fb_translation *const *)texts->items, texts->count, missing->items,
                                           missing->count, &locations, &count, &err),
                      &err))
        return;
    while (printed_count < count && (failed || locations[printed_count].file_name))
        print_location(&locations[printed_count++]);
    if (printed_count == count && count < missing->count)
        fb_cli_line("and %zu more; at most %d are listed", missing->count - count, FB_MAX_PLACES);
    fb_free(locations);
}
