/* msdf-atlas-gen's charset syntax: 'A', 65, 0x41, ['a', 'z'] and "strings", between commas, semicolons or spaces. */
#include "base/error.h"
#include "base/utf8.h"
#include "charset/charset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* Each read_* function advances the cursor. On failure it returns an error message, and leaves the cursor at the error.
 */
typedef struct spec_reader {
    const char *cursor, *end; /* Of valid UTF-8 with a NUL at its end. */
    fb_charset *charset;
    bool out_of_memory;
} spec_reader;

static void skip_characters(spec_reader *self, const char *characters) {
    self->cursor += strspn(self->cursor, characters);
}

/* Reads one character inside quotes. An unknown escape is an error: msdf-atlas-gen drops the backslash, so that "\e900"
 * silently selects e, 9 and 0. */
static const char *read_quoted_character(spec_reader *self, uint32_t *codepoint) {
    static const char escapes[] = "\\'\"nNrRtTsS", meanings[] = "\\'\"\n\n\r\r\t\t  ";
    if (*self->cursor != '\\') {
        self->cursor += fb_utf8_decode(self->cursor, (size_t)(self->end - self->cursor), codepoint);
        return NULL;
    }
    const char *escape = self->cursor[1] ? strchr(escapes, self->cursor[1]) : NULL;
    if (!escape)
        return "unknown escape; there are \\\\, \\', \\\", \\n, \\r, \\t and \\s, and a code point is a number outside "
               "quotes, such as 0xe900";
    *codepoint = (uint32_t)meanings[escape - escapes];
    self->cursor += 2;
    return NULL;
}

static const char *read_literal(spec_reader *self, uint32_t *codepoint) {
    const char *start = self->cursor++;
    const char *error_message = *self->cursor ? read_quoted_character(self, codepoint) : NULL;
    if (error_message) return error_message;
    bool closed = *self->cursor == '\'';
    self->cursor = closed ? self->cursor + 1 : start;
    return closed ? NULL : "expected one character between single quotes; several go between double quotes";
}

static const char *read_character(spec_reader *self, uint32_t *codepoint) {
    const char *start = self->cursor;
    if (*start == '\'') return read_literal(self, codepoint);
    if (!isdigit((unsigned char)*start)) return "expected a character such as 'A', 65 or 0x41";
    char *end = NULL;
    unsigned long value = strtoul(start, &end, start[0] == '0' && tolower((unsigned char)start[1]) == 'x' ? 16 : 10);
    if (isalnum((unsigned char)*end)) return "expected a number such as 65, or 0x41 in hex";
    if (value > FB_MAX_CODEPOINT) return "the last code point is 0x10ffff";
    *codepoint = (uint32_t)value;
    self->cursor = end;
    return NULL;
}

static const char *read_range(spec_reader *self, fb_range *range) {
    const struct {
        uint32_t *bound;
        const char *terminators, *error_message;
    } bounds[] = {{&range->first, ",;", "expected a comma, as in ['a', 'z']"}, {&range->last, "]", "expected ]"}};
    self->cursor++;
    for (size_t i = 0; i < FB_COUNT_OF(bounds); i++) {
        skip_characters(self, SPACES);
        const char *error_message = read_character(self, bounds[i].bound);
        if (error_message) return error_message;
        skip_characters(self, SPACES);
        if (strspn(self->cursor, bounds[i].terminators) == 0) return bounds[i].error_message;
        self->cursor++;
    }
    return NULL;
}

static const char *read_string(spec_reader *self) {
    const char *start = self->cursor++;
    while (*self->cursor && *self->cursor != '"') {
        uint32_t codepoint = 0;
        const char *error_message = read_quoted_character(self, &codepoint);
        if (error_message) return error_message;
        if (codepoint == 0 || fb_is_layout_control(codepoint)) continue;
        if (!fb_ranges_add(&self->charset->codepoints, codepoint, codepoint)) self->out_of_memory = true;
    }
    bool closed = *self->cursor == '"';
    self->cursor = closed ? self->cursor + 1 : start;
    return closed ? NULL : "the string has no closing quote";
}

static const char *read_item(spec_reader *self) {
    const char *start = self->cursor;
    if (strncmp(start, "@include", strlen("@include")) == 0)
        return "@include is not supported, as a bake reads no other files; replace it with that file's contents";
    if (*start == '"') return read_string(self);
    fb_range range = {0};
    const char *error_message = *start == '[' ? read_range(self, &range) : read_character(self, &range.first);
    if (error_message) return error_message;
    if (*start != '[') range.last = range.first;
    error_message = fb_charset_validate_range(range);
    if (error_message)
        self->cursor = start;
    else if (fb_charset_add_range(self->charset, range.first, range.last, NULL) != FB_OK)
        self->out_of_memory = true;
    return error_message;
}

fb_code fb_charset_add_spec(fb_charset *charset, const char *text, const char *json_pointer, fb_error *err) {
    size_t size = strlen(text);
    spec_reader self = {.cursor = text + fb_utf8_bom_size(text, size), .end = text + size, .charset = charset};
    for (skip_characters(&self, ",;" SPACES); *self.cursor; skip_characters(&self, ",;" SPACES)) {
        const char *error_message = read_item(&self);
        if (self.out_of_memory) return fb_fail_memory(err);
        if (!error_message) continue;
        fb_text_position position = fb_get_text_position(text, (size_t)(self.cursor - text));
        return fb_fail(err, FB_INVALID, json_pointer, "at line %zu, column %zu (%.*s): %s", position.line,
                       position.column, (int)FB_MIN(strcspn(self.cursor, "\r\n"), 12), *self.cursor ? self.cursor : "",
                       error_message);
    }
    return FB_OK;
}
