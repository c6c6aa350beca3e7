/* The input is a database file of 512-byte pages, and every page is walked as if it were a root. */
#include "fuzz.h"
#include "store/recovery/pages.h"

typedef struct memory_file {
    sqlite3_file base;
    const uint8_t *data;
} memory_file;

static int read_memory(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    memcpy(bytes, ((memory_file *)file)->data + offset, (size_t)size);
    return SQLITE_OK;
}

static bool touch_row(void *sum, const fbd_row *row) {
    REQUIRE(row->count > 0 && row->count <= FBD_MAX_COLUMNS);
    for (int i = 0; i < row->count; i++)
        if (row->values[i].size) *(volatile uint8_t *)sum ^= row->values[i].bytes[row->values[i].size - 1];
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const sqlite3_io_methods methods = {.xRead = read_memory};
    memory_file file = {{&methods}, data};
    fbd_page_reader pages = {
        .file = &file.base, .size = 512, .usable_size = 512, .count = (uint32_t)(size / 512), .has_pointer_map = true};
    uint8_t sum = 0;
    for (uint32_t root = 0; root <= pages.count && root < 8; root++)
        fbd_walk_tree(&pages, root, &(fbd_tree_walk){.on_row = touch_row, .user = &sum});
    return 0;
}
