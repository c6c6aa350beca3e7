/* The input's first line is a pattern, or empty for the usual ones alone. The rest is a string to bake with it. */
#include "fuzz.h"

#include <jansson.h>

#define FONT_PATH "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"

static const fb_font *the_font(void) {
    static fb_font *font;
    static uint8_t bytes[1 << 20];
    if (font) return font;
    FILE *file = fopen(FONT_PATH, "rb");
    REQUIRE(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    REQUIRE(fb_font_create(bytes, size, ANY_FONT_ID, &font, NULL) == FB_OK);
    return font;
}

static void bake(const fb_params *params) {
    fb_runner *runner = NULL;
    fb_atlas *atlas = NULL;
    fb_error err = {0};
    REQUIRE(fb_runner_create(&runner, NULL) == FB_OK);
    fb_runner_set_threads(runner, 1);
    accepted(fb_bake(params, (const fb_font *[]){the_font()}, 1, runner, &atlas, &err), &err);
    fb_atlas_destroy(atlas);
    fb_runner_destroy(runner);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data, *end = memchr(data, '\n', size);
    if (!end) return 0;
    size_t length = (size_t)(end - text);
    const char *pattern = length ? text : "default";
    json_t *object = json_pack("{ss s{} si si sb s[s] s[s] s{ss%}}", "font", ANY_FONT_ID, "charset", "size", 6, "wrap",
                               size % 2 ? 20 : 1000, "number_placeholders", size % 3 != 0, "placeholders", "default",
                               "tags", "default", "strings", "a", end + 1, size - length - 1);
    json_object_set_new(object, "target", json_string(size % 4 < 2 ? "libgdx" : "pixi"));
    json_object_set_new(object, "language", json_string(size % 5 ? "he" : "en"));
    json_t *strings = json_object_get(object, "strings"), *string = json_object_get(strings, "a");
    if (size % 7 < 3) json_object_set_new(strings, "a", json_pack("{sO sO}", "text", string, "source", string));
    json_array_append_new(json_object_get(object, length % 2 ? "tags" : "placeholders"),
                          json_stringn(pattern, length ? length : strlen(pattern)));
    char *json = json_dumps(object, JSON_COMPACT); /* NULL unless the string is UTF-8. */
    fb_params *params = NULL;
    fb_error err = {0};
    if (json && accepted(fb_params_parse(json, strlen(json), &params, &err), &err)) {
        require_round_trip(params);
        bake(params);
    }
    fb_params_destroy(params);
    free(json);
    json_decref(object);
    return 0;
}
