/* Up-to-date checks, by content and never by modification time.
 *
 * The key covers all inputs, and the manifest has the hash of every other file. A stamp stores the key and the
 * manifest's own hash. Without a stamp the atlas is baked and compared, so stamps are only an optimization. */
#include "io/glob.h"
#include "replace/plan.h"
#include "task.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define STAMP_DIRECTORY ".fontbake-cache"

enum { STAMP_SIZE = 2 * FB_HASH_SIZE + 1 };

typedef struct stamp {
    char directory[FB_PATH_SIZE], name[FB_HASH_SIZE], text[STAMP_SIZE];
} stamp;

static void make_stamp(const fb_build_task *task, const void *manifest, size_t size, stamp *out) {
    const fb_source *source = task->build->source;
    char owner[FB_PATH_SIZE], hash[FB_HASH_SIZE];
    snprintf(out->directory, sizeof out->directory, "%s" STAMP_DIRECTORY, source->directory);
    snprintf(owner, sizeof owner, "%s/%s", source->path + strlen(source->directory), task->plan->label);
    fb_hash(owner, strlen(owner), out->name);
    fb_hash(manifest, size, hash);
    snprintf(out->text, sizeof out->text, "%s %s\n", task->key, hash);
}

static bool load_file(const char *directory, const char *name, const char *suffix, fb_input *file) {
    char path[FB_PATH_SIZE];
    fb_error err;
    return snprintf(path, sizeof path, "%s/%s%s", directory, name, suffix) < FB_PATH_SIZE && fb_is_file(path) &&
           fb_input_load_as(path, FB_ROLE_NONE, file, &err) == FB_OK;
}

static bool has_hash(const char *directory, const char *name, const char *expected) {
    fb_input file = {0};
    char hash[FB_HASH_SIZE] = "";
    bool exists = name && load_file(directory, name, "", &file);
    if (exists) fb_hash(file.data, file.size, hash);
    fb_input_release(&file);
    return exists && (fb_is_written_once(name) || (expected && strcmp(hash, expected) == 0));
}

static bool is_stamped(const fb_build_task *task, const fb_input *manifest) {
    stamp expected;
    char hash[FB_HASH_SIZE];
    make_stamp(task, manifest->data, manifest->size, &expected);
    fb_hash(expected.text, strlen(expected.text), hash);
    return has_hash(expected.directory, expected.name, hash);
}

json_t *fb_stamp_check(const fb_build_task *task) {
    fb_input file = {0};
    bool ok = load_file(task->plan->directory, task->plan->name, ".manifest.json", &file) && is_stamped(task, &file);
    json_t *manifest = ok ? json_loadb(file.data, file.size, 0, NULL) : NULL;
    json_t *files = json_object_get(manifest, "files"), *entry = NULL;
    size_t index = 0;
    fb_input_release(&file);
    json_array_foreach(files, index, entry) ok =
        ok && has_hash(task->plan->directory, json_string_value(json_object_get(entry, "name")),
                       json_string_value(json_object_get(entry, "sha256")));
    if (ok) return manifest;
    json_decref(manifest);
    return NULL;
}

/* A symbolic link leads to a directory of the user's, all of which this .gitignore would hide from Git. An existing
 * .gitignore stays, since the replacement is not forced. */
static void write_gitignore(const char *directory) {
    static const uint8_t ignore_all[] = "*\n";
    const fb_file file = {.name = ".gitignore", .data = ignore_all, .size = sizeof ignore_all - 1};
    struct stat status;
    fb_error err;
    if (lstat(directory, &status) != 0 || S_ISDIR(status.st_mode))
        fb_replace_files(&(fb_replacement){.directory = directory, .files = &file, .count = 1}, NULL, &err);
}

void fb_stamp_write(const fb_build_task *task, const fb_file *manifest) {
    stamp new_stamp;
    make_stamp(task, manifest->data, manifest->size, &new_stamp);
    write_gitignore(new_stamp.directory);
    const fb_file file = {
        .name = new_stamp.name, .data = (const uint8_t *)new_stamp.text, .size = strlen(new_stamp.text)};
    fb_error err;
    fb_replace_files(&(fb_replacement){.directory = new_stamp.directory, .files = &file, .count = 1, .force = true},
                     NULL, &err);
}
