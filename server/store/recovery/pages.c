#include "store/recovery/pages.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_BYTES = 100,
    MAX_RESERVED_BYTES = 32,
    DEFAULT_PAGE_BYTES = 16384,
    MAX_DEPTH = 20,
    MAX_ROW_BYTES = 1000000000
};
enum { INDEX_BRANCH = 2, TABLE_BRANCH = 5, INDEX_LEAF = 10, TABLE_LEAF = 13 };
enum { MAP_ROOT = 1, MAP_CHILD = 5, MAP_ENTRY_BYTES = 5, LOCK_OFFSET = 1 << 30 };

/* A read past the end gives zeros and sets overrun. */
typedef struct byte_cursor {
    const uint8_t *bytes;
    size_t offset, end;
    bool overrun;
} byte_cursor;

typedef struct walk_state {
    const fbd_page_reader *pages;
    fbd_tree_walk *walk;
    uint8_t *visited; /* A bit for each page, since corruption can create cycles. */
} walk_state;

static uint64_t read_integer(byte_cursor *cursor, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        cursor->overrun |= cursor->offset >= cursor->end;
        value = value << 8 | (cursor->overrun ? 0 : cursor->bytes[cursor->offset++]);
    }
    return value;
}

static uint64_t read_varint(byte_cursor *cursor) {
    uint64_t value = 0;
    for (int i = 0; i < 8; i++) {
        uint64_t byte = read_integer(cursor, 1);
        value = value << 7 | (byte & 127);
        if (byte < 128) return value;
    }
    return value << 8 | read_integer(cursor, 1);
}

static uint32_t decode_integer(const uint8_t *bytes, size_t size) {
    return (uint32_t)read_integer(&(byte_cursor){.bytes = bytes, .end = size}, size);
}

static bool read_page(const fbd_page_reader *pages, uint32_t number, size_t offset, void *bytes, size_t size) {
    return number >= 1 && number <= pages->count &&
           pages->file->pMethods->xRead(pages->file, bytes, (int)size,
                                        (int64_t)(number - 1) * pages->size + (int64_t)offset) == SQLITE_OK;
}

fbd_page_reader fbd_open_page_reader(sqlite3 *handle, uint32_t default_reserved_size) {
    fbd_page_reader pages = {.size = DEFAULT_PAGE_BYTES, .count = 1, .has_pointer_map = true};
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&pages.file);
    uint8_t header[HEADER_BYTES];
    uint32_t reserved_size = default_reserved_size;
    if (read_page(&pages, 1, 0, header, sizeof header) && memcmp(header, "SQLite format 3", 16) == 0) {
        uint32_t size = decode_integer(header + 16, 2) == 1 ? 65536 : decode_integer(header + 16, 2);
        if (size >= 512 && (size & (size - 1)) == 0) pages.size = size;
        reserved_size = header[20] < MAX_RESERVED_BYTES ? header[20] : reserved_size;
        pages.has_pointer_map = decode_integer(header + 52, 4) != 0;
        pages.version = (int)decode_integer(header + 60, 4);
    }
    pages.usable_size = pages.size - reserved_size;
    sqlite3_int64 bytes = 0;
    pages.file->pMethods->xFileSize(pages.file, &bytes);
    pages.count = (uint32_t)(bytes / pages.size);
    return pages;
}

static bool has_pointer_map_entry(const fbd_page_reader *pages, uint32_t number, int kind, uint32_t parent) {
    if (!pages->has_pointer_map || number < 3) return false;
    uint32_t map = number - (number - 2) % (pages->usable_size / MAP_ENTRY_BYTES + 1);
    if (map == LOCK_OFFSET / pages->size + 1) map++;
    uint8_t entry[MAP_ENTRY_BYTES];
    return number > map && read_page(pages, map, (size_t)(number - map - 1) * sizeof entry, entry, sizeof entry) &&
           entry[0] == kind && decode_integer(entry + 1, 4) == parent;
}

bool fbd_is_root_page(const fbd_page_reader *pages, uint32_t number) {
    return has_pointer_map_entry(pages, number, MAP_ROOT, 0);
}

bool fbd_is_index_page(const fbd_page_reader *pages, uint32_t number) {
    uint8_t kind;
    return read_page(pages, number, 0, &kind, 1) && (kind == INDEX_BRANCH || kind == INDEX_LEAF);
}

static bool read_value(byte_cursor *body, uint64_t type, fbd_value *value) {
    static const uint8_t sizes[] = {0, 1, 2, 3, 4, 6, 8, 8, 0, 0};
    *value = (fbd_value){.type = SQLITE_NULL};
    if (type >= 12) {
        if ((type - 12) / 2 > body->end - body->offset) return false;
        value->type = type % 2 ? SQLITE_TEXT : SQLITE_BLOB;
        value->bytes = body->bytes + body->offset;
        value->size = (size_t)(type - 12) / 2;
        body->offset += value->size;
    } else if (type == 8 || type == 9) {
        *value = (fbd_value){.type = SQLITE_INTEGER, .integer = type == 9};
    } else if (type >= 1 && type <= 7) {
        uint64_t bits = read_integer(body, sizes[type]), sign = (uint64_t)1 << (8 * sizes[type] - 1);
        value->type = type == 7 ? SQLITE_FLOAT : SQLITE_INTEGER;
        value->integer = (int64_t)((bits ^ sign) - sign);
        memcpy(&value->real, &bits, sizeof bits);
    }
    return !body->overrun && type != 10 && type != 11;
}

static bool parse_record(const uint8_t *bytes, size_t size, fbd_row *row) {
    byte_cursor types = {.bytes = bytes, .end = size};
    uint64_t start = read_varint(&types);
    if (start > size) return false;
    types.end = (size_t)start;
    byte_cursor body = {.bytes = bytes, .offset = types.end, .end = size};
    for (row->count = 0; types.offset < types.end; row->count++)
        if (row->count == FBD_MAX_COLUMNS || !read_value(&body, read_varint(&types), &row->values[row->count]))
            return false;
    return row->count > 0 && !types.overrun && body.offset == size;
}

/* A record begins in its cell, and continues in a chain of overflow pages. */
static bool read_record(const fbd_page_reader *pages, byte_cursor *cell, int kind, uint8_t *record, size_t size) {
    size_t max_local_size = kind == TABLE_LEAF ? pages->usable_size - 35 : (pages->usable_size - 12) * 64 / 255 - 23;
    size_t min_local_size = (pages->usable_size - 12) * 32 / 255 - 23, overflow_capacity = pages->usable_size - 4;
    size_t local_size = size <= max_local_size ? size : min_local_size + (size - min_local_size) % overflow_capacity;
    if (local_size > max_local_size) local_size = min_local_size;
    if (local_size > cell->end - cell->offset) return false;
    memcpy(record, cell->bytes + cell->offset, local_size);
    cell->offset += local_size;
    uint32_t next = local_size < size ? (uint32_t)read_integer(cell, 4) : 0;
    for (size_t copied_size = local_size; copied_size < size; copied_size += overflow_capacity) {
        uint8_t link[4];
        if (!read_page(pages, next, 0, link, sizeof link) ||
            !read_page(pages, next, sizeof link, record + copied_size,
                       size - copied_size < overflow_capacity ? size - copied_size : overflow_capacity))
            return false;
        next = decode_integer(link, sizeof link);
    }
    return next == 0;
}

static bool visit_row(walk_state *state, byte_cursor *cell, int kind) {
    fbd_row row;
    uint64_t size = read_varint(cell);
    row.rowid = kind == TABLE_LEAF ? (int64_t)read_varint(cell) : 0;
    if (cell->overrun || !size || size > MAX_ROW_BYTES || size / state->pages->size > state->pages->count) return false;
    uint8_t *record = malloc((size_t)size);
    if (!record) state->walk->stopped = state->walk->out_of_memory = true;
    bool is_complete = record && read_record(state->pages, cell, kind, record, (size_t)size) &&
                       parse_record(record, (size_t)size, &row);
    if (is_complete && !state->walk->on_row(state->walk->user, &row)) state->walk->stopped = true;
    free(record);
    return is_complete;
}

static bool visit_page(walk_state *state, uint32_t number, int depth);

/* False if some of the page's children may have been missed. */
static bool visit_cells(walk_state *state, const uint8_t *page, size_t start, int depth) { // NOLINT(misc-no-recursion)
    int kind = page[start];
    bool is_branch = kind == INDEX_BRANCH || kind == TABLE_BRANCH, is_complete = true;
    if (!is_branch && kind != INDEX_LEAF && kind != TABLE_LEAF) return false;
    byte_cursor offsets = {.bytes = page, .offset = start + (is_branch ? 12 : 8), .end = state->pages->usable_size};
    for (uint32_t remaining_count = decode_integer(page + start + 3, 2); remaining_count > 0 && !state->walk->stopped;
         remaining_count--) {
        byte_cursor cell = {
            .bytes = page, .offset = (size_t)read_integer(&offsets, 2), .end = state->pages->usable_size};
        if (offsets.overrun) return false;
        if (is_branch) is_complete &= visit_page(state, (uint32_t)read_integer(&cell, 4), depth + 1);
        if (kind != TABLE_BRANCH && !visit_row(state, &cell, kind)) state->walk->error_count++;
    }
    return (!is_branch || visit_page(state, decode_integer(page + start + 8, 4), depth + 1)) && is_complete;
}

/* False if the number cannot be that of a child. */
static bool visit_page(walk_state *state, uint32_t number, int depth) { // NOLINT(misc-no-recursion)
    const fbd_page_reader *pages = state->pages;
    if (state->walk->stopped) return true;
    if (number < 1 || number > pages->count || depth > MAX_DEPTH || state->visited[number / 8] >> number % 8 & 1)
        return false;
    state->visited[number / 8] |= (uint8_t)(1 << number % 8);
    uint8_t *page = malloc(pages->size);
    if (!page) {
        state->walk->stopped = state->walk->out_of_memory = true;
    } else if (!read_page(pages, number, 0, page, pages->size) ||
               !visit_cells(state, page, number == 1 ? HEADER_BYTES : 0, depth)) {
        state->walk->error_count++;
        for (uint32_t child = 3; child <= pages->count; child++)
            if (has_pointer_map_entry(pages, child, MAP_CHILD, number)) visit_page(state, child, depth + 1);
    }
    free(page);
    return true;
}

void fbd_walk_tree(const fbd_page_reader *pages, uint32_t root, fbd_tree_walk *walk) {
    walk_state state = {pages, walk, calloc(pages->count / 8 + 1, 1)};
    if (!state.visited) walk->stopped = walk->out_of_memory = true;
    if (state.visited && !visit_page(&state, root, 0)) walk->error_count++;
    free(state.visited);
}
