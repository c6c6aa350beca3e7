/* gettext's compiled MO files, in either byte order. */
#include "translations/encoding.h"
#include "translations/gettext/catalog.h"

#include <stdlib.h>

/* Offsets into the header. Messages that hold a macro such as PRIu64 have tables of their own, from minor revision 1.
 */
enum { REVISION = 4, PLAIN_TABLES = 8, MACRO_COUNT = 28, MACRO_TABLE = 32, SEGMENTED_TABLES = 36 };
/* Offsets from the number of messages. */
enum { ID_TABLE = 4, TEXT_TABLE = 8 };
/* msgfmt stores each string once, but a hostile table could point at one long string again and again. */
enum { MAX_READS_OF_FILE = 8 };

static const uint32_t MAGIC = 0x950412de, LAST_SEGMENT = 0xffffffff;

typedef struct mo_parser {
    fb_parser_context *context;
    bool is_big_endian, is_corrupt;
    uint64_t bytes_read;
    const char *encoding; /* NULL for UTF-8. */
    char charset[FB_CHARSET_NAME_SIZE];
    bool has_non_ascii, has_invalid_utf8; /* Of the strings before conversion. */
    fb_buffer raw, id, key, text;
} mo_parser;

/* Bytes that the file lacks are an empty span, and mark it as corrupt. */
static fb_span read_bytes(mo_parser *self, uint64_t offset, uint64_t size) {
    fb_span file = self->context->text;
    self->bytes_read += size;
    self->is_corrupt |= offset + size > file.size || self->bytes_read > (uint64_t)file.size * MAX_READS_OF_FILE;
    return self->is_corrupt ? fb_span_from_string("") : (fb_span){file.data + offset, size};
}

static uint64_t read_word(mo_parser *self, uint64_t offset) {
    fb_span bytes = read_bytes(self, offset, 4);
    uint32_t word = 0;
    for (size_t i = 0; i < bytes.size; i++) word = word << 8 | (uint8_t)bytes.data[self->is_big_endian ? i : 3 - i];
    return word;
}

/* A row of a table is a length and an offset. */
static fb_span read_table_string(mo_parser *self, uint64_t table, uint64_t index) {
    uint64_t row = read_word(self, table) + index * 8, size = read_word(self, row);
    return read_bytes(self, read_word(self, row + 4), size);
}

/* Writes each macro as a PO file does, "%<PRIu64>"; the flag for a locale's own digits is a bare "I" there. */
static void join_segments(mo_parser *self, uint64_t table, uint64_t index) {
    uint64_t record = read_word(self, read_word(self, table) + index * 4), offset = read_word(self, record);
    for (uint64_t pair = record + 4; !self->is_corrupt; pair += 8) {
        fb_span segment = read_bytes(self, offset, read_word(self, pair));
        uint64_t macro = read_word(self, pair + 4);
        offset += segment.size;
        if (macro == LAST_SEGMENT && segment.size > 0) segment.size--; /* Its NUL. */
        fb_buffer_append(&self->raw, segment.data, segment.size);
        if (macro == LAST_SEGMENT) return;
        self->is_corrupt |= macro >= read_word(self, MACRO_COUNT);
        fb_span name = read_table_string(self, MACRO_TABLE, macro);
        int length = (int)strnlen(name.data, name.size);
        fb_buffer_format(&self->raw, length > 1 ? "<%.*s>" : "%.*s", length, name.data);
    }
}

/* Leaves a NUL after *out's end. */
static fb_code read_string(mo_parser *self, uint64_t tables, uint64_t table, uint64_t index, fb_buffer *out) {
    self->raw.size = out->size = 0;
    if (tables == SEGMENTED_TABLES) join_segments(self, tables + table, index);
    fb_span bytes =
        tables == PLAIN_TABLES ? read_table_string(self, tables + table, index) : fb_span_from_buffer(&self->raw);
    self->has_non_ascii |= self->encoding && !fb_span_is_ascii(bytes);
    self->has_invalid_utf8 |= self->encoding && !fb_span_is_utf8(bytes);
    if (!self->encoding)
        fb_buffer_append(out, bytes.data, bytes.size);
    else if (!fb_append_decoded(self->encoding, bytes, out))
        return fb_parser_fail(self->context, FB_UNREADABLE, 0,
                              "a message is not in the encoding stated; name the file's true `encoding`");
    fb_buffer_append(out, "", 1);
    if (out->failed || self->raw.failed) return fb_fail_memory(self->context->err);
    out->size--;
    return FB_OK;
}

/* An id is "context\4singular\0plural", and a text has a NUL between its forms. */
static fb_code add_forms(mo_parser *self) {
    char *id = (char *)self->id.data, *context_end = strchr(id, '\4');
    size_t key_size = strlen(id);
    bool is_plural = key_size < self->id.size;
    if (context_end) *context_end = '|';
    fb_code code = FB_OK;
    if (key_size > 0 && *fb_span_from_buffer(&self->text).data)
        code =
            fb_gettext_add_id(self->context, (fb_span){id, key_size}, context_end ? (size_t)(context_end - id) + 1 : 0,
                              is_plural ? fb_span_from_string(id + key_size + 1) : (fb_span){0});
    for (size_t at = 0, form = 0; code == FB_OK && key_size > 0 && at < self->text.size; form++) {
        fb_span text = fb_span_from_string((const char *)self->text.data + at);
        at += text.size + 1;
        if (text.size == 0) continue;
        self->key.size = 0;
        fb_buffer_append(&self->key, id, key_size);
        self->context->source = fb_span_from_string(is_plural && form > 0 ? id + key_size + 1
                                                    : context_end         ? context_end + 1
                                                                          : id);
        if (is_plural) fb_buffer_format(&self->key, "[%zu]", form);
        if (self->key.failed) return fb_fail_memory(self->context->err);
        code = fb_parser_add_entry(self->context, fb_span_from_buffer(&self->key), text, 0);
    }
    return code;
}

static fb_code read_messages(mo_parser *self, uint64_t tables) {
    fb_code code = FB_OK;
    for (uint64_t i = 0, count = read_word(self, tables); code == FB_OK && !self->is_corrupt && i < count; i++) {
        code = read_string(self, tables, ID_TABLE, i, &self->id);
        if (code == FB_OK) code = read_string(self, tables, TEXT_TABLE, i, &self->text);
        if (code != FB_OK) break;
        code = self->id.size ? add_forms(self) : fb_gettext_set_header(self->context, fb_span_from_buffer(&self->text));
    }
    return code;
}

static fb_code select_encoding(mo_parser *self) {
    const char *encoding = self->context->encoding;
    for (uint64_t i = 0, count = read_word(self, PLAIN_TABLES); !encoding && !self->is_corrupt && i < count; i++) {
        if (read_table_string(self, PLAIN_TABLES + ID_TABLE, i).size > 0) continue;
        fb_code code = read_string(self, PLAIN_TABLES, TEXT_TABLE, i, &self->text);
        if (code != FB_OK) return code;
        encoding = fb_gettext_parse_charset((const char *)self->text.data, self->charset);
        break;
    }
    self->encoding = encoding;
    return encoding ? fb_check_encoding_name(self->context, encoding) : FB_OK;
}

fb_code fb_read_mo(fb_parser_context *context) {
    mo_parser self = {.context = context};
    self.is_big_endian = read_word(&self, 0) != MAGIC;
    if (read_word(&self, 0) != MAGIC)
        return fb_parser_fail(context, FB_UNREADABLE, 0, "not an MO file; if it is a PO file, name it .po");
    uint64_t revision = read_word(&self, REVISION);
    if (revision >> 16 > 1) return fb_parser_fail(context, FB_UNREADABLE, 0, "unknown revision of the MO format");
    fb_code code = select_encoding(&self);
    if (code == FB_OK) code = read_messages(&self, PLAIN_TABLES);
    if (code == FB_OK && (revision & 0xffff) > 0) code = read_messages(&self, SEGMENTED_TABLES);
    if (code == FB_OK && !context->encoding && self.has_non_ascii && !self.has_invalid_utf8)
        code = fb_report_encoding_mismatch(context, self.charset);
    free(self.raw.data);
    free(self.id.data);
    free(self.key.data);
    free(self.text.data);
    if (!self.is_corrupt) return code;
    return fb_parser_fail(context, FB_UNREADABLE, 0, "the MO file is corrupt or truncated; compile it again");
}
