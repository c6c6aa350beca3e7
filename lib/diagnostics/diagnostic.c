/* Builds a diagnostic's JSON record, and stores it in a list of warnings or in an fb_error. */
#include "diagnostics/diagnostic.h"

#include "diagnostics/record.h"
#include "diagnostics/template.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

json_t *fb_json_printable(const char *text) {
    fb_buffer buffer = {0};
    fb_append_printable(&buffer, text);
    return fb_json_take_text(&buffer);
}

json_t *fb_examples_to_json(const fb_examples *examples) {
    json_t *array = json_array();
    for (size_t i = 0; i < FB_MIN(examples->count, (size_t)FB_MAX_EXAMPLES); i++)
        array = fb_json_push(array, fb_json_printable(examples->names[i]));
    return array;
}

/* Takes value, and returns a copy in which 32.0 is the integer 32. NULL if memory runs out. */
static json_t *normalize_numbers(json_t *value) { // NOLINT(misc-no-recursion): as deep as the library's own literals
    if (!json_is_real(value) && !json_is_array(value) && !json_is_object(value)) return value;
    json_t *copy = NULL, *member = NULL;
    const char *key = NULL;
    if (json_is_real(value)) copy = fb_json_number(json_real_value(value));
    if (json_is_array(value)) copy = json_array();
    if (json_is_object(value)) copy = json_object();
    for (size_t i = 0; i < json_array_size(value); i++)
        copy = fb_json_push(copy, normalize_numbers(json_incref(json_array_get(value, i))));
    json_object_foreach(value, key, member) copy = fb_json_put(copy, key, normalize_numbers(json_incref(member)));
    json_decref(value);
    return copy;
}

/* Adds a result of FB_JSON, unless it is NULL. */
static json_t *put_packed(json_t *record, const char *key, json_t *value) {
    return value ? fb_json_put(record, key, json_is_null(value) ? NULL : normalize_numbers(value)) : record;
}

static json_t *put_location(json_t *record, const char *file, size_t line) {
    if (file) record = fb_json_put(record, "file", fb_json_printable(file));
    return line > 0 ? fb_json_put(record, "line", json_integer((json_int_t)line)) : record;
}

void fb_add_item(fb_diagnostic_items *items, fb_diagnostic_item item) {
    if (items->count++ >= FB_MAX_DIAGNOSTIC_ITEMS || items->failed) {
        json_decref(item.values);
        return;
    }
    json_t *record = json_object();
    if (item.id) {
        json_t *id = json_string(item.id);
        record = fb_json_put(record, "id", id ? id : fb_json_printable(item.id));
    }
    record = put_location(record, item.file, item.line);
    if (item.message) {
        fb_buffer message = {0};
        fb_expand_template(&message, item.message, item.values);
        record = fb_json_put(record, "message", fb_json_take_text(&message));
    }
    record = put_packed(record, "values", item.values);
    items->records = fb_json_push(items->records ? items->records : json_array(), record);
    items->failed = !items->records;
}

void fb_release_items(fb_diagnostic_items *items) {
    json_decref(items->records);
    items->records = NULL;
}

static json_t *format_summary(const fb_diagnostic *diagnostic) {
    fb_buffer summary = {0};
    if (diagnostic->file) {
        fb_append_printable(&summary, diagnostic->file);
        fb_buffer_append_text(&summary, ": ");
    }
    int column = (int)json_integer_value(json_object_get(diagnostic->values, "column"));
    if (diagnostic->line > 0 && column > 0)
        fb_buffer_format(&summary, "line %zu, column %d: ", diagnostic->line, column);
    else if (diagnostic->line > 0)
        fb_buffer_format(&summary, "line %zu: ", diagnostic->line);
    fb_expand_template(&summary, diagnostic->message, diagnostic->values);
    return fb_json_take_text(&summary);
}

/* Its "message" is the first line alone. NULL if memory runs out. */
static json_t *create_record(fb_diagnostic diagnostic, const char *severity) {
    json_t *record = json_pack("{ss ss}", "code", diagnostic.code, "severity", severity);
    record = fb_json_put(record, "message", format_summary(&diagnostic));
    if (diagnostic.field && *diagnostic.field)
        record = fb_json_put(record, "field", fb_json_printable(diagnostic.field));
    record = put_location(record, diagnostic.file, diagnostic.line);
    record = put_packed(record, "values", diagnostic.values ? diagnostic.values : FB_JSON("{}"));
    if (diagnostic.items && diagnostic.items->count > 0) {
        record = fb_json_put(record, "items", json_incref(diagnostic.items->records));
        record = fb_json_put(record, "item_count", json_integer((json_int_t)diagnostic.items->count));
        fb_release_items(diagnostic.items);
    }
    return put_packed(record, "fix", diagnostic.fix);
}

fb_code fb_report_warning(fb_warnings *warnings, fb_error *err, fb_diagnostic diagnostic) {
    fb_warning warning = {.code = diagnostic.code, .record = create_record(diagnostic, "warning")};
    if (warning.record && fb_update_message(warning.record, SIZE_MAX)) {
        warning.message = json_string_value(json_object_get(warning.record, "message"));
        if (FB_PUSH(warnings, warning)) return FB_OK;
    }
    json_decref(warning.record);
    return fb_fail_memory(err);
}

void fb_error_set_diagnostic(fb_error *err, fb_code code, fb_diagnostic diagnostic) {
    json_t *record = create_record(diagnostic, "error");
    if (!record)
        fb_error_set(err, code, "", "%s: out of memory while formatting the message", diagnostic.code);
    else if (err)
        fb_store_record(err, code, record);
    json_decref(record);
}

void fb_prefix_error(fb_error *err, const char *format, ...) {
    json_t *record = err ? fb_load_record(err) : NULL;
    if (!record) return;
    char prefix[128];
    va_list args;
    va_start(args, format);
    vsnprintf(prefix, sizeof prefix, format, args);
    va_end(args);
    const char *message = json_string_value(json_object_get(record, "message"));
    if (json_object_set_new(record, "message", json_sprintf("%s%s", prefix, message)) == 0)
        fb_store_record(err, err->code, record);
    json_decref(record);
}

json_t *fb_warnings_to_json(const fb_warnings *warnings) {
    json_t *array = json_array();
    for (size_t i = 0; i < warnings->count; i++) array = fb_json_push(array, json_incref(warnings->items[i].record));
    return array;
}
