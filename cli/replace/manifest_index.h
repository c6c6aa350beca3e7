/* The files that a manifest on disk lists. Nothing is written or printed. */
#ifndef FB_CLI_REPLACE_MANIFEST_INDEX_H
#define FB_CLI_REPLACE_MANIFEST_INDEX_H

#include <jansson.h>
#include <stdbool.h>

typedef struct fb_manifest_index {
    /* Each file's SHA-256 by its name, or NULL. The manifest is untrusted, so only plain file names that start with the
     * atlas's name are included. */
    json_t *hashes;
    bool is_valid;     /* The file exists and is a bake's manifest. */
    bool is_empty;     /* The file has 0 bytes, as it may after a power failure. */
    bool case_differs; /* It lists the atlas's name in another letter case: the file system is case-insensitive. */
} fb_manifest_index;

/* Reads the manifest from an open directory, or -1. Release the result with json_decref(index.hashes). */
fb_manifest_index fb_read_manifest_index(int directory, const char *manifest_name);

bool fb_manifest_lists_file(const fb_manifest_index *index, const char *name);

#endif
