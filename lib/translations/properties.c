/* Java's properties files, as java.util.Properties loads them, and the variant whose keys are source sentences. */
#include "translations/duplicate_keys.h"
#include "translations/escapes.h"

#include <jansson.h>
#include <stdlib.h>

static const char WHITESPACE[] = " \t\f", KEY_ENDS[] = "=: \t\f";

typedef struct properties_parser {
    fb_parser_context *context;
    fb_span rest;
    size_t line_count, line; /* line is where the entry starts. */
    fb_buffer entry;         /* Its lines, joined and still escaped, and a NUL. */
    fb_buffer key, text;
    fb_duplicate_keys duplicates;
    bool has_sentence_keys;
} properties_parser;

static bool is_continued(fb_span line) {
    size_t backslashes = 0;
    while (backslashes < line.size && line.data[line.size - 1 - backslashes] == '\\') backslashes++;
    return backslashes % 2;
}

static bool read_logical_line(properties_parser *self) {
    self->entry.size = 0;
    for (fb_span line; fb_span_take_line(&self->rest, &line);) {
        size_t indent = strspn(line.data, WHITESPACE);
        line = (fb_span){line.data + indent, line.size - indent};
        self->line_count++;
        if (self->entry.size == 0 && (line.size == 0 || line.data[0] == '#' || line.data[0] == '!')) continue;
        if (self->entry.size == 0) self->line = self->line_count;
        bool is_continued_line = is_continued(line);
        fb_buffer_append(&self->entry, line.data, line.size - is_continued_line);
        if (!is_continued_line) break;
    }
    fb_buffer_append(&self->entry, "", 1);
    return self->entry.size > 1 && !self->entry.failed;
}

static fb_code append_unicode_escape(const properties_parser *self, const char **at, fb_buffer *out) {
    fb_span rest = {*at, (size_t)((const char *)self->entry.data + self->entry.size - *at)};
    size_t length = fb_append_unicode_escape(out, rest);
    *at += length;
    if (length > 0) return FB_OK;
    long unit = fb_parse_utf16_escape(rest, 0);
    if (unit >= 0)
        return fb_parser_fail(self->context, FB_UNREADABLE, self->line, "\\u%04lX is half of a surrogate pair", unit);
    return fb_parser_fail(self->context, FB_UNREADABLE, self->line,
                          "\\u takes four hex digits; write \\\\ for a backslash");
}

/* Decodes up to the first byte of `ends` that is not escaped. */
static fb_code unescape(const properties_parser *self, const char **at, const char *ends, fb_buffer *out) {
    static const char letters[] = "tnrf", controls[] = "\t\n\r\f";
    fb_code code = FB_OK;
    for (out->size = 0; code == FB_OK && !strchr(ends, **at);) {
        bool is_escape = **at == '\\' && (*at)[1];
        const char *letter = is_escape ? strchr(letters, (*at)[1]) : NULL;
        if (is_escape && (*at)[1] == 'u') {
            code = append_unicode_escape(self, at, out);
            continue;
        }
        fb_buffer_append(out, letter ? &controls[letter - letters] : *at + is_escape, 1);
        *at += 1 + is_escape;
    }
    return out->failed ? fb_fail_memory(self->context->err) : code;
}

/* The " =" that is followed by a space or by the entry's end, or NULL. */
static char *find_spaced_separator(const properties_parser *self) {
    char *separator = (char *)self->entry.data;
    while ((separator = strstr(separator, " =")) && separator[2] != ' ' && separator[2] != '\0') separator++;
    return separator;
}

/* Some games write "Open the gate = ...", where Java would end the key at "Open". That variant is recognised when most
 * entries have such a key and Java's rule would give two of them the same one. */
static bool detect_sentence_keys(properties_parser *self) {
    json_t *first_words = json_object();
    size_t entry_count = 0, sentence_count = 0;
    for (; read_logical_line(self); entry_count++) {
        const char *entry = (const char *)self->entry.data, *separator = find_spaced_separator(self);
        size_t word_size = strcspn(entry, KEY_ENDS);
        const char *next_word = entry + word_size + strspn(entry + word_size, WHITESPACE);
        if (!separator || next_word >= separator || strchr("=:", *next_word) || memchr(entry, '\\', word_size))
            continue;
        sentence_count++;
        self->entry.failed |= json_object_setn_new_nocheck(first_words, entry, word_size, json_true()) != 0;
    }
    bool has_collision = json_object_size(first_words) < sentence_count;
    json_decref(first_words);
    self->rest = self->context->text;
    self->line_count = 0;
    return has_collision && sentence_count * 2 > entry_count;
}

/* The key is the source text, which the game shows if the value is empty. */
static fb_code add_sentence_entry(properties_parser *self, const char *separator) {
    const char *entry = (const char *)self->entry.data;
    self->key.size = self->text.size = 0;
    fb_append_unescaped(&self->key, (fb_span){entry, (size_t)(separator - entry)});
    fb_append_unescaped(&self->text, fb_span_from_string(separator + (separator[2] ? 3 : 2)));
    if (self->key.failed || self->text.failed) return fb_fail_memory(self->context->err);
    fb_span key = fb_span_from_buffer(&self->key), text = fb_span_from_buffer(&self->text);
    self->context->source = key;
    self->context->is_untranslated = text.size == 0;
    fb_code code = fb_duplicate_keys_begin_value(&self->duplicates, self->context, key);
    if (code == FB_OK) code = fb_parser_add_entry(self->context, key, text.size ? text : key, self->line);
    self->context->source = fb_span_from_string("");
    self->context->is_untranslated = false;
    return code;
}

static fb_code add_entry(properties_parser *self) {
    const char *separator = self->has_sentence_keys ? find_spaced_separator(self) : NULL;
    if (separator) return add_sentence_entry(self, separator);
    const char *at = (const char *)self->entry.data;
    fb_code code = unescape(self, &at, KEY_ENDS, &self->key);
    at += strspn(at, WHITESPACE);
    at += *at == '=' || *at == ':';
    at += strspn(at, WHITESPACE);
    if (code == FB_OK) code = unescape(self, &at, "", &self->text);
    if (code == FB_OK)
        code = fb_duplicate_keys_begin_value(&self->duplicates, self->context, fb_span_from_buffer(&self->key));
    if (code != FB_OK) return code;
    return fb_parser_add_entry(self->context, fb_span_from_buffer(&self->key), fb_span_from_buffer(&self->text),
                               self->line);
}

fb_code fb_read_properties(fb_parser_context *context) {
    properties_parser self = {.context = context, .rest = context->text};
    self.has_sentence_keys = detect_sentence_keys(&self);
    fb_code code = FB_OK;
    while (code == FB_OK && read_logical_line(&self)) code = add_entry(&self);
    fb_duplicate_keys_finish(&self.duplicates, context);
    free(self.entry.data);
    free(self.key.data);
    free(self.text.data);
    return self.entry.failed ? fb_fail_memory(context->err) : code;
}
