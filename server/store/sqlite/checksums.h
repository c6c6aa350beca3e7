/* A VFS that keeps a checksum in the last bytes of each page of the database file, and verifies it on every read. A
 * single flipped bit is corrected; a page with more errors fails with SQLITE_CORRUPT.
 *
 * SQLite sees zeros in place of the checksum, so the write-ahead log holds none, and a page that another program
 * checkpoints or vacuums is recognisable as unstamped. SQLite's own cksumvfs is not part of its library, and cannot
 * correct errors. */
#ifndef FBD_STORE_SQLITE_CHECKSUMS_H
#define FBD_STORE_SQLITE_CHECKSUMS_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

/* A file that is created through this VFS must have this page size, and reserve this many bytes in each page. */
enum { FBD_PAGE_BYTES = 16384, FBD_CHECKSUM_BYTES = 8 };

/* Registers the VFS, and returns its name. It wraps "unix-excl" or "unix". */
const char *fbd_get_checksum_vfs(bool is_exclusive);
/* False for a file that was written without this VFS. Its pages pass through unchanged. */
bool fbd_has_checksums(sqlite3 *handle);

typedef enum fbd_checksum_mode {
    FBD_CHECKSUM_STRICT,
    FBD_CHECKSUM_ALLOW_UNSTAMPED,
    FBD_CHECKSUM_ZERO_CORRUPT, /* Also allows unstamped pages. A corrupt page reads as zeros. */
    FBD_CHECKSUM_ALLOW_CORRUPT
} fbd_checksum_mode;

void fbd_set_checksum_mode(sqlite3 *handle, fbd_checksum_mode mode);

typedef enum fbd_page_status {
    FBD_PAGE_VALID,
    FBD_PAGE_CORRECTED,
    FBD_PAGE_UNSTAMPED,
    FBD_PAGE_CORRUPT,
    FBD_PAGE_PAST_END
} fbd_page_status;

/* Verifies a page of a file with checksums, and writes a correction back. No checkpoint may run concurrently. */
fbd_page_status fbd_scrub_page(sqlite3 *handle, uint32_t page_number);
/* The number of the last page that a read in this process corrected, or 0. Resets it. */
uint32_t fbd_take_corrected_page(void);

#endif
