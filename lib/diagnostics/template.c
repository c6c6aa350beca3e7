#include "diagnostics/template.h"
#include "fontbake_internal.h"

#include "base/array.h"
#include "diagnostics/warnings.h"

#include <math.h>

void fb_append_printable(fb_buffer *out, const char *text) {
    size_t start = out->size;
    for (; *text; text++) fb_buffer_append(out, *text == '\n' ? "\\n" : text, *text == '\n' ? 2 : 1);
    fb_buffer_append(out, "", 1);
    if (out->failed) return;
    fb_utf8_make_printable((char *)out->data + start);
    out->size--;
}

static void append_scalar(fb_buffer *out, const json_t *value) {
    if (json_is_string(value))
        fb_append_printable(out, json_string_value(value));
    else if (json_is_real(value))
        fb_buffer_append_number(out, round(json_real_value(value) * 1e4) / 1e4);
    else
        fb_buffer_format(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
}

static void append_array(fb_buffer *out, const json_t *array, size_t total_count) {
    size_t shown_count = FB_MIN(json_array_size(array), (size_t)FB_MAX_EXAMPLES);
    for (size_t i = 0; i < shown_count; i++) {
        if (i > 0) fb_buffer_append_text(out, ", ");
        append_scalar(out, json_array_get(array, i));
    }
    if (total_count > shown_count) fb_buffer_format(out, " and %zu more", total_count - shown_count);
}

/* Looks up the name at *cursor, and advances past it. */
static const json_t *read_value(const char **cursor, const json_t *values) {
    const char *name = *cursor;
    *cursor += strspn(name, "abcdefghijklmnopqrstuvwxyz_");
    return json_object_getn(values, name, (size_t)(*cursor - name));
}

static bool is_singular(const json_t *value) {
    return json_is_true(value) || json_number_value(value) == 1 || json_array_size(value) == 1;
}

/* cursor follows a '{'. Returns the position after the matching '}', or NULL if the brace is literal. */
static const char *expand_placeholder(fb_buffer *out, const char *cursor, const json_t *values) {
    const json_t *value = read_value(&cursor, values);
    const char *end = strchr(cursor, '}');
    if (!value || !end) return NULL;
    const char *bar = memchr(cursor, '|', (size_t)(end - cursor));
    if (*cursor == '?' && bar) {
        const char *start = is_singular(value) ? cursor + 1 : bar + 1;
        fb_buffer_append(out, start, (size_t)((is_singular(value) ? bar : end) - start));
    } else if (strncmp(cursor, " of ", 4) == 0) {
        cursor += 4;
        append_array(out, value, (size_t)json_integer_value(read_value(&cursor, values)));
    } else if (json_is_array(value)) {
        append_array(out, value, json_array_size(value));
    } else {
        append_scalar(out, value);
    }
    return end + 1;
}

void fb_expand_template(fb_buffer *out, const char *template, const json_t *values) {
    while (*template) {
        const char *next = *template == '{' ? expand_placeholder(out, template + 1, values) : NULL;
        if (next)
            template = next;
        else
            fb_buffer_append(out, template ++, 1);
    }
}
