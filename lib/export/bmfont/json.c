/* The `fnt-json` format: BMFont as the object of npm's load-bmfont. The one form that keeps fractions. */
#include "export/bmfont/records.h"
#include "export/export.h"

/* The name is printable UTF-8, so only these two need an escape. */
static void write_face(const char *face, fb_buffer *out) {
    for (; *face; face++) {
        if (*face == '"' || *face == '\\') fb_buffer_append_text(out, "\\");
        fb_buffer_append(out, face, 1);
    }
}

static void write_info(const fb_bm_header *header, fb_buffer *out) {
    const int32_t *padding = header->padding;
    fb_buffer_append_text(out, "\"info\":{\"face\":\"");
    write_face(header->face, out);
    fb_buffer_append_field(out, "\",\"size\":", header->size);
    fb_buffer_format(out,
                     ",\"bold\":%d,\"italic\":%d,\"charset\":\"\",\"unicode\":1,\"stretchH\":100,\"smooth\":%d,"
                     "\"aa\":1,\"padding\":[%d,%d,%d,%d],\"spacing\":[%d,%d],\"outline\":%d},\n",
                     header->bold, header->italic, header->smooth, padding[FB_UP], padding[FB_RIGHT], padding[FB_DOWN],
                     padding[FB_LEFT], header->spacing, header->spacing, header->outline);
}

static void write_common(const fb_baked_font *font, const fb_bm_header *header, fb_buffer *out) {
    fb_buffer_append_field(out, "\"common\":{\"lineHeight\":", header->line_height);
    fb_buffer_format(out,
                     ",\"base\":%d,\"scaleW\":%d,\"scaleH\":%d,\"pages\":%d,\"packed\":0,\"alphaChnl\":%d,"
                     "\"redChnl\":%d,\"greenChnl\":%d,\"blueChnl\":%d},\n",
                     header->base, font->atlas->page_width, font->atlas->page_height, font->atlas->page_count,
                     header->alpha, header->color, header->color, header->color);
}

static void write_char(fb_bm_char record, fb_buffer *out) {
    fb_buffer_append_field(out, "{\"id\":", record.id);
    fb_buffer_append_field(out, ",\"x\":", record.x);
    fb_buffer_append_field(out, ",\"y\":", record.y);
    fb_buffer_append_field(out, ",\"width\":", record.width);
    fb_buffer_append_field(out, ",\"height\":", record.height);
    fb_buffer_append_field(out, ",\"xoffset\":", record.xoffset);
    fb_buffer_append_field(out, ",\"yoffset\":", record.yoffset);
    fb_buffer_append_field(out, ",\"xadvance\":", record.xadvance);
    fb_buffer_append_field(out, ",\"page\":", record.page);
    fb_buffer_append_field(out, ",\"chnl\":", FB_BM_ALL_CHANNELS);
    fb_buffer_append_text(out, "}");
}

static void write_kerning(fb_bm_kerning pair, fb_buffer *out) {
    fb_buffer_append_field(out, "{\"first\":", pair.first);
    fb_buffer_append_field(out, ",\"second\":", pair.second);
    fb_buffer_append_field(out, ",\"amount\":", pair.amount);
    fb_buffer_append_text(out, "}");
}

fb_code fb_write_fnt_json(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    const fb_params *params = font->params;
    fb_bm_header header = fb_bm_get_header(font, strike);
    fb_buffer_append_text(out, "{\"pages\":[");
    for (int32_t i = 0; i < font->atlas->page_count; i++)
        fb_buffer_format(out, i ? ",\"%s\"" : "\"%s\"", font->atlas->pages[i].name);
    fb_buffer_append_text(out, "],\n");
    write_info(&header, out);
    write_common(font, &header, out);
    if (fb_type_is_field(params->atlas.type)) {
        fb_buffer_format(out, "\"distanceField\":{\"fieldType\":\"%s\"", fb_get_type_name(params->atlas.type));
        fb_buffer_append_field(out, ",\"distanceRange\":", params->atlas.range);
        fb_buffer_append_text(out, "},\n");
    }
    fb_buffer_append_text(out, "\"chars\":[");
    for (size_t i = 0; i < fb_bm_count_chars(font); i++) {
        fb_buffer_append_text(out, i ? ",\n" : "\n");
        write_char(fb_bm_get_char(font, strike, i), out);
    }
    fb_buffer_append_text(out, "],\n\"kernings\":[");
    for (size_t i = 0; i < font->kerning.count; i++) {
        fb_buffer_append_text(out, i ? ",\n" : "\n");
        write_kerning(fb_bm_get_kerning(font, strike, i), out);
    }
    fb_buffer_append_text(out, "]}\n");
    return FB_OK;
}
