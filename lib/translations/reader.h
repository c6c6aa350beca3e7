/* What the reader of a translation format is given, and how it hands back what it finds. */
#ifndef FB_TRANSLATIONS_READER_H
#define FB_TRANSLATIONS_READER_H

#include "base/buffer.h"
#include "base/utf8.h"
#include "diagnostics/diagnostic.h"

typedef struct fb_span {
    const char *data;
    size_t size;
} fb_span;

static inline fb_span fb_span_from_string(const char *text) { return (fb_span){text, strlen(text)}; }
static inline fb_span fb_span_from_buffer(const fb_buffer *buffer) {
    return (fb_span){buffer->size ? (const char *)buffer->data : "", buffer->size};
}

static inline bool fb_span_equals(fb_span a, fb_span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool fb_span_starts_with(fb_span text, const char *prefix) {
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

enum { FB_LANGUAGE_TAG_SIZE = 48 };

/* The state of parsing one file. */
typedef struct fb_parser_context {
    const char *name; /* For messages: the end of the file's name. */
    /* Valid UTF-8 without a byte-order mark or NULs, and followed by a NUL. For a format that states its own encoding
     * it is the file's bytes as they are, until the reader calls fb_parser_decode. */
    fb_span text;
    const char *column, *encoding; /* The options, or NULL. */
    const char *language;          /* Selects one language of a file that has several; NULL for all. */
    fb_span source;                /* The source-language text of the entries added next; empty if unknown. */
    bool is_shaped;                /* The option `shape`: markup stays in the texts, and keys must serve as ids. */
    bool skips_unkeyed_text;       /* With is_shaped: a text without an id is omitted, and is no error. */
    uint32_t scope;                /* One more than the offset of its name in the translation's strings, or 0. */
    /* These apply to the entries added next. A charset-only entry, such as a repeated key's earlier value, adds its
     * characters but is no string. A default value, as from YAML's "<<", yields to any other with its key. */
    bool is_charset_only, is_default_value;
    bool is_untranslated;     /* The entries added next have the source text, for lack of a translation. */
    const char *width_column; /* The option, or NULL. */
    float box_width;          /* For the entries added next: the width of their box in pixels, or 0. */
    fb_error *err;
    fb_translation *translation;
    struct fb_translation_cache *cache; /* Shared with other reads of this table, or NULL. */
    fb_buffer decoded;                  /* Holds text. */
} fb_parser_context;

typedef fb_code fb_reader_fn(fb_parser_context *context);

typedef struct fb_translation_format {
    const char *extension; /* With its dot, in lower case. */
    fb_reader_fn *read;
    bool declares_encoding, has_columns;
    bool keeps_bytes; /* The reader's result depends on is_shaped or language, so fb_translation_derive reruns it. */
} fb_translation_format;

/* An extension that no format has gives plain text that must hold no escapes. */
const fb_translation_format *fb_find_translation_format(const char *file_name);

/* Takes one entry, and copies it. text is the visible text, with its escapes decoded; NULs are dropped, and an
 * empty text is no entry. A key is written "context|id[form]", with the parts that it has. Lines count from 1, and 0
 * means that the format has none. Fails for text that is not UTF-8, and when the entries pass their limit. */
fb_code fb_parser_add_entry(fb_parser_context *context, fb_span key, fb_span text, size_t line);

/* Records the locale name that the file declares. Two different languages in one file count as none. */
void fb_parser_set_language(fb_parser_context *context, fb_span locale_name);

/* Starts a part of the file whose keys need only be unique within it. */
fb_code fb_parser_begin_scope(fb_parser_context *context, const char *name);

/* For a file to shape, once it is read: rejects entries without keys, puts a scope's name before each key that several
 * scopes have, and gives each choice of an ICU message an entry. */
fb_code fb_parser_make_strings(fb_parser_context *context);

/* Makes context->text UTF-8, from the encoding of its byte-order mark, or else from the option `encoding`, or else from
 * stated, or else (for NULL) from UTF-8. */
fb_code fb_parser_decode(fb_parser_context *context, const char *declared);

/* Adds a warning, with the file's name as its `file`. */
fb_code fb_parser_report_warning(fb_parser_context *context, fb_diagnostic warning);

/* Reports an error with the file's name, the position and the id as data. A line or column of 0 is unknown, and so is
 * an id whose data is NULL. The macros evaluate to `code`. */
void fb_parser_set_error(const fb_parser_context *context, fb_code code, fb_text_position position, fb_span id,
                         const char *format, ...) __attribute__((format(printf, 5, 6)));
#define fb_parser_fail_at(context, code, position, ...)                                                                \
    (fb_parser_set_error((context), (code), (position), (fb_span){0}, __VA_ARGS__), (code))
#define fb_parser_fail_entry(context, code, line, id, ...)                                                             \
    (fb_parser_set_error((context), (code), (fb_text_position){(line), 0}, (id), __VA_ARGS__), (code))
#define fb_parser_fail(context, code, line, ...) fb_parser_fail_entry(context, code, line, (fb_span){0}, __VA_ARGS__)

/* Takes the first line off *rest, without its LF, CRLF or CR. False if nothing is left. */
bool fb_span_take_line(fb_span *rest, fb_span *line);

/* Removes leading and trailing spaces, tabs and line terminators. */
fb_span fb_span_trim(fb_span text);
bool fb_span_is_utf8(fb_span text);

/* The value of a hex digit, or -1. */
int fb_parse_hex_digit(char digit);

fb_reader_fn fb_read_plain, fb_read_unknown, fb_read_po, fb_read_mo, fb_read_properties;
fb_reader_fn fb_read_json, fb_read_arb, fb_read_yaml, fb_read_fluent, fb_read_apple_strings, fb_read_xcstrings;
fb_reader_fn fb_read_csv, fb_read_tsv;
fb_reader_fn fb_read_xml; /* The root element tells the dialect. */
fb_reader_fn fb_read_ts;  /* Qt's XML, or else TypeScript, which is of no known format. */

#endif
