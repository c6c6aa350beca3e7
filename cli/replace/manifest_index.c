#include "manifest_index.h"

#include "io/files.h"
#include "io/paths.h"

#include <string.h>
#include <strings.h>

fb_manifest_index fb_read_manifest_index(int directory, const char *manifest_name) {
    fb_input text = {0};
    if (!fb_read_regular_file(directory, manifest_name, 0, &text)) return (fb_manifest_index){0};
    size_t bom_size = fb_utf8_bom_size(text.data, text.size), position = 0;
    json_t *manifest = json_loadb(text.data + bom_size, text.size - bom_size, JSON_ALLOW_NUL, NULL), *entry = NULL;
    json_t *files = json_object_get(manifest, "files");
    fb_manifest_index index = {.hashes = json_object(), .is_empty = text.size == 0};
    const char *suffix = strstr(manifest_name, ".manifest.json");
    size_t stem_length = suffix ? (size_t)(suffix - manifest_name) : 0;
    json_array_foreach(files, position, entry) {
        const char *name = json_string_value(json_object_get(entry, "name"));
        json_t *hash = json_object_get(entry, "sha256");
        if (!name || !json_is_string(hash) || !fb_path_is_file_name(name)) continue;
        if (strncasecmp(name, manifest_name, stem_length) != 0) continue;
        index.is_valid = true;
        index.case_differs |= strncmp(name, manifest_name, stem_length) != 0;
        json_object_set(index.hashes, name, hash);
    }
    json_decref(manifest);
    fb_input_release(&text);
    return index;
}

bool fb_manifest_lists_file(const fb_manifest_index *index, const char *name) {
    if (!index->case_differs) return json_object_get(index->hashes, name) != NULL;
    const char *listed_name = NULL;
    json_t *hash = NULL;
    json_object_foreach(index->hashes, listed_name, hash) {
        if (strcasecmp(listed_name, name) == 0) return true;
    }
    return false;
}
