/* Files of the source tree that are compiled into the daemon. ASSET_PATTERNS in mk/server.mk chooses them. */
#ifndef FBD_COMMON_ASSETS_H
#define FBD_COMMON_ASSETS_H

#include <stddef.h>

typedef struct fbd_asset {
    const char *path; /* From the root of the source tree. */
    const char *data; /* Followed by a NUL. */
    size_t size;
} fbd_asset;

/* Sorted by path, and ended by a NULL path. */
extern const fbd_asset fbd_assets[];

const fbd_asset *fbd_asset_find(const char *path);

#endif
