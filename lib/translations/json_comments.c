/* Turns JSON as people write it into JSON as parsers take it. */
#include "fontbake_internal.h"

#include <string.h>

static size_t find_string_end(const char *text, size_t size, size_t quote) {
    for (size_t at = quote + 1; at < size; at += text[at] == '\\' ? 2 : 1)
        if (text[at] == '"') return at + 1;
    return size;
}

/* Returns start if no comment starts there, or one that is never closed. */
static size_t find_comment_end(const char *text, size_t size, size_t start) {
    if (start + 1 >= size) return start;
    size_t at = start + 2;
    if (text[start + 1] == '/') {
        while (at < size && text[at] != '\n' && text[at] != '\r') at++;
        return at;
    }
    for (; text[start + 1] == '*' && at + 1 < size; at++)
        if (text[at] == '*' && text[at + 1] == '/') return at + 2;
    return start;
}

size_t fb_json_blank_comments(char *text, size_t size) {
    size_t kept = 0;
    char *comma = NULL, last = '[';
    for (size_t at = fb_utf8_bom_size(text, size); at < size;) {
        char first = text[at];
        size_t end = first == '"' ? find_string_end(text, size, at) : at + 1;
        if (first == '/') end = find_comment_end(text, size, at);
        if (end == at) { /* The parser will point at this slash. */
            memmove(text + kept, text + at, size - at);
            return kept + size - at;
        }
        if (first == '/') {
            for (; at < end; at++)
                if (((uint8_t)text[at] & 0xc0) != 0x80) text[kept++] = text[at] == '\n' ? '\n' : ' ';
            continue;
        }
        if (first != ' ' && first != '\t' && first != '\r' && first != '\n') {
            if (comma && (first == ']' || first == '}')) *comma = ' ';
            comma = first == ',' && last != '[' && last != '{' ? text + kept : NULL;
            last = first;
        }
        while (at < end) text[kept++] = text[at++];
    }
    return kept;
}
