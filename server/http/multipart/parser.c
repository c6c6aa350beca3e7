/* The second half of this file splits the body at its delimiters. The first half parses each part's headers and
 * content. Nested multipart content goes to a second parser. */
#include "http/multipart/parser.h"

#include "http/multipart/mime_header.h"
#include "http/multipart/transfer_encoding.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW_BYTES = 16 << 10 };

typedef enum parser_state { PREAMBLE, DELIMITER_LINE, HEADERS, CONTENT, CLOSING_LINE, EPILOGUE } parser_state;

struct fbd_multipart {
    fbd_multipart_sink sink;
    fbd_problem *problem;
    const fbd_multipart *outer;
    fbd_multipart *inner; /* Set while the current part is itself multipart. */
    parser_state state;
    bool has_parts;
    char *name; /* The current part's field name. */
    fbd_decoder decoder;
    size_t delimiter_size, window_size, headers_size, line_start;
    char delimiter[FBD_MAX_BOUNDARY_BYTES + sizeof "\r\n--"];
    char *headers; /* NUL-terminated header lines. */
    char *window;  /* Unparsed input, window_size bytes. A delimiter may start in it. */
};

static bool fail_parse(const fbd_multipart *parser, const char *cause) {
    return fbd_fail(parser->problem, FBD_MALFORMED, "unreadable", "", "the multipart body %s", cause);
}

/* Sets *value to "" if the header is absent. */
static bool find_header(const fbd_multipart *parser, const char *name, const char **value) {
    size_t length = strlen(name);
    *value = "";
    for (const char *line = parser->headers; line < parser->headers + parser->headers_size; line += strlen(line) + 1) {
        if (strncasecmp(line, name, length) != 0) continue;
        const char *colon = line + length + strspn(line + length, " \t");
        if (*colon != ':') continue;
        const char *found = colon + 1 + strspn(colon + 1, " \t");
        if (**value && strcmp(*value, found) != 0)
            return fbd_fail(parser->problem, FBD_MALFORMED, "unreadable", "",
                            "a part's two %s headers have different values", name);
        *value = found;
    }
    return true;
}

static bool choose_decoder(fbd_multipart *parser, const char *header) {
    static const struct {
        const char *name;
        fbd_transfer_encoding encoding;
    } encodings[] = {{"", FBD_UNENCODED},       {"7bit", FBD_UNENCODED}, {"8bit", FBD_UNENCODED},
                     {"binary", FBD_UNENCODED}, {"base64", FBD_BASE64},  {"quoted-printable", FBD_QUOTED_PRINTABLE}};
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        parser->decoder = (fbd_decoder){.encoding = encodings[i].encoding};
        if (fbd_mime_has_type(header, encodings[i].name)) return true;
    }
    return fbd_fail(parser->problem, FBD_MALFORMED, "unreadable", "",
                    "unknown Content-Transfer-Encoding \"%.64s\"; send binary, base64 or quoted-printable", header);
}

static bool fail_decoding(const fbd_multipart *parser) {
    return fail_parse(parser, parser->decoder.encoding == FBD_BASE64 ? "has a part that is not valid base64"
                                                                     : "has a part that is not valid quoted-printable");
}

static bool emit_part_begin(const fbd_multipart *parser, const char *disposition, const char *type) {
    char *file_name = NULL, *charset = NULL;
    const char *name = parser->outer ? parser->outer->name : parser->name;
    bool ok = fbd_mime_get_file_name(disposition, &file_name, parser->problem) &&
              fbd_mime_get_parameter(type, "charset", &charset, parser->problem);
    fbd_part_headers headers = {name ? name : "", file_name ? file_name : "", charset ? charset : ""};
    ok = ok && parser->sink.begin(parser->sink.user, &headers);
    free(file_name);
    free(charset);
    return ok;
}

static bool begin_content(fbd_multipart *parser) {
    const char *disposition, *type, *encoding;
    parser->state = CONTENT;
    free(parser->name);
    parser->name = NULL;
    if (!find_header(parser, "Content-Disposition", &disposition) || !find_header(parser, "Content-Type", &type) ||
        !find_header(parser, "Content-Transfer-Encoding", &encoding) || !choose_decoder(parser, encoding) ||
        !fbd_mime_get_parameter(disposition, "name", &parser->name, parser->problem))
        return false;
    if (strncasecmp(type, "multipart/", strlen("multipart/")) != 0) return emit_part_begin(parser, disposition, type);
    if (!fbd_mime_has_type(type, "multipart/mixed")) return fail_parse(parser, "may nest only multipart/mixed");
    if (parser->outer) return fail_parse(parser, "nests multipart/mixed more than one level deep");
    parser->inner = fbd_multipart_create(type, parser->sink, parser->problem);
    if (parser->inner) parser->inner->outer = parser;
    return parser->inner;
}

static bool end_header_line(fbd_multipart *parser) {
    char *line = parser->headers + parser->line_start;
    size_t length = parser->headers_size - parser->line_start;
    if (length && line[length - 1] == '\r') length--;
    line[length] = '\0';
    parser->headers_size = parser->line_start;
    if (!length) return begin_content(parser);
    bool folded = parser->line_start && (*line == ' ' || *line == '\t');
    if (!folded && !strchr(line, ':')) return fail_parse(parser, "has a part without an empty line after its headers");
    if (folded) memmove(line - 1, line, length + 1);
    parser->headers_size = parser->line_start += length + !folded;
    return true;
}

static bool add_header_byte(fbd_multipart *parser, char c) {
    if (parser->headers_size >= FBD_MAX_PART_HEADER_BYTES)
        return fail_parse(parser, "has a part with over 64 KiB of headers");
    if (c == '\n') return end_header_line(parser);
    parser->headers[parser->headers_size++] = c;
    return c || fail_parse(parser, "has a NUL in a part's headers");
}

/* The rest of a delimiter's line may only be padding. */
static bool add_padding_byte(fbd_multipart *parser, char c) {
    if (c == '\n') {
        parser->state = parser->state == CLOSING_LINE ? EPILOGUE : HEADERS;
        parser->has_parts = true;
        parser->headers_size = parser->line_start = 0;
    } else if (c != ' ' && c != '\t' && c != '\r') {
        if (parser->has_parts) return fail_parse(parser, "has text after a boundary, on the same line");
        parser->state = PREAMBLE; /* The boundary occurred in preamble text. */
    }
    return true;
}

/* Consumes the bytes before a delimiter. Decoding overwrites them. */
static bool add_to_part(fbd_multipart *parser, char *data, size_t size) {
    for (; size && parser->state == HEADERS; size--)
        if (!add_header_byte(parser, *data++)) return false;
    if (!size || parser->state != CONTENT) return true;
    if (!fbd_decode_chunk(&parser->decoder, data, &size)) return fail_decoding(parser);
    return parser->inner ? fbd_multipart_append(parser->inner, data, size)
                         : parser->sink.add(parser->sink.user, data, size);
}

static bool end_part(fbd_multipart *parser) {
    if (parser->state == PREAMBLE) return true;
    /* A part with no content needs no empty line. */
    if (parser->state == HEADERS && parser->headers_size > parser->line_start)
        return fail_parse(parser, "has a part without an empty line after its headers");
    if (parser->state == HEADERS && !begin_content(parser)) return false;
    if (!fbd_decoder_is_complete(&parser->decoder)) return fail_decoding(parser);
    bool ok = parser->inner ? fbd_multipart_end(parser->inner) : parser->sink.end(parser->sink.user);
    fbd_multipart_destroy(parser->inner);
    parser->inner = NULL;
    return ok;
}

/* Consumes input through the next delimiter, or as much as cannot contain one. Sets *used to 0 if it needs more input.
 * The first delimiter needs no preceding line break. The two bytes after a match show whether it is a delimiter, and
 * whether it is the closing one. */
static bool read_to_delimiter(fbd_multipart *parser, char *data, size_t size, size_t *used) {
    size_t skipped_size = parser->state == PREAMBLE ? strlen("\r\n") : 0,
           length = parser->delimiter_size - skipped_size;
    *used = 0;
    if (size < length + 2) return true;
    const char *found = memmem(data, size - 2, parser->delimiter + skipped_size, length);
    if (!found) return add_to_part(parser, data, *used = size - length - 1);
    const char *after = found + length;
    size_t before = (size_t)(found - data);
    bool is_closing = parser->has_parts && after[0] == '-' && after[1] == '-';
    /* A boundary has no line break, so no delimiter can start within a false match. Skipping it keeps this linear. */
    if (!is_closing && (!*after || !strchr(" \t\r\n", *after)))
        return add_to_part(parser, data, *used = before + length);
    if (!add_to_part(parser, data, before) || !end_part(parser)) return false;
    parser->state = is_closing ? CLOSING_LINE : DELIMITER_LINE;
    *used = before + length + (is_closing ? 2 : 0);
    return true;
}

static bool read_window(fbd_multipart *parser) {
    char *at = parser->window;
    for (size_t used = 1; used && parser->window_size; at += used, parser->window_size -= used) {
        used = 1;
        bool in_padding = parser->state == DELIMITER_LINE || parser->state == CLOSING_LINE;
        if (parser->state == EPILOGUE)
            used = parser->window_size;
        else if (in_padding ? !add_padding_byte(parser, *at)
                            : !read_to_delimiter(parser, at, parser->window_size, &used))
            return false;
    }
    memmove(parser->window, at, parser->window_size);
    return true;
}

bool fbd_multipart_append(fbd_multipart *parser, const char *data, size_t size) {
    while (size) {
        size_t capacity = WINDOW_BYTES - parser->window_size, copied_size = size < capacity ? size : capacity;
        memcpy(parser->window + parser->window_size, data, copied_size);
        parser->window_size += copied_size;
        data += copied_size;
        size -= copied_size;
        /* Each search takes time in proportion to the delimiter's size, so it waits for at least that much new input.
         */
        if (parser->window_size >= 2 * parser->delimiter_size && !read_window(parser)) return false;
    }
    return true;
}

bool fbd_multipart_end(fbd_multipart *parser) {
    if (!read_window(parser)) return false;
    if (parser->state == CLOSING_LINE || parser->state == EPILOGUE) return true;
    return fail_parse(parser, parser->has_parts
                                  ? "is truncated, or its lines do not end in CRLF: the closing boundary is missing"
                                  : "has no part that starts with the boundary of its Content-Type");
}

static bool set_boundary(fbd_multipart *parser, const char *content_type) {
    char *boundary = NULL;
    if (!fbd_mime_get_parameter(content_type, "boundary", &boundary, parser->problem)) return false;
    bool ok = boundary && *boundary && strlen(boundary) <= FBD_MAX_BOUNDARY_BYTES && !strpbrk(boundary, "\r\n");
    if (ok)
        parser->delimiter_size = (size_t)snprintf(parser->delimiter, sizeof parser->delimiter, "\r\n--%s", boundary);
    free(boundary);
    return ok || fail_parse(parser, "needs a boundary of 1 to 1024 bytes, without line breaks, in its Content-Type");
}

fbd_multipart *fbd_multipart_create(const char *content_type, fbd_multipart_sink sink, fbd_problem *problem) {
    fbd_multipart *parser = malloc(sizeof *parser + FBD_MAX_PART_HEADER_BYTES + WINDOW_BYTES);
    if (!parser) {
        (void)fbd_fail_memory(problem);
        return NULL;
    }
    *parser = (fbd_multipart){.sink = sink, .problem = problem, .headers = (char *)(parser + 1)};
    parser->window = parser->headers + FBD_MAX_PART_HEADER_BYTES;
    if (set_boundary(parser, content_type)) return parser;
    free(parser);
    return NULL;
}

void fbd_multipart_destroy(fbd_multipart *parser) {
    if (!parser) return;
    fbd_multipart_destroy(parser->inner);
    free(parser->name);
    free(parser);
}
