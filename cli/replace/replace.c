/* New files are first written to a hidden staging directory, so a full disk fails before anything is replaced. They are
 * then renamed into the output directory, and the replaced files are kept in a hidden backup directory for rollback.
 * Signals are blocked meanwhile. SIGKILL cannot be, so the old manifest is removed first and the new one is added last:
 * a partly replaced directory has no manifest, and the next run rolls it back from the backups. */
#include "replace.h"

#include "io/files.h"
#include "io/log.h"
#include "plan.h"
#include "platform.h"
#include "recovery.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct hidden_directory {
    char name[NAME_MAX + 1];
    int file; /* -1 while it is not open. */
} hidden_directory;

typedef struct replace_context {
    fb_replacement *replacement;
    int directory;
    hidden_directory staging, backups;
} replace_context;

static fb_code fail_to_write(const replace_context *context, const char *name, fb_error *err) {
    return fb_cli_fail(err, FB_INTERNAL, "cannot write %s/%s: %m", context->replacement->directory, name);
}

static bool open_hidden(const replace_context *context, hidden_directory *hidden) {
    hidden->file = openat(context->directory, hidden->name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return hidden->file >= 0;
}

static void find_hidden(const replace_context *context, const char *suffix, hidden_directory *hidden) {
    const fb_file *manifest = context->replacement->manifest;
    snprintf(hidden->name, sizeof hidden->name, ".%s.fontbake-%s", manifest ? manifest->name : "files", suffix);
    open_hidden(context, hidden);
}

static bool create_hidden(const replace_context *context, hidden_directory *hidden) {
    return mkdirat(context->directory, hidden->name, 0777) == 0 && open_hidden(context, hidden);
}

static void remove_hidden(const replace_context *context, hidden_directory *hidden) {
    DIR *listing = hidden->file >= 0 ? fdopendir(hidden->file) : NULL;
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) unlinkat(hidden->file, entry->d_name, 0);
    closedir(listing);
    unlinkat(context->directory, hidden->name, AT_REMOVEDIR);
    hidden->file = -1;
}

/* A dry run cannot roll back, and so cannot tell which files the interrupted run wrote. It assumes that all are. */
static fb_code recover_interrupted_run(replace_context *context, fb_error *err) {
    const fb_file *manifest = context->replacement->manifest;
    find_hidden(context, "new", &context->staging);
    find_hidden(context, "old", &context->backups);
    bool is_interrupted =
        manifest && context->backups.file >= 0 && faccessat(context->directory, manifest->name, F_OK, 0) != 0;
    fb_code code = FB_OK;
    if (context->replacement->dry_run) {
        context->replacement->force |= is_interrupted;
    } else if (is_interrupted && !fb_roll_back_replacement(context->replacement, context->directory,
                                                           context->staging.file, context->backups.file)) {
        code = fail_to_write(context, manifest->name, err);
    } else {
        remove_hidden(context, &context->backups);
        remove_hidden(context, &context->staging);
    }
    if (context->backups.file >= 0) close(context->backups.file);
    if (context->staging.file >= 0) close(context->staging.file);
    context->backups.file = context->staging.file = -1;
    return code;
}

static bool stage_file(const replace_context *context, const fb_file *file) {
    int descriptor = openat(context->staging.file, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return false;
    size_t written_size = 0;
    for (ssize_t size; written_size < file->size &&
                       (size = write(descriptor, file->data + written_size, file->size - written_size)) > 0;)
        written_size += (size_t)size;
    return close(descriptor) == 0 && written_size == file->size;
}

static bool move_file(int from, int to, const char *name) { return renameat(from, name, to, name) == 0; }

static bool move_to_backups(const replace_context *context, const char *name) {
    return move_file(context->directory, context->backups.file, name) || errno == ENOENT;
}

/* With hard links, the file exists throughout, so an editor that watches the directory never sees it missing. */
static bool apply_change(const replace_context *context, const fb_change *change) {
    if (change->status == FB_FILE_REMOVED) return move_to_backups(context, change->name);
    return (linkat(context->directory, change->name, context->backups.file, change->name, 0) == 0 ||
            move_to_backups(context, change->name)) &&
           move_file(context->staging.file, context->directory, change->name);
}

static void undo_change(const replace_context *context, const fb_change *change) {
    if (!move_file(context->backups.file, context->directory, change->name) && errno == ENOENT && change->file &&
        faccessat(context->staging.file, change->name, F_OK, 0) != 0)
        unlinkat(context->directory, change->name, 0);
}

static fb_code commit_changes(const replace_context *context, const fb_replace_plan *plan, fb_error *err) {
    const fb_change *last = &plan->changes[plan->count - 1];
    bool new_manifest = context->replacement->manifest && last->status == FB_FILE_WRITTEN;
    if (new_manifest && !move_to_backups(context, last->name)) return fail_to_write(context, last->name, err);
    for (const fb_change *change = plan->changes; change <= last; change++) {
        if (!fb_change_modifies_directory(change) || apply_change(context, change)) continue;
        fb_code code = fail_to_write(context, change->name, err);
        for (change = plan->changes; change <= last; change++)
            if (fb_change_modifies_directory(change)) undo_change(context, change);
        return code;
    }
    return FB_OK;
}

static fb_code stage_files(replace_context *context, const fb_replace_plan *plan, fb_error *err) {
    bool ok = create_hidden(context, &context->staging);
    for (const fb_change *change = plan->changes; change < plan->changes + plan->count; change++)
        if (change->status == FB_FILE_WRITTEN && !(ok && stage_file(context, change->file)))
            return fail_to_write(context, change->name, err);
    return ok && create_hidden(context, &context->backups) ? FB_OK : fail_to_write(context, plan->changes[0].name, err);
}

static fb_code execute_plan(replace_context *context, const fb_replace_plan *plan, fb_error *err) {
    fb_platform_hold_signals();
    fb_code code = stage_files(context, plan, err);
    if (code == FB_OK) code = commit_changes(context, plan, err);
    remove_hidden(context, &context->backups);
    remove_hidden(context, &context->staging);
    fb_platform_release_signals();
    return code;
}

/* The directory lock serializes concurrent bakes. On a file system without locks, a single bake still works. */
static fb_code open_output_directory(replace_context *context, fb_error *err) {
    const fb_replacement *replacement = context->replacement;
    if (!replacement->dry_run && !fb_create_directories(replacement->directory))
        return fb_cli_fail(err, FB_INTERNAL, "cannot create the directory %s: %m", replacement->directory);
    context->directory = open(replacement->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (context->directory < 0 && !(replacement->dry_run && errno == ENOENT))
        return fb_cli_fail(err, FB_INTERNAL, "cannot write to %s: %m", replacement->directory);
    if (context->directory < 0) return FB_OK;
    fb_platform_lock_directory(context->directory, replacement->dry_run);
    return recover_interrupted_run(context, err);
}

fb_code fb_replace_files(const fb_replacement *replacement, bool *changed, fb_error *err) {
    fb_replacement effective = *replacement;
    replace_context context = {&effective, .directory = -1};
    fb_replace_plan plan = {0};
    fb_code code = open_output_directory(&context, err);
    if (code == FB_OK) code = fb_replace_plan_create(&effective, context.directory, &plan, err);
    bool differs = false;
    for (size_t i = 0; i < plan.count; i++) differs = differs || fb_change_modifies_directory(&plan.changes[i]);
    if (code == FB_OK && differs && !replacement->dry_run) code = execute_plan(&context, &plan, err);
    if (context.directory >= 0) {
        fb_platform_unlock_directory(context.directory);
        close(context.directory);
    }
    for (size_t i = 0; code == FB_OK && replacement->on_file && i < plan.count; i++)
        replacement->on_file(replacement->user, plan.changes[i].name, plan.changes[i].status);
    if (code == FB_OK && changed) *changed = differs;
    fb_replace_plan_release(&plan);
    return code;
}

fb_code fb_replace_atlas(fb_replacement replacement, const fb_atlas *atlas, bool *changed, fb_error *err) {
    replacement.count = fb_atlas_file_count(atlas);
    fb_file *files = calloc(replacement.count + 1, sizeof *files);
    if (!files) return fb_cli_fail_memory(err);
    for (size_t i = 0; i < replacement.count; i++) files[i] = *fb_atlas_file(atlas, i);
    replacement.files = files;
    replacement.manifest = fb_atlas_manifest(atlas);
    fb_code code = fb_replace_files(&replacement, changed, err);
    free(files);
    return code;
}
