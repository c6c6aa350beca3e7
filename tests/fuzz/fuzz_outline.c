/* The input is an outline, for the union and the field drawn from it: a byte that chooses the kind of field, then
 * verbs, each followed by its points. A coordinate is two bytes: whole pixels, and 4096ths of one. So edges often meet
 * exactly, or miss each other by very little. */
#include "base/array.h"
#include "field/field.h"
#include "fuzz.h"

enum { MAX_POINTS = 256, SIDE = 16, RANGE = 4, BOX_SIDE = SIDE + 2 * RANGE, POINT_BYTES = 4 };

static float read_coordinate(const uint8_t *bytes) { return (float)(bytes[0] % SIDE) + (float)(int8_t)bytes[1] / 4096; }

static void read_outline(const uint8_t *next, const uint8_t *end, fb_outline *outline) {
    while (next < end) {
        uint8_t verb = outline->verb_count ? *next % 4 : FB_VERB_MOVE;
        size_t count = FB_MAX(verb, 1);
        if ((size_t)(end - ++next) < count * POINT_BYTES || outline->point_count + count > MAX_POINTS) return;
        outline->verbs[outline->verb_count++] = verb;
        for (size_t i = 0; i < count; i++, next += POINT_BYTES)
            outline->points[outline->point_count++] = (fb_point){read_coordinate(next), read_coordinate(next + 2)};
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    fb_point points[MAX_POINTS];
    uint8_t verbs[MAX_POINTS], texels[BOX_SIDE * BOX_SIDE * 4];
    fb_outline outline = {.points = points, .verbs = verbs};
    read_outline(data + 1, data + size, &outline);
    const fb_field_options options = {(fb_field_kind)(data[0] % 4), 1, RANGE, .fitted = data[0] & 4,
                                      .movable = data[0] & 8};
    const int32_t channels = options.kind == FB_FIELD_MTSDF ? 4 : options.kind == FB_FIELD_MSDF ? 3 : 1;
    const fb_image target = {texels, BOX_SIDE, BOX_SIDE, channels, (size_t)channels * BOX_SIDE};
    const fb_box box = {-RANGE, SIDE + RANGE, BOX_SIDE, BOX_SIDE};
    fb_field_report report;
    fb_field_scratch *scratch = fb_field_scratch_create();
    fb_code code = fb_field_draw(scratch, &outline, &options, box, &target, &report, NULL);
    REQUIRE(code == FB_OK || code == FB_LIMIT);
    /* The top row is further from the outline than the range reaches, so ink there has leaked. */
    for (int x = 0; code == FB_OK && options.kind == FB_FIELD_SDF && x < BOX_SIDE; x++) REQUIRE(texels[x] == 0);
    fb_field_scratch_destroy(scratch);
    return 0;
}
