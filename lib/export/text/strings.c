/* NAME.strings.json, which schema/strings.schema.json describes. It can hold millions of glyphs, so it is written
 * directly and not as a tree. */
#include "export/bounds.h"
#include "export/export.h"

#include <math.h>
#include <string.h>

/* A millionth of an em is a thousandth of a pixel at the largest size. */
static void write_em(const char *prefix, double em, fb_buffer *out) {
    fb_buffer_append_field(out, prefix, round(em * 1e6) / 1e6);
}

static void write_text(const char *text, size_t size, fb_buffer *out) {
    fb_buffer_append_text(out, "\"");
    for (const char *end = text + size; text < end; text++) {
        if (*text == '"' || *text == '\\') fb_buffer_append_text(out, "\\");
        if ((uint8_t)*text < ' ')
            fb_buffer_format(out, "\\u%04x", (unsigned)*text);
        else
            fb_buffer_append(out, text, 1);
    }
    fb_buffer_append_text(out, "\"");
}

static void write_glyph(const fb_baked_font *font, const fb_shaped_glyph *glyph, fb_buffer *out) {
    fb_glyph_id source = font->repertoire.glyphs.items[glyph->glyph];
    fb_buffer_append_field(out, "{\"index\":", fb_get_listed_index(source));
    if (source.font > 0) fb_buffer_append_field(out, ",\"font\":", source.font);
    write_em(",\"x\":", glyph->x, out);
    write_em(",\"y\":", fb_get_y_sign(font) * glyph->y, out);
    fb_buffer_append_field(out, ",\"cluster\":", glyph->offset);
    fb_buffer_append_text(out, "}");
}

/* The line's spans are those from *next on. */
static void write_spans(const fb_shaped *shaped, size_t line, size_t *next, fb_buffer *out) {
    size_t first = *next, first_glyph = line ? shaped->lines.items[line - 1].glyphs_end : 0;
    for (; *next < shaped->spans.count && shaped->spans.items[*next].line == line; ++*next) {
        const fb_shaped_span *span = &shaped->spans.items[*next];
        fb_buffer_append_text(out, *next == first ? ",\"verbatim\":[{\"text\":" : ",{\"text\":");
        write_text(shaped->verbatim.items + span->start, span->size, out);
        fb_buffer_append_field(out, ",\"before\":", (double)(span->before - first_glyph));
        write_em(",\"x\":", span->x, out);
        write_em(",\"width\":", span->width, out);
        fb_buffer_append_text(out, "}");
    }
    if (*next > first) fb_buffer_append_text(out, "]");
}

static void write_line(const fb_baked_font *font, size_t index, size_t *next_span, fb_buffer *out) {
    const fb_shaped *shaped = &font->repertoire.shaped;
    const fb_shaped_line *line = &shaped->lines.items[index];
    fb_buffer_append_text(out, line->right_to_left ? "{\"direction\":\"rtl\"" : "{\"direction\":\"ltr\"");
    write_em(",\"width\":", line->width, out);
    write_spans(shaped, index, next_span, out);
    fb_buffer_append_text(out, ",\"glyphs\":[");
    for (size_t start = index ? line[-1].glyphs_end : 0, i = start; i < line->glyphs_end; i++) {
        if (i > start) fb_buffer_append_text(out, ",");
        write_glyph(font, &shaped->glyphs.items[i], out);
    }
    fb_buffer_append_text(out, "]}");
}

void fb_write_strings(const fb_baked_font *font, fb_buffer *out) {
    const fb_params *params = font->params;
    fb_buffer_format(out, "{\"yOrigin\":\"%s\"", params->atlas.y_origin == FB_Y_TOP ? "top" : "bottom");
    fb_buffer_append_field(out, ",\"lineHeight\":", font->strikes[0].face.line_height);
    fb_buffer_append_text(out, ",\"strings\":{");
    for (size_t i = 0, line = 0, span = 0; i < params->style.strings.count; i++) {
        fb_buffer_append_text(out, i ? ",\n" : "\n");
        write_text(params->style.strings.items[i].id, strlen(params->style.strings.items[i].id), out);
        fb_buffer_append_text(out, ":{\"lines\":[");
        for (size_t start = line; line < font->repertoire.shaped.lines_ends.items[i]; line++) {
            if (line > start) fb_buffer_append_text(out, ",");
            write_line(font, line, &span, out);
        }
        fb_buffer_append_text(out, "]}");
    }
    fb_buffer_append_text(out, "}}\n");
}
