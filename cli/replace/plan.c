#include "plan.h"

#include "io/files.h"
#include "io/input_registry.h"
#include "io/log.h"
#include "io/paths.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OUTPUT_PATH_SIZE = PATH_MAX + NAME_MAX + 2 };

static void format_path(const fb_replacement *replacement, const char *name, char path[OUTPUT_PATH_SIZE]) {
    snprintf(path, OUTPUT_PATH_SIZE, "%s/%s", replacement->directory, name);
}

static bool has_suffix(const char *name, const char *suffix) {
    return strlen(name) >= strlen(suffix) && strcmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

bool fb_is_written_once(const char *name) { return has_suffix(name, ".png.import") || has_suffix(name, ".asset.meta"); }

/* A bake writes only regular files, so a symbolic link is never its output. */
static bool is_previous_output(const fb_replacement *replacement, const fb_manifest_index *previous,
                               const fb_file *file, const struct stat *status) {
    if (!S_ISREG(status->st_mode)) return false;
    if (previous->is_empty) return status->st_size == 0;
    return file == replacement->manifest ? previous->is_valid : fb_manifest_lists_file(previous, file->name);
}

/* Whether `file` may replace the existing directory entry that `status` describes. */
static fb_code check_replaceable(const fb_replacement *replacement, const fb_manifest_index *previous,
                                 const fb_file *file, const struct stat *status, fb_error *err) {
    char path[OUTPUT_PATH_SIZE];
    format_path(replacement, file->name, path);
    if (has_suffix(file->name, ".lock") && fb_get_input_role(path) == FB_ROLE_LOCK) return FB_OK;
    fb_code code = fb_check_not_input(path, err);
    if (code != FB_OK || replacement->force || is_previous_output(replacement, previous, file, status)) return code;
    return fb_cli_fail(err, FB_INVALID,
                       "cannot replace %s: no earlier bake of this atlas wrote it; move the file, choose another "
                       "\"name\" or output directory, or pass --force to replace it",
                       path);
}

static bool has_content(int directory, const fb_file *file) {
    fb_input existing = {0};
    bool is_equal = fb_read_regular_file(directory, file->name, 0, &existing) && existing.size == file->size &&
                    (existing.size == 0 || memcmp(existing.data, file->data, existing.size) == 0);
    fb_input_release(&existing);
    return is_equal;
}

/* A case-insensitive file system finds Atlas.png for atlas.png. That file is rewritten even if its content is equal, or
 * it would be missing once the directory is copied to a case-sensitive one. */
static fb_code plan_file(const fb_replacement *replacement, int directory, const fb_file *file, fb_replace_plan *plan,
                         fb_error *err) {
    if (!fb_path_is_file_name(file->name))
        return fb_cli_fail(err, FB_INVALID, "\"%s\" is not a valid file name", file->name);
    struct stat status;
    bool exists = fstatat(directory, file->name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return fb_cli_fail(err, FB_INVALID, "cannot write %s/%s: Is a directory", replacement->directory, file->name);
    bool is_same =
        exists && (fb_is_written_once(file->name) || (!plan->previous.case_differs && has_content(directory, file)));
    plan->changes[plan->count++] = (fb_change){file->name, file, is_same ? FB_FILE_UNCHANGED : FB_FILE_WRITTEN};
    return exists && !is_same ? check_replaceable(replacement, &plan->previous, file, &status, err) : FB_OK;
}

fb_file_status fb_classify_obsolete_file(const fb_replacement *replacement, int directory, const char *name,
                                         const char *baked_hash) {
    char path[OUTPUT_PATH_SIZE], hash[FB_HASH_SIZE];
    fb_input existing = {0};
    format_path(replacement, name, path);
    if (fb_get_input_role(path) != FB_ROLE_NONE || !fb_read_regular_file(directory, name, O_NOFOLLOW, &existing))
        return FB_FILE_UNCHANGED;
    fb_hash(existing.data, existing.size, hash);
    fb_input_release(&existing);
    return strcmp(hash, baked_hash) == 0 ? FB_FILE_REMOVED : FB_FILE_KEPT_MODIFIED;
}

/* Plans the files that the previous manifest lists and this bake lacks. */
static void plan_obsolete_files(const fb_replacement *replacement, int directory, fb_replace_plan *plan) {
    if (plan->previous.case_differs) return; /* Removing Atlas.png would remove the new atlas.png. */
    json_t *hashes = plan->previous.hashes, *hash = NULL;
    const char *name = NULL;
    for (size_t i = 0; i < replacement->count; i++) json_object_del(hashes, replacement->files[i].name);
    json_object_del(hashes, replacement->manifest->name);
    json_object_foreach(hashes, name, hash) {
        fb_file_status status = fb_classify_obsolete_file(replacement, directory, name, json_string_value(hash));
        if (status != FB_FILE_UNCHANGED) plan->changes[plan->count++] = (fb_change){name, NULL, status};
    }
}

fb_code fb_replace_plan_create(const fb_replacement *replacement, int directory, fb_replace_plan *plan, fb_error *err) {
    *plan = (fb_replace_plan){0};
    if (replacement->manifest) plan->previous = fb_read_manifest_index(directory, replacement->manifest->name);
    plan->changes = calloc(replacement->count + json_object_size(plan->previous.hashes) + 1, sizeof *plan->changes);
    if (!plan->changes) return fb_cli_fail_memory(err);
    for (size_t i = 0; i < replacement->count; i++) {
        fb_code code = plan_file(replacement, directory, &replacement->files[i], plan, err);
        if (code != FB_OK) return code;
    }
    if (!replacement->manifest) return FB_OK;
    plan_obsolete_files(replacement, directory, plan);
    return plan_file(replacement, directory, replacement->manifest, plan, err);
}

void fb_replace_plan_release(fb_replace_plan *plan) {
    free(plan->changes);
    json_decref(plan->previous.hashes);
}
