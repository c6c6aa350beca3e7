#include "worker/protocol.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."

enum { MAX_HEADER_BYTES = 32 << 20, MAX_CODEPOINT = 0x10ffff };

bool fb_is_hash(const char *text) {
    return text && strlen(text) == FB_HASH_SIZE - 1 && strspn(text, "0123456789abcdef") == FB_HASH_SIZE - 1;
}

bool fb_worker_reply_has_member(const fb_worker_reply *reply, fb_file_role role, const char *member,
                                const char *expected) {
    if (reply->file_count == 0 || reply->files[0].role != role) return false;
    json_t *object = json_loadb((const char *)reply->files[0].data, reply->files[0].size, JSON_REJECT_DUPLICATES, NULL);
    const char *value = json_string_value(json_object_get(object, member));
    bool matches = value && strcmp(value, expected) == 0;
    json_decref(object);
    return matches;
}

bool fb_worker_progress_is_valid(const fb_worker_progress *progress) {
    return progress->done >= 0 && progress->done <= 1 && memchr(progress->stage, '\0', sizeof progress->stage) &&
           !progress->stage[strspn(progress->stage, NAME_CHARACTERS " ")];
}

/* Copies text if it fits and, unless allowed is NULL, is made of one or more of those characters. */
static bool copy_text(char *out, size_t capacity, const char *text, const char *allowed) {
    size_t length = strlen(text);
    if (length >= capacity || (allowed && (length == 0 || strspn(text, allowed) != length))) return false;
    memcpy(out, text, length + 1);
    return true;
}

static bool parse_error(json_t *object, fb_error *error) {
    json_int_t code = 0;
    const char *field = "", *message = "", *details = "";
    if (json_unpack(object, "{s:I,s:s,s:s,s?s!}", "code", &code, "field", &field, "message", &message, "details",
                    &details) != 0)
        return false;
    if (code <= FB_OK || code > FB_INTERNAL) return false;
    error->code = (fb_code)code;
    return copy_text(error->field, sizeof error->field, field, NULL) &&
           copy_text(error->message, sizeof error->message, message, NULL) &&
           copy_text(error->details, sizeof error->details, details, NULL);
}

static bool parse_missing(const uint8_t *data, size_t size, fb_worker_reply *reply) {
    reply->missing = data;
    reply->missing_count = size / sizeof(uint32_t);
    for (size_t i = 0, min_codepoint = 0; i < reply->missing_count; i++) {
        uint32_t codepoint = 0;
        memcpy(&codepoint, data + i * sizeof codepoint, sizeof codepoint);
        if (codepoint < min_codepoint || codepoint > MAX_CODEPOINT) return false;
        min_codepoint = codepoint + 1;
    }
    return size % sizeof(uint32_t) == 0 && (size == 0 || reply->error.code == FB_MISSING);
}

static bool parse_file(json_t *object, const uint8_t *data, size_t available, fb_worker_file *file) {
    json_int_t role = 0, size = 0;
    const char *name = "", *media_type = "", *sha256 = "";
    if (json_unpack(object, "{s:s,s:s,s:s,s:I,s:I!}", "name", &name, "media_type", &media_type, "sha256", &sha256,
                    "role", &role, "size", &size) != 0)
        return false;
    if (role < FB_ROLE_MANIFEST || role > FB_ROLE_UNLISTED || size < 0 || (uint64_t)size > available) return false;
    if (name[0] == '.' || name[0] == '-' || !copy_text(file->name, sizeof file->name, name, NAME_CHARACTERS) ||
        !copy_text(file->media_type, sizeof file->media_type, media_type, NAME_CHARACTERS "/+;= "))
        return false;
    file->role = (fb_file_role)role;
    file->data = data;
    file->size = (size_t)size;
    fb_hash(file->data, file->size, file->sha256);
    return strcmp(file->sha256, sha256) == 0;
}

static bool parse_files(json_t *list, const uint8_t *data, size_t size, fb_worker_reply *reply) {
    json_t *names = json_object();
    reply->file_count = json_array_size(list);
    reply->files = calloc(reply->file_count + 1, sizeof *reply->files);
    bool ok = json_is_array(list) && names && reply->files;
    size_t offset = 0;
    for (size_t i = 0; ok && i < reply->file_count; i++) {
        fb_worker_file *file = &reply->files[i];
        ok = parse_file(json_array_get(list, i), data + offset, size - offset, file) &&
             !json_object_get(names, file->name) && json_object_set_new(names, file->name, json_null()) == 0;
        offset += file->size;
    }
    json_decref(names);
    return ok && offset == size;
}

bool fb_worker_reply_parse(const uint8_t *data, size_t size, fb_worker_reply *reply) {
    *reply = (fb_worker_reply){0};
    const uint8_t *line_end = size ? memchr(data, '\n', size < MAX_HEADER_BYTES ? size : MAX_HEADER_BYTES) : NULL;
    if (!line_end) return false;
    size_t header_size = (size_t)(line_end - data) + 1;
    json_t *header = json_loadb((const char *)data, header_size, JSON_REJECT_DUPLICATES, NULL);
    json_t *error = NULL, *files = NULL;
    const char *fingerprint = "";
    bool ok = json_unpack(header, "{s:s,s?o,s?o!}", "engine", &fingerprint, "error", &error, "files", &files) == 0 &&
              fb_is_hash(fingerprint) && copy_text(reply->fingerprint, sizeof reply->fingerprint, fingerprint, NULL);
    if (ok && error)
        ok =
            !files && parse_error(error, &reply->error) && parse_missing(data + header_size, size - header_size, reply);
    else if (ok)
        ok = parse_files(files, data + header_size, size - header_size, reply);
    json_decref(header);
    if (!ok) {
        free(reply->files);
        *reply = (fb_worker_reply){0};
    }
    return ok;
}
