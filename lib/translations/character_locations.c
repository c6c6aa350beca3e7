/* Where characters are first used among several translation files. */
#include "base/error.h"
#include "base/utf8.h"
#include "translations/translation.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct search {
    const uint32_t *codepoints;
    size_t count;
    bool *found;        /* For each of them. */
    fb_first_use *uses; /* Scratch space for the characters of one file. */
    fb_place *locations;
    size_t location_count;
} search;

static int compare_codepoints(const void *a, const void *b) {
    return FB_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static int compare_entries(const void *a, const void *b) {
    const fb_first_use *first = a, *second = b;
    return first->entry != second->entry ? FB_COMPARE(first->entry, second->entry)
                                         : FB_COMPARE(first->codepoint, second->codepoint);
}

/* A PO file's key is the whole source text. */
static void copy_key(fb_place *location, const char *key) {
    static const char ellipsis[] = "…";
    size_t length = strnlen(key, sizeof location->key);
    bool is_truncated = length == sizeof location->key;
    if (is_truncated) length -= sizeof ellipsis;
    while (is_truncated && length > 0 && ((uint8_t)key[length] & 0xc0) == 0x80) length--;
    snprintf(location->key, sizeof location->key, "%.*s%s", (int)length, key, is_truncated ? ellipsis : "");
}

static fb_place *add_location(search *self, uint32_t codepoint) {
    fb_place *location = &self->locations[self->location_count++];
    *location = (fb_place){.codepoint = codepoint};
    fb_utf8_encode(codepoint, location->character);
    return location;
}

static void search_file(search *self, const fb_translation *file) {
    size_t count = 0;
    for (size_t i = 0; i < file->characters.count; i++) {
        const uint32_t *requested = bsearch(&file->characters.items[i].codepoint, self->codepoints, self->count,
                                            sizeof *requested, compare_codepoints);
        if (!requested || self->found[requested - self->codepoints]) continue;
        self->found[requested - self->codepoints] = true;
        self->uses[count++] = file->characters.items[i];
    }
    qsort(self->uses, count, sizeof *self->uses, compare_entries);
    for (size_t i = 0; i < count && self->location_count < FB_MAX_PLACES; i++) {
        fb_place *location = add_location(self, self->uses[i].codepoint);
        location->file_name = file->file_name;
        location->line = fb_translation_line(file, self->uses[i].entry);
        copy_key(location, fb_translation_key(file, self->uses[i].entry));
    }
}

fb_code fb_locate_characters(const fb_translation *const *files, size_t file_count, const uint32_t *codepoints,
                             size_t count, fb_place **locations, size_t *location_count, fb_error *err) {
    search self = {.codepoints = codepoints,
                   .count = count,
                   .found = calloc(count + 1, sizeof(bool)),
                   .uses = calloc(count + 1, sizeof(fb_first_use)),
                   .locations = calloc(FB_MIN(count, FB_MAX_PLACES) + 1, sizeof(fb_place))};
    bool ok = self.found && self.uses && self.locations;
    for (size_t i = 0; ok && count > 0 && i < file_count; i++) search_file(&self, files[i]);
    for (size_t i = 0; ok && i < count && self.location_count < FB_MAX_PLACES; i++)
        if (!self.found[i]) add_location(&self, codepoints[i]);
    free(self.found);
    free(self.uses);
    if (!ok) {
        free(self.locations);
        return fb_fail_memory(err);
    }
    *locations = self.locations;
    *location_count = self.location_count;
    return FB_OK;
}
