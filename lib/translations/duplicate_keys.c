#include "translations/duplicate_keys.h"

#include "translations/translation.h"

#include <jansson.h>
#include <stdlib.h>

fb_code fb_duplicate_keys_begin_value(fb_duplicate_keys *duplicates, const fb_parser_context *context, fb_span name) {
    fb_named_value value = {.name_size = (uint32_t)name.size,
                            .first_entry = (uint32_t)context->translation->entries.count};
    fb_buffer_append(&duplicates->names, name.data, name.size);
    return !duplicates->names.failed && FB_PUSH(&duplicates->values, value) ? FB_OK : fb_fail_memory(context->err);
}

static int compare_names(const fb_named_value *a, const fb_named_value *b) {
    return a->name_size == b->name_size ? memcmp(a->name, b->name, a->name_size)
                                        : FB_COMPARE(a->name_size, b->name_size);
}

static int compare_indices(const void *a, const void *b) {
    const fb_named_value *first = a, *second = b;
    if (first->first_entry != second->first_entry) return FB_COMPARE(first->first_entry, second->first_entry);
    /* Values that start at one entry are empty, but for the last, and their names lie in the file's order. */
    return first->end_entry != second->end_entry ? FB_COMPARE(first->end_entry, second->end_entry)
                                                 : FB_COMPARE(first->name, second->name);
}

static int compare_names_and_indices(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : compare_indices(a, b);
}

void fb_duplicate_keys_finish(fb_duplicate_keys *duplicates, fb_parser_context *context) {
    fb_translation *translation = context->translation;
    fb_named_value *values = duplicates->values.items;
    size_t count = duplicates->values.count;
    const char *name = fb_span_from_buffer(&duplicates->names).data;
    for (size_t i = 0; i < count; name += values[i++].name_size) {
        values[i].name = name;
        values[i].end_entry = i + 1 < count ? values[i + 1].first_entry : (uint32_t)translation->entries.count;
    }
    if (count > 1) qsort(values, count, sizeof *values, compare_names_and_indices);
    for (size_t i = 0; i + 1 < count; i++) {
        if (compare_names(&values[i], &values[i + 1]) != 0) continue;
        for (size_t entry = values[i].first_entry; entry < values[i].end_entry; entry++)
            translation->entries.items[entry].is_charset_only = true;
    }
    free(values);
    free(duplicates->names.data);
}

fb_code fb_mark_overridden_entries(fb_parser_context *context) {
    fb_translation *translation = context->translation;
    fb_stored_entry *entries = translation->entries.items;
    json_t *indices = json_object(); /* For each key, of the entry that the game shows. */
    bool ok = indices != NULL;
    for (size_t i = 0; ok && i < translation->entries.count; i++) {
        const char *key = fb_translation_key(translation, i);
        json_t *index = json_object_get(indices, key);
        if (!index) {
            ok = json_object_set_new_nocheck(indices, key, json_integer((json_int_t)i)) == 0;
        } else if (entries[i].is_default_value) {
            entries[i].is_charset_only = true;
        } else {
            entries[json_integer_value(index)].is_charset_only = true;
            json_integer_set(index, (json_int_t)i);
        }
    }
    json_decref(indices);
    return ok ? FB_OK : fb_fail_memory(context->err);
}
