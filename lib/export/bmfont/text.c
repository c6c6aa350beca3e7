/* BMFont's `fnt` and `xml` forms: the same tags and keys in two syntaxes. Engines parse `fnt` by position, so the
 * order of keys and the single spaces matter. */
#include "base/utf8.h"
#include "export/bmfont/records.h"
#include "export/export.h"
#include "targets/target.h"

#include <math.h>

/* Keeps the info line under the 255 bytes that raylib reads. */
enum { MAX_FNT_FACE_BYTES = 96 };

typedef struct writer {
    const fb_baked_font *font;
    const fb_strike *strike;
    fb_buffer *out;
    bool xml;
} writer;

static void write_if_xml(const writer *self, const char *text) {
    if (self->xml) fb_buffer_append_text(self->out, text);
}

static void open_tag(const writer *self, const char *tag) {
    write_if_xml(self, "<");
    fb_buffer_append_text(self->out, tag);
}

static void close_tag(const writer *self) { fb_buffer_append_text(self->out, self->xml ? "/>\n" : "\n"); }

/* key is " name=". */
static void write_number(const writer *self, const char *key, double value) {
    fb_buffer_append_text(self->out, key);
    fb_buffer_append_field(self->out, self->xml ? "\"" : "", round(value));
    write_if_xml(self, "\"");
}

static void open_list(const writer *self, const char *tag, size_t count) {
    open_tag(self, tag);
    write_number(self, " count=", (double)count);
    fb_buffer_append_text(self->out, self->xml ? ">\n" : "\n");
}

static void write_xml_text(fb_buffer *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fb_buffer_format(out, "&#%d;", *text);
        else
            fb_buffer_append(out, text, 1);
    }
}

/* `fnt` has no escape syntax, and some parsers read a value that starts with a digit as a number. */
static void write_fnt_face(fb_buffer *out, const char *face) {
    size_t length = strlen(face);
    if (length > MAX_FNT_FACE_BYTES)
        for (length = MAX_FNT_FACE_BYTES; (face[length] & 0xc0) == 0x80;) length--;
    if (strchr("0123456789+-. ", face[0])) fb_buffer_append_text(out, "_");
    for (size_t i = 0; i < length; i++) fb_buffer_append(out, strchr("\"=", face[i]) ? "_" : face + i, 1);
}

static void write_info(const writer *self, const fb_bm_header *header) {
    open_tag(self, "info face=\"");
    (self->xml ? write_xml_text : write_fnt_face)(self->out, header->face);
    write_number(self, "\" size=", header->size);
    write_number(self, " bold=", header->bold);
    write_number(self, " italic=", header->italic);
    write_number(self, " charset=\"\" unicode=", 1);
    write_number(self, " stretchH=", 100);
    write_number(self, " smooth=", header->smooth);
    write_number(self, " aa=", 1);
    const char *quote = self->xml ? "\"" : "";
    const int32_t *padding = header->padding;
    fb_buffer_format(self->out, " padding=%s%d,%d,%d,%d%s", quote, padding[FB_UP], padding[FB_RIGHT], padding[FB_DOWN],
                     padding[FB_LEFT], quote);
    fb_buffer_format(self->out, " spacing=%s%d,%d%s", quote, header->spacing, header->spacing, quote);
    write_number(self, " outline=", header->outline);
    close_tag(self);
}

static void write_common(const writer *self, const fb_bm_header *header) {
    open_tag(self, "common");
    write_number(self, " lineHeight=", header->line_height);
    write_number(self, " base=", header->base);
    write_number(self, " scaleW=", self->font->atlas->page_width);
    write_number(self, " scaleH=", self->font->atlas->page_height);
    write_number(self, " pages=", self->font->atlas->page_count);
    write_number(self, " packed=", 0);
    write_number(self, " alphaChnl=", header->alpha);
    write_number(self, " redChnl=", header->color);
    write_number(self, " greenChnl=", header->color);
    write_number(self, " blueChnl=", header->color);
    close_tag(self);
}

static void write_pages(const writer *self) {
    write_if_xml(self, "<pages>\n");
    for (int32_t i = 0; i < self->font->atlas->page_count; i++) {
        open_tag(self, "page");
        write_number(self, " id=", i);
        fb_buffer_format(self->out, " file=\"%s\"", self->font->atlas->pages[i].name);
        close_tag(self);
    }
    write_if_xml(self, "</pages>\n");
}

static void write_char(const writer *self, fb_bm_char record) {
    open_tag(self, "char");
    write_number(self, " id=", record.id);
    write_number(self, " x=", record.x);
    write_number(self, " y=", record.y);
    write_number(self, " width=", record.width);
    write_number(self, " height=", record.height);
    write_number(self, " xoffset=", record.xoffset);
    write_number(self, " yoffset=", record.yoffset);
    write_number(self, " xadvance=", record.xadvance);
    write_number(self, " page=", record.page);
    write_number(self, " chnl=", FB_BM_ALL_CHANNELS);
    if (record.id > 0xffff) { /* PixiJS cuts ids to 16 bits, but takes the character from this key. */
        char utf8[5];
        fb_utf8_encode((uint32_t)record.id, utf8);
        fb_buffer_format(self->out, " letter=\"%s\"", utf8);
    }
    close_tag(self);
}

static void write_kernings(const writer *self) {
    open_list(self, "kernings", fb_bm_count_nonzero_kernings(self->font, self->strike));
    for (size_t i = 0; i < self->font->kerning.count; i++) {
        fb_bm_kerning pair = fb_bm_get_kerning(self->font, self->strike, i);
        if (round(pair.amount) == 0) continue;
        open_tag(self, "kerning");
        write_number(self, " first=", pair.first);
        write_number(self, " second=", pair.second);
        write_number(self, " amount=", pair.amount);
        close_tag(self);
    }
    write_if_xml(self, "</kernings>\n");
}

static void write_font(const writer *self) {
    const fb_params *params = self->font->params;
    fb_bm_header header = fb_bm_get_header(self->font, self->strike);
    const fb_bm_adjustments *adjustments = &fb_get_engine(params->atlas.target)->bmfont;
    if (!self->xml && adjustments->adjust_fnt_padding)
        adjustments->adjust_fnt_padding(self->font, self->strike, header.padding);
    write_if_xml(self, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<font>\n");
    write_info(self, &header);
    write_common(self, &header);
    write_pages(self);
    if (self->xml && fb_type_is_field(params->atlas.type)) {
        fb_buffer_format(self->out, "<distanceField fieldType=\"%s\"", fb_get_type_name(params->atlas.type));
        fb_buffer_append_field(self->out, " distanceRange=\"", params->atlas.range);
        fb_buffer_append_text(self->out, "\"/>\n");
    }
    size_t count = fb_bm_count_chars(self->font);
    open_list(self, "chars", count);
    for (size_t i = 0; i < count; i++) write_char(self, fb_bm_get_char(self->font, self->strike, i));
    write_if_xml(self, "</chars>\n");
    write_kernings(self);
    write_if_xml(self, "</font>\n");
}

fb_code fb_write_fnt(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    write_font(&(writer){font, strike, out, false});
    return FB_OK;
}

fb_code fb_write_xml(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    write_font(&(writer){font, strike, out, true});
    return FB_OK;
}
