/* Splits CSV and TSV into rows of cells: RFC 4180, with any line ends and with spaces around quoted cells. libcsv is
 * not used, as it reports no line numbers and cannot resume at a saved position, which header detection needs. */
#ifndef FB_TRANSLATIONS_CSV_ROWS_H
#define FB_TRANSLATIONS_CSV_ROWS_H

#include "base/array.h"
#include "translations/reader.h"

/* A position in a table. Copy it to return to it. */
typedef struct fb_csv_cursor {
    const char *at; /* In text that ends with a NUL. */
    size_t line;
    char separator;    /* NUL for a table of one column. */
    bool skips_spaces; /* Before a cell without quotes, in a table that is typed as "key, en, de". */
} fb_csv_cursor;

typedef struct fb_csv_cell {
    uint32_t start, size, line;
} fb_csv_cell;

/* Zero-initialise it, and use it for any number of rows. */
typedef struct fb_csv_row {
    fb_buffer text; /* The cells without their quotes, each with a NUL. */
    FB_ARRAY(fb_csv_cell) cells;
} fb_csv_row;

/* Reads the next row that is not blank. At the end of the table the row has no cells. */
fb_code fb_csv_read_row(const fb_parser_context *context, fb_csv_cursor *cursor, fb_csv_row *row);
void fb_csv_row_free(fb_csv_row *row);

/* A cell's text, which is empty past the row's end. */
fb_span fb_csv_get_cell(const fb_csv_row *row, size_t column);
/* The same without the white space and no-break spaces around it. */
fb_span fb_csv_get_trimmed_cell(const fb_csv_row *row, size_t column);

#endif
