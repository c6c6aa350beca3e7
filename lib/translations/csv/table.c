/* CSV and TSV: a row for each message, and a column for each language. */
#include "translations/csv/cache.h"
#include "translations/csv/header.h"
#include "translations/escapes.h"
#include "translations/language_tag.h"

#include <stdlib.h>
#include <strings.h>

typedef struct table {
    fb_parser_context *context;
    fb_csv_row header, row;
    size_t key_column, context_column, plural_column; /* The last two are Godot's. */
    size_t chosen_column;                             /* FB_NO_COLUMN for all that a player could see. */
    fb_buffer message;                                /* The key that the row's cells share. */
    size_t forms;                                     /* Rows of a message with plurals so far; 0 for another. */
    size_t width_column;
    bool is_unity;
    fb_buffer key, text;
} table;

static void append_span(fb_buffer *out, fb_span text) { fb_buffer_append(out, text.data, text.size); }

/* A row without a key, below one that has a plural, is that message's next form. */
static void set_message_key(table *self) {
    fb_span id = fb_csv_get_trimmed_cell(&self->row, self->key_column),
            message_context = fb_csv_get_trimmed_cell(&self->row, self->context_column);
    if (id.size == 0 && self->forms > 0) {
        self->forms++;
        return;
    }
    self->forms = fb_csv_get_trimmed_cell(&self->row, self->plural_column).size > 0;
    self->message.size = 0;
    append_span(&self->message, message_context);
    if (message_context.size > 0) fb_buffer_append_text(&self->message, "|");
    append_span(&self->message, id);
}

static bool is_column_selected(const table *self, size_t column) {
    if (self->chosen_column != FB_NO_COLUMN) return column == self->chosen_column;
    return column != self->key_column && !fb_csv_is_hidden_column(&self->header, column);
}

static fb_code add_cell(table *self, size_t column) {
    self->key.size = self->text.size = 0;
    fb_span header_cell = fb_csv_get_trimmed_cell(&self->header, column);
    if (self->chosen_column == FB_NO_COLUMN && header_cell.size > 0) {
        append_span(&self->key, header_cell);
        fb_buffer_append_text(&self->key, "|");
    }
    append_span(&self->key, fb_span_from_buffer(&self->message));
    if (self->forms > 0) fb_buffer_format(&self->key, "[%zu]", self->forms - 1);
    fb_span cell = fb_csv_get_cell(&self->row, column);
    fb_append_unescaped(&self->text, cell);
    if (self->message.failed || self->key.failed || self->text.failed) return fb_fail_memory(self->context->err);
    fb_span key = fb_span_from_buffer(&self->key), decoded = fb_span_from_buffer(&self->text);
    size_t line = self->row.cells.items[column].line;
    if (!self->is_unity) return fb_parser_add_entry(self->context, key, decoded, line);
    /* Unity's importer decodes nothing, but TextMeshPro decodes \uXXXX when it draws the text. */
    self->context->is_charset_only = true;
    bool has_escape = strstr(cell.data, "\\u") && decoded.size != cell.size;
    fb_code code = has_escape ? fb_parser_add_entry(self->context, key, decoded, line) : FB_OK;
    self->context->is_charset_only = false;
    return code == FB_OK ? fb_parser_add_entry(self->context, key, cell, line) : code;
}

/* The first column from `column` on that add_row must visit: with a chosen column, that one and those past the header.
 */
static size_t skip_other_columns(const table *self, size_t column) {
    if (self->chosen_column == FB_NO_COLUMN) return column;
    return column <= self->chosen_column ? self->chosen_column : FB_MAX(column, self->header.cells.count);
}

/* Reads "180", "180 px", "180.5" or "180,5". An empty cell is 0, but a further plural form keeps its message's width.
 */
static fb_code read_box_width(table *self) {
    enum { MAX_WIDTH_PX = 65536, MAX_DECIMALS = 2 };
    fb_span cell = fb_csv_get_trimmed_cell(&self->row, self->width_column);
    if (cell.size == 0 && self->forms > 1) return FB_OK;
    const char *at = cell.data, *end = at + cell.size;
    double width = 0, unit = 1;
    for (; at < end && *at >= '0' && *at <= '9'; at++) width = 10 * width + (*at - '0');
    bool has_digits = at > cell.data;
    if (at < end && (*at == '.' || *at == ',')) {
        /* More decimals are rejected, since "1,024" may be a thousand. */
        const char *last = ++at + MAX_DECIMALS;
        for (; at < end && at < last && *at >= '0' && *at <= '9'; at++) width += (*at - '0') * (unit /= 10);
    }
    fb_span suffix = fb_span_trim((fb_span){at, (size_t)(end - at)});
    bool has_valid_suffix = suffix.size == 0 || (suffix.size == 2 && strncasecmp(suffix.data, "px", 2) == 0);
    if (cell.size > 0 && (!has_digits || !has_valid_suffix || width > MAX_WIDTH_PX))
        return fb_parser_fail(self->context, FB_UNREADABLE, self->row.cells.items[self->width_column].line,
                              "the column \"%.60s\" has \"%.*s\"; expected a width of up to %d pixels, such as 180",
                              self->context->width_column, (int)FB_MIN(cell.size, 40), cell.data, MAX_WIDTH_PX);
    self->context->box_width = (float)width;
    return FB_OK;
}

static fb_code add_row(table *self) {
    if (strcmp(fb_csv_get_cell(&self->row, self->key_column).data, "?pluralrule") == 0) return FB_OK;
    set_message_key(self);
    fb_code code = self->width_column == FB_NO_COLUMN ? FB_OK : read_box_width(self);
    for (size_t column = skip_other_columns(self, 0); code == FB_OK && column < self->row.cells.count;
         column = skip_other_columns(self, column + 1)) {
        if (fb_csv_get_cell(&self->row, column).size == 0) continue;
        /* A stray separator moves the rest of the row under other languages' headers. */
        if (self->context->column && column >= self->header.cells.count &&
            fb_csv_get_trimmed_cell(&self->row, column).size > 0)
            return fb_parser_fail(self->context, FB_UNREADABLE, self->row.cells.items[column].line,
                                  "the row has %zu cells and the header has %zu; put quotes around a text that holds "
                                  "the separator",
                                  self->row.cells.count, self->header.cells.count);
        if (is_column_selected(self, column)) code = add_cell(self, column);
    }
    return code;
}

static fb_code add_rows(table *self, fb_csv_cursor cursor) {
    fb_translation_cache *cache = self->context->cache;
    fb_code code = FB_OK;
    if (cache && fb_csv_index_prepare(&cache->index, self->context, cursor)) {
        for (size_t i = 0; code == FB_OK && i < cache->index.row_ends.count; i++) {
            self->row = fb_csv_index_get_row(&cache->index, i);
            code = add_row(self);
        }
        return code;
    }
    while (code == FB_OK && (code = fb_csv_read_row(self->context, &cursor, &self->row)) == FB_OK &&
           self->row.cells.count > 0)
        code = add_row(self);
    fb_csv_row_free(&self->row);
    return code;
}

static fb_code read_header(table *self, fb_csv_cursor *cursor) {
    fb_code code = fb_csv_read_row(self->context, cursor, &self->header);
    if (code != FB_OK || self->header.cells.count == 0) return code;
    cursor->skips_spaces = fb_csv_get_cell(&self->header, 1).data[0] == ' ';
    self->is_unity = fb_csv_is_unity_header(&self->header);
    self->key_column = fb_csv_find_key_column(&self->header);
    self->context_column = fb_csv_find_column(&self->header, "?context");
    self->plural_column = fb_csv_find_column(&self->header, "?plural");
    if (!self->context->column) return FB_OK;
    code = fb_csv_select_column(self->context, &self->header, &self->chosen_column);
    fb_span locale_name = fb_csv_get_locale_name(&self->header, self->chosen_column);
    if (fb_is_language_code(locale_name)) fb_parser_set_language(self->context, locale_name);
    if (code != FB_OK || !self->context->width_column) return code;
    fb_parser_context width_context = *self->context;
    width_context.column = width_context.width_column;
    return fb_csv_select_column(&width_context, &self->header, &self->width_column);
}

/* Without a header nothing tells keys from text, or a separator from punctuation. So every character counts. */
static fb_code read_lines(fb_parser_context *context) {
    fb_code code = FB_OK;
    fb_buffer text = {0};
    fb_span rest = context->text, line;
    for (size_t number = 1; code == FB_OK && fb_span_take_line(&rest, &line); number++) {
        text.size = 0;
        fb_append_unescaped(&text, line);
        code = text.failed ? fb_fail_memory(context->err)
                           : fb_parser_add_entry(context, fb_span_from_string(""), fb_span_from_buffer(&text), number);
    }
    free(text.data);
    return code;
}

static fb_code read_table(fb_parser_context *context, const char *separators) {
    fb_csv_header header;
    fb_code code = fb_csv_find_header(context, separators, &header);
    if (code != FB_OK) return code;
    if (!context->column && !header.names_keys) return read_lines(context);
    table self = {.context = context};
    self.key_column = self.context_column = self.plural_column = self.chosen_column = self.width_column = FB_NO_COLUMN;
    fb_csv_cursor cursor = header.start;
    code = read_header(&self, &cursor);
    if (code == FB_OK) code = add_rows(&self, cursor);
    fb_csv_row_free(&self.header);
    free(self.message.data);
    free(self.key.data);
    free(self.text.data);
    return code;
}

fb_code fb_read_csv(fb_parser_context *context) { return read_table(context, ",;\t"); }

fb_code fb_read_tsv(fb_parser_context *context) { return read_table(context, "\t,;"); }
