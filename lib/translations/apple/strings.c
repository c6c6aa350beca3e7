/* Apple's .strings files: `"key" = "value";` in the syntax of an OpenStep property list. */
#include "base/utf8.h"
#include "translations/duplicate_keys.h"
#include "translations/escapes.h"

#include <stdlib.h>

typedef struct strings_parser {
    fb_parser_context *context;
    const char *at;
    size_t line;
    fb_buffer key, text;
} strings_parser;

static fb_code report_syntax_error(const strings_parser *self, const char *cause) {
    return fb_parser_fail(self->context, FB_UNREADABLE, self->line, "not a valid .strings file: %s", cause);
}

static void advance_to(strings_parser *self, const char *end) {
    for (; self->at < end; self->at++) self->line += *self->at == '\n' || (*self->at == '\r' && self->at[1] != '\n');
}

/* Stops at a comment that is not closed, which no token matches. */
static void skip_whitespace_and_comments(strings_parser *self) {
    for (;;) {
        advance_to(self, self->at + strspn(self->at, " \t\r\n\f\v"));
        const char *close = strncmp(self->at, "/*", 2) == 0 ? strstr(self->at + 2, "*/") : NULL;
        if (close)
            advance_to(self, close + 2);
        else if (strncmp(self->at, "//", 2) == 0)
            self->at += strcspn(self->at, "\r\n");
        else
            return;
    }
}

static bool consume_token(strings_parser *self, char token) {
    skip_whitespace_and_comments(self);
    bool is_present = *self->at == token;
    self->at += is_present;
    return is_present;
}

/* Reads up to max_count digits, and returns -1 if there is none. */
static long read_digits(strings_parser *self, int base, int max_count) {
    long value = -1;
    for (int digit = 0; max_count-- > 0 && (digit = fb_parse_hex_digit(*self->at)) >= 0 && digit < base; self->at++)
        value = (value < 0 ? 0 : value * base) + digit;
    return value;
}

/* Reads \U or \u with one to four hex digits. Returns the UTF-16 code unit, or -1. */
static long read_code_unit(strings_parser *self) {
    if (self->at[0] != '\\' || (self->at[1] | 0x20) != 'u') return -1;
    self->at += 2;
    return read_digits(self, 16, 4);
}

static fb_code append_escape(strings_parser *self, fb_buffer *out) {
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    char letter = self->at[1], bytes[5];
    long codepoint = 0;
    if (letter == 'U' || letter == 'u') {
        codepoint = read_code_unit(self);
        long low = codepoint >> 10 == 0xd800 >> 10 ? read_code_unit(self) : -1;
        if (low >> 10 == 0xdc00 >> 10) codepoint = 0x10000 + ((codepoint - 0xd800) << 10) + (low - 0xdc00);
        if (codepoint < 0 || codepoint >> 11 == 0xd800 >> 11)
            return report_syntax_error(self, "\\U needs hex digits, and a surrogate needs its pair");
    } else if (letter >= '0' && letter <= '7') {
        self->at++;
        codepoint = read_digits(self, 8, 3);
        if (codepoint > 0x7f) return report_syntax_error(self, "an octal escape is not ASCII; write it as \\UXXXX");
    } else {
        const char *known = strchr(letters, letter);
        fb_buffer_append(out, known ? &controls[known - letters] : &letter, 1);
        advance_to(self, self->at + 2);
        return FB_OK;
    }
    fb_buffer_append(out, bytes, fb_utf8_encode((uint32_t)codepoint, bytes));
    return FB_OK;
}

static fb_code read_string(strings_parser *self, fb_buffer *out) {
    skip_whitespace_and_comments(self);
    out->size = 0;
    char quote = *self->at;
    if (quote != '"' && quote != '\'') {
        size_t size = strspn(self->at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$/:.-");
        fb_buffer_append(out, self->at, size);
        self->at += size;
        return size > 0 ? FB_OK : report_syntax_error(self, "expected a string in double quotes");
    }
    size_t start_line = self->line;
    fb_code code = FB_OK;
    for (self->at++; code == FB_OK && *self->at != quote;) {
        size_t size = strcspn(self->at, (const char[]){quote, '\\', '\0'});
        if (size > 0) {
            fb_buffer_append(out, self->at, size);
            advance_to(self, self->at + size);
        } else if (self->at[0] && self->at[1]) {
            code = append_escape(self, out);
        } else {
            self->line = start_line;
            return report_syntax_error(self, "a string has no closing quote");
        }
    }
    self->at += code == FB_OK;
    return code;
}

/* A key without a value is its own text. */
static fb_code read_entry(strings_parser *self) {
    size_t line = self->line;
    fb_code code = read_string(self, &self->key);
    bool has_value = code == FB_OK && consume_token(self, '=');
    if (has_value) code = read_string(self, &self->text);
    if (code != FB_OK) return code;
    size_t end_line = self->line;
    if (!consume_token(self, ';')) {
        self->line = end_line;
        return report_syntax_error(self, has_value ? "expected ';' after the value" : "expected '=' after the key");
    }
    if (self->key.failed || self->text.failed) return fb_fail_memory(self->context->err);
    return fb_parser_add_entry(self->context, fb_span_from_buffer(&self->key),
                               fb_span_from_buffer(has_value ? &self->text : &self->key), line);
}

fb_code fb_read_apple_strings(fb_parser_context *context) {
    strings_parser self = {.context = context, .at = context->text.data, .line = 1};
    bool has_braces = consume_token(&self, '{');
    fb_code code = FB_OK;
    while (code == FB_OK) {
        while (consume_token(&self, ';')) continue;
        if (has_braces && consume_token(&self, '}'))
            has_braces = false;
        else if (*self.at || has_braces)
            code = read_entry(&self);
        else
            break;
    }
    free(self.key.data);
    free(self.text.data);
    return code == FB_OK ? fb_mark_overridden_entries(context) : code;
}
