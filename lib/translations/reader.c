/* Takes the entries, warnings and errors of every reader. */
#include "translations/reader.h"

#include "translations/language_tag.h"
#include "translations/translation.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

/* Entries can repeat a long key or share one text, so a small file could otherwise fill any memory. */
enum { MAX_STORED_BYTES = 256 << 20, MAX_GROWTH = 64, ALWAYS_ALLOWED_BYTES = 1 << 20 };
enum { MAX_SHOWN_ID_BYTES = 200 };

void fb_parser_set_error(const fb_parser_context *context, fb_code code, fb_text_position position, fb_span id,
                         const char *format, ...) {
    char cause[sizeof context->err->message], id_text[MAX_SHOWN_ID_BYTES + 1];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    json_t *values = json_pack("{so}", "cause", fb_json_printable(cause));
    if (position.column > 0) values = fb_json_put(values, "column", json_integer((json_int_t)position.column));
    if (id.data) {
        snprintf(id_text, sizeof id_text, "%.*s", (int)FB_MIN(id.size, MAX_SHOWN_ID_BYTES), id.data);
        values = fb_json_put(values, "id", fb_json_printable(id_text));
    }
    fb_error_set_diagnostic(context->err, code,
                            (fb_diagnostic){.code = fb_code_name(code),
                                            .file = context->name,
                                            .line = position.line,
                                            .message = id.data ? "\"{id}\" {cause}" : "{cause}",
                                            .values = fb_json_or_null(values)});
}

fb_code fb_parser_report_warning(fb_parser_context *context, fb_diagnostic warning) {
    warning.file = context->name;
    return fb_report_warning(&context->translation->warnings, context->err, warning);
}

bool fb_span_is_utf8(fb_span text) {
    uint32_t codepoint = 0;
    for (size_t at = 0, length = 0; at < text.size; at += length) {
        length = (uint8_t)text.data[at] < 0x80 ? 1 : fb_utf8_decode(text.data + at, text.size - at, &codepoint);
        if (length == 0) return false;
    }
    return true;
}

/* Returns the offset of the copy, which has no NUL but its last. */
static uint32_t store_string(fb_buffer *strings, fb_span text) {
    size_t start = strings->size, size = 0;
    uint8_t *copy = fb_buffer_extend(strings, text.size + 1);
    if (!copy) return 0;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i]) copy[size++] = (uint8_t)text.data[i];
    copy[size] = '\0';
    return (uint32_t)start;
}

fb_code fb_parser_add_entry(fb_parser_context *context, fb_span key, fb_span text, size_t line) {
    if (text.size == 0) return FB_OK;
    fb_translation *self = context->translation;
    size_t limit = FB_MIN((uint64_t)self->input_size * MAX_GROWTH + ALWAYS_ALLOWED_BYTES, MAX_STORED_BYTES);
    if (self->strings.size + self->entries.count * sizeof(fb_stored_entry) + key.size + text.size +
            context->source.size + self->gettext_ids.size >
        limit)
        return fb_parser_fail(context, FB_TOO_LARGE, line,
                              "the keys and texts pass the limit of %d times the file's size or %d MiB", MAX_GROWTH,
                              MAX_STORED_BYTES >> 20);
    if (!fb_span_is_utf8(key) || !fb_span_is_utf8(text) || !fb_span_is_utf8(context->source))
        return fb_parser_fail(context, FB_UNREADABLE, line, "an entry is not UTF-8 once its escapes are decoded");
    fb_stored_entry entry = {.key = store_string(&self->strings, key),
                             .line = (uint32_t)line,
                             .scope = context->scope,
                             .box_width = context->box_width,
                             .is_untranslated = context->is_untranslated,
                             .is_charset_only = context->is_charset_only,
                             .is_default_value = context->is_default_value};
    entry.text = store_string(&self->strings, text);
    /* A gettext id is its source text, which is then stored once. */
    if (context->source.size > 0)
        entry.source =
            1 + (fb_span_equals(context->source, key) ? entry.key : store_string(&self->strings, context->source));
    return !self->strings.failed && FB_PUSH(&self->entries, entry) ? FB_OK : fb_fail_memory(context->err);
}

void fb_parser_set_language(fb_parser_context *context, fb_span locale_name) {
    fb_translation *self = context->translation;
    char tag[FB_LANGUAGE_TAG_SIZE];
    if (!fb_parse_locale_name(locale_name, tag)) return;
    self->has_conflicting_languages |= *self->language && strcasecmp(self->language, tag) != 0;
    memcpy(self->language, tag, sizeof tag);
}

fb_code fb_parser_begin_scope(fb_parser_context *context, const char *name) {
    fb_buffer *strings = &context->translation->strings;
    context->scope = store_string(strings, fb_span_from_string(name)) + 1;
    return strings->failed ? fb_fail_memory(context->err) : FB_OK;
}

bool fb_span_take_line(fb_span *rest, fb_span *line) {
    if (rest->size == 0) return false;
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r') size++;
    *line = (fb_span){rest->data, size};
    if (size + 1 < rest->size && rest->data[size] == '\r' && rest->data[size + 1] == '\n') size++;
    if (size < rest->size) size++;
    *rest = (fb_span){rest->data + size, rest->size - size};
    return true;
}

static bool is_space(char byte) { return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r'; }

fb_span fb_span_trim(fb_span text) {
    while (text.size > 0 && is_space(text.data[text.size - 1])) text.size--;
    while (text.size > 0 && is_space(*text.data)) text = (fb_span){text.data + 1, text.size - 1};
    return text;
}

int fb_parse_hex_digit(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}
