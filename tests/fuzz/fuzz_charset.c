/* The input is read in each of the ways to name characters. */
#include "fuzz.h"

#include <jansson.h>

static void read_as_part(const char *part, const uint8_t *data, size_t size) {
    json_t *object = json_pack("{s:s,s:{s:s%}}", "font", ANY_FONT_ID, "charset", part, (const char *)data, size);
    char *json = json_dumps(object, JSON_COMPACT); /* NULL unless the input is UTF-8. */
    fb_params *params = NULL;
    fb_error err = {0};
    if (json && accepted(fb_params_parse(json, strlen(json), &params, &err), &err)) require_round_trip(params);
    fb_params_destroy(params);
    free(json);
    json_decref(object);
}

static void read_as_file(const char *name, const uint8_t *data, size_t size) {
    fb_params *params = params_from("{}");
    fb_error err = {0};
    if (accepted(fb_params_add_text(params, name, data, size, &err), &err)) require_round_trip(params);
    fb_params_destroy(params);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as_part("ranges", data, size);
    read_as_part("spec", data, size);
    read_as_part("glyphs", data, size);
    read_as_file("text.txt", data, size);
    read_as_file("text.json", data, size);
    return 0;
}
