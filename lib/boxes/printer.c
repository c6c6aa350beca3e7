#include "boxes/printer.h"

#include "base/utf8.h"
#include "unicode/invisible.h"

#include <stdlib.h>

#define NO_CHARACTER UINT32_MAX

/* Whether the descriptor that the game loads has integer advances and kerning. */
static bool has_integer_lengths(const fb_params *params, const fb_engine *engine) {
    uint32_t loadable = engine->optional_formats |
                        (fb_type_is_field(params->atlas.type) ? engine->field_formats : engine->bitmap_formats);
    uint32_t formats = params->atlas.formats & (loadable ? loadable : UINT32_MAX);
    return formats & (1 << FB_FORMAT_FNT | 1 << FB_FORMAT_XML | 1 << FB_FORMAT_FNT_BINARY | 1 << FB_FORMAT_N64);
}

static double get_advance(const fb_printer *self, fb_character character) {
    const fb_strike *strike = self->font->strikes;
    const fb_placement *glyph = &strike->glyphs[character.glyph];
    fb_bm_char record = {.width = glyph->box.width, .xadvance = glyph->advance_em * strike->size_px};
    if (self->engine->bmfont.adjust_char) self->engine->bmfont.adjust_char(self->font, strike, character, &record);
    return fb_printer_round(self, record.xadvance);
}

bool fb_printer_open(fb_printer *printer, const fb_baked_font *font, fb_measure_options options, fb_measurements *out) {
    const fb_repertoire *repertoire = &font->repertoire;
    const fb_engine *engine = fb_get_engine(font->params->atlas.target);
    size_t count = repertoire->characters.count;
    *printer = (fb_printer){font,
                            engine,
                            options,
                            out,
                            .rounds_lengths = has_integer_lengths(font->params, engine),
                            .bmp_indices = fb_allocate(UINT16_MAX + 1, sizeof(uint32_t)),
                            .character_advances = fb_allocate(count + 1, sizeof(double)),
                            .font_masks = fb_allocate(count + 1, sizeof(uint32_t)),
                            .pair_starts = fb_allocate(count + 2, sizeof(uint32_t))};
    if (!printer->bmp_indices || !printer->character_advances || !printer->font_masks || !printer->pair_starts)
        return false;
    uint32_t pair = 0, pair_count = engine->ignores_kerning ? 0 : (uint32_t)font->kerning.count;
    for (size_t i = 0; i < count + font->params->style.notdef; i++) {
        fb_character character = fb_get_record(repertoire, i);
        if (character.codepoint <= UINT16_MAX) printer->bmp_indices[character.codepoint] = (uint32_t)i + 1;
        printer->character_advances[i] = get_advance(printer, character);
        printer->font_masks[i] = 1U << repertoire->glyphs.items[character.glyph].font % 32;
        while (pair < pair_count && font->kerning.items[pair].first == i) pair++;
        printer->pair_starts[i + 1] = pair;
    }
    return true;
}

static uint32_t find_character(const fb_printer *self, uint32_t codepoint) {
    if (codepoint <= UINT16_MAX) return self->bmp_indices[codepoint] ? self->bmp_indices[codepoint] - 1 : NO_CHARACTER;
    const fb_character *character = fb_find_character(&self->font->repertoire, codepoint);
    return character ? (uint32_t)(character - self->font->repertoire.characters.items) : NO_CHARACTER;
}

static double get_kerning(const fb_printer *self, uint32_t first, uint32_t second) {
    if (first == NO_CHARACTER) return 0;
    const fb_kerning_pair *pairs = self->font->kerning.items;
    uint32_t index = self->pair_starts[first], count = self->pair_starts[first + 1] - index;
    if (count == 0) return 0;
    /* A binary search without a branch, since this runs for every character. */
    for (; count > 1; count -= count / 2) index += pairs[index + count / 2].second <= second ? count / 2 : 0;
    if (pairs[index].second != second) return 0;
    double amount = fb_get_kerning_em(self->font, &pairs[index]) * self->font->strikes[0].size_px;
    return fb_printer_round(self,
                            self->engine->bmfont.adjust_kerning ? self->engine->bmfont.adjust_kerning(amount) : amount);
}

/* The caller has reserved the capacity. */
static void add_character(fb_printer *self, uint32_t codepoint, fb_message_details *details) {
    uint32_t character = find_character(self, codepoint);
    if (character == NO_CHARACTER && !fb_is_invisible(codepoint)) {
        if (details) fb_add_missing_character(details, codepoint);
        if (self->font->params->style.notdef) character = (uint32_t)self->font->repertoire.characters.count;
    }
    if (details && character != NO_CHARACTER) details->font_mask |= self->font_masks[character];
    size_t index = self->count++;
    double kerning = index > 0 ? get_kerning(self, self->characters.items[index - 1], character) : 0;
    self->codepoints.items[index] = codepoint;
    self->characters.items[index] = character;
    self->kernings.items[index] = kerning;
    self->advances.items[index] = kerning + (character == NO_CHARACTER ? 0 : self->character_advances[character]);
}

bool fb_printer_add_text(fb_printer *printer, const char *text, size_t size, fb_message_details *details) {
    size_t capacity = printer->count + size * FB_SPACES_PER_TAB;
    if (!FB_RESERVE(&printer->codepoints, capacity) || !FB_RESERVE(&printer->characters, capacity) ||
        !FB_RESERVE(&printer->kernings, capacity) || !FB_RESERVE(&printer->advances, capacity))
        return false;
    for (size_t at = 0; at < size;) {
        uint32_t codepoint = (uint8_t)text[at];
        at += codepoint < 0x80 ? 1 : fb_utf8_decode(text + at, size - at, &codepoint);
        if (codepoint == '\n') {
            if (!fb_printer_end_paragraph(printer)) return false;
        } else if (codepoint == '\t') {
            for (int i = 0; i < FB_SPACES_PER_TAB; i++) add_character(printer, ' ', NULL);
        } else if (codepoint != '\r') {
            add_character(printer, codepoint, details);
        }
    }
    return true;
}

static double get_range_width(const fb_printer *self, fb_line_range range) {
    double width = range.start < range.end ? -self->kernings.items[range.start] : 0;
    for (size_t i = range.start; i < range.end; i++) width += self->advances.items[i];
    return width;
}

static bool add_range(void *context, fb_line_range range, double *width) {
    fb_printer *self = context;
    *width = get_range_width(self, range);
    return FB_PUSH(&self->ranges, range);
}

static void remove_last_range(void *context) { ((fb_printer *)context)->ranges.count--; }

static bool add_glyphs(const fb_printer *self, fb_line_range range) {
    const fb_repertoire *repertoire = &self->font->repertoire;
    const fb_placement *placements = self->font->strikes[0].glyphs;
    double pen = 0;
    for (size_t i = range.start; i < range.end; i++) {
        uint32_t character = self->characters.items[i];
        if (character == NO_CHARACTER) continue;
        if (i > range.start) pen += self->kernings.items[i];
        uint32_t index = fb_get_record(repertoire, character).glyph;
        fb_glyph_id id = repertoire->glyphs.items[index];
        const fb_placement *placement = &placements[index];
        fb_message_glyph glyph = {id.member << FB_MEMBER_SHIFT | id.font, id.index, (float)(pen + placement->origin_x),
                                  (float)-placement->origin_y};
        if (placement->box.width > 0 && !FB_PUSH(&self->out->glyphs, glyph)) return false;
        pen += self->character_advances[character];
    }
    return true;
}

static bool add_line_text(const fb_printer *self, fb_line_range range) {
    fb_buffer *texts = &self->out->line_texts;
    if (!FB_PUSH(&self->out->line_text_offsets, texts->size)) return false;
    for (size_t i = range.start; i < range.end; i++) {
        char bytes[5];
        fb_buffer_append(texts, bytes, fb_utf8_encode(self->codepoints.items[i], bytes));
    }
    fb_buffer_append(texts, "", 1);
    return !texts->failed;
}

static bool add_line(const fb_printer *self, fb_line_range range) {
    while (self->engine->trims_trailing_spaces && range.end > range.start &&
           self->codepoints.items[range.end - 1] == ' ')
        range.end--;
    fb_message_line line = {get_range_width(self, range), self->is_rtl, self->out->glyphs.count, 0};
    if (self->options.with_glyphs && !add_glyphs(self, range)) return false;
    if (self->options.with_line_texts && !add_line_text(self, range)) return false;
    line.glyph_count = self->out->glyphs.count - line.first_glyph;
    return FB_PUSH(&self->out->lines, line);
}

static const uint32_t *get_break_characters(const fb_printer *self) {
    static const uint32_t space[] = {' ', 0};
    if (self->font->params->atlas.target == FB_TARGET_NONE || self->engine->uses_unicode_line_breaks) return NULL;
    return self->engine->break_characters && !self->is_wrapped_by_module ? self->engine->break_characters : space;
}

bool fb_printer_end_paragraph(fb_printer *printer) {
    const fb_paragraph paragraph = {printer->codepoints.items,
                                    printer->advances.items,
                                    printer->kernings.items,
                                    printer->count,
                                    printer->max_width,
                                    .break_characters = get_break_characters(printer),
                                    .breaks_at_ideographs = printer->is_wrapped_by_module};
    printer->count = printer->ranges.count = 0;
    if (paragraph.max_width == 0) return add_line(printer, (fb_line_range){.end = paragraph.count});
    double widest_word = 0;
    bool ok = fb_break_lines(&paragraph, &(fb_line_sink){add_range, remove_last_range, printer}, &widest_word);
    printer->widest_word = FB_MAX(printer->widest_word, widest_word);
    for (size_t i = 0; ok && i < printer->ranges.count; i++) ok = add_line(printer, printer->ranges.items[i]);
    return ok;
}

void fb_printer_close(fb_printer *printer) {
    free(printer->bmp_indices);
    free(printer->character_advances);
    free(printer->font_masks);
    free(printer->pair_starts);
    free(printer->codepoints.items);
    free(printer->characters.items);
    free(printer->kernings.items);
    free(printer->advances.items);
    free(printer->ranges.items);
}
