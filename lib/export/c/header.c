/* The `c` format: the whole atlas as a header that is both C99 and C++. */
#include "export/c/header.h"

#include "export/c/source.h"
#include "export/export.h"
#include "export/record.h"

#include <math.h>

typedef struct writer {
    const fb_baked_font *font;
    const fb_strike *strike;
    fb_buffer *out;
    char prefix[FB_FILE_NAME_SIZE], macro[FB_FILE_NAME_SIZE]; /* The stem as an identifier, and that in capitals. */
    uint32_t checksum;
    size_t pair_count;
} writer;

/* Octal escapes end after three digits, whatever follows. '?' could start a trigraph. */
static void write_string(const char *text, fb_buffer *out) {
    fb_buffer_append_text(out, "\"");
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++)
        fb_buffer_format(out, *byte < ' ' || *byte > '~' || strchr("\"\\?", *byte) ? "\\%03o" : "%c", *byte);
    fb_buffer_append_text(out, "\"");
}

static void write_float(double value, fb_buffer *out) {
    char text[FB_NUMBER_TEXT_SIZE];
    fb_format_number(value, text);
    fb_buffer_append_text(out, ", ");
    fb_buffer_append_text(out, text);
    fb_buffer_append_text(out, strchr(text, '.') ? "f" : ".0f");
}

/* Rounds to four decimals, or to an integer with the n64 format, whose advances are integers. */
static double convert_to_pixels(const writer *self, double length_em) {
    double steps = fb_params_has_format(self->font->params, FB_FORMAT_N64) ? 1 : 1e4;
    return round(length_em * self->strike->size_px * steps) / steps;
}

/* C has no empty arrays, so this table and the next end in a row of zeros that is not counted. */
static void write_glyphs(const writer *self) {
    fb_buffer_format(self->out, "\nstatic const fontbake_glyph %s_glyphs[] = {\n", self->prefix);
    for (size_t i = 0; i < fb_count_coded_records(&self->font->repertoire); i++) {
        fb_character record = fb_get_coded_record(&self->font->repertoire, i);
        const fb_placement *glyph = &self->strike->glyphs[record.glyph];
        const int32_t fields[] = {glyph->x,        glyph->y,        glyph->box.width, glyph->box.height,
                                  glyph->box.left, -glyph->box.top, glyph->page};
        fb_buffer_append_field(self->out, "    {", fb_get_record_code(self->font, record));
        for (size_t field = 0; field < FB_COUNT_OF(fields); field++)
            fb_buffer_append_field(self->out, ", ", fields[field]);
        write_float(convert_to_pixels(self, glyph->advance_em), self->out);
        fb_buffer_append_text(self->out, "},\n");
    }
    fb_buffer_append_text(self->out, "    {0, 0, 0, 0, 0, 0, 0, 0, 0.0f}\n};\n");
}

static void write_pairs(writer *self) {
    const fb_baked_font *font = self->font;
    const fb_character *characters = font->repertoire.characters.items;
    fb_buffer_format(self->out, "\nstatic const fontbake_pair %s_pairs[] = {\n", self->prefix);
    for (size_t i = 0; i < font->kerning.count; i++) {
        const fb_kerning_pair *pair = &font->kerning.items[i];
        double amount = convert_to_pixels(self, fb_get_kerning_em(font, pair));
        if (amount == 0) continue;
        fb_buffer_append_field(self->out, "    {", characters[pair->first].codepoint);
        fb_buffer_append_field(self->out, ", ", characters[pair->second].codepoint);
        write_float(amount, self->out);
        fb_buffer_append_text(self->out, "},\n");
        self->pair_count++;
    }
    fb_buffer_append_text(self->out, "    {0, 0, 0.0f}\n};\n");
}

/* Macros and a separate kerning function, so that a game that loads its glyphs elsewhere links no texels. */
static void write_metrics(const writer *self) {
    const fb_face_info *face = &self->strike->face;
    fb_pixels pixels = self->font->params->resolved.pixels;
    double size = self->strike->size_px;
    char format[16];
    const char *field_format = self->font->params->atlas.type == FB_TYPE_MSDF ? "rgb" : "rgba";
    fb_c_format_identifier(pixels == FB_PIXELS_UNSET ? field_format : fb_get_pixels_name(pixels), true, format);
    fb_buffer_format(self->out, "\n#define %s_LINE_HEIGHT (%ld)\n", self->macro, lround(face->line_height * size));
    fb_buffer_format(self->out, "#define %s_ASCENT (%ld)\n", self->macro, lround(face->ascender * size));
    fb_buffer_format(self->out, "#define %s_DESCENT (%ld)\n", self->macro, lround(-face->descender * size));
    fb_buffer_format(self->out, "#define %s_PIXEL_FORMAT FONTBAKE_%s\n", self->macro, format);
    fb_buffer_format(self->out,
                     "\nstatic inline float %s_kerning(uint32_t first, uint32_t second) {\n"
                     "    return fontbake_search(%s_pairs, %zu, first, second);\n}\n",
                     self->prefix, self->prefix, self->pair_count);
}

static void write_font(const writer *self) {
    const fb_baked_font *font = self->font;
    fb_buffer *out = self->out;
    fb_buffer_format(out, "\nstatic inline const fontbake_atlas *%s_font(void) {\n", self->prefix);
    fb_buffer_append_text(out, "    static const fontbake_atlas fontbake_this = {\n        ");
    write_string(font->faces[0].name, out);
    write_float(self->strike->size_px, out);
    write_float(fb_type_is_field(font->params->atlas.type) ? font->params->atlas.range : 0, out);
    fb_buffer_format(out, ",\n        %s_LINE_HEIGHT, %s_ASCENT, %s_DESCENT, %s_PIXEL_FORMAT,\n", self->macro,
                     self->macro, self->macro, self->macro);
    fb_buffer_format(out, "        %d, %d, %d, %d,\n        %zu, %zu, %zu,\n", font->atlas->page_width,
                     font->atlas->page_height, font->atlas->page_count,
                     fb_c_get_row_bytes(font->params, font->atlas->page_width), font->repertoire.characters.count,
                     fb_count_coded_records(&font->repertoire), self->pair_count);
    fb_buffer_format(out, "        fontbake_texels_%08x.bytes, %s_glyphs, %s_pairs\n    };\n", self->checksum,
                     self->prefix, self->prefix);
    fb_buffer_append_text(out, "    return &fontbake_this;\n}\n");
}

fb_code fb_write_c(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    writer self = {.font = font, .strike = strike, .out = out};
    fb_c_format_identifier(strike->stem, false, self.prefix);
    fb_c_format_identifier(strike->stem, true, self.macro);
    fb_buffer_format(out, "/* A font atlas, baked by fontbake. Start from %s_font(), at the end of the file. */\n%s\n",
                     self.prefix, fb_c_prelude);
    fb_code code = fb_c_write_texels(font, out, &self.checksum, err);
    if (code != FB_OK) return code;
    /* The guard includes the checksum, so two different fonts with one name cause a compile error instead of one being
     * skipped. */
    fb_buffer_format(out, "\n#ifndef FONTBAKE_%s_%08X_H\n#define FONTBAKE_%s_%08X_H\n", self.prefix, self.checksum,
                     self.prefix, self.checksum);
    write_glyphs(&self);
    write_pairs(&self);
    write_metrics(&self);
    write_font(&self);
    fb_buffer_append_text(out, "\n#endif\n");
    return FB_OK;
}
