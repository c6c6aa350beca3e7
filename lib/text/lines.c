/* Lays out a string: maps characters to glyphs, and breaks lines. */
#include "base/error.h"
#include "base/utf8.h"
#include "linebreak/linebreak.h"
#include "text/text.h"
#include "unicode/invisible.h"

#include <stdlib.h>

typedef struct text_character {
    const fb_layout_glyph *glyph; /* NULL if nothing is drawn for it. */
    size_t offset;
} text_character;

/* The characters since the last hard line break. The first four arrays are parallel. */
typedef struct paragraph {
    fb_text *text;
    FB_ARRAY(text_character) characters;
    FB_ARRAY(uint32_t) codepoints;
    FB_ARRAY(double) kernings; /* Pixels, against the character before, if that is on the same line. */
    FB_ARRAY(double) advances; /* Pixels, including the kerning. */
    FB_ARRAY(fb_line_range) lines;
    const fb_layout_character *previous;
    uint8_t *reported; /* A bit for each code point, once one is missing. */
} paragraph;

static bool report_missing(paragraph *self, uint32_t codepoint) {
    if (!self->reported) self->reported = calloc(FB_MAX_CODEPOINT / 8 + 1, 1);
    if (!self->reported) return false;
    if (self->reported[codepoint / 8] >> codepoint % 8 & 1) return true;
    self->reported[codepoint / 8] |= 1 << codepoint % 8;
    return FB_PUSH(&self->text->missing, codepoint);
}

static double get_kerning(const paragraph *self, uint32_t codepoint) {
    if (!self->previous) return 0;
    int32_t amount = fb_typeface_get_kerning(self->text->typeface, self->previous, codepoint);
    uint32_t units_per_em = fb_text_get_glyph(self->text, self->previous->glyph)->units_per_em;
    return units_per_em ? fb_text_to_pixels(self->text, (double)amount / units_per_em) : 0;
}

static double get_advance(const fb_text *text, const fb_layout_glyph *glyph) {
    return glyph ? fb_text_to_pixels(text, glyph->advance_em) : 0;
}

static bool push_character(paragraph *self, uint32_t codepoint, text_character character, double kerning) {
    return FB_PUSH(&self->characters, character) && FB_PUSH(&self->codepoints, codepoint) &&
           FB_PUSH(&self->kernings, kerning) &&
           FB_PUSH(&self->advances, kerning + get_advance(self->text, character.glyph));
}

static bool add_glyph(paragraph *self, uint32_t codepoint, size_t offset) {
    const fb_text *text = self->text;
    const fb_layout_character *character = fb_typeface_find_character(text->typeface, codepoint);
    uint32_t glyph = character ? character->glyph : FB_LAYOUT_NONE;
    if (!character && !fb_is_invisible(codepoint)) {
        if (!report_missing(self, codepoint)) return false;
        glyph = text->typeface->face->notdef;
    }
    double kerning = get_kerning(self, codepoint);
    self->previous = character;
    text_character added = {glyph == FB_LAYOUT_NONE ? NULL : fb_text_get_glyph(text, glyph), offset};
    return push_character(self, codepoint, added, kerning);
}

/* The glyph of a soft hyphen at the end of a line, or NULL if the atlas has none. */
static const fb_layout_glyph *find_hyphen_glyph(const fb_text *text) {
    const fb_layout_character *hyphen = fb_typeface_find_character(text->typeface, '-');
    if (!hyphen) hyphen = fb_typeface_find_character(text->typeface, FB_SOFT_HYPHEN);
    return hyphen && hyphen->glyph != FB_LAYOUT_NONE ? fb_text_get_glyph(text, hyphen->glyph) : NULL;
}

static const fb_layout_glyph *get_line_glyph(const paragraph *self, fb_line_range line, size_t index) {
    bool is_hyphen = line.is_hyphenated && index + 1 == line.end;
    return is_hyphen ? find_hyphen_glyph(self->text) : self->characters.items[index].glyph;
}

static bool add_line(void *context, fb_line_range line, double *width) {
    paragraph *self = context;
    *width = line.is_hyphenated ? get_advance(self->text, find_hyphen_glyph(self->text)) : 0;
    for (size_t i = line.start; i < line.end; i++)
        *width += self->advances.items[i] - (i == line.start ? self->kernings.items[i] : 0);
    return FB_PUSH(&self->lines, line);
}

static void remove_last_line(void *context) { ((paragraph *)context)->lines.count--; }

static bool emit_line(const paragraph *self, fb_line_range line) {
    double pen = 0;
    for (size_t i = line.start; i < line.end; i++) {
        const fb_layout_glyph *glyph = get_line_glyph(self, line, i);
        if (i > line.start) pen += self->kernings.items[i];
        if (glyph && !fb_text_add_glyph(self->text, glyph, pen, 0, self->characters.items[i].offset)) return false;
        pen += get_advance(self->text, glyph);
    }
    fb_text_end_line(self->text, pen);
    return true;
}

static bool end_paragraph(paragraph *self) {
    fb_paragraph measured = {self->codepoints.items, self->advances.items, self->kernings.items, self->codepoints.count,
                             .max_width = self->text->settings.wrap_width_px};
    double widest_word = 0;
    bool ok = measured.max_width > 0
                  ? fb_break_lines(&measured, &(fb_line_sink){add_line, remove_last_line, self}, &widest_word)
                  : emit_line(self, (fb_line_range){.end = measured.count});
    for (size_t i = 0; ok && i < self->lines.count; i++) ok = emit_line(self, self->lines.items[i]);
    self->characters.count = self->codepoints.count = self->kernings.count = self->advances.count = 0;
    self->lines.count = 0;
    self->previous = NULL;
    return ok;
}

static bool add_character(paragraph *self, uint32_t codepoint, size_t offset) {
    if (codepoint == FB_BYTE_ORDER_MARK) return true;
    if (fb_is_line_end(codepoint)) return end_paragraph(self);
    if (codepoint == FB_SOFT_HYPHEN) return push_character(self, codepoint, (text_character){NULL, offset}, 0);
    if (codepoint != '\t') return add_glyph(self, codepoint, offset);
    for (int i = 0; i < FB_SPACES_PER_TAB; i++)
        if (!add_glyph(self, ' ', offset)) return false;
    return true;
}

static fb_code add_string(paragraph *self, const char *string, size_t size, fb_error *err) {
    for (size_t at = 0, length = 0; at < size; at += length) {
        uint32_t codepoint = 0;
        length = fb_utf8_decode(string + at, size - at, &codepoint);
        if (length == 0) return fb_fail(err, FB_UNREADABLE, "", "the text is not UTF-8 at byte %zu", at);
        if (codepoint == '\n' && at > 0 && string[at - 1] == '\r') continue;
        if (!add_character(self, codepoint, at)) return fb_fail_memory(err);
    }
    return end_paragraph(self) ? FB_OK : fb_fail_memory(err);
}

fb_code fb_text_lay_out(fb_text *text, const char *string, size_t size, fb_error *err) {
    paragraph self = {.text = text};
    fb_text_clear(text);
    fb_code code = add_string(&self, string, size, err);
    if (code != FB_OK) fb_text_clear(text);
    free(self.characters.items);
    free(self.codepoints.items);
    free(self.kernings.items);
    free(self.advances.items);
    free(self.lines.items);
    free(self.reported);
    return code;
}
