/* An atlas as one tar or zip file. The same atlas always gives the same bytes. */
#ifndef FBD_ARCHIVE_ARCHIVE_H
#define FBD_ARCHIVE_ARCHIVE_H

#include "archive/writer.h"
#include "store/store.h"

typedef struct fbd_archive_format {
    const char *name, *media_type;
    const char *entry_name; /* Its name in the memory cache. The slash keeps it distinct from the atlas's file names. */
    const fbd_archive_writer *writer;
} fbd_archive_format;

/* Ignores letter case. Returns NULL for an unknown name. */
const fbd_archive_format *fbd_archive_format_find(const char *name);

typedef struct fbd_archive_options {
    const char *key;
    const fbd_archive_format *format;
    bool (*should_continue)(void *user, fbd_problem *problem); /* Called before each chunk; false aborts the build. */
    void *user;
} fbd_archive_options;

/* Release *out with fbd_entry_release. */
bool fbd_archive_build(fbd_store *store, const fbd_archive_options *options, fbd_entry **out, fbd_problem *problem);

#endif
