/* Maps a JSON pointer to a line and a column. jansson keeps no source locations, so the text, which is known to be
 * valid, is scanned again when an error is reported. */
#include "io/diagnostics.h"
#include "source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cursor {
    const char *at, *end;
} cursor;

static bool starts_with(const cursor *text, const char *prefix) {
    return (size_t)(text->end - text->at) >= strlen(prefix) && memcmp(text->at, prefix, strlen(prefix)) == 0;
}

static void skip_past(cursor *text, const char *terminator) {
    const char *found = memmem(text->at, (size_t)(text->end - text->at), terminator, strlen(terminator));
    text->at = found ? found + strlen(terminator) : text->end;
}

/* Skips white space, comments, commas and colons. */
static void skip_separators(cursor *text) {
    while (text->at < text->end) {
        if (starts_with(text, "//") || starts_with(text, "/*")) {
            text->at += 2;
            skip_past(text, text->at[-1] == '/' ? "\n" : "*/");
        } else if (strchr(" \t\r\n,:", *text->at)) {
            text->at++;
        } else {
            return;
        }
    }
}

/* Skips a string, a bracket, a number or a literal. */
static void skip_token(cursor *text) {
    char first = *text->at++;
    if (first == '"') {
        while (text->at < text->end && *text->at != '"')
            text->at += *text->at == '\\' && text->at + 1 < text->end ? 2 : 1;
        if (text->at < text->end) text->at++;
    } else if (!strchr("{}[]", first)) {
        while (text->at < text->end && !strchr(" \t\r\n,/}]", *text->at)) text->at++;
    }
}

static void skip_value(cursor *text) {
    for (int depth = 0; text->at < text->end;) {
        depth += (strchr("{[", *text->at) != NULL) - (strchr("}]", *text->at) != NULL);
        skip_token(text);
        skip_separators(text);
        if (depth <= 0) return;
    }
}

/* Reads a member name as a JSON pointer segment. */
static void read_segment(cursor *text, char segment[FB_POINTER_SIZE]) {
    const char *start = text->at;
    skip_token(text);
    json_t *name = json_loadb(start, (size_t)(text->at - start), JSON_DECODE_ANY, NULL);
    fb_join_pointer(segment, "", json_is_string(name) ? json_string_value(name) : "");
    json_decref(name);
    skip_separators(text);
}

/* Advances to the child that the pointer segment names. Returns its start, including its name, or NULL if there is
 * none. */
static const char *enter_child(cursor *text, const char *expected, size_t length) {
    bool is_object = starts_with(text, "{");
    if (!is_object && !starts_with(text, "[")) return NULL;
    text->at++;
    skip_separators(text);
    for (size_t index = 0; text->at < text->end && !strchr("}]", *text->at); index++) {
        const char *start = text->at;
        char segment[FB_POINTER_SIZE];
        if (is_object)
            read_segment(text, segment);
        else
            snprintf(segment, sizeof segment, "/%zu", index);
        if (strlen(segment) == length && memcmp(segment, expected, length) == 0) return start;
        skip_value(text);
    }
    return NULL;
}

static const char *get_text_start(const fb_source *source) {
    return source->file.data + fb_utf8_bom_size(source->file.data, source->file.size);
}

static const char *resolve_pointer(const fb_source *source, const char *pointer, size_t *depth) {
    cursor text = {get_text_start(source), source->file.data + source->file.size};
    skip_separators(&text);
    const char *position = text.at;
    for (*depth = 0; *pointer == '/'; ++*depth) {
        size_t length = 1 + strcspn(pointer + 1, "/");
        const char *child = enter_child(&text, pointer, length);
        if (!child) break;
        position = child;
        pointer += length;
    }
    return position;
}

void fb_join_pointer(char out[FB_POINTER_SIZE], const char *parent, const char *name) {
    size_t length = strnlen(parent, FB_POINTER_SIZE - 2);
    memmove(out, parent, length);
    out[length++] = '/';
    for (; *name && length + 2 < FB_POINTER_SIZE; name++) {
        bool is_escaped = *name == '~' || *name == '/';
        if (is_escaped) out[length++] = '~';
        out[length++] = (char)(!is_escaped ? *name : *name == '~' ? '0' : '1');
    }
    out[length] = '\0';
}

size_t fb_source_get_depth(const fb_source *source, const char *pointer) {
    size_t depth = 0;
    resolve_pointer(source, pointer, &depth);
    return depth;
}

void fb_source_locate(const fb_source *source, const char *pointer, size_t *line, size_t *column) {
    size_t depth = 0;
    const char *position = resolve_pointer(source, pointer, &depth);
    *line = *column = 1;
    for (const char *at = get_text_start(source); at < position; at++) {
        *line += *at == '\n';
        *column = *at == '\n' ? 1 : *column + ((*at & 0xc0) != 0x80);
    }
}

bool fb_source_error(const fb_source *source, const char *pointer, const char *format, ...) {
    size_t line = 0, column = 0;
    fb_source_locate(source, pointer, &line, &column);
    char message[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    fb_utf8_make_printable(message);
    return fb_print_located_error(source->path, line, column, message);
}
