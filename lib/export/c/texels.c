/* The pages of the `c` format as one array. */
#include "base/error.h"
#include "export/c/header.h"
#include "export/c/source.h"
#include "export/export.h"
#include "export/n64_texels.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>

/* Each size's header is self-contained, so it repeats the pages of all sizes. This limits that quadratic growth. */
enum { MAX_REPEATED_TEXELS_MIB = 64 };

int32_t fb_c_get_row_bytes(const fb_params *params, int32_t width) {
    if (fb_params_has_format(params, FB_FORMAT_N64)) return fb_get_n64_row_bytes(params->resolved.pixels, width);
    return width * params->resolved.channels;
}

static fb_code check_length(double length, fb_error *err) {
    if (length <= (double)FB_MAX_FILE_BYTES) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/formats",
                   "the c header would take at least %.0f MiB, past the limit of %zu MiB a file; bake fewer or smaller "
                   "glyphs on smaller pages, choose pixels gray, or leave c out",
                   length / (1 << 20), FB_MAX_FILE_BYTES >> 20);
}

fb_code fb_check_c(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    const fb_resolved *resolved = &font->params->resolved;
    if (fb_params_has_format(font->params, FB_FORMAT_N64)) return FB_OK; /* Its own limits are far lower. */
    double area = 0, page_area = (double)resolved->page.size[0] * resolved->page.size[1];
    for (const fb_placement *glyph = strike->glyphs; glyph < strike->glyphs + font->repertoire.glyphs.count; glyph++)
        area += (double)glyph->box.width * glyph->box.height;
    return check_length(FB_MAX(area, page_area) * resolved->channels * FB_C_MIN_LITERAL_LENGTH, err);
}

fb_code fb_check_c_pages(const fb_baked_font *font, fb_error *err) {
    double size = (double)fb_c_get_row_bytes(font->params, font->atlas->page_width) * font->atlas->page_height *
                  font->atlas->page_count;
    double total_mib = size * (double)fb_count_all_strikes(font) / (1 << 20);
    if (fb_count_all_strikes(font) == 1 || total_mib <= MAX_REPEATED_TEXELS_MIB)
        return check_length(size * FB_C_MIN_LITERAL_LENGTH, err);
    return fb_fail(err, FB_LIMIT, "/formats",
                   "each c header holds the pages of all %zu sizes%s, %.0f MiB of texels in all, past the limit of %d "
                   "MiB; bake each size by itself, choose pixels gray, or leave c out",
                   font->strike_count, font->layered ? " and their layers" : "", ceil(total_mib),
                   MAX_REPEATED_TEXELS_MIB);
}

static fb_code write_array(const fb_buffer *texels, uint32_t checksum, fb_buffer *out, fb_error *err) {
    size_t length = fb_c_measure_bytes(texels->data, texels->size);
    fb_code code = check_length((double)length, err);
    if (code != FB_OK) return code;
    fb_buffer_format(out,
                     "#ifndef FONTBAKE_TEXELS_%08X\n#define FONTBAKE_TEXELS_%08X\n"
                     "static const union { uint8_t bytes[%zu]; uint64_t alignment; } fontbake_texels_%08x = {{\n",
                     checksum, checksum, texels->size, checksum);
    fb_c_append_bytes(texels->data, texels->size, out);
    fb_buffer_append_text(out, "}};\n#endif\n");
    return FB_OK;
}

static void append_page(const fb_params *params, const fb_image *page, fb_buffer *texels) {
    if (fb_params_has_format(params, FB_FORMAT_N64)) {
        fb_append_n64_texels(params, page, texels);
        return;
    }
    for (int32_t y = 0; y < page->height; y++)
        fb_buffer_append(texels, fb_image_get_texel(page, 0, y), (size_t)fb_c_get_row_bytes(params, page->width));
}

fb_code fb_c_write_texels(const fb_baked_font *font, fb_buffer *out, uint32_t *checksum, fb_error *err) {
    fb_buffer texels = {0};
    for (int32_t i = 0; i < font->atlas->page_count; i++)
        append_page(font->params, &font->atlas->pages[i].image, &texels);
    *checksum = libdeflate_crc32(0, texels.data, texels.size);
    fb_code code = texels.failed ? fb_fail_memory(err) : write_array(&texels, *checksum, out, err);
    free(texels.data);
    return code;
}
