#include "translations/id_prefixes.h"

#include "base/error.h"
#include "translations/reader.h"
#include "translations/translation.h"

/* first_uses maps each key to the file index and entry index of its first use, as one integer. */
static bool find_clashes(fb_id_prefixes *self, size_t file_index, json_t *first_uses) {
    const fb_translation *file = self->files[file_index];
    for (size_t entry = 0; file->is_shaped && entry < file->entries.count; entry++) {
        const char *key = fb_translation_key(file, entry);
        const json_t *first_use = json_object_get(first_uses, key);
        uint64_t indices = first_use ? (uint64_t)json_integer_value(first_use) : (uint64_t)file_index << 32 | entry;
        if (!first_use && json_object_set_new_nocheck(first_uses, key, json_integer((json_int_t)indices)) != 0)
            return false;
        if (indices >> 32 == file_index || strcmp(fb_translation_text(self->files[indices >> 32], (uint32_t)indices),
                                                  fb_translation_text(file, entry)) == 0)
            continue;
        if (json_object_setn_new_nocheck(self->clashing_ids, key, fb_get_message_id_size(key), json_true()) != 0)
            return false;
    }
    return true;
}

/* Level 0 is the base name up to its first dot, level 1 the base name, and each further level adds a directory. */
static fb_span get_name_at_level(const char *path, size_t level) {
    const char *start = path + strlen(path);
    for (size_t i = 0; i < FB_MAX(level, 1) && start > path; i++) do
            start--;
        while (start > path && !strchr("/\\", start[-1]));
    return (fb_span){start, level == 0 && *start ? 1 + strcspn(start + 1, ".") : strlen(start)};
}

/* The shortest name that no other file to shape has. Columns of one table have the same path, and keep the clash. */
static fb_span get_unique_name(const fb_translation *const *files, size_t file_count, const char *path) {
    size_t level = 0;
    for (size_t i = 0; i < file_count; i++) {
        if (!files[i]->is_shaped || strcmp(files[i]->file_name, path) == 0) continue;
        while (fb_span_equals(get_name_at_level(path, level), get_name_at_level(files[i]->file_name, level))) level++;
    }
    return get_name_at_level(path, level);
}

fb_code fb_find_id_prefixes(const fb_translation *const *files, size_t file_count, fb_id_prefixes *out, fb_error *err) {
    *out = (fb_id_prefixes){files, json_object(), json_array()};
    size_t shaped_count = 0;
    for (size_t i = 0; i < file_count; i++) shaped_count += files[i]->is_shaped;
    json_t *first_uses = json_object();
    bool ok = first_uses && out->clashing_ids && out->file_prefixes;
    for (size_t i = 0; ok && shaped_count > 1 && i < file_count; i++) ok = find_clashes(out, i, first_uses);
    json_decref(first_uses);
    for (size_t i = 0; ok && json_object_size(out->clashing_ids) > 0 && i < file_count; i++) {
        fb_span name = get_unique_name(files, file_count, files[i]->file_name);
        if (!fb_span_is_utf8(name))
            return fb_fail(err, FB_INVALID, "", "%s: the file name is not UTF-8, so it cannot prefix ids",
                           fb_truncate_file_name(files[i]->file_name));
        ok = json_array_append_new(out->file_prefixes, json_sprintf("%.*s|", (int)name.size, name.data)) == 0;
    }
    return ok ? FB_OK : fb_fail_memory(err);
}

void fb_id_prefixes_free(fb_id_prefixes *prefixes) {
    json_decref(prefixes->clashing_ids);
    json_decref(prefixes->file_prefixes);
}

const char *fb_get_id_prefix(const fb_id_prefixes *prefixes, size_t file_index, size_t entry) {
    const char *key = fb_translation_key(prefixes->files[file_index], entry);
    if (!json_object_getn(prefixes->clashing_ids, key, fb_get_message_id_size(key))) return "";
    return json_string_value(json_array_get(prefixes->file_prefixes, file_index));
}
