#include "diagnostics/record.h"

#include "base/error.h"
#include "diagnostics/template.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ITEM_LINES = 20, REST_LINE_SIZE = sizeof "\n  and 4294967295 more" };

json_t *fb_json_take_text(fb_buffer *buffer) {
    json_t *text = buffer->failed ? NULL : json_stringn(buffer->size ? (char *)buffer->data : "", buffer->size);
    free(buffer->data);
    return text;
}

static const char *get_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Appends "\n  file:line: id: message", with the parts that the item has. */
static void append_item_line(fb_buffer *out, const json_t *item) {
    static const char *const keys[] = {"file", "id", "message"};
    json_int_t line = json_integer_value(json_object_get(item, "line"));
    const char *separator = "\n  ";
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (!json_object_get(item, keys[i])) continue;
        fb_buffer_append_text(out, separator);
        fb_append_printable(out, get_string(item, keys[i]));
        if (i == 0 && line > 0) fb_buffer_format(out, ":%" JSON_INTEGER_FORMAT, line);
        separator = ": ";
    }
}

bool fb_update_message(json_t *record, size_t max_size) {
    const char *summary = get_string(record, "message");
    const json_t *items = json_object_get(record, "items");
    size_t item_count = (size_t)json_integer_value(json_object_get(record, "item_count")), line_count = 0;
    fb_buffer message = {0};
    fb_buffer_append(&message, summary, strcspn(summary, "\n"));
    for (; line_count < json_array_size(items) && line_count < MAX_ITEM_LINES; line_count++) {
        size_t previous_size = message.size;
        append_item_line(&message, json_array_get(items, line_count));
        if (message.size + (line_count + 1 < item_count ? REST_LINE_SIZE : 1) <= max_size) continue;
        message.size = previous_size;
        break;
    }
    if (line_count < item_count && message.size + REST_LINE_SIZE <= max_size)
        fb_buffer_format(&message, "\n  and %zu more", item_count - line_count);
    return json_object_set_new(record, "message", fb_json_take_text(&message)) == 0;
}

/* False if the record's text does not fit. */
static bool write_details(fb_error *err, const json_t *record) {
    size_t size = json_dumpb(record, err->details, sizeof err->details, JSON_COMPACT | JSON_REAL_PRECISION(15));
    bool fits = size > 0 && size < sizeof err->details;
    err->details[fits ? size : 0] = '\0';
    return fits;
}

void fb_store_record(fb_error *err, fb_code code, json_t *record) {
    fb_update_message(record, sizeof err->message);
    const char *message = get_string(record, "message");
    size_t summary_size = strcspn(message, "\n");
    fb_error_set(err, code, get_string(record, "field"), "%.*s", (int)summary_size, message);
    if (strlen(message) < sizeof err->message) memcpy(err->message, message, strlen(message) + 1);

    /* The caller may rewrite err->field and err->message, so `details` has neither. */
    json_object_del(record, "message");
    json_object_del(record, "field");
    json_t *items = json_object_get(record, "items");
    while (!write_details(err, record) && json_array_size(items) > 0)
        json_array_remove(items, json_array_size(items) - 1);
    if (*err->details) return;
    json_object_del(record, "fix");
    json_object_clear(json_object_get(record, "values"));
    write_details(err, record);
}

/* The text up to the first line feed, as a JSON string. */
static json_t *copy_first_line(const char *text) {
    char line[sizeof((fb_error *)0)->message];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text);
    fb_utf8_make_printable(line);
    return json_string(line);
}

json_t *fb_load_record(const fb_error *error) {
    json_t *record =
        json_pack("{ss ss ss s{}}", "code", fb_code_name(error->code), "severity", "error", "message", "", "values");
    json_t *details = json_loadb(error->details, strnlen(error->details, sizeof error->details), 0, NULL);
    bool ok = !json_is_object(details) || json_object_update(record, details) == 0;
    json_decref(details);
    record = fb_json_put(record, "message", copy_first_line(error->message));
    if (*error->field) record = fb_json_put(record, "field", copy_first_line(error->field));
    if (ok && record && fb_update_message(record, SIZE_MAX)) return record;
    json_decref(record);
    return NULL;
}

fb_code fb_error_describe(const fb_error *error, char **json, fb_error *err) {
    return fb_json_finish(fb_load_record(error), JSON_COMPACT, json, err);
}
