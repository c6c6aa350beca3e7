/* Usage: translation_probe NAME [OPTION VALUE]... < FILE
 *
 * Prints what the library reads in a translation file, as JSON, or else its error. */
#include "base/buffer.h"
#include "translations/translation.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_OPTIONS = 4 };

static json_t *describe(const fb_translation *file) {
    json_t *entries = json_array(), *sources = json_object(), *warnings = json_object();
    for (size_t i = 0; i < fb_translation_count(file); i++)
        json_array_append_new(entries, json_pack("[ssI]", fb_translation_key(file, i), fb_translation_text(file, i),
                                                 (json_int_t)fb_translation_line(file, i)));
    for (size_t i = 0; i < fb_translation_count(file); i++)
        json_object_set_new(sources, fb_translation_key(file, i), json_pack("s?", fb_translation_get_source(file, i)));
    for (size_t i = 0; i < fb_translation_warning_count(file); i++)
        json_object_set_new(warnings, fb_translation_warning_code(file, i),
                            json_string(fb_translation_warning_message(file, i)));
    return json_pack("{s:o,s:o,s:s?,s:o}", "entries", entries, "warnings", warnings, "language",
                     fb_translation_get_language(file), "sources", sources);
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    fb_option options[MAX_OPTIONS];
    size_t count = 0;
    for (int i = 2; i + 1 < argc && count < MAX_OPTIONS; i += 2) options[count++] = (fb_option){argv[i], argv[i + 1]};
    fb_buffer bytes = {0};
    while (!feof(stdin) && !ferror(stdin)) {
        char chunk[BUFSIZ];
        fb_buffer_append(&bytes, chunk, fread(chunk, 1, sizeof chunk, stdin));
    }
    fb_translation *file = NULL;
    fb_error err;
    fb_code code = fb_translation_read(argv[1], bytes.data, bytes.size, options, count, &file, &err);
    json_t *result = code == FB_OK ? describe(file) : json_pack("{s:s}", "error", err.message);
    int status = json_dumpf(result, stdout, 0);
    json_decref(result);
    fb_translation_destroy(file);
    free(bytes.data);
    return status != 0;
}
