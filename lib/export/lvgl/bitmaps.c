/* Quantises, crops and encodes each glyph's coverage. Rows are not padded, and each glyph starts at a byte. */
#include "export/lvgl/lvgl.h"

#include <stdlib.h>

/* A run is its value twice, a 1 bit for each further pixel, and a 0 bit. The 11th 1 bit is instead followed by a
 * counter of the pixels from that one on. */
enum { UNARY_REPEATS = 10, COUNTER_BITS = 6, MAX_RUN_LENGTH = 2 + UNARY_REPEATS + (1 << COUNTER_BITS) - 1 };
enum { MAX_OVERLAP_BYTES = 32 };

/* Most significant bit first. */
typedef struct bit_writer {
    uint8_t *next;
    uint32_t pending, pending_count;
} bit_writer;

static inline void write_bits(bit_writer *writer, uint32_t value, uint32_t count) {
    writer->pending = writer->pending << count | value;
    for (writer->pending_count += count; writer->pending_count >= 8; writer->pending_count -= 8)
        *writer->next++ = (uint8_t)(writer->pending >> (writer->pending_count - 8));
}

static inline void write_run(bit_writer *writer, uint32_t value, uint32_t length, uint32_t bits_per_pixel) {
    write_bits(writer, value, bits_per_pixel);
    if (length == 1) return;
    write_bits(writer, value, bits_per_pixel);
    uint32_t repeats = length - 2;
    if (repeats <= UNARY_REPEATS)
        write_bits(writer, (2U << repeats) - 2, repeats + 1);
    else
        write_bits(writer, ((2U << UNARY_REPEATS) - 1) << COUNTER_BITS | (repeats - UNARY_REPEATS),
                   UNARY_REPEATS + 1 + COUNTER_BITS);
}

/* May overwrite pixels. Only plain data has 8 bits a pixel, so no encoding takes more than a byte for each. */
static void encode_pixels(uint8_t *pixels, fb_box box, fb_lvgl_bitmaps *bitmaps) {
    size_t width = (size_t)box.width, count = width * (size_t)box.height;
    bit_writer writer = {fb_buffer_extend(&bitmaps->bytes, count), 0, 0};
    if (!writer.next) return;
    if (bitmaps->encoding == FB_LVGL_RLE_OF_ROW_XOR)
        for (size_t i = count; i-- > width;) pixels[i] ^= pixels[i - width];
    size_t max_length = bitmaps->encoding == FB_LVGL_PLAIN ? 1 : MAX_RUN_LENGTH;
    uint32_t bits_per_pixel = (uint32_t)bitmaps->bits_per_pixel;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        size_t limit = FB_MIN(count, start + max_length);
        while (end < limit && pixels[end] == pixels[start]) end++;
        write_run(&writer, pixels[start], (uint32_t)(end - start), bits_per_pixel);
    }
    write_bits(&writer, 0, 7);
    bitmaps->bytes.size = (size_t)(writer.next - bitmaps->bytes.data);
}

/* Moves the last glyph's bytes, from `offset` on, back over as many equal bytes as end the glyphs before it: usually
 * the zeros of two empty corners. Returns its new offset. */
static size_t overlap_previous_bytes(fb_buffer *bytes, size_t offset) {
    if (bytes->failed) return offset;
    uint8_t *start = bytes->data + offset;
    size_t size = bytes->size - offset, overlap = FB_MIN(FB_MIN(offset, size), MAX_OVERLAP_BYTES);
    while (overlap > 0 && memcmp(start - overlap, start, overlap) != 0) overlap--;
    memmove(start - overlap, start, size);
    bytes->size -= overlap;
    return offset - overlap;
}

/* Coverage is the last channel of both gray and RGBA pages. */
static const uint8_t *get_coverage_row(const fb_image *image, int32_t y) {
    return fb_image_get_texel(image, 0, y) + image->channels - 1;
}

/* The part of image whose quantised coverage is not 0. Its width is 0 if there is none. */
static fb_image crop_to_ink(const fb_image *image, const uint8_t levels[256], fb_box *box) {
    int32_t left = image->width, right = 0, top = image->height, bottom = 0;
    size_t step = (size_t)image->channels;
    for (int32_t y = 0; y < image->height; y++) {
        const uint8_t *row = get_coverage_row(image, y);
        int32_t start = 0, end = image->width;
        while (start < end && !levels[row[(size_t)start * step]]) start++;
        if (start == end) continue;
        while (!levels[row[(size_t)(end - 1) * step]]) end--;
        left = FB_MIN(left, start);
        right = FB_MAX(right, end);
        top = FB_MIN(top, y);
        bottom = y + 1;
    }
    if (bottom == 0) return (fb_image){0};
    *box = (fb_box){box->left + left, box->top - top, right - left, bottom - top};
    return fb_image_get_view(image, left, top, box->width, box->height);
}

static bool encode_glyph(const fb_atlas_data *atlas, const fb_placement *placement, const uint8_t levels[256],
                         fb_lvgl_glyph *glyph, fb_lvgl_bitmaps *bitmaps) {
    fb_box box = placement->box;
    if (box.width == 0 || box.height == 0) return true;
    fb_image view =
        fb_image_get_view(&atlas->pages[placement->page].image, placement->x, placement->y, box.width, box.height);
    fb_image ink = crop_to_ink(&view, levels, &box);
    if (ink.width == 0) return true;
    uint8_t *pixels = calloc((size_t)ink.width, (size_t)ink.height), *next = pixels;
    if (!pixels) return false;
    for (int32_t y = 0; y < ink.height; y++) {
        const uint8_t *coverage = get_coverage_row(&ink, y);
        for (int32_t x = 0; x < ink.width; x++, coverage += ink.channels) *next++ = levels[*coverage];
    }
    size_t offset = bitmaps->bytes.size;
    encode_pixels(pixels, box, bitmaps);
    *glyph = (fb_lvgl_glyph){box, overlap_previous_bytes(&bitmaps->bytes, offset)};
    free(pixels);
    return true;
}

static bool encode_strike(const fb_baked_font *font, const fb_strike *strike, fb_lvgl_encoding encoding,
                          fb_lvgl_bitmaps *bitmaps) {
    const fb_repertoire *repertoire = &font->repertoire;
    *bitmaps = (fb_lvgl_bitmaps){.bits_per_pixel = fb_get_lvgl_bpp(&font->params->atlas),
                                 .encoding = encoding,
                                 .glyphs = fb_allocate(repertoire->glyphs.count, sizeof *bitmaps->glyphs)};
    /* Truncated as in lv_font_conv. Rounding would keep fainter edges, which make the data about 1% larger. */
    uint8_t levels[256];
    for (int coverage = 0; coverage < 256; coverage++)
        levels[coverage] = (uint8_t)(coverage >> (8 - bitmaps->bits_per_pixel));
    bool ok = bitmaps->glyphs != NULL;
    for (size_t i = 0; ok && i < repertoire->characters.count; i++) {
        uint32_t index = repertoire->characters.items[i].glyph;
        if (bitmaps->glyphs[index].box.width == 0) /* Characters that share a glyph share its bitmap. */
            ok = encode_glyph(font->atlas, &strike->glyphs[index], levels, &bitmaps->glyphs[index], bitmaps);
    }
    /* Before 9.6, LVGL's decoder reads one byte past the data. C also has no empty arrays. */
    if (encoding != FB_LVGL_PLAIN || bitmaps->bytes.size == 0) fb_buffer_append(&bitmaps->bytes, "", 1);
    return ok && !bitmaps->bytes.failed;
}

bool fb_lvgl_encode_bitmaps(const fb_baked_font *font, const fb_strike *strike, fb_lvgl_bitmaps *bitmaps) {
    bool ok = encode_strike(font, strike, FB_LVGL_PLAIN, bitmaps);
    if (!font->params->atlas.lvgl.compress) return ok;
    for (int encoding = FB_LVGL_RLE_OF_ROW_XOR; ok && encoding <= FB_LVGL_RLE; encoding++) {
        fb_lvgl_bitmaps candidate = {0};
        ok = encode_strike(font, strike, (fb_lvgl_encoding)encoding, &candidate);
        fb_lvgl_bitmaps larger = candidate;
        if (candidate.bytes.size < bitmaps->bytes.size) {
            larger = *bitmaps;
            *bitmaps = candidate;
        }
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): each candidate has its own buffer. */
        free(larger.bytes.data);
        free(larger.glyphs);
    }
    return ok;
}
