/* Iterates over the strings and their lines. */
#include "base/error.h"
#include "base/utf8.h"
#include "preshape/words.h"

#include <stdlib.h>

/* A placeholder's width is unknown, so each part between placeholders is written separately. */
static bool write_line(fb_preshaper *self) {
    const fb_shaped *shaped = self->shaped;
    const fb_shaped_line *line = &shaped->lines.items[self->line];
    size_t first = self->line ? line[-1].glyphs_end : 0;
    double left = 0;
    memset(self->drift, 0, self->font->strike_count * sizeof *self->drift);
    while (self->span < shaped->spans.count && shaped->spans.items[self->span].line < self->line) self->span++;
    for (size_t i = self->span; i < shaped->spans.count && shaped->spans.items[i].line == self->line; i++) {
        const fb_shaped_span *span = &shaped->spans.items[i];
        if (span->width == 0) continue;
        if (!fb_write_words(self, first, span->before, left, span->x)) return false;
        while (self->span <= i) fb_write_next_span(self);
        first = span->before;
        left = span->x + span->width;
    }
    if (!fb_write_words(self, first, line->glyphs_end, left, line->width)) return false;
    fb_write_spans(self, line->glyphs_end);
    return true;
}

/* Appends the lines from first to end, with a NUL. */
static bool write_lines(fb_preshaper *self, size_t first, size_t end) {
    for (self->line = first; self->line < end; self->line++) {
        if (self->line > first && !self->shaped->lines.items[self->line - 1].has_separator)
            fb_buffer_append_text(self->out, "\n");
        if (!write_line(self)) return false;
    }
    fb_buffer_append(self->out, "", 1);
    return !self->out->failed && !self->table.failed;
}

/* If the result has other syntax than the original, it is written again with no character kept. */
static bool write_verified_lines(fb_preshaper *self, size_t first, size_t end, const char *id) {
    size_t start = self->out->size, first_span = self->span;
    if (!fb_verifier_set_original(&self->verifier, self->text)) return false;
    bool is_equal = false;
    for (int attempt = 0; attempt < 2 && !is_equal && !self->table.is_full; attempt++) {
        self->escapes_all = attempt > 0;
        self->out->size = start;
        self->span = first_span;
        if (!write_lines(self, first, end) ||
            !fb_verifier_compare(&self->verifier, (const char *)self->out->data + start, &is_equal))
            return false;
    }
    if (!is_equal) fb_add_item(&self->corrupted, (fb_diagnostic_item){.id = id});
    return true;
}

static bool write_string(fb_preshaper *self, size_t index) {
    const fb_shaped *shaped = self->shaped;
    const fb_string *string = &self->font->params->style.strings.items[index];
    size_t first = index ? shaped->lines_ends.items[index - 1] : 0, end = shaped->lines_ends.items[index];
    self->text = string->text;
    self->size = strlen(self->text);
    self->glyphs_end = shaped->lines.items[end - 1].glyphs_end;
    fb_shaping_level need = shaped->shaping_levels.items[index];
    self->needs_exact_positions = need == FB_SHAPING_FULL;
    if (need != FB_SHAPING_NONE) return write_verified_lines(self, first, end, string->id);
    fb_buffer_append(self->out, self->text, self->size + 1);
    return !self->out->failed;
}

static fb_code reject_corrupted_strings(fb_preshaper *self, fb_error *err) {
    return fb_report_error(
        err, FB_INVALID,
        (fb_diagnostic){.code = "syntax_changed",
                        .field = "/strings",
                        .message = "in {count} string{count?|s}, drawing order would change the placeholders, tags or "
                                   "plural forms; put a space between adjacent ones, or set placeholders and tags",
                        .values = FB_JSON("{sI}", "count", (json_int_t)self->corrupted.count),
                        .items = &self->corrupted});
}

static bool find_plain_characters(fb_preshaper *self) {
    const fb_repertoire *repertoire = &self->font->repertoire;
    self->plain = fb_allocate(UINT16_MAX + 1, sizeof *self->plain);
    for (size_t i = 0; self->plain && i < repertoire->characters.count; i++) {
        uint32_t codepoint = repertoire->characters.items[i].codepoint;
        if (codepoint <= UINT16_MAX && fb_get_shaping_level(codepoint) == FB_SHAPING_NONE)
            self->plain[codepoint] = (uint32_t)i + 1;
    }
    return self->plain != NULL;
}

static fb_code write_strings(fb_preshaper *self, const fb_lock *lock, fb_error *err) {
    const fb_strings *strings = &self->font->params->style.strings;
    if (!find_plain_characters(self) || !fb_pua_table_open(&self->table, lock) ||
        !fb_verifier_open(&self->verifier, self->font->params))
        return fb_fail_memory(err);
    for (size_t i = 0; i < strings->count; i++) {
        if (!write_string(self, i)) return fb_fail_memory(err);
        if (self->table.is_full) return fb_report_pua_exhausted(&self->table, strings->items[i].id, err);
    }
    return self->corrupted.count > 0 ? reject_corrupted_strings(self, err) : fb_install_pua_glyphs(&self->table, err);
}

fb_code fb_preshape(fb_baked_font *font, const fb_lock *lock, fb_warnings *warnings, fb_error *err) {
    fb_preshaper self = {font, &font->repertoire.shaped, {.font = font}, .out = &font->preshaped.texts};
    fb_code code = write_strings(&self, lock, err);
    if (code == FB_OK && self.table.displaced_count > 0)
        code = fb_report_warning(
            warnings, err,
            (fb_diagnostic){.code = "lock_repaired",
                            .field = "/lock",
                            .message =
                                "{count} of the lock's preshaped codes cannot keep {count?its|their} meaning, as the "
                                "charset, an icon or a "
                                "merge has taken {count?it|them}; ship this bake's text with this bake's descriptors",
                            .values = FB_JSON("{sI}", "count", (json_int_t)self.table.displaced_count)});
    fb_verifier_close(&self.verifier);
    fb_release_items(&self.corrupted);
    fb_pua_table_close(&self.table);
    free(self.plain);
    free(self.word_glyphs.items);
    return code;
}
