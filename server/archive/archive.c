#include "archive/archive.h"

#include <stdlib.h>
#include <string.h>

static const fbd_archive_format formats[] = {
    {"tar", "application/x-tar", "/tar", &fbd_tar_writer},
    {"zip", "application/zip", "/zip", &fbd_zip_writer},
};

const fbd_archive_format *fbd_archive_format_find(const char *name) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(formats[i].name, name) == 0) return &formats[i];
    return NULL;
}

typedef struct archive_build {
    const fbd_archive_options *options;
    void *state; /* The writer's state. */
    fbd_entry *out;
} archive_build;

static bool begin_file(void *user, const char *name, size_t size, fbd_problem *problem) {
    const archive_build *build = user;
    const fbd_archive_format *format = build->options->format;
    fbd_entry *out = build->out;
    if (!*out->download_name) /* The first file is NAME.manifest.json. */
        snprintf(out->download_name, sizeof out->download_name, "%.*s.%s", (int)strcspn(name, "."), name, format->name);
    return format->writer->begin_file(build->state, name, size, problem);
}

static bool write_file(void *user, const void *data, size_t size, fbd_problem *problem) {
    const archive_build *build = user;
    const fbd_archive_options *options = build->options;
    return options->should_continue(options->user, problem) &&
           options->format->writer->write(build->state, data, size, problem);
}

static bool write_archive(fbd_store *store, const fbd_archive_options *options, fbd_entry *out, fbd_problem *problem) {
    const fbd_archive_writer *writer = options->format->writer;
    archive_build build = {options, calloc(1, writer->size), out};
    if (!build.state) return fbd_fail_memory(problem);
    fbd_file_reader reader = {begin_file, write_file, &build};
    bool ok = writer->open(build.state, &out->bytes, problem) &&
              fbd_store_read_atlas(store, options->key, &reader, &out->atlas, problem) &&
              writer->finish(build.state, problem);
    writer->release(build.state);
    free(build.state);
    return ok;
}

bool fbd_archive_build(fbd_store *store, const fbd_archive_options *options, fbd_entry **out, fbd_problem *problem) {
    fbd_entry *entry = fbd_entry_create(options->key, options->format->entry_name);
    if (!entry) return fbd_fail_memory(problem);
    snprintf(entry->media_type, sizeof entry->media_type, "%s", options->format->media_type);
    if (!write_archive(store, options, entry, problem) || !fbd_entry_finish(entry, problem)) {
        fbd_entry_release(entry);
        return false;
    }
    *out = entry;
    return true;
}
