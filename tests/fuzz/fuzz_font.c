/* The input is a byte that chooses a bake, and then a font file. */
#include "base/array.h"
#include "fuzz.h"

/* A corrupt font can have huge glyphs, which only take time. */
#define SMALL_BAKE(members)                                                                                            \
    "{\"size\": 16, \"page\": {\"max_size\": 256}, \"charset\": {\"text\": \"AVfé😀\"}, " members "}"

static const char *const bakes[] = {
    SMALL_BAKE("\"formats\": [\"json\", \"fnt\", \"xml\", \"csv\", \"fnt-binary\", \"fnt-json\", \"c\"]"),
    SMALL_BAKE("\"type\": \"msdf\", \"notdef\": true"),
    SMALL_BAKE("\"strings\": {\"a\": \"AVfi سلام 😀\"}, \"features\": [\"smcp\"], \"outline\": {\"width\": 1}"),
    SMALL_BAKE("\"type\": \"mono\", \"variation\": {\"wght\": 700}"),
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    fb_params *params = params_from(bakes[data[0] % FB_COUNT_OF(bakes)]);
    fb_font *font = NULL;
    fb_runner *runner = NULL;
    fb_atlas *atlas = NULL;
    fb_typeface *typeface = NULL;
    char *description = NULL;
    fb_error err = {0};
    REQUIRE(fb_runner_create(&runner, NULL) == FB_OK);
    fb_runner_set_threads(runner, 1);
    if (accepted(fb_font_create(data + 1, size - 1, ANY_FONT_ID, &font, &err), &err) &&
        accepted(fb_font_describe(font, &description, &err), &err) &&
        accepted(fb_bake(params, (const fb_font *[]){font}, 1, runner, &atlas, &err), &err)) {
        const fb_file *layout = fb_atlas_layout(atlas);
        REQUIRE(fb_typeface_create(layout->data, layout->size, &typeface, NULL) == FB_OK);
    }
    fb_typeface_destroy(typeface);
    fb_free(description);
    fb_atlas_destroy(atlas);
    fb_runner_destroy(runner);
    fb_font_destroy(font);
    fb_params_destroy(params);
    return 0;
}
