/* The `n64` format: big-endian records that a Nintendo 64 game uses in place. docs/reference/formats.md has the layout.
 */
#include "base/error.h"
#include "export/export.h"
#include "export/n64_texels.h"
#include "export/record.h"

#include <math.h>

enum { TEXTURE_HEADER_BYTES = 4, TEXEL_ALIGNMENT = 8 };

typedef fb_code check_glyph_fn(const fb_baked_font *font, const fb_strike *strike, fb_character record, fb_error *err);

static fb_code check_glyphs(const fb_baked_font *font, const fb_strike *strike, check_glyph_fn *check, fb_error *err) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < fb_count_records(&font->repertoire); i++)
        code = check(font, strike, fb_get_record(&font->repertoire, i), err);
    return code;
}

static fb_code check_metrics(const fb_baked_font *font, const fb_strike *strike, fb_character record, fb_error *err) {
    static const char suggestion[] = "lower the size (\"fit\" finds the largest), or leave the glyph out";
    if (record.codepoint != FB_NO_CODEPOINT && record.codepoint > UINT16_MAX)
        return fb_fail(err, FB_LIMIT, "/charset",
                       "U+%04X is past U+FFFF, the last code point that the n64 format holds; leave it out",
                       record.codepoint);
    const fb_placement *glyph = &strike->glyphs[record.glyph];
    const fb_record_field fields[] = {
        {"width", glyph->box.width, 0, UINT8_MAX, "/size", suggestion},
        {"height", glyph->box.height, 0, UINT8_MAX, "/size", suggestion},
        {"x offset", glyph->box.left, INT8_MIN, INT8_MAX, "/size", suggestion},
        {"y offset", -glyph->box.top, INT8_MIN, INT8_MAX, "/size", suggestion},
        {"advance", glyph->advance_em * strike->size_px, 0, UINT8_MAX, "/size", suggestion},
    };
    return fb_check_record_fields(font, strike, FB_FORMAT_N64, &record, fields, FB_COUNT_OF(fields), err);
}

static fb_code check_position(const fb_baked_font *font, const fb_strike *strike, fb_character record, fb_error *err) {
    static const char suggestion[] = "choose a page.size of at most 256 a side";
    const fb_placement *glyph = &strike->glyphs[record.glyph];
    const fb_record_field fields[] = {
        {"texture x", glyph->x, 0, UINT8_MAX, "/page/size", suggestion},
        {"texture y", glyph->y, 0, UINT8_MAX, "/page/size", suggestion},
    };
    return fb_check_record_fields(font, strike, FB_FORMAT_N64, &record, fields, FB_COUNT_OF(fields), err);
}

/* The character count always fits in 16 bits, because surrogates are excluded. */
fb_code fb_check_n64(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    const fb_record_field glyphs = {
        "a glyph count of", (double)font->repertoire.glyphs.count, 0, UINT16_MAX, "/charset", "bake fewer"};
    fb_code code = check_glyphs(font, strike, check_metrics, err);
    return code == FB_OK ? fb_check_record_fields(font, strike, FB_FORMAT_N64, NULL, &glyphs, 1, err) : code;
}

fb_code fb_check_n64_pages(const fb_baked_font *font, fb_error *err) {
    static const char suggestion[] = "bake fewer characters or sizes, lower the size, or choose pixels with fewer bits";
    const fb_record_field textures = {
        "a texture count of", font->atlas->page_count, 1, UINT8_MAX + 1, "/charset", suggestion};
    fb_code code = fb_check_record_fields(font, font->strikes, FB_FORMAT_N64, NULL, &textures, 1, err);
    for (size_t i = 0; code == FB_OK && i < fb_count_all_strikes(font); i++)
        code = check_glyphs(font, &font->strikes[i], check_position, err);
    return code;
}

static void write_glyph(const fb_strike *strike, size_t index, fb_buffer *out) {
    const fb_placement *glyph = &strike->glyphs[index];
    const int64_t fields[] = {
        glyph->box.width, glyph->box.height, glyph->box.left, -glyph->box.top,
        glyph->x,         glyph->y,          glyph->page,     lround(glyph->advance_em * strike->size_px)};
    for (size_t i = 0; i < FB_COUNT_OF(fields); i++) fb_put_big_endian(out, fields[i], 1);
}

/* The missing-glyph box is written first, so that a failed lookup can return index 0. */
static void write_tables(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    const fb_repertoire *repertoire = &font->repertoire;
    bool notdef = font->params->style.notdef;
    fb_put_big_endian(out, (int64_t)repertoire->characters.count, 2);
    fb_put_big_endian(out, (int64_t)repertoire->glyphs.count, 2);
    fb_put_big_endian(out, font->atlas->page_count, 2);
    for (size_t i = 0; i < repertoire->characters.count; i++) {
        fb_character character = repertoire->characters.items[i];
        fb_put_big_endian(out, character.codepoint, 2);
        fb_put_big_endian(out, character.glyph + (notdef && character.glyph < repertoire->unmapped_start), 2);
    }
    if (notdef) write_glyph(strike, repertoire->unmapped_start, out);
    for (size_t i = 0; i < repertoire->glyphs.count; i++)
        if (!notdef || i != repertoire->unmapped_start) write_glyph(strike, i, out);
}

static void write_texture(const fb_baked_font *font, const fb_image *page, fb_buffer *out) {
    while (!out->failed && (out->size + TEXTURE_HEADER_BYTES) % TEXEL_ALIGNMENT) fb_put_big_endian(out, 0, 1);
    fb_put_big_endian(out, page->width, 2);
    fb_put_big_endian(out, page->height, 2);
    fb_append_n64_texels(font->params, page, out);
}

fb_code fb_write_n64(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    write_tables(font, strike, out);
    for (int32_t i = 0; i < font->atlas->page_count; i++) write_texture(font, &font->atlas->pages[i].image, out);
    return FB_OK;
}
