#include "http/multipart/mime_header.h"

#include "http/multipart/transfer_encoding.h"

#include <stdlib.h>
#include <string.h>

/* Slices of the header. The value excludes its quotes. */
typedef struct parameter {
    const char *name, *value;
    size_t name_length, value_length;
    bool quoted, unclosed;
} parameter;

/* Skips the given characters, and comments in parentheses. */
static const char *skip_characters(const char *cursor, const char *characters) {
    for (size_t depth = 0; *cursor && (depth || *cursor == '(' || strchr(characters, *cursor)); cursor++) {
        if (*cursor == '(') depth++;
        if (*cursor == ')') depth--;
        if (*cursor == '\\' && cursor[1]) cursor++;
    }
    return cursor;
}

bool fbd_mime_has_type(const char *header, const char *type) {
    header = skip_characters(header, " \t");
    return strcspn(header, " \t;,(") == strlen(type) && strncasecmp(header, type, strlen(type)) == 0;
}

/* Browsers do not escape backslashes, so the header's last quote closes the value even after a backslash. */
static const char *read_quoted(const char *cursor, parameter *found) {
    found->value = cursor;
    for (; *cursor && *cursor != '"'; cursor++)
        if (*cursor == '\\' && cursor[1] && (cursor[1] != '"' || strchr(cursor + 2, '"'))) cursor++;
    found->value_length = (size_t)(cursor - found->value);
    found->quoted = true;
    found->unclosed = !*cursor;
    return *cursor ? cursor + 1 : cursor;
}

/* Accepts more than one token, or `filename=fr (1).json` would lose its extension. A comment may follow. */
static const char *read_bare(const char *cursor, parameter *found) {
    size_t length = strcspn(cursor, ";"), token_length = strcspn(cursor, "; \t");
    const char *after_token = skip_characters(cursor + token_length, " \t");
    found->value = cursor;
    found->value_length = after_token >= cursor + length ? token_length : length;
    while (found->value_length && strchr(" \t", cursor[found->value_length - 1])) found->value_length--;
    return after_token >= cursor + length ? after_token : cursor + length;
}

/* Returns the position after the parameter, or NULL if there is none. Skips tokens without "=", such as the type. */
static const char *read_parameter(const char *cursor, parameter *found) {
    while (*(cursor = skip_characters(cursor, " \t;,"))) {
        *found = (parameter){.name = cursor, .name_length = strcspn(cursor, " \t;,(=")};
        cursor = skip_characters(cursor + found->name_length, " \t");
        if (*cursor != '=') continue;
        cursor += 1 + strspn(cursor + 1, " \t");
        return *cursor == '"' ? read_quoted(cursor + 1, found) : read_bare(cursor, found);
    }
    return NULL;
}

/* In a file name, a backslash that escapes nothing special is part of a Windows path. */
static void copy_value(const parameter *from, bool is_path, char *out) {
    for (const char *cursor = from->value, *end = cursor + from->value_length; cursor < end; cursor++) {
        if (from->quoted && *cursor == '\\' && cursor + 1 < end && (!is_path || cursor[1] == '"' || cursor[1] == '\\'))
            cursor++;
        *out++ = *cursor;
    }
    *out = '\0';
}

/* Returns the byte that %XX encodes, or 0. */
static int decode_percent_escape(const char *cursor) {
    int high = *cursor == '%' ? fbd_parse_hex_digit(cursor[1]) : -1,
        low = high < 0 ? -1 : fbd_parse_hex_digit(cursor[2]);
    return low < 0 ? 0 : high << 4 | low;
}

/* Decodes in place: a Latin-1 character takes two bytes of UTF-8, and its escape took three. */
static void decode_percents(char *text, bool is_latin1) {
    char *out = text;
    for (const char *cursor = text; *cursor;) {
        int byte = decode_percent_escape(cursor);
        if (is_latin1 && byte >= 0x80) {
            *out++ = (char)(0xc0 | byte >> 6);
            byte &= 0xbf;
        }
        *out++ = (char)(byte ? byte : *cursor);
        cursor += byte ? 3 : 1;
    }
    *out = '\0';
}

/* Removes the prefix CHARSET'LANGUAGE', and returns whether CHARSET is Latin-1. */
static bool remove_charset(char *text) {
    bool is_latin1 = strncasecmp(text, "iso-8859-1'", strlen("iso-8859-1'")) == 0;
    const char *first = strchr(text, '\''), *second = first ? strchr(first + 1, '\'') : NULL;
    if (second) memmove(text, second + 1, strlen(second + 1) + 1);
    return is_latin1;
}

/* The plain and RFC 2231 values of one parameter. Each buffer is as large as the header. */
typedef struct parameter_values {
    char *plain, *extended;
    size_t extended_length;
    unsigned long section_count;
    bool has_plain, is_latin1, is_path;
} parameter_values;

/* suffix follows the name: "", "*", "*N" or "*N*". Returns an error message, or NULL. */
static const char *add_parameter_value(parameter_values *values, const parameter *found, const char *suffix) {
    const char *name_end = found->name + found->name_length;
    if (found->unclosed) return "lacks its closing quote";
    if (suffix == name_end) {
        if (values->has_plain) return "is given twice";
        values->has_plain = true;
        copy_value(found, values->is_path, values->plain);
        return NULL;
    }
    unsigned long section = strtoul(suffix + 1, NULL, 10);
    if (section != values->section_count++) return "is given twice, or in sections that are out of order";
    char *text = values->extended + values->extended_length;
    copy_value(found, values->is_path, text);
    if (name_end[-1] == '*') {
        if (section == 0) values->is_latin1 = remove_charset(text);
        decode_percents(text, values->is_latin1);
    }
    values->extended_length += strlen(text);
    return NULL;
}

static bool find_parameter(const char *header, const char *name, parameter_values *values, char **value,
                           fbd_problem *problem) {
    size_t capacity = strlen(header) + 1, length = strlen(name);
    *value = NULL;
    char *buffer = calloc(2, capacity);
    if (!buffer) return fbd_fail_memory(problem);
    values->plain = buffer;
    values->extended = buffer + capacity;
    const char *error = NULL;
    parameter found;
    for (const char *cursor = header; !error && (cursor = read_parameter(cursor, &found));)
        if (strncasecmp(found.name, name, length) == 0 && (found.name_length == length || found.name[length] == '*'))
            error = add_parameter_value(values, &found, found.name + length);
    if (values->extended_length) memcpy(buffer, values->extended, values->extended_length + 1);
    if (error || (!values->has_plain && !values->section_count))
        free(buffer);
    else
        *value = buffer;
    return !error || fbd_fail(problem, FBD_MALFORMED, "unreadable", "", "the multipart parameter \"%s\" %s: %.200s",
                              name, error, header);
}

bool fbd_mime_get_parameter(const char *header, const char *name, char **value, fbd_problem *problem) {
    return find_parameter(header, name, &(parameter_values){0}, value, problem);
}

/* RFC 2047's =?CHARSET?B?TEXT?= or =?CHARSET?Q?TEXT?=, in which .NET sends a name that is not ASCII. Returns the end
 * of the word, or NULL if none starts here. *out is not past word. */
static char *decode_word(char *word, char **out) {
    char *marker = strncmp(word, "=?", 2) == 0 ? strchr(word + 2, '?') : NULL;
    bool is_base64 = marker && strncasecmp(marker, "?B?", 3) == 0;
    if (!marker || (!is_base64 && strncasecmp(marker, "?Q?", 3) != 0)) return NULL;
    char *text = marker + 3, *end = strstr(text, "?=");
    if (!end) return NULL;
    size_t size = (size_t)(end - text);
    for (char *cursor = text; cursor < end; cursor++)
        if (*cursor == '_') *cursor = ' ';
    if (!fbd_decode_chunk(&(fbd_decoder){.encoding = is_base64 ? FBD_BASE64 : FBD_QUOTED_PRINTABLE}, text, &size))
        return NULL;
    memmove(*out, text, size);
    *out += size;
    return end + 2;
}

/* Returns whether name contained RFC 2047 encoded words. */
static bool decode_words(char *name) {
    char *out = name, *rest = name;
    for (char *end; (end = decode_word(rest + strspn(rest, " \t"), &out));) rest = end;
    memmove(out, rest, strlen(rest) + 1);
    return rest != name;
}

bool fbd_mime_get_file_name(const char *header, char **value, fbd_problem *problem) {
    parameter_values values = {.is_path = true};
    if (!find_parameter(header, "filename", &values, value, problem)) return false;
    if (*value && !values.extended_length && !decode_words(*value)) decode_percents(*value, false);
    return true;
}
