#include "translations/csv/header.h"

#include <stdio.h>
#include <strings.h>

enum { SAMPLE_ROWS = 40, SHOWN_HEADING_BYTES = 40, LIST_BYTES = 360 };

static int fold_case(char byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte == '_' ? '-' : byte; }

/* Letter case and the spaces around name aside, and with pt_BR equal to pt-BR. */
static bool is_named(fb_span header_cell, const char *name) {
    name += strspn(name, " ");
    for (size_t i = 0; i < header_cell.size; i++)
        if (fold_case(header_cell.data[i]) != fold_case(name[i])) return false;
    return name[header_cell.size + strspn(name + header_cell.size, " ")] == '\0';
}

typedef enum fit { NO_MATCH, FITS_UNITY_ID, FITS_PART, FITS_WHOLE } fit;

/* Unity heads a column "German(de)", and other tools "German [de]". Returns the bracketed part, or else header. */
static fb_span get_heading_tag(fb_span header_cell) {
    char last = header_cell.size ? header_cell.data[header_cell.size - 1] : '\0';
    const char *bracket =
        last == ')' || last == ']' ? memrchr(header_cell.data, last == ')' ? '(' : '[', header_cell.size) : NULL;
    return bracket ? (fb_span){bracket + 1, header_cell.size - (size_t)(bracket - header_cell.data) - 2} : header_cell;
}

fb_span fb_csv_get_locale_name(const fb_csv_row *header, size_t column) {
    return get_heading_tag(fb_csv_get_trimmed_cell(header, column));
}

bool fb_csv_is_unity_header(const fb_csv_row *header) {
    if (!fb_span_equals(fb_csv_get_trimmed_cell(header, fb_csv_find_key_column(header)), fb_span_from_string("Key")))
        return false;
    for (size_t column = 0; column < header->cells.count; column++) {
        fb_span header_cell = fb_csv_get_trimmed_cell(header, column), tag = get_heading_tag(header_cell);
        if (tag.data > header_cell.data + 1 && tag.data[-1] == '(' && tag.data[-2] != ' ') return true;
    }
    return false;
}

/* Either part of "German(de)" matches. Unity's column of numbers, "Id", matches "id" less than "Indonesian(id)" does.
 */
static fit score_match(fb_span header_cell, const char *name) {
    if (header_cell.size == 0) return NO_MATCH;
    if (is_named(header_cell, name))
        return fb_span_equals(header_cell, fb_span_from_string("Id")) && strcmp(name, "Id") != 0 ? FITS_UNITY_ID
                                                                                                 : FITS_WHOLE;
    fb_span tag = get_heading_tag(header_cell);
    if (tag.size == header_cell.size) return NO_MATCH;
    fb_span language = fb_span_trim((fb_span){header_cell.data, header_cell.size - tag.size - 2});
    return is_named(tag, name) || is_named(language, name) ? FITS_PART : NO_MATCH;
}

static fit find_best_match(const fb_csv_row *row, const char *name) {
    fit best = NO_MATCH;
    for (size_t column = 0; name && column < row->cells.count; column++)
        best = FB_MAX(best, score_match(fb_csv_get_trimmed_cell(row, column), name));
    return best;
}

size_t fb_csv_find_column(const fb_csv_row *header, const char *name) {
    for (size_t column = 0; column < header->cells.count; column++)
        if (is_named(fb_csv_get_trimmed_cell(header, column), name)) return column;
    return FB_NO_COLUMN;
}

static size_t find_first_filled_column(const fb_csv_row *row) {
    size_t column = 0;
    while (column < row->cells.count && fb_csv_get_trimmed_cell(row, column).size == 0) column++;
    return column;
}

/* "id" is also Indonesian, so it heads the keys only as the first header. */
static size_t find_key_header(const fb_csv_row *row) {
    size_t column = FB_MIN(fb_csv_find_column(row, "key"), fb_csv_find_column(row, "keys"));
    size_t first = find_first_filled_column(row);
    return column == FB_NO_COLUMN && is_named(fb_csv_get_trimmed_cell(row, first), "id") ? first : column;
}

size_t fb_csv_find_key_column(const fb_csv_row *header) {
    size_t column = find_key_header(header);
    return column == FB_NO_COLUMN ? 0 : column;
}

bool fb_csv_is_hidden_column(const fb_csv_row *header, size_t column) {
    static const char *const last_words[] = {"comment", "comments", "note", "notes", "context"};
    fb_span header_cell = fb_csv_get_trimmed_cell(header, column);
    if (header_cell.size > 0 && (header_cell.data[0] == '_' || header_cell.data[0] == '?')) return true; /* Godot's. */
    const char *space = memrchr(header_cell.data, ' ', header_cell.size);
    fb_span word =
        space ? (fb_span){space + 1, header_cell.size - (size_t)(space + 1 - header_cell.data)} : header_cell;
    for (size_t i = 0; i < FB_COUNT_OF(last_words); i++)
        if (is_named(word, last_words[i])) return true;
    return header_cell.size == 2 && memcmp(header_cell.data, "Id", 2) == 0; /* Unity's numbers. */
}

/* Lists the headers that match as well as `requested`, up to the message's capacity. Returns how many there are. */
static size_t list_headings(const fb_csv_row *header, const char *name, fit requested, char list[LIST_BYTES],
                            size_t *last) {
    size_t count = 0, shown = 0, used = 0;
    for (size_t column = 0; column < header->cells.count; column++) {
        fb_span header_cell = fb_csv_get_trimmed_cell(header, column);
        if (header_cell.size == 0 || score_match(header_cell, name) != requested) continue;
        *last = column;
        count++;
        if (used + 2 * (size_t)SHOWN_HEADING_BYTES + 8 > LIST_BYTES) continue;
        used += (size_t)snprintf(list + used, LIST_BYTES - used, "%s\"%.*s\"", shown++ ? ", " : "",
                                 (int)FB_MIN(header_cell.size, SHOWN_HEADING_BYTES), header_cell.data);
        if (requested != NO_MATCH)
            used += (size_t)snprintf(list + used, LIST_BYTES - used, " (column %zu)", column + 1);
    }
    if (shown < count) snprintf(list + used, LIST_BYTES - used, " and %zu more", count - shown);
    return count;
}

fb_code fb_csv_select_column(const fb_parser_context *context, const fb_csv_row *header, size_t *column) {
    fit best = find_best_match(header, context->column);
    char list[LIST_BYTES] = "";
    size_t count = list_headings(header, context->column, best, list, column), line = header->cells.items[0].line;
    if (best == NO_MATCH)
        return fb_parser_fail(context, FB_INVALID, line, "no column is named \"%.60s\"; the header has %s",
                              context->column, list);
    if (count == 1) return FB_OK;
    return fb_parser_fail(context, FB_INVALID, line, "\"%.60s\" fits %s; give the whole heading, or rename one",
                          context->column, list);
}

/* Why a row is classified as the header, the weakest reason first. */
typedef enum header_score {
    NO_EVIDENCE,
    IS_FULL, /* It is the first with as many filled cells as most rows have; a title has fewer. */
    IS_THE_ONLY_COLUMN,
    NAMES_KEYS,
    IS_FULL_AND_NAMES_COLUMN,
    NAMES_KEYS_AND_COLUMN,
} header_score;

typedef struct candidate {
    fb_csv_cursor start;
    size_t width, filled; /* In cells. */
    bool names_keys, names_column;
    header_score header_score;
} candidate;

/* The first cell always counts, since a header may leave it empty. */
static size_t count_filled(const fb_csv_row *row) {
    size_t count = 1;
    for (size_t column = 1; column < row->cells.count; column++) count += fb_csv_get_trimmed_cell(row, column).size > 0;
    return count;
}

/* Stops at a row that cannot be read, which a wrong separator explains. If it is the right one, the reader says so. */
static fb_code sample_rows(const fb_parser_context *context, fb_csv_cursor cursor, candidate *rows, size_t *count) {
    fb_csv_row row = {0};
    fb_code code = FB_OK;
    for (*count = 0; *count < SAMPLE_ROWS; ++*count) {
        fb_csv_cursor start = cursor;
        code = fb_csv_read_row(context, &cursor, &row);
        if (code != FB_OK || row.cells.count == 0) break;
        rows[*count] = (candidate){.start = start,
                                   .width = row.cells.count,
                                   .filled = count_filled(&row),
                                   .names_keys = find_key_header(&row) != FB_NO_COLUMN,
                                   .names_column = find_best_match(&row, context->column) != NO_MATCH};
    }
    fb_csv_row_free(&row);
    return code == FB_NO_MEMORY ? code : FB_OK;
}

static bool is_full(const candidate *row, const candidate *rows, size_t count) {
    size_t fuller = 0;
    for (size_t i = 0; i < count; i++) fuller += rows[i].filled > row->filled;
    return row->filled > 1 && fuller * 2 < count;
}

/* No row below the first full one is the header for its shape alone: "de" and "no" are words too. */
static void score_rows(candidate *rows, size_t count, bool has_column) {
    bool is_below_full_row = false;
    for (size_t i = 0; i < count; i++) {
        candidate *row = &rows[i];
        bool is_first_full = !is_below_full_row && is_full(row, rows, count);
        if (row->names_keys && row->filled > 1 && row->names_column)
            row->header_score = NAMES_KEYS_AND_COLUMN;
        else if (is_first_full && row->names_column)
            row->header_score = IS_FULL_AND_NAMES_COLUMN;
        else if (row->names_keys && row->filled > 1 && (has_column || !is_below_full_row))
            row->header_score = NAMES_KEYS;
        else if (i == 0 && row->width == 1 && row->names_column)
            row->header_score = IS_THE_ONLY_COLUMN;
        else if (is_first_full)
            row->header_score = IS_FULL;
        is_below_full_row |= is_first_full;
    }
}

/* Excel's "sep=;", which may be quoted, or padded like a row. Returns the separator, or NUL. */
static char read_separator_line(fb_csv_cursor *top) {
    const char *word = top->at + (*top->at == '"');
    if (strncasecmp(word, "sep=", 4) != 0 || word[4] == '\0' || !strchr(",;\t|", word[4])) return '\0';
    fb_span rest = fb_span_from_string(top->at), line;
    fb_span_take_line(&rest, &line);
    *top = (fb_csv_cursor){.at = rest.data, .line = 2};
    return word[4];
}

fb_code fb_csv_find_header(const fb_parser_context *context, const char *separators, fb_csv_header *header) {
    fb_csv_cursor top = {.at = context->text.data, .line = 1};
    const char declared[] = {read_separator_line(&top), '\0'};
    if (*declared) separators = declared;
    top.separator = *separators;
    candidate best = {.start = top}, rows[SAMPLE_ROWS];
    for (; *separators; separators++) {
        size_t count = 0;
        top.separator = *separators;
        fb_code code = sample_rows(context, top, rows, &count);
        if (code != FB_OK) return code;
        score_rows(rows, count, context->column != NULL);
        for (size_t i = 0; i < count; i++)
            if (rows[i].header_score > best.header_score) best = rows[i];
    }
    if (best.header_score == IS_THE_ONLY_COLUMN) best.start.separator = '\0';
    *header = (fb_csv_header){.start = best.start, .names_keys = best.names_keys};
    return FB_OK;
}
