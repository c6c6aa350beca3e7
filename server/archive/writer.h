/* The interface of an archive format. Call open on an empty spool, begin_file and write for each file, and finish. Call
 * release even after a failure. */
#ifndef FBD_ARCHIVE_WRITER_H
#define FBD_ARCHIVE_WRITER_H

#include "common/spool.h"

typedef struct fbd_archive_writer {
    size_t size; /* Size of the zero-initialised state that each function receives. */
    bool (*open)(void *state, fbd_spool *out, fbd_problem *problem);
    bool (*begin_file)(void *state, const char *name, size_t size, fbd_problem *problem);
    fbd_sink_fn *write;
    bool (*finish)(void *state, fbd_problem *problem);
    void (*release)(void *state);
} fbd_archive_writer;

extern const fbd_archive_writer fbd_tar_writer, fbd_zip_writer;

#endif
