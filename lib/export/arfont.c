/* The `arfont` format: an Artery Font file, which holds the `json` layout and the pages in little-endian words. */
#include "export/arfont.h"

#include "base/array.h"
#include "base/error.h"
#include "export/export.h"

#include <jansson.h>
#include <libdeflate.h>
#include <stdlib.h>

enum { HEADER_MAGIC = 0x4d276a5c, FOOTER_MAGIC = 0x55ccb363, VERSION = 1, REALS_ARE_FLOATS = 0x14 };
enum { HEADER_BYTES = 112, VARIANTS_LENGTH_OFFSET = 60, IMAGES_LENGTH_OFFSET = 68, RESERVED_METRICS = 23 };
enum { BY_UNICODE = 1, BY_INDEX = 2, ENCODED_RAW = 1, ENCODED_PNG = 8 };
enum { LINEAR_MASK = 2, MASKED_SRGB_IMAGE = 3, FIRST_FIELD_TYPE = 4 };

typedef struct writer {
    fb_buffer *out;
    const json_t *atlas;
    uint32_t image_type;
    bool is_y_down; /* The layout's y; the file's always points up. */
} writer;

static void set_word(fb_buffer *out, size_t offset, size_t word) {
    for (size_t i = 0; !out->failed && i < 4; i++) out->data[offset + i] = (uint8_t)(word >> 8 * i);
}

static void put_word(fb_buffer *out, size_t word) {
    if (fb_buffer_extend(out, 4)) set_word(out, out->size - 4, word);
}

static void put_zeros(fb_buffer *out, int words) {
    while (words-- > 0) put_word(out, 0);
}

static void put_real(fb_buffer *out, double value) {
    float real = (float)value + 0.0F; /* Adding 0 drops the sign of -0. */
    uint32_t word = 0;
    memcpy(&word, &real, sizeof word);
    put_word(out, word);
}

static void put_padded(fb_buffer *out, const void *bytes, size_t size) {
    fb_buffer_append(out, bytes, size);
    fb_buffer_append(out, "\0\0", -size % 4);
}

static double get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static uint32_t get_integer(const json_t *object, const char *key) {
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static bool has_string_value(const json_t *object, const char *key, const char *expected) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && strcmp(text, expected) == 0;
}

static uint32_t get_image_type(const json_t *atlas, bool has_alpha) {
    static const char *const fields[] = {"sdf", "psdf", "msdf", "mtsdf"};
    for (uint32_t i = 0; i < FB_COUNT_OF(fields); i++)
        if (has_string_value(atlas, "type", fields[i])) return FIRST_FIELD_TYPE + i;
    return has_alpha ? MASKED_SRGB_IMAGE : LINEAR_MASK;
}

/* A downward y is mirrored about half of `height`. */
static void put_bounds(const writer *self, const json_t *bounds, double height) {
    bool mirrored = bounds && self->is_y_down;
    put_real(self->out, get_number(bounds, "left"));
    put_real(self->out, mirrored ? height - get_number(bounds, "bottom") : get_number(bounds, "bottom"));
    put_real(self->out, get_number(bounds, "right"));
    put_real(self->out, mirrored ? height - get_number(bounds, "top") : get_number(bounds, "top"));
}

static void put_metrics(const writer *self, const json_t *metrics) {
    double up = self->is_y_down ? -1 : 1;
    put_real(self->out, get_number(self->atlas, "size") * get_number(metrics, "emSize"));
    /* Coverage goes from 0 to 1 over one pixel. */
    put_real(self->out,
             has_string_value(self->atlas, "type", "softmask") ? 1 : get_number(self->atlas, "distanceRange"));
    put_real(self->out, get_number(metrics, "emSize"));
    put_real(self->out, up * get_number(metrics, "ascender"));
    put_real(self->out, up * get_number(metrics, "descender"));
    put_real(self->out, get_number(metrics, "lineHeight"));
    put_real(self->out, up * get_number(metrics, "underlineY"));
    put_real(self->out, get_number(metrics, "underlineThickness"));
    put_real(self->out, get_number(self->atlas, "distanceRangeMiddle"));
    put_zeros(self->out, RESERVED_METRICS);
}

static void put_glyph(const writer *self, const json_t *glyph, const char *key) {
    put_word(self->out, get_integer(glyph, key));
    put_word(self->out, get_integer(glyph, "page"));
    put_bounds(self, json_object_get(glyph, "planeBounds"), 0);
    put_bounds(self, json_object_get(glyph, "atlasBounds"), get_number(self->atlas, "height"));
    put_real(self->out, get_number(glyph, "advance"));
    put_real(self->out, 0);
}

static void put_pair(fb_buffer *out, const json_t *pair) {
    put_word(out, get_integer(pair, "unicode1"));
    put_word(out, get_integer(pair, "unicode2"));
    put_real(out, get_number(pair, "advance"));
    put_real(out, 0);
}

/* A variant identifies all its glyphs in one way: by code point if any glyph has one, omitting those without, or else
 * by index. */
static void put_variant(const writer *self, const json_t *variant) {
    fb_buffer *out = self->out;
    const json_t *glyphs = json_object_get(variant, "glyphs"), *pairs = json_object_get(variant, "kerning");
    const char *name = json_string_value(json_object_get(variant, "name"));
    size_t name_length = name ? strlen(name) : 0, character_count = 0;
    for (size_t i = 0; i < json_array_size(glyphs); i++)
        character_count += json_object_get(json_array_get(glyphs, i), "unicode") != NULL;
    put_zeros(out, 2); /* Flags and weight. */
    put_word(out, character_count ? BY_UNICODE : BY_INDEX);
    put_word(out, self->image_type);
    put_zeros(out, 8); /* The fallback variant and glyph, and reserved words. */
    put_metrics(self, json_object_get(variant, "metrics"));
    put_word(out, name_length);
    put_word(out, 0); /* The metadata's length. */
    put_word(out, character_count ? character_count : json_array_size(glyphs));
    put_word(out, json_array_size(pairs));
    if (name_length) put_padded(out, name, name_length + 1);
    for (size_t i = 0; i < json_array_size(glyphs); i++) {
        const json_t *glyph = json_array_get(glyphs, i);
        if (!character_count || json_object_get(glyph, "unicode"))
            put_glyph(self, glyph, character_count ? "unicode" : "index");
    }
    for (size_t i = 0; i < json_array_size(pairs); i++) put_pair(out, json_array_get(pairs, i));
}

static void put_image(const writer *self, const fb_arfont_image *image) {
    fb_buffer *out = self->out;
    bool raw = image->encoding != FB_ARFONT_PNG;
    size_t width = get_integer(self->atlas, "width"), value_bytes = image->encoding == FB_ARFONT_FLOATS ? 4 : 1;
    put_word(out, 0); /* Flags. */
    put_word(out, raw ? ENCODED_RAW : ENCODED_PNG);
    put_word(out, width);
    put_word(out, get_integer(self->atlas, "height"));
    put_word(out, image->channels);
    put_word(out, 8 * value_bytes);
    put_word(out, self->image_type);
    put_word(out, raw ? width * image->channels * value_bytes : 0);
    put_word(out, !raw ? 0 : self->is_y_down ? 1 : UINT32_MAX); /* The rows' direction: 1 is down and -1 is up. */
    put_zeros(out, 6); /* Child images, texture flags, reserved words and the metadata's length. */
    put_word(out, image->size);
    put_padded(out, image->data, image->size);
}

static void put_header(fb_buffer *out, size_t variant_count, size_t image_count) {
    static const char tag[16] = "ARTERY/FONT";
    fb_buffer_append(out, tag, sizeof tag);
    put_word(out, HEADER_MAGIC);
    put_word(out, VERSION);
    put_word(out, 0); /* Flags. */
    put_word(out, REALS_ARE_FLOATS);
    put_zeros(out, 6); /* Reserved words, and no metadata. */
    put_word(out, variant_count);
    put_word(out, 0); /* At VARIANTS_LENGTH_OFFSET. */
    put_word(out, image_count);
    put_zeros(out, 11); /* At IMAGES_LENGTH_OFFSET; then no appendices, and reserved words. */
}

/* The checksum is a CRC-32 without its last inversion. */
static void put_footer(fb_buffer *out) {
    put_word(out, 0); /* Salt. */
    put_word(out, FOOTER_MAGIC);
    put_zeros(out, 4);
    put_word(out, out->size + 8);
    if (!out->failed) put_word(out, ~libdeflate_crc32(0, out->data, out->size));
}

fb_code fb_convert_layout_to_arfont(const char *json, size_t size, const fb_arfont_image *images, size_t image_count,
                                    fb_buffer *out, fb_error *err) {
    json_error_t json_error;
    json_t *layout = json_loadb(json, size, 0, &json_error);
    if (!layout && json_error_code(&json_error) == json_error_out_of_memory) return fb_fail_memory(err);
    const json_t *atlas = json_object_get(layout, "atlas"), *variants = json_object_get(layout, "variants");
    if (!atlas) {
        json_decref(layout);
        return fb_fail(err, FB_UNREADABLE, "", "expected a layout in the format json");
    }
    writer self = {out, atlas, get_image_type(atlas, image_count > 0 && images->channels == 4),
                   has_string_value(atlas, "yOrigin", "top")};
    size_t variant_count = variants ? json_array_size(variants) : 1;
    put_header(out, variant_count, image_count);
    for (size_t i = 0; i < variant_count; i++) put_variant(&self, variants ? json_array_get(variants, i) : layout);
    size_t images_offset = out->size;
    for (size_t i = 0; i < image_count; i++) put_image(&self, &images[i]);
    set_word(out, VARIANTS_LENGTH_OFFSET, images_offset - HEADER_BYTES);
    set_word(out, IMAGES_LENGTH_OFFSET, out->size - images_offset);
    put_footer(out);
    json_decref(layout);
    if (out->size <= FB_MAX_FILE_BYTES) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/formats", "the arfont file would pass the limit of %zu MiB a file",
                   FB_MAX_FILE_BYTES >> 20);
}

fb_code fb_check_arfont(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    const fb_params *params = font->params;
    bool is_single_channel = params->atlas.type == FB_TYPE_SDF || params->atlas.type == FB_TYPE_PSDF;
    if (!is_single_channel || params->resolved.pixels == FB_PIXELS_GRAY) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/formats",
                   "arfont cannot store a distance field in the alpha channel; set pixels to gray");
}

fb_code fb_write_arfont(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    size_t count = (size_t)font->atlas->page_count;
    fb_arfont_image *images = calloc(count + 1, sizeof *images);
    if (!images) return fb_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const fb_page *page = &font->atlas->pages[i];
        images[i] = (fb_arfont_image){.data = page->png,
                                      .size = page->png_size,
                                      .encoding = FB_ARFONT_PNG,
                                      .channels = font->params->resolved.channels};
    }
    fb_buffer json = {0};
    fb_code code = fb_write_json(font, strike, &json, err);
    if (code == FB_OK && json.failed) code = fb_fail_memory(err);
    if (code == FB_OK) code = fb_convert_layout_to_arfont((const char *)json.data, json.size, images, count, out, err);
    free(json.data);
    free(images);
    return code;
}
