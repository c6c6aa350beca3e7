#include "archive/writer.h"

#include <archive.h>
#include <archive_entry.h>

/* 2000-01-01 UTC. Zip cannot hold a time before 1980, and tar warns about 1970. */
enum { FILE_TIME = 946684800 };

typedef struct tar_writer {
    struct archive *archive;
    fbd_spool *out;
    fbd_problem spool_problem;
} tar_writer;

static bool fail_write(tar_writer *tar, fbd_problem *problem) {
    const char *cause = archive_error_string(tar->archive);
    if (!tar->spool_problem.kind)
        return fbd_fail(problem, FBD_INTERNAL, "internal", "", "could not write the archive: %s",
                        cause ? cause : "libarchive reported no cause");
    *problem = tar->spool_problem;
    return false;
}

static la_ssize_t on_output(struct archive *archive, void *user, const void *data, size_t size) {
    (void)archive;
    tar_writer *tar = user;
    return !tar->out || fbd_spool_write(tar->out, data, size, &tar->spool_problem) ? (la_ssize_t)size : -1;
}

static bool open_tar(void *state, fbd_spool *out, fbd_problem *problem) {
    tar_writer *tar = state;
    tar->out = out;
    tar->archive = archive_write_new();
    if (!tar->archive) return fbd_fail_memory(problem);
    return (archive_write_set_format_pax_restricted(tar->archive) == ARCHIVE_OK &&
            archive_write_set_bytes_in_last_block(tar->archive, 1) == ARCHIVE_OK &&
            archive_write_open(tar->archive, tar, NULL, on_output, NULL) == ARCHIVE_OK) ||
           fail_write(tar, problem);
}

static bool begin_file(void *state, const char *name, size_t size, fbd_problem *problem) {
    tar_writer *tar = state;
    struct archive_entry *entry = archive_entry_new();
    if (!entry) return fbd_fail_memory(problem);
    archive_entry_set_pathname(entry, name);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, FILE_TIME, 0);
    int result = archive_write_header(tar->archive, entry);
    archive_entry_free(entry);
    return result == ARCHIVE_OK || fail_write(tar, problem);
}

static bool write_file(void *state, const void *data, size_t size, fbd_problem *problem) {
    tar_writer *tar = state;
    return archive_write_data(tar->archive, data, size) == (la_ssize_t)size || fail_write(tar, problem);
}

static bool finish_tar(void *state, fbd_problem *problem) {
    tar_writer *tar = state;
    return archive_write_close(tar->archive) == ARCHIVE_OK || fail_write(tar, problem);
}

static void release_tar(void *state) {
    tar_writer *tar = state;
    tar->out = NULL; /* archive_write_free pads an incomplete file to its full size; discard that output. */
    archive_write_free(tar->archive);
}

const fbd_archive_writer fbd_tar_writer = {sizeof(tar_writer), open_tar,   begin_file,
                                           write_file,         finish_tar, release_tar};
