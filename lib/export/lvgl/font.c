/* The `lvgl` format: one size of a font as a C file for LVGL 9. The only text that it takes from the user is the
 * file's stem, which is an identifier. */
#include "base/error.h"
#include "export/c/source.h"
#include "export/export.h"
#include "export/lvgl/lvgl.h"
#include "export/record.h"
#include "targets/bmfont.h"

#include <stdlib.h>

/* The limits of a glyph record without LV_FONT_FMT_TXT_LARGE, besides those of its 8-bit members. */
enum { MAX_NARROW_OFFSET = (1 << 20) - 1, MAX_NARROW_ADVANCE = (1 << 12) - 1 };
enum { LV_SYMBOL_DUMMY = 0xf8ff };

/* LVGL's underline_position is the top edge. */
static double get_underline_top(const fb_strike *strike) {
    return (strike->face.underline_y + strike->face.underline_thickness / 2) * strike->size_px;
}

static double get_underline_thickness(const fb_strike *strike) {
    return fmax(1, strike->face.underline_thickness * strike->size_px);
}

static fb_code check_character(const fb_baked_font *font, const fb_strike *strike, fb_character character,
                               fb_error *err) {
    const fb_placement *glyph = &strike->glyphs[character.glyph];
    if (glyph->colored)
        return fb_fail(
            err, FB_INVALID, "/charset",
            "%s is a colour glyph, and an LVGL font holds only alpha; leave it out, or use a monochrome font",
            fb_get_glyph_label(&font->repertoire, character.glyph).text);
    const fb_record_field advance = {
        "advance",   floor(fb_lvgl_get_advance(strike, character.glyph) / (double)FB_LVGL_SUBPIXELS),
        0,           UINT16_MAX - 1,
        "/tracking", "change tracking, or leave the glyph out"};
    return fb_check_record_fields(font, strike, FB_FORMAT_LVGL, &character, &advance, 1, err);
}

fb_code fb_check_lvgl(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    const fb_record_field fields[] = {
        {"a character count of", (double)font->repertoire.characters.count, 0, UINT16_MAX, "/charset", "bake fewer"},
        {"underline position", get_underline_top(strike), INT8_MIN, INT8_MAX, "/size", "lower the size"},
        {"underline thickness", get_underline_thickness(strike), 0, INT8_MAX, "/size", "lower the size"},
    };
    fb_code code = fb_check_record_fields(font, strike, FB_FORMAT_LVGL, NULL, fields, FB_COUNT_OF(fields), err);
    for (size_t i = 0; code == FB_OK && i < font->repertoire.characters.count; i++)
        code = check_character(font, strike, font->repertoire.characters.items[i], err);
    return code;
}

static bool fits_int8(int32_t value) { return value >= INT8_MIN && value <= INT8_MAX; }

static bool needs_wide_records(const fb_baked_font *font, const fb_strike *strike, const fb_lvgl_bitmaps *bitmaps) {
    for (size_t i = 0; i < font->repertoire.characters.count; i++) {
        uint32_t index = font->repertoire.characters.items[i].glyph;
        fb_box box = bitmaps->glyphs[index].box;
        if (bitmaps->glyphs[index].offset > MAX_NARROW_OFFSET ||
            fb_lvgl_get_advance(strike, index) > MAX_NARROW_ADVANCE || box.width > UINT8_MAX ||
            box.height > UINT8_MAX || !fits_int8(box.left) || !fits_int8(box.top - box.height))
            return true;
    }
    return false;
}

/* Without the option, LVGL would compile the font and then draw it wrongly or not at all. */
static void write_option_check(const char *identifier, const char *option, const char *cause, fb_buffer *out) {
    fb_buffer_format(out, "\n#if !%s\n#error \"%s_font %s: set %s to 1 in lv_conf.h\"\n#endif\n", option, identifier,
                     cause, option);
}

static void write_glyph_records(const fb_baked_font *font, const fb_strike *strike, const fb_lvgl_bitmaps *bitmaps,
                                fb_buffer *out) {
    fb_buffer_append_text(out, "\n/* bitmap_index, adv_w, box_w, box_h, ofs_x, ofs_y */\n"
                               "static const lv_font_fmt_txt_glyph_dsc_t glyph_dsc[] = {\n    {0, 0, 0, 0, 0, 0},\n");
    for (size_t i = 0; i < font->repertoire.characters.count; i++) {
        fb_character character = font->repertoire.characters.items[i];
        const fb_lvgl_glyph *glyph = &bitmaps->glyphs[character.glyph];
        fb_buffer_format(out, "    {%zu, %d, %d, %d, %d, %d}, /* U+%04X */\n", glyph->offset,
                         fb_lvgl_get_advance(strike, character.glyph), glyph->box.width, glyph->box.height,
                         glyph->box.left, glyph->box.top - glyph->box.height, character.codepoint);
    }
    fb_buffer_append_text(out, "};\n");
}

/* LVGL skips the lines outside the area that it redraws, so the line is enlarged to contain all ink, unless the
 * parameters set it. */
static void write_line_metrics(const fb_baked_font *font, const fb_strike *strike, const fb_lvgl_bitmaps *bitmaps,
                               fb_buffer *out) {
    const fb_font_style *style = &font->params->style;
    int32_t ascent = (int32_t)fb_bm_get_base(strike);
    int32_t descent = (int32_t)lround(strike->face.line_height * strike->size_px) - ascent;
    for (size_t i = 0; style->line_height == 0 && i < font->repertoire.glyphs.count; i++) {
        fb_box box = bitmaps->glyphs[i].box;
        if (style->base < 0) ascent = FB_MAX(ascent, box.top);
        descent = FB_MAX(descent, box.height - box.top);
    }
    const fb_character *letter_x = fb_find_character(&font->repertoire, 'x');
    long cap_height = lround(strike->cap_height_px);
    fb_buffer_format(out,
                     "    .line_height = %d,\n    .base_line = %d,\n"
                     "#if LVGL_VERSION_MAJOR > 9 || LVGL_VERSION_MINOR >= 6\n"
                     "    .cap_height = %ld,\n    .x_height = %ld,\n#endif\n"
                     "    .underline_position = %ld,\n    .underline_thickness = %ld,\n",
                     ascent + descent, descent, cap_height,
                     letter_x ? bitmaps->glyphs[letter_x->glyph].box.top : cap_height,
                     lround(get_underline_top(strike)), lround(get_underline_thickness(strike)));
}

static void write_source(const fb_baked_font *font, const fb_strike *strike, const fb_lvgl_bitmaps *bitmaps,
                         fb_buffer *out) {
    char identifier[sizeof strike->stem];
    fb_c_format_identifier(strike->stem, false, identifier);
    fb_buffer_format(out,
                     "/* A font for LVGL 9, baked by fontbake. To use it:\n *\n *     LV_FONT_DECLARE(%s_font)\n"
                     " *     lv_obj_set_style_text_font(label, &%s_font, 0);\n */\n"
                     "#if !defined(LV_LVGL_H_INCLUDE_SIMPLE) && defined(__has_include)\n"
                     "#if __has_include(\"lvgl.h\")\n#define LV_LVGL_H_INCLUDE_SIMPLE\n#endif\n#endif\n\n"
                     "#ifdef LV_LVGL_H_INCLUDE_SIMPLE\n#include \"lvgl.h\"\n#else\n#include \"lvgl/lvgl.h\"\n#endif\n",
                     identifier, identifier);
    if (bitmaps->encoding != FB_LVGL_PLAIN)
        write_option_check(identifier, "LV_USE_FONT_COMPRESSED", "is compressed", out);
    if (needs_wide_records(font, strike, bitmaps))
        write_option_check(identifier, "LV_FONT_FMT_TXT_LARGE", "has large glyphs or over 1 MiB of bitmaps", out);
    if (bitmaps->bits_per_pixel == 8)
        fb_buffer_format(out,
                         "\n#if LVGL_VERSION_MAJOR == 9 && LVGL_VERSION_MINOR < 3\n"
                         "#error \"%s_font has 8 bits a pixel, which needs LVGL 9.3 or later\"\n#endif\n",
                         identifier);
    fb_buffer_append_text(out, "\nstatic LV_ATTRIBUTE_LARGE_CONST const uint8_t glyph_bitmap[] = {\n");
    fb_c_append_bytes(bitmaps->bytes.data, bitmaps->bytes.size, out);
    fb_buffer_append_text(out, "};\n");
    write_glyph_records(font, strike, bitmaps, out);
    size_t cmap_count = fb_lvgl_write_cmaps(&font->repertoire, out);
    fb_lvgl_kerning kerning = fb_lvgl_write_kerning(font, strike, out);
    fb_buffer_format(out,
                     "\nstatic const lv_font_fmt_txt_dsc_t font_dsc = {\n"
                     "    .glyph_bitmap = glyph_bitmap,\n    .glyph_dsc = glyph_dsc,\n    .cmaps = %s,\n"
                     "    .kern_dsc = %s,\n    .kern_scale = %d,\n    .cmap_num = %zu,\n    .bpp = %d,\n"
                     "    .kern_classes = %d,\n    .bitmap_format = %d,\n};\n",
                     cmap_count ? "cmaps" : "NULL", kerning.scale ? "&kerning" : "NULL", kerning.scale, cmap_count,
                     bitmaps->bits_per_pixel, kerning.has_classes, (int)bitmaps->encoding);
    fb_buffer_format(out,
                     "\nconst lv_font_t %s_font = {\n    .dsc = &font_dsc,\n"
                     "    .get_glyph_dsc = lv_font_get_glyph_dsc_fmt_txt,\n"
                     "    .get_glyph_bitmap = lv_font_get_bitmap_fmt_txt,\n",
                     identifier);
    write_line_metrics(font, strike, bitmaps, out);
    fb_buffer_append_text(out, "};\n");
}

fb_code fb_write_lvgl(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    fb_code code = fb_check_lvgl(font, strike, err); /* Preshaping has added characters since the first check. */
    if (code != FB_OK) return code;
    if (fb_is_preshaping(font->params) && fb_find_character(&font->repertoire, LV_SYMBOL_DUMMY))
        return fb_fail(err, FB_LIMIT, "/strings",
                       "the preshaped font includes U+F8FF, which LVGL never draws; leave that character out, or bake "
                       "fewer strings or languages in one font");
    fb_lvgl_bitmaps bitmaps;
    if (fb_lvgl_encode_bitmaps(font, strike, &bitmaps))
        write_source(font, strike, &bitmaps, out);
    else
        code = fb_fail_memory(err);
    free(bitmaps.bytes.data);
    free(bitmaps.glyphs);
    return code;
}
