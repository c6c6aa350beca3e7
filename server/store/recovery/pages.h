/* Reads the rows of a corrupt database from its pages, as https://sqlite.org/fileformat2.html lays them out. SQLite
 * itself stops at a table's first bad page, and reads nothing of a table whose root page is corrupt. */
#ifndef FBD_STORE_RECOVERY_PAGES_H
#define FBD_STORE_RECOVERY_PAGES_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FBD_MAX_COLUMNS = 64 };

typedef struct fbd_page_reader {
    sqlite3_file *file;
    uint32_t size, count; /* Bytes in a page, and pages in the file. */
    uint32_t usable_size; /* Bytes in a page, without the reserved ones at its end. */
    int version;          /* PRAGMA user_version; 0 if the header is corrupt. */
    bool has_pointer_map; /* Whether the file has pointer maps, which name each page's parent. */
} fbd_page_reader;

typedef struct fbd_value {
    int type; /* SQLITE_NULL, SQLITE_INTEGER and so on. */
    int64_t integer;
    double real;
    const uint8_t *bytes;
    size_t size;
} fbd_value;

typedef struct fbd_row {
    int64_t rowid; /* 0 in an index or a table without rowids. */
    int count;
    fbd_value values[FBD_MAX_COLUMNS];
} fbd_row;

/* False ends the walk. */
typedef bool fbd_row_fn(void *user, const fbd_row *row);

typedef struct fbd_tree_walk {
    fbd_row_fn *on_row;
    void *user;
    int64_t error_count; /* Out: pages and rows that could not be read. */
    bool stopped, out_of_memory;
} fbd_tree_walk;

/* Reads through the connection's own descriptor, since closing a second one would drop the process's locks. The
 * write-ahead log is not read: checkpoint first, and let nothing write. default_reserved_size applies if the header is
 * corrupt. */
fbd_page_reader fbd_open_page_reader(sqlite3 *handle, uint32_t default_reserved_size);
/* Calls walk->on_row for every readable row of the table or index with that root. */
void fbd_walk_tree(const fbd_page_reader *pages, uint32_t root, fbd_tree_walk *walk);
/* Whether the pointer map marks the page as a root. */
bool fbd_is_root_page(const fbd_page_reader *pages, uint32_t number);
/* Whether the page is one of an index, or of a table without rowids. */
bool fbd_is_index_page(const fbd_page_reader *pages, uint32_t number);

#endif
