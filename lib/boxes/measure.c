#include "boxes/printer.h"
#include "markup/markup.h"

#include <stdlib.h>

typedef struct measurer {
    fb_printer printer;
    fb_scanner scanner;
    const fb_baked_font *font;
    fb_measurements *out;
    const char *preshaped_text; /* Of the next string. */
    size_t span_index;          /* The first span that is not before the current shaped line. */

    /* The current text. */
    fb_message *message;
    fb_message_details *details;
    size_t form_start; /* The index in out->lines of the current plural form's first line. */
} measurer;

static bool is_worse(const fb_message *a, const fb_message *b) {
    if (a->overflows != b->overflows) return a->overflows;
    return a->line_count != b->line_count ? a->line_count > b->line_count : a->width > b->width;
}

/* Makes the lines since form_start the message's, if they fit worse than those of its earlier plural forms. */
static void end_form(measurer *self, double split_word_width) {
    fb_message form = *self->message;
    form.line_count = self->out->lines.count - self->form_start;
    form.height = (double)form.line_count * self->out->line_height;
    /* An engine that does not split a long word draws it past the edge. */
    bool is_split = self->printer.max_width == 0 ||
                    (self->printer.engine->splits_long_words && !self->printer.is_wrapped_by_module) ||
                    self->font->params->atlas.target == FB_TARGET_NONE;
    form.width = is_split ? 0 : split_word_width;
    for (size_t i = self->form_start; i < self->out->lines.count; i++)
        form.width = FB_MAX(form.width, self->out->lines.items[i].width);
    form.overflows = fb_is_too_wide(&form) || (form.box.max_lines > 0 && form.line_count > form.box.max_lines) ||
                     (form.box.height > 0 && !fb_fits_width(form.height, form.box.height));
    if (is_split) self->details->split_word_width = FB_MAX(self->details->split_word_width, split_word_width);
    if (is_worse(&form, self->message)) {
        *self->message = form;
        self->details->first_line = self->form_start;
    }
    self->form_start = self->out->lines.count;
}

/* Without a sample value, a placeholder counts as two digits and a symbol as one, as they do in wrapping. */
static bool print_token(measurer *self, const fb_token *token) {
    const char *text = self->scanner.text + token->start, *sample = fb_scanner_find_sample(&self->scanner, token);
    size_t size = token->end - token->start;
    if (sample) return fb_printer_add_text(&self->printer, sample, strlen(sample), self->details);
    if (fb_is_doubled_escape(text, size)) return fb_printer_add_text(&self->printer, text, 1, self->details);
    switch (token->kind) {
    case FB_TOKEN_PLACEHOLDER: return fb_printer_add_text(&self->printer, "00", *text == '[' ? 1 : 2, NULL);
    case FB_TOKEN_SYMBOL: return fb_printer_add_text(&self->printer, "0", 1, NULL);
    case FB_TOKEN_LITERAL:
    case FB_TOKEN_LITERAL_WORD: return fb_printer_add_text(&self->printer, text, size, self->details);
    case FB_TOKEN_LINE_BREAK: return fb_printer_end_paragraph(&self->printer);
    default: return true;
    }
}

/* Prints the scanned text from byte `start` to `end`. *token_index is that of the first token in or after the range. */
static bool print_range(measurer *self, uint32_t start, uint32_t end, size_t *token_index) {
    const fb_scanner *scanner = &self->scanner;
    for (; *token_index < scanner->tokens.count && scanner->tokens.items[*token_index].start < end; ++*token_index) {
        const fb_token *token = &scanner->tokens.items[*token_index];
        if (!fb_printer_add_text(&self->printer, scanner->text + start, token->start - start, self->details) ||
            !print_token(self, token))
            return false;
        start = token->end;
    }
    return fb_printer_add_text(&self->printer, scanner->text + start, end - start, self->details) &&
           fb_printer_end_paragraph(&self->printer);
}

/* `printed` is `original`, or its preshaped form. */
static bool print_forms(measurer *self, const char *original, const char *printed, double split_word_width) {
    fb_scanner *scanner = &self->scanner;
    bool has_forms = strchr(original, '|') != NULL;
    if (has_forms && !fb_scanner_scan(scanner, original)) return false;
    has_forms = has_forms && fb_scanner_has_forms(scanner);
    if (!fb_scanner_scan(scanner, printed)) return false;
    size_t bar_token_index = 0, token_index = 0;
    for (uint32_t start = 0; start <= scanner->size;) {
        fb_form_range form = fb_scanner_find_form(scanner, has_forms, start, &bar_token_index);
        self->printer.widest_word = split_word_width;
        if (!print_range(self, start, form.end, &token_index)) return false;
        end_form(self, self->printer.widest_word);
        start = form.next_start;
    }
    return true;
}

static bool measure_message(measurer *self, const fb_keyed_text *text) {
    const fb_font_style *style = &self->font->params->style;
    /* A text module wraps its messages to `wrap`, unless the bake has strings. */
    bool is_wrapped_by_module =
        style->wrap > 0 && style->strings.count == 0 && self->printer.engine->syntax.text_module != FB_TEXT_MODULE_NONE;
    self->printer.max_width = fb_get_box_wrap(self->message->box);
    double wrap = style->wrap * self->out->length_scale;
    if (is_wrapped_by_module && (self->printer.max_width == 0 || wrap < self->printer.max_width))
        self->printer.max_width = wrap;
    self->printer.is_wrapped_by_module = is_wrapped_by_module;
    self->printer.is_rtl = false;
    return print_forms(self, text->text, text->text, 0);
}

static bool add_shaped_line(const measurer *self, size_t line_index) {
    const fb_repertoire *repertoire = &self->font->repertoire;
    const fb_shaped_line *line = &repertoire->shaped.lines.items[line_index];
    fb_measurements *out = self->out;
    size_t first_glyph = out->glyphs.count;
    for (size_t i = line_index ? line[-1].glyphs_end : 0; self->printer.options.with_glyphs && i < line->glyphs_end;
         i++) {
        const fb_shaped_glyph *glyph = &repertoire->shaped.glyphs.items[i];
        fb_glyph_id id = repertoire->glyphs.items[glyph->glyph];
        if (!FB_PUSH(&out->glyphs, (fb_message_glyph){id.font, id.index, (float)(glyph->x * out->size_px),
                                                      (float)(-glyph->y * out->size_px)}))
            return false;
    }
    return (!self->printer.options.with_line_texts || FB_PUSH(&out->line_text_offsets, SIZE_MAX)) &&
           FB_PUSH(&out->lines, (fb_message_line){line->width * out->size_px, line->right_to_left, first_glyph,
                                                  out->glyphs.count - first_glyph});
}

/* Whether the line's last span is the bar between two plural forms. Call it for ascending lines. */
static bool ends_form(measurer *self, size_t line_index) {
    const fb_shaped *shaped = &self->font->repertoire.shaped;
    if (!shaped->lines.items[line_index].has_separator) return false;
    while (self->span_index < shaped->spans.count && shaped->spans.items[self->span_index].line <= line_index)
        self->span_index++;
    const fb_shaped_span *span = &shaped->spans.items[self->span_index - 1];
    return memchr(shaped->verbatim.items + span->start, '|', span->size) != NULL;
}

static bool measure_string(measurer *self, const fb_string *string) {
    const fb_shaped *shaped = &self->font->repertoire.shaped;
    size_t index = (size_t)(string - self->font->params->style.strings.items);
    size_t first = index ? shaped->lines_ends.items[index - 1] : 0, end = shaped->lines_ends.items[index];
    for (size_t i = first; i < end; i++)
        self->details->shaped_width =
            FB_MAX(self->details->shaped_width, shaped->lines.items[i].width * self->out->size_px);
    double split_word_width = ceil(shaped->lines.items[end - 1].split_word_width * self->out->size_px);
    self->printer.max_width = 0;
    if (self->preshaped_text) {
        const char *printed = self->preshaped_text;
        self->preshaped_text += strlen(printed) + 1;
        self->printer.is_rtl = shaped->lines.items[first].right_to_left;
        return print_forms(self, string->text, printed, split_word_width);
    }
    for (size_t i = first; i < end; i++) {
        if (!add_shaped_line(self, i)) return false;
        if (i + 1 == end || ends_form(self, i)) end_form(self, split_word_width);
    }
    return true;
}

static bool measure_texts(measurer *self) {
    fb_measurements *out = self->out;
    size_t count = out->list.texts.count;
    out->messages = fb_allocate(count, sizeof *out->messages);
    out->details = fb_allocate(count, sizeof *out->details);
    if (!out->messages || !out->details) return false;
    for (size_t i = 0; i < count; i++) {
        const fb_keyed_text *text = &out->list.texts.items[i];
        self->details = &out->details[i];
        self->message = &out->messages[i];
        *self->message = (fb_message){
            text->id, text->text,
            .box = {text->box.width * out->length_scale, text->box.height * out->length_scale, text->box.max_lines}};
        if (!(text->string ? measure_string(self, text->string) : measure_message(self, text))) return false;
        if (self->printer.options.checks_characters) fb_check_message_characters(self->font, text, self->details);
    }
    for (size_t i = 0; i < count; i++) {
        out->messages[i].lines = &out->lines.items[out->details[i].first_line];
        out->messages[i].glyphs = out->glyphs.items;
    }
    return true;
}

static const char *choose_ellipsis(const fb_repertoire *repertoire) {
    if (fb_find_character(repertoire, FB_ELLIPSIS)) return "…";
    return fb_find_character(repertoire, '.') ? "..." : NULL;
}

fb_code fb_measure_font_messages(const fb_baked_font *font, fb_measure_options options, fb_measurements *out,
                                 fb_error *err) {
    const fb_strike *strike = font->strikes;
    measurer self = {.font = font, .out = out, .preshaped_text = (const char *)font->preshaped.texts.data};
    bool ok = fb_printer_open(&self.printer, font, options, out) &&
              fb_scanner_open_for_printing(&self.scanner, font->params) &&
              fb_list_keyed_texts(font->params, &out->list);
    out->size_px = strike->size_px;
    out->line_height = options.line_height > 0
                           ? options.line_height
                           : fb_printer_round(&self.printer, strike->face.line_height * strike->size_px);
    out->baseline = fb_printer_round(&self.printer, strike->face.ascender * strike->size_px);
    out->length_scale = strike->params->resolved.length_scale;
    out->ellipsis = choose_ellipsis(&font->repertoire);
    ok = ok && measure_texts(&self);
    fb_printer_close(&self.printer);
    fb_scanner_close(&self.scanner);
    return ok ? FB_OK : fb_fail_memory(err);
}

void fb_release_measurements(fb_measurements *measurements) {
    fb_release_keyed_texts(&measurements->list);
    free(measurements->messages);
    free(measurements->details);
    free(measurements->lines.items);
    free(measurements->glyphs.items);
    free(measurements->line_text_offsets.items);
    free(measurements->line_texts.data);
}
