#include "worker/text_parts.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 1024, MAX_OPTIONS = 8 };

/* One object of the part text_options. It borrows from the JSON. */
typedef struct entry {
    const char *file; /* NULL for every part that no entry names. */
    fb_option options[MAX_OPTIONS];
    size_t option_count;
    bool is_used;
} entry;

typedef struct entry_list {
    entry items[MAX_ENTRIES];
    size_t count;
} entry_list;

__attribute__((format(printf, 3, 4))) static bool set_error(fb_error *err, fb_code code, const char *format, ...) {
    *err = (fb_error){.code = code};
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    fb_utf8_make_printable(err->message);
    return false;
}

/* The library validates the option names. */
static bool read_entry(json_t *object, entry *out, fb_error *err) {
    if (!json_is_object(object) || json_object_size(object) > MAX_OPTIONS)
        return set_error(err, FB_INVALID,
                         "text_options takes objects such as {\"file\": \"all.csv\", \"column\": \"zh\"}");
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member)) {
        fb_option option = {json_object_iter_key(member), json_string_value(json_object_iter_value(member))};
        bool is_switch = strcmp(option.name, "shape") == 0;
        const json_t *value = json_object_iter_value(member);
        if (is_switch) option.value = json_is_true(value) ? "true" : json_is_false(value) ? "false" : NULL;
        if (!option.value)
            return set_error(err, FB_INVALID, "text_options: \"%.60s\" must be %s", option.name,
                             is_switch ? "true or false" : "a string");
        if (strcmp(option.name, "file") == 0)
            out->file = option.value;
        else
            out->options[out->option_count++] = option;
    }
    return true;
}

static bool read_entries(const worker_input *input, json_t **json, entry_list *entries, fb_error *err) {
    size_t bom_size = fb_utf8_bom_size(input->data, input->size);
    if (input->size == bom_size) return true;
    json_error_t error;
    *json = json_loadb((const char *)input->data + bom_size, input->size - bom_size, JSON_REJECT_DUPLICATES, &error);
    if (!*json)
        return set_error(err, FB_UNREADABLE, "text_options: line %d, column %d: not valid JSON: %s", error.line,
                         error.column, error.text);
    if (!json_is_array(*json)) return read_entry(*json, &entries->items[entries->count++], err);
    if (json_array_size(*json) > MAX_ENTRIES)
        return set_error(err, FB_INVALID, "text_options takes up to %d entries", MAX_ENTRIES);
    for (; entries->count < json_array_size(*json); entries->count++)
        if (!read_entry(json_array_get(*json, entries->count), &entries->items[entries->count], err)) return false;
    return true;
}

static bool add_translation(fb_text_parts *parts, fb_translation_cache *cache, const worker_input *file,
                            const entry *options_entry, fb_error *err) {
    if (parts->count == parts->capacity) {
        fb_translation **items = reallocarray(parts->items, 2 * parts->count + 1, sizeof(fb_translation *));
        if (!items) return set_error(err, FB_NO_MEMORY, "out of memory");
        *parts = (fb_text_parts){items, parts->count, 2 * parts->count + 1};
    }
    fb_code code = fb_translation_read_cached(cache, file->name, file->data, file->size, options_entry->options,
                                              options_entry->option_count, &parts->items[parts->count], err);
    parts->count += code == FB_OK;
    return code == FB_OK;
}

static bool add_part(fb_text_parts *parts, fb_translation_cache *cache, const worker_input *file, entry_list *entries,
                     fb_error *err) {
    size_t before = parts->count;
    entry *end = entries->items + entries->count;
    for (entry *options_entry = entries->items; options_entry < end; options_entry++)
        if (options_entry->file && strcmp(options_entry->file, file->name) == 0 &&
            !add_translation(parts, cache, file, options_entry, err))
            return false;
    if (parts->count > before) return true;
    for (entry *options_entry = entries->items; options_entry < end; options_entry++)
        if (!options_entry->file && !add_translation(parts, cache, file, options_entry, err)) return false;
    return parts->count > before || add_translation(parts, cache, file, &(entry){0}, err);
}

/* Consumes the next record of index, and that file's bytes. */
static worker_input take_file(worker_input *index, worker_input *bytes) {
    worker_input file = {.name = (const char *)index->data + sizeof file.size, .data = bytes->data};
    memcpy(&file.size, index->data, sizeof file.size);
    index->data = file.name + strlen(file.name) + 1;
    index->size -= sizeof file.size + strlen(file.name) + 1;
    bytes->data = (const char *)bytes->data + file.size;
    return file;
}

/* Runs before any file is parsed, because a file without its options fails with a misleading message. */
static bool check_names(const worker_task *task, entry_list *entries, fb_error *err) {
    worker_input index = task->inputs[FB_TEXTS_INDEX], bytes = task->inputs[FB_TEXTS_BYTES];
    entry *end = entries->items + entries->count;
    while (index.size > 0) {
        worker_input file = take_file(&index, &bytes);
        for (entry *options_entry = entries->items; options_entry < end; options_entry++)
            options_entry->is_used |= !options_entry->file || strcmp(options_entry->file, file.name) == 0;
    }
    for (const entry *options_entry = entries->items; options_entry < end; options_entry++)
        if (!options_entry->is_used)
            return set_error(err, FB_INVALID, "text_options names \"%.200s\", but no text part has that file name",
                             options_entry->file);
    return true;
}

bool fb_text_parts_read(const worker_task *task, fb_text_parts *parts, fb_error *err) {
    entry_list *entries = calloc(1, sizeof *entries);
    if (!entries) return set_error(err, FB_NO_MEMORY, "out of memory");
    json_t *json = NULL;
    bool ok = read_entries(&task->inputs[FB_TEXTS_OPTIONS], &json, entries, err) && check_names(task, entries, err);
    worker_input index = task->inputs[FB_TEXTS_INDEX], bytes = task->inputs[FB_TEXTS_BYTES];
    for (size_t part_number = 1; ok && index.size > 0; part_number++) {
        worker_input file = take_file(&index, &bytes);
        char default_name[32];
        snprintf(default_name, sizeof default_name, "text part %zu", part_number);
        /* A browser sends an empty file input as a part without content or file name. */
        if (!file.name[0] && file.size == 0) continue;
        if (!file.name[0]) file.name = default_name;
        fb_translation_cache *cache = NULL;
        ok = fb_translation_cache_create(&cache, err) == FB_OK && add_part(parts, cache, &file, entries, err);
        fb_translation_cache_destroy(cache);
    }
    json_decref(json);
    free(entries);
    return ok;
}

void fb_text_parts_release(fb_text_parts *parts) {
    for (size_t i = 0; i < parts->count; i++) fb_translation_destroy(parts->items[i]);
    free(parts->items);
}
