/* JSON and ARB: each string value is an entry, whose key is its path, as in "menu.items[2]".
 *
 * jansson reads the strings and numbers. Its tree has no lines, and can take seventy times a file's size, so the
 * brackets are walked here. */
#include "base/array.h"
#include "base/utf8.h"
#include "translations/duplicate_keys.h"

#include <jansson.h>
#include <stdlib.h>

typedef struct json_parser {
    fb_parser_context *context;
    bool has_metadata; /* In members whose names start with '@'. */
    const char *start, *at, *end;
    size_t line, depth;
    fb_buffer path, string;
} json_parser;

static fb_code report_syntax_error(const json_parser *self, const char *cause) {
    fb_text_position position = fb_get_text_position(self->start, (size_t)(self->at - self->start));
    return fb_parser_fail_at(self->context, FB_UNREADABLE, position, "not valid JSON: %s", cause);
}

/* Moves to the next token, and returns its first byte. */
static char peek_token(json_parser *self) {
    for (; *self->at == ' ' || *self->at == '\n' || *self->at == '\r' || *self->at == '\t'; self->at++)
        self->line += *self->at == '\n' || (*self->at == '\r' && self->at[1] != '\n');
    return *self->at;
}

static bool accept_token(json_parser *self, char token) {
    bool found = peek_token(self) == token;
    self->at += found;
    return found;
}

/* Most strings have no escapes, and need no parser. */
static bool read_plain_string(json_parser *self, fb_buffer *out) {
    if (*self->at != '"') return false;
    const char *end = self->at + 1;
    while ((uint8_t)*end >= ' ' && *end != '"' && *end != '\\') end++;
    if (*end != '"') return false;
    fb_buffer_append(out, self->at + 1, (size_t)(end - self->at) - 1);
    self->at = end + 1;
    return true;
}

/* Reads a value that is no object or array, and appends it to *out if it is a string. */
static fb_code read_scalar(json_parser *self, fb_buffer *out) {
    if (read_plain_string(self, out)) return FB_OK;
    json_error_t error;
    json_t *value =
        json_loadb(self->at, (size_t)(self->end - self->at),
                   JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL | JSON_DISABLE_EOF_CHECK, &error);
    if (!value && json_error_code(&error) == json_error_out_of_memory) return fb_fail_memory(self->context->err);
    self->at += value ? error.position : FB_MAX(error.position - 1, 0);
    if (!value) return report_syntax_error(self, error.text);
    fb_buffer_append(out, json_string_value(value), json_string_length(value));
    json_decref(value);
    return FB_OK;
}

/* Adds the name to the path, and takes the colon after it. */
static fb_code read_name(json_parser *self, fb_duplicate_keys *duplicates, bool *is_visible) {
    if (peek_token(self) != '"') return report_syntax_error(self, "expected a name in double quotes");
    if (self->has_metadata && self->at[1] == '@') *is_visible = false;
    if (self->depth > 1) fb_buffer_append_text(&self->path, ".");
    size_t start = self->path.size;
    fb_code code = read_scalar(self, &self->path);
    if (code != FB_OK) return code;
    fb_span name = {fb_span_from_buffer(&self->path).data + start, self->path.size - start};
    return accept_token(self, ':') ? fb_duplicate_keys_begin_value(duplicates, self->context, name)
                                   : report_syntax_error(self, "expected ':'");
}

static fb_code add_scalar(json_parser *self, bool is_visible) {
    self->string.size = 0;
    fb_code code = read_scalar(self, &self->string);
    if (self->string.failed || self->path.failed) return fb_fail_memory(self->context->err);
    if (self->has_metadata && fb_span_equals(fb_span_from_buffer(&self->path), fb_span_from_string("@@locale")))
        fb_parser_set_language(self->context, fb_span_from_buffer(&self->string));
    if (code != FB_OK || !is_visible) return code;
    return fb_parser_add_entry(self->context, fb_span_from_buffer(&self->path), fb_span_from_buffer(&self->string),
                               self->line);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static fb_code parse_value(json_parser *self, bool is_visible) {
    bool is_object = accept_token(self, '{');
    if (!is_object && !accept_token(self, '[')) return add_scalar(self, is_visible);
    fb_code code =
        ++self->depth > JSON_PARSER_MAX_DEPTH ? report_syntax_error(self, "values are nested too deeply") : FB_OK;
    fb_duplicate_keys duplicates = {0};
    size_t parent_size = self->path.size;
    for (size_t index = 0; code == FB_OK && !accept_token(self, is_object ? '}' : ']'); index++) {
        if (index > 0 && !accept_token(self, ','))
            code = report_syntax_error(self, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
        bool is_member_visible = is_visible;
        if (!is_object) fb_buffer_format(&self->path, "[%zu]", index);
        if (code == FB_OK && is_object) code = read_name(self, &duplicates, &is_member_visible);
        if (code == FB_OK) code = parse_value(self, is_member_visible);
        self->path.size = parent_size;
    }
    fb_duplicate_keys_finish(&duplicates, self->context);
    self->depth--;
    return code;
}

static fb_code read_strings(fb_parser_context *context, bool has_metadata) {
    char *text = strdup(context->text.data);
    if (!text) return fb_fail_memory(context->err);
    size_t size = fb_json_blank_comments(text, context->text.size);
    text[size] = '\0';
    json_parser self = {context, has_metadata, .start = text, .at = text, .end = text + size, .line = 1};
    fb_code code = parse_value(&self, true);
    if (code == FB_OK && peek_token(&self)) code = report_syntax_error(&self, "expected the end of the file");
    free(self.path.data);
    free(self.string.data);
    free(text);
    return code;
}

fb_code fb_read_json(fb_parser_context *context) { return read_strings(context, false); }

fb_code fb_read_arb(fb_parser_context *context) { return read_strings(context, true); }
