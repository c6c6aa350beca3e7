/* gettext's PO and POT files. What counts is what gettext would show once msgfmt has compiled the file. */
#include "base/array.h"
#include "translations/encoding.h"
#include "translations/gettext/catalog.h"
#include "translations/gettext/plural_forms.h"
#include "translations/translation.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct po_parser {
    fb_parser_context *context;
    const char *at;
    size_t line;
    bool is_fuzzy;               /* Of the entry that comes next. */
    const char *escape_encoding; /* Of bytes written as escapes; NULL for UTF-8. */
    char charset[FB_CHARSET_NAME_SIZE];
    fb_buffer escaped;                /* Bytes that await conversion from that encoding. */
    size_t form_count, singular_form; /* By the header's plural rule; see fb_find_singular_form. */
    bool has_header;
    fb_buffer key, id, plural_id, text;
} po_parser;

/* Joins the strings of the entry whose id is empty. They stay escaped, since the encoding is not known yet. */
static void find_header(fb_span rest, fb_buffer *header) {
    bool is_candidate = false, in_header = false;
    for (fb_span line; fb_span_take_line(&rest, &line);) {
        while (fb_span_starts_with(line, " ") || fb_span_starts_with(line, "\t"))
            line = (fb_span){line.data + 1, line.size - 1};
        const char *quote = memchr(line.data, '"', line.size), *last = line.data + line.size;
        if (!quote || line.data[0] == '#') continue;
        if (in_header && quote != line.data) return;
        while (*--last != '"') continue;
        size_t size = last > quote ? (size_t)(last - quote) - 1 : 0;
        in_header |= is_candidate && fb_span_starts_with(line, "msgstr");
        is_candidate = size == 0 && (fb_span_starts_with(line, "msgid") || (is_candidate && quote == line.data));
        if (in_header) fb_buffer_append(header, quote + 1, size);
    }
}

/* An editor that saves a file as UTF-8 with a byte-order mark leaves the header as it was, so the mark comes first. */
static fb_code decode(po_parser *self) {
    fb_parser_context *context = self->context;
    fb_buffer header = {0};
    bool has_bom = fb_get_bom_encoding(context->text.data, context->text.size) != NULL;
    if (!has_bom) find_header(context->text, &header);
    fb_buffer_append(&header, "", 1);
    const char *declared = header.failed ? NULL : fb_gettext_parse_charset((const char *)header.data, self->charset);
    free(header.data);
    if (header.failed) return fb_fail_memory(context->err);
    /* In UTF-16 and UTF-32, which are no encodings of single bytes, escapes stand for bytes of UTF-8. */
    if (!has_bom && !memchr(context->text.data, '\0', context->text.size))
        self->escape_encoding = context->encoding ? context->encoding : declared;
    return fb_parser_decode(context, declared);
}

static fb_code report_syntax_error(const po_parser *self, const char *cause) {
    return fb_parser_fail(self->context, FB_UNREADABLE, self->line, "not valid PO: %s", cause);
}

static bool has_fuzzy_flag(const char *flags, const char *end) {
    for (size_t size = 0; (flags += strspn(flags, ", \t")) < end; flags += size) {
        size = strcspn(flags, ", \t\r\n");
        if (size == strlen("fuzzy") && memcmp(flags, "fuzzy", size) == 0) return true;
    }
    return false;
}

static void skip_blanks_and_comments(po_parser *self) {
    while (*self->at && strchr(" \t\r\n\f\v#", *self->at)) {
        const char *at = self->at;
        self->line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
        self->at += at[0] == '#' ? strcspn(at, "\r\n") : 1;
        if (at[0] == '#' && at[1] == ',') self->is_fuzzy |= has_fuzzy_flag(at + 2, self->at);
        if (at[0] == '#' && at[1] == '~') self->is_fuzzy = false; /* That flag was an obsolete entry's. */
    }
}

static bool accept_word(po_parser *self, const char *word) {
    if (strncmp(self->at, word, strlen(word)) != 0) return false;
    self->at += strlen(word);
    return true;
}

/* The byte that the escape after a backslash stands for, or -1. */
static int read_escape(po_parser *self) {
    static const char letters[] = "abfnrtv\\\"'?", bytes[] = "\a\b\f\n\r\t\v\\\"'?";
    const char *letter = *self->at ? strchr(letters, *self->at) : NULL;
    if (letter) {
        self->at++;
        return bytes[letter - letters];
    }
    bool is_hex = accept_word(self, "x");
    int base = is_hex ? 16 : 8, value = -1, digit = 0;
    for (int count = 0; (is_hex || count < 3) && (digit = fb_parse_hex_digit(*self->at)) >= 0 && digit < base;
         count++) {
        value = (FB_MAX(value, 0) * base + digit) & 0xff;
        self->at++;
    }
    return value;
}

static fb_code convert_escaped(po_parser *self, fb_buffer *out) {
    if (self->escaped.size == 0) return FB_OK;
    bool is_valid = fb_append_decoded(self->escape_encoding, fb_span_from_buffer(&self->escaped), out);
    self->escaped.size = 0;
    return is_valid ? FB_OK : report_syntax_error(self, "escaped bytes are not of the file's encoding");
}

static fb_code append_string(po_parser *self, fb_buffer *out) {
    for (self->at++; *self->at != '"';) {
        size_t plain = self->escaped.size ? 0 : strcspn(self->at, "\"\\\r\n");
        fb_buffer_append(out, self->at, plain);
        self->at += plain;
        if (plain > 0) continue;
        if (strchr("\r\n", *self->at)) return report_syntax_error(self, "a string has no closing quote");
        if (accept_word(self, "\\\n") || accept_word(self, "\\\r\n")) {
            self->line++;
        } else if ((uint8_t)*self->at >= 0x80) {
            fb_code code = convert_escaped(self, out);
            if (code != FB_OK) return code;
        } else {
            int byte = accept_word(self, "\\") ? read_escape(self) : *self->at++;
            if (byte < 0)
                return report_syntax_error(self,
                                           "unknown escape; write the character itself, and \\\\ for a backslash");
            /* A character may start with an escape and end with an ASCII byte, so ASCII bytes are buffered too. */
            bool is_buffered = self->escape_encoding && (byte >= 0x80 || self->escaped.size > 0);
            fb_buffer_append(is_buffered ? &self->escaped : out, &(uint8_t){(uint8_t)byte}, 1);
        }
    }
    self->at++;
    return FB_OK;
}

/* Reads the strings after a keyword, as one. */
static fb_code read_value(po_parser *self, fb_buffer *out) {
    out->size = 0;
    skip_blanks_and_comments(self);
    fb_code code = *self->at == '"' ? FB_OK : report_syntax_error(self, "expected a string in double quotes");
    while (code == FB_OK && *self->at == '"') {
        code = append_string(self, out);
        if (code == FB_OK) skip_blanks_and_comments(self);
    }
    if (code == FB_OK) code = convert_escaped(self, out);
    return out->failed || self->escaped.failed ? fb_fail_memory(self->context->err) : code;
}

static fb_code add_form(po_parser *self, bool is_plural, size_t form, const fb_buffer *text, size_t line) {
    size_t key_size = self->key.size;
    if (is_plural) fb_buffer_format(&self->key, "[%zu]", form);
    if (self->key.failed) return fb_fail_memory(self->context->err);
    self->context->source = fb_span_from_buffer(
        is_plural && form != self->singular_form && text != &self->id ? &self->plural_id : &self->id);
    fb_code code = fb_parser_add_entry(self->context, fb_span_from_buffer(&self->key), fb_span_from_buffer(text), line);
    self->key.size = key_size;
    return code;
}

/* gettext shows msgid for n = 1 and msgid_plural otherwise. Where no form is for n = 1 alone, as in Russian and
 * Japanese, every form gets msgid_plural, and msgid only adds its characters. */
static fb_code add_untranslated_forms(po_parser *self, size_t id_line, size_t plural_line) {
    self->context->is_charset_only = true;
    fb_code code = self->singular_form == SIZE_MAX ? add_form(self, true, 0, &self->id, id_line) : FB_OK;
    self->context->is_charset_only = false;
    for (size_t form = 0; code == FB_OK && form < self->form_count; form++)
        code = form == self->singular_form ? add_form(self, true, form, &self->id, id_line)
                                           : add_form(self, true, form, &self->plural_id, plural_line);
    return code;
}

static void load_plural_rule(po_parser *self) {
    fb_plural_forms rule;
    const char *header = fb_translation_get_plural_forms(self->context->translation);
    if (!header || !fb_parse_plural_forms(header, &rule)) return;
    self->form_count = rule.form_count;
    self->singular_form = fb_find_singular_form(&rule);
}

static bool accept_form_index(po_parser *self, size_t form) {
    char number[32];
    snprintf(number, sizeof number, "%zu", form);
    const char *words[] = {"[", number, "]"};
    for (size_t i = 0; i < FB_COUNT_OF(words); i++) {
        skip_blanks_and_comments(self);
        if (!accept_word(self, words[i])) return false;
    }
    return true;
}

/* Like msgfmt, takes an entry whose first form is empty for untranslated, and then clears *is_shown. */
static fb_code read_forms(po_parser *self, bool is_plural, bool *is_visible) {
    fb_code code = FB_OK;
    size_t form = 0;
    for (; code == FB_OK && (is_plural || form == 0) && accept_word(self, "msgstr"); form++) {
        size_t line = self->line;
        if (is_plural && !accept_form_index(self, form))
            return report_syntax_error(self, "after msgid_plural come msgstr[0], msgstr[1] and so on, in order");
        code = read_value(self, &self->text);
        if (form == 0 && self->text.size == 0) *is_visible = false;
        if (code == FB_OK && *is_visible) code = add_form(self, is_plural, form, &self->text, line);
    }
    return form > 0 ? code : report_syntax_error(self, "expected msgstr");
}

static fb_code read_entry(po_parser *self) {
    bool is_fuzzy = self->is_fuzzy, has_context = accept_word(self, "msgctxt");
    self->is_fuzzy = false;
    self->key.size = 0;
    fb_code code = has_context ? read_value(self, &self->key) : FB_OK;
    if (code != FB_OK) return code;
    size_t id_line = self->line;
    code = accept_word(self, "msgid") ? read_value(self, &self->id) : report_syntax_error(self, "expected msgid");
    if (code != FB_OK) return code;
    if (has_context) fb_buffer_append_text(&self->key, "|");
    fb_buffer_append(&self->key, self->id.data, self->id.size);
    size_t plural_line = self->line;
    bool is_plural = accept_word(self, "msgid_plural"), is_header = self->key.size == 0;
    bool is_visible = !is_fuzzy && !is_header;
    if (is_plural) code = read_value(self, &self->plural_id);
    if (code == FB_OK && !is_header)
        code = fb_gettext_add_id(self->context, fb_span_from_buffer(&self->key), self->key.size - self->id.size,
                                 is_plural ? fb_span_from_buffer(&self->plural_id) : (fb_span){0});
    self->context->is_untranslated = false;
    if (code == FB_OK) code = read_forms(self, is_plural, &is_visible);
    if (code != FB_OK || is_visible) return code;
    if (is_header) {
        code = fb_gettext_set_header(self->context, fb_span_from_buffer(&self->text));
        if (!self->has_header) load_plural_rule(self);
        self->has_header = true;
        return code;
    }
    self->context->is_untranslated = true;
    return is_plural ? add_untranslated_forms(self, id_line, plural_line)
                     : add_form(self, false, 0, &self->id, id_line);
}

fb_code fb_read_po(fb_parser_context *context) {
    po_parser self = {.context = context, .line = 1, .form_count = 2};
    fb_code code = decode(&self);
    self.at = context->text.data;
    if (code == FB_OK) skip_blanks_and_comments(&self);
    while (code == FB_OK && *self.at)
        code = accept_word(&self, "domain") ? read_value(&self, &self.text) : read_entry(&self);
    free(self.escaped.data);
    free(self.key.data);
    free(self.id.data);
    free(self.plural_id.data);
    free(self.text.data);
    return code;
}
