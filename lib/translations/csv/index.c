#include "translations/csv/index.h"

#include <stdlib.h>

/* An empty cell is 1 byte in the file and 12 in the index, so the cell array is limited relative to the file's size. */
enum { MAX_SIZE_RATIO = 4 };

static bool append_row(fb_csv_index *index, const fb_csv_row *row) {
    fb_csv_row *rows = &index->rows;
    if (!FB_RESERVE(&rows->cells, rows->cells.count + row->cells.count)) return false;
    for (size_t column = 0; column < row->cells.count; column++) {
        fb_csv_cell cell = row->cells.items[column];
        cell.start += (uint32_t)rows->text.size;
        rows->cells.items[rows->cells.count++] = cell;
    }
    fb_buffer_append(&rows->text, row->text.data, row->text.size);
    return !rows->text.failed && FB_PUSH(&index->row_ends, (uint32_t)rows->cells.count);
}

static bool build_index(fb_csv_index *index, const fb_parser_context *context, fb_csv_cursor cursor) {
    size_t max_cell_count = context->text.size / sizeof(fb_csv_cell) * MAX_SIZE_RATIO;
    fb_csv_row row = {0};
    bool ok = true;
    while (ok && (ok = fb_csv_read_row(context, &cursor, &row) == FB_OK) && row.cells.count > 0)
        ok = index->rows.cells.count + row.cells.count <= max_cell_count && append_row(index, &row);
    fb_csv_row_free(&row);
    return ok;
}

bool fb_csv_index_prepare(fb_csv_index *index, const fb_parser_context *context, fb_csv_cursor start) {
    if (index->start.at != start.at || index->start.separator != start.separator ||
        index->start.skips_spaces != start.skips_spaces) {
        fb_csv_index_release(index);
    } else if (index->state == FB_INDEX_NOT_BUILT) {
        bool ok = build_index(index, context, start);
        if (!ok) fb_csv_index_release(index);
        index->state = ok ? FB_INDEX_BUILT : FB_INDEX_FAILED;
    }
    index->start = start;
    return index->state == FB_INDEX_BUILT;
}

fb_csv_row fb_csv_index_get_row(const fb_csv_index *index, size_t row_index) {
    size_t first_cell = row_index > 0 ? index->row_ends.items[row_index - 1] : 0;
    return (fb_csv_row){.text = index->rows.text,
                        .cells = {.items = index->rows.cells.items + first_cell,
                                  .count = index->row_ends.items[row_index] - first_cell}};
}

void fb_csv_index_release(fb_csv_index *index) {
    fb_csv_row_free(&index->rows);
    free(index->row_ends.items);
    *index = (fb_csv_index){0};
}
