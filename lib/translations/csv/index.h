/* A table's rows, split into cells once, so that reading one more column costs only that column. */
#ifndef FB_TRANSLATIONS_CSV_INDEX_H
#define FB_TRANSLATIONS_CSV_INDEX_H

#include "translations/csv/rows.h"

/* Zero-initialise it. */
typedef struct fb_csv_index {
    fb_csv_cursor start;         /* Of the previous fb_csv_index_prepare. */
    fb_csv_row rows;             /* The cells of all rows, concatenated. */
    FB_ARRAY(uint32_t) row_ends; /* For each row, the index after its last cell. */
    enum { FB_INDEX_NOT_BUILT, FB_INDEX_BUILT, FB_INDEX_FAILED } state;
} fb_csv_index;

/* Whether the index holds the rows from `start` on. It is built on the second consecutive call with that cursor, so a
 * single read allocates nothing. False also for a malformed or very sparse table, which the caller reads row by row. */
bool fb_csv_index_prepare(fb_csv_index *index, const fb_parser_context *context, fb_csv_cursor start);

/* The result borrows from the index. */
fb_csv_row fb_csv_index_get_row(const fb_csv_index *index, size_t row_index);

/* Leaves the index zeroed. */
void fb_csv_index_release(fb_csv_index *index);

#endif
