/* Finds a table's separator and header, and the columns that the header names. */
#ifndef FB_TRANSLATIONS_CSV_HEADER_H
#define FB_TRANSLATIONS_CSV_HEADER_H

#include "translations/csv/rows.h"

#define FB_NO_COLUMN SIZE_MAX

typedef struct fb_csv_header {
    fb_csv_cursor start;
    bool names_keys; /* Without this or the column asked for, the row may be no header at all. */
} fb_csv_header;

/* separators lists those to try, the most likely first. A first line such as "sep=;" overrules it. */
fb_code fb_csv_find_header(const fb_parser_context *context, const char *separators, fb_csv_header *header);

/* The column that the option `column` names. Fails, and lists those there are, unless exactly one fits. */
fb_code fb_csv_select_column(const fb_parser_context *context, const fb_csv_row *header, size_t *column);

/* The part of a column's header that may name its locale: "de" for both "de" and "German(de)". */
fb_span fb_csv_get_locale_name(const fb_csv_row *header, size_t column);

/* Whether Unity's Localization package wrote the header: it has "Key", and a header such as "German(de)". */
bool fb_csv_is_unity_header(const fb_csv_row *header);

/* The first column with this header, or FB_NO_COLUMN. */
size_t fb_csv_find_column(const fb_csv_row *header, const char *name);
size_t fb_csv_find_key_column(const fb_csv_row *header);
/* Whether a column is for the translators or the engine, by its header. */
bool fb_csv_is_hidden_column(const fb_csv_row *header, size_t column);

#endif
