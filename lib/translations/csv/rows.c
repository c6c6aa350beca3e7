#include "translations/csv/rows.h"

#include <stdlib.h>

enum { MAX_COLUMNS = 16384 }; /* As many as a spreadsheet has. */

static bool is_cell_terminator(const fb_csv_cursor *cursor, char byte) {
    return byte == cursor->separator || byte == '\n' || byte == '\r' || byte == '\0';
}

static const char *find_unquoted_cell_end(const fb_csv_cursor *cursor) {
    const char *at = cursor->at;
    while (!is_cell_terminator(cursor, *at)) at++;
    return at;
}

static const char *find_closing_quote(const char *opening) {
    const char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"') quote = strchr(quote + 2, '"');
    return quote;
}

static void append_quoted(fb_csv_cursor *cursor, const char *opening, const char *closing, fb_buffer *out) {
    for (const char *at = opening + 1; at < closing; at += *at == '"' ? 2 : 1) {
        if (*at == '\r' && at[1] == '\n') continue;
        bool ends_line = *at == '\r' || *at == '\n';
        cursor->line += ends_line;
        fb_buffer_append(out, ends_line ? "\n" : at, 1);
    }
}

static fb_code append_cell(const fb_parser_context *context, fb_csv_cursor *cursor, fb_buffer *out) {
    const char *opening = cursor->at + strspn(cursor->at, " "), *end = find_unquoted_cell_end(cursor);
    if (*opening == '"') {
        const char *closing = find_closing_quote(opening),
                   *after = closing ? closing + 1 + strspn(closing + 1, " ") : NULL;
        if (after && is_cell_terminator(cursor, *after)) {
            append_quoted(cursor, opening, closing, out);
            cursor->at = after;
            return FB_OK;
        }
        /* In `"Hello" said the man` the quotes are text. One that reaches into other cells would consume them. */
        if (!closing || closing > end)
            return fb_parser_fail(context, FB_UNREADABLE, cursor->line,
                                  "a cell starts with a quote and does not end with one; close it, and write each "
                                  "quote inside the cell twice");
    }
    if (cursor->skips_spaces) cursor->at = opening;
    fb_buffer_append(out, cursor->at, (size_t)(end - cursor->at));
    cursor->at = end;
    return FB_OK;
}

static fb_code read_row(const fb_parser_context *context, fb_csv_cursor *cursor, fb_csv_row *row) {
    for (;; cursor->at++) {
        if (row->cells.count == MAX_COLUMNS)
            return fb_parser_fail(context, FB_TOO_LARGE, cursor->line, "a row passes the limit of %d cells",
                                  MAX_COLUMNS);
        fb_csv_cell cell = {.start = (uint32_t)row->text.size, .line = (uint32_t)cursor->line};
        fb_code code = append_cell(context, cursor, &row->text);
        if (code != FB_OK) return code;
        cell.size = (uint32_t)row->text.size - cell.start;
        fb_buffer_append(&row->text, "", 1);
        if (row->text.failed || !FB_PUSH(&row->cells, cell)) return fb_fail_memory(context->err);
        if (*cursor->at == '\0') return FB_OK;
        if (*cursor->at != cursor->separator) break;
    }
    cursor->at += cursor->at[0] == '\r' && cursor->at[1] == '\n' ? 2 : 1;
    cursor->line++;
    return FB_OK;
}

fb_code fb_csv_read_row(const fb_parser_context *context, fb_csv_cursor *cursor, fb_csv_row *row) {
    for (;;) {
        row->text.size = row->cells.count = 0;
        if (*cursor->at == '\0') return FB_OK;
        fb_code code = read_row(context, cursor, row);
        if (code != FB_OK) return code;
        for (size_t column = 0; column < row->cells.count; column++)
            if (fb_csv_get_trimmed_cell(row, column).size > 0) return FB_OK;
    }
}

void fb_csv_row_free(fb_csv_row *row) {
    free(row->text.data);
    free(row->cells.items);
}

fb_span fb_csv_get_cell(const fb_csv_row *row, size_t column) {
    if (column >= row->cells.count) return fb_span_from_string("");
    return (fb_span){(const char *)row->text.data + row->cells.items[column].start, row->cells.items[column].size};
}

fb_span fb_csv_get_trimmed_cell(const fb_csv_row *row, size_t column) {
    static const char *const spaces[] = {" ", "\t", "\n", "\xc2\xa0"};
    fb_span text = fb_csv_get_cell(row, column);
    for (size_t before = 0; before != text.size;) {
        before = text.size;
        for (size_t i = 0; i < FB_COUNT_OF(spaces); i++) {
            size_t size = strlen(spaces[i]);
            if (text.size >= size && memcmp(text.data + text.size - size, spaces[i], size) == 0) text.size -= size;
            if (text.size >= size && memcmp(text.data, spaces[i], size) == 0)
                text = (fb_span){text.data + size, text.size - size};
        }
    }
    return text;
}
