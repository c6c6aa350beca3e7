#include "source.h"

#include "io/diagnostics.h"
#include "io/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_source(fb_source *source) {
    char *text = malloc(source->file.size + 1);
    if (!text) return fb_cli_error("out of memory");
    memcpy(text, source->file.data, source->file.size);
    json_error_t error;
    size_t size = fb_json_blank_comments(text, source->file.size);
    source->root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &error);
    free(text);
    if (source->root) return true;
    char message[sizeof error.text + 32];
    snprintf(message, sizeof message, "not valid JSON in UTF-8: %s", error.text);
    fb_utf8_make_printable(message);
    return fb_print_located_error(source->path, error.line > 0 ? (size_t)error.line : 1,
                                  error.column > 0 ? (size_t)error.column : 1, message);
}

bool fb_source_read(const char *path, fb_source *source) {
    *source = (fb_source){.path = path, .directory = strndup(path, fb_path_get_directory_length(path))};
    if (!source->directory) return fb_cli_error("out of memory");
    if (!fb_input_read(path, &source->file)) return false;
    if (source->file.size > FB_MAX_PARAMS_BYTES)
        return fb_cli_error("%s exceeds the limit of %u MiB", path, FB_MAX_PARAMS_BYTES >> 20);
    return parse_source(source);
}

void fb_source_release(fb_source *source) {
    json_decref(source->root);
    fb_input_release(&source->file);
    free(source->directory);
}

char *fb_source_resolve_path(const fb_source *source, const char *path) {
    return fb_path_resolve(source->directory, path);
}
