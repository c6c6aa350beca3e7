#include "lint/catalog.h"

#include "translations/gettext/catalog.h"

#include <stdlib.h>

/* For i18next's "days_one" and Rails's "days.one", returns the size of "days". Otherwise returns 0. */
static size_t find_category_suffix(const char *key) {
    static const char *const keywords[] = {"zero", "one", "two", "few", "many", "other"};
    size_t size = strlen(key), start = size;
    while (start > 0 && key[start - 1] != '_' && key[start - 1] != '.') start--;
    for (size_t i = 0; start > 1 && i < FB_COUNT_OF(keywords); i++)
        if (strcmp(key + start, keywords[i]) == 0) return start - 1;
    return 0;
}

/* The ids that have plural forms although their keys could be ordinary: gettext's plural messages, since a msgid may
 * end in brackets, and elsewhere those with an "other" suffix. NULL if memory runs out. */
static json_t *find_plural_ids(const fb_catalog *self) {
    json_t *ids = json_object();
    fb_gettext_id id;
    for (size_t cursor = 0; fb_gettext_get_next_id(self->file, &cursor, &id);)
        if (id.plural) ids = fb_json_put(ids, id.key, json_true());
    for (size_t i = 0; ids && self->file->gettext_ids.size == 0 && i < self->view->entries.count; i++) {
        const char *key = fb_translation_key(self->view, i);
        size_t size = find_category_suffix(key);
        if (size == 0 || strcmp(key + size + 1, "other") != 0 ||
            json_object_setn_new_nocheck(ids, key, size, json_true()) == 0)
            continue;
        json_decref(ids);
        ids = NULL;
    }
    return ids;
}

/* An index in brackets is an array item, which is a message of its own, unless the entry has a source text as Qt's
 * plural forms do. */
static size_t get_id_size(const fb_catalog *self, const json_t *plural_ids, size_t entry) {
    const char *key = fb_translation_key(self->view, entry), *bracket = strrchr(key, '[');
    const char *source = fb_translation_get_source(self->view, entry);
    size_t size = strlen(key), suffix_start = find_category_suffix(key);
    if (suffix_start > 0 && json_object_getn(plural_ids, key, suffix_start)) return suffix_start;
    if (!bracket || bracket == key || key[size - 1] != ']') return size;
    size_t id_size = (size_t)(bracket - key);
    if (json_object_getn(plural_ids, key, id_size)) return id_size;
    if (source && strlen(source) <= size && strcmp(key + size - strlen(source), source) == 0) return size;
    bool is_index = bracket[1 + strspn(bracket + 1, "0123456789")] == ']';
    return is_index && !source ? size : id_size;
}

/* Returns the slot that has the id, or the empty one where it belongs. The hash is FNV-1a. */
static uint32_t *find_slot(const fb_catalog *self, const char *id, size_t size) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++) hash = (hash ^ (uint8_t)id[i]) * 16777619U;
    for (size_t index = hash % self->slot_count;; index = (index + 1) % self->slot_count) {
        if (self->slots[index] == 0) return &self->slots[index];
        const fb_catalog_message *message = &self->messages.items[self->slots[index] - 1];
        if (message->id_size == size && memcmp(fb_translation_key(self->view, message->first_entry), id, size) == 0)
            return &self->slots[index];
    }
}

static bool add_entry(fb_catalog *self, uint32_t entry, size_t id_size) {
    uint32_t *slot = find_slot(self, fb_translation_key(self->view, entry), id_size);
    if (*slot == 0) {
        *slot = (uint32_t)self->messages.count + 1;
        return FB_PUSH(&self->messages, (fb_catalog_message){entry, entry, (uint32_t)id_size, false});
    }
    fb_catalog_message *message = &self->messages.items[*slot - 1];
    self->next_entries[message->last_entry] = entry;
    message->last_entry = entry;
    return true;
}

static bool needs_derived_view(const fb_translation *file) {
    for (size_t i = 0; !file->is_shaped && i < file->entries.count; i++) {
        const char *brace = strchr(fb_translation_text(file, i), '{');
        if (brace && (strstr(brace, "plural") || strstr(brace, "select"))) return true;
    }
    return fb_translation_has_languages(file);
}

fb_code fb_catalog_init(fb_catalog *catalog, const fb_translation *file, const char *language, fb_error *err) {
    *catalog = (fb_catalog){.file = file, .view = file};
    if (file->entries.count > 0 && needs_derived_view(file)) {
        fb_code code = fb_translation_derive(file, language, true, &catalog->owned_view, err);
        if (code != FB_OK) return code;
        catalog->view = catalog->owned_view;
    }
    catalog->next_entries = fb_allocate(catalog->view->entries.count, sizeof *catalog->next_entries);
    catalog->slot_count = 2 * catalog->view->entries.count + 1;
    catalog->slots = fb_allocate(catalog->slot_count, sizeof *catalog->slots);
    json_t *plural_ids = find_plural_ids(catalog);
    bool ok = catalog->next_entries && catalog->slots && plural_ids;
    for (uint32_t i = 0; ok && i < catalog->view->entries.count; i++)
        if (*fb_translation_key(catalog->view, i) && !catalog->view->entries.items[i].is_charset_only)
            ok = add_entry(catalog, i, get_id_size(catalog, plural_ids, i));
    json_decref(plural_ids);
    return ok ? FB_OK : fb_fail_memory(err);
}

void fb_catalog_release(fb_catalog *catalog) {
    fb_translation_destroy(catalog->owned_view);
    free(catalog->messages.items);
    free(catalog->next_entries);
    free(catalog->slots);
}

fb_catalog_message *fb_catalog_find(const fb_catalog *catalog, const char *id, size_t size) {
    uint32_t slot = *find_slot(catalog, id, size);
    return slot ? &catalog->messages.items[slot - 1] : NULL;
}
