/* BMFont's binary form, version 3: little-endian blocks, each led by its type and length. */
#include "export/bmfont/records.h"
#include "export/export.h"
#include "export/record.h"

#include <math.h>

enum { BLOCK_INFO = 1, BLOCK_COMMON, BLOCK_PAGES, BLOCK_CHARS, BLOCK_KERNINGS };
enum { INFO_BYTES = 14, COMMON_BYTES = 15, CHAR_BYTES = 20, KERNING_BYTES = 10 };

/* The format counts bits from the top. Early versions of Godot 4 count from the bottom, so "unicode" is set twice. */
enum { FLAG_SMOOTH = 0x80, FLAG_UNICODE = 0x40 | 0x02, FLAG_ITALIC = 0x20, FLAG_BOLD = 0x10 };

static const char size_suggestion[] = "lower the size, or choose fnt";

static fb_code check_header(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    fb_bm_header header = fb_bm_get_header(font, strike);
    int32_t padding = 0;
    for (int side = 0; side < 4; side++) padding = FB_MAX(padding, header.padding[side]);
    const fb_record_field fields[] = {
        {"padding", padding, 0, UINT8_MAX, "/padding", "reduce the padding, range or effects, or choose fnt"},
        {"spacing", header.spacing, 0, UINT8_MAX, "/spacing", "lower it, or choose fnt"},
        {"lineHeight", header.line_height, 0, UINT16_MAX, "/size", size_suggestion},
        {"base", header.base, 0, UINT16_MAX, "/size", size_suggestion},
    };
    return fb_check_record_fields(font, strike, FB_FORMAT_FNT_BINARY, NULL, fields, FB_COUNT_OF(fields), err);
}

static fb_code check_char(const fb_baked_font *font, const fb_strike *strike, size_t index, fb_error *err) {
    fb_character character = fb_get_record(&font->repertoire, index);
    fb_bm_char record = fb_bm_get_char(font, strike, index);
    const fb_record_field fields[] = {
        {"xoffset", record.xoffset, INT16_MIN, INT16_MAX, "/size", size_suggestion},
        {"yoffset", record.yoffset, INT16_MIN, INT16_MAX, "/size", size_suggestion},
        {"xadvance", record.xadvance, INT16_MIN, INT16_MAX, "/size", size_suggestion},
    };
    return fb_check_record_fields(font, strike, FB_FORMAT_FNT_BINARY, &character, fields, FB_COUNT_OF(fields), err);
}

fb_code fb_check_fnt_binary(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    fb_code code = check_header(font, strike, err);
    for (size_t i = 0; code == FB_OK && i < fb_bm_count_chars(font); i++) code = check_char(font, strike, i, err);
    return code;
}

static fb_code check_kernings(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < font->kerning.count; i++) {
        fb_bm_kerning pair = fb_bm_get_kerning(font, strike, i);
        const fb_character *character = &font->repertoire.characters.items[font->kerning.items[i].first];
        const fb_record_field amount = {"a kerning amount of", pair.amount, INT16_MIN, INT16_MAX, "/size",
                                        size_suggestion};
        code = fb_check_record_fields(font, strike, FB_FORMAT_FNT_BINARY, character, &amount, 1, err);
    }
    return code;
}

/* Kerning is checked here, so that the size search does not repeat the check for each candidate size. */
fb_code fb_check_fnt_binary_pages(const fb_baked_font *font, fb_error *err) {
    const fb_record_field pages = {
        "a page count of", font->atlas->page_count, 1, UINT8_MAX + 1, "/page", "make the pages larger, or choose fnt"};
    fb_code code = fb_check_record_fields(font, font->strikes, FB_FORMAT_FNT_BINARY, NULL, &pages, 1, err);
    for (size_t i = 0; code == FB_OK && i < fb_count_all_strikes(font); i++)
        code = check_kernings(font, &font->strikes[i], err);
    return code;
}

static void open_block(fb_buffer *out, int type, size_t size) {
    fb_put_little_endian(out, type, 1);
    fb_put_little_endian(out, (int64_t)size, 4);
}

static void write_info(const fb_bm_header *header, fb_buffer *out) {
    size_t face_size = strlen(header->face) + 1;
    int flags = FLAG_UNICODE | header->smooth * FLAG_SMOOTH | header->italic * FLAG_ITALIC | header->bold * FLAG_BOLD;
    open_block(out, BLOCK_INFO, INFO_BYTES + face_size);
    fb_put_little_endian(out, lround(header->size), 2);
    fb_put_little_endian(out, flags, 1);
    fb_put_little_endian(out, 0, 1);   /* charset */
    fb_put_little_endian(out, 100, 2); /* stretchH */
    fb_put_little_endian(out, 1, 1);   /* aa */
    for (int side = 0; side < 4; side++) fb_put_little_endian(out, header->padding[side], 1);
    for (int axis = 0; axis < 2; axis++) fb_put_little_endian(out, header->spacing, 1);
    fb_put_little_endian(out, header->outline, 1); /* No more than the padding, so it fits. */
    fb_buffer_append(out, header->face, face_size);
}

static void write_common(const fb_baked_font *font, const fb_bm_header *header, fb_buffer *out) {
    open_block(out, BLOCK_COMMON, COMMON_BYTES);
    fb_put_little_endian(out, lround(header->line_height), 2);
    fb_put_little_endian(out, header->base, 2);
    fb_put_little_endian(out, font->atlas->page_width, 2);
    fb_put_little_endian(out, font->atlas->page_height, 2);
    fb_put_little_endian(out, font->atlas->page_count, 2);
    fb_put_little_endian(out, 0, 1); /* packed */
    fb_put_little_endian(out, header->alpha, 1);
    for (int channel = 0; channel < 3; channel++) fb_put_little_endian(out, header->color, 1);
}

static void write_pages(const fb_baked_font *font, fb_buffer *out) {
    size_t name_size = strlen(font->atlas->pages[0].name) + 1; /* The same for every page. */
    open_block(out, BLOCK_PAGES, name_size * (size_t)font->atlas->page_count);
    for (int32_t i = 0; i < font->atlas->page_count; i++) fb_buffer_append(out, font->atlas->pages[i].name, name_size);
}

static void write_chars(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    size_t count = fb_bm_count_chars(font);
    open_block(out, BLOCK_CHARS, count * CHAR_BYTES);
    for (size_t i = 0; i < count; i++) {
        fb_bm_char record = fb_bm_get_char(font, strike, i);
        const int64_t shorts[] = {record.x,       record.y,       record.width,           record.height,
                                  record.xoffset, record.yoffset, lround(record.xadvance)};
        fb_put_little_endian(out, record.id, 4);
        for (size_t field = 0; field < FB_COUNT_OF(shorts); field++) fb_put_little_endian(out, shorts[field], 2);
        fb_put_little_endian(out, record.page, 1);
        fb_put_little_endian(out, FB_BM_ALL_CHANNELS, 1);
    }
}

static void write_kernings(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    size_t count = fb_bm_count_nonzero_kernings(font, strike);
    if (count > 0) open_block(out, BLOCK_KERNINGS, count * KERNING_BYTES);
    for (size_t i = 0; i < font->kerning.count; i++) {
        fb_bm_kerning pair = fb_bm_get_kerning(font, strike, i);
        if (round(pair.amount) == 0) continue;
        fb_put_little_endian(out, pair.first, 4);
        fb_put_little_endian(out, pair.second, 4);
        fb_put_little_endian(out, lround(pair.amount), 2);
    }
}

fb_code fb_write_fnt_binary(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    fb_bm_header header = fb_bm_get_header(font, strike);
    fb_buffer_append_text(out, "BMF\3");
    write_info(&header, out);
    write_common(font, &header, out);
    write_pages(font, out);
    write_chars(font, strike, out);
    write_kernings(font, strike, out);
    return FB_OK;
}
