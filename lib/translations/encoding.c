#include "translations/encoding.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <strings.h>

fb_code fb_check_encoding_name(const fb_parser_context *context, const char *encoding) {
    fb_buffer unused = {0};
    if (fb_decode_to_utf8(encoding, "", 0, &unused) == FB_DECODE_OK) return FB_OK;
    if (unused.failed) return fb_fail_memory(context->err);
    if (!context->encoding)
        return fb_parser_fail(context, FB_UNREADABLE, 0,
                              "unknown encoding \"%.60s\" is stated; name the file's true `encoding`", encoding);
    return fb_parser_fail(context, FB_INVALID, 0,
                          "unknown encoding \"%.60s\"; `encoding` takes a name such as windows-1252, CP932 or UTF-16LE",
                          encoding);
}

bool fb_append_decoded(const char *encoding, fb_span bytes, fb_buffer *out) {
    return fb_decode_to_utf8(encoding, bytes.data, bytes.size, out) == FB_DECODE_OK;
}

bool fb_is_utf8_name(const char *encoding) {
    return strcasecmp(encoding, "UTF-8") == 0 || strcasecmp(encoding, "UTF8") == 0;
}

bool fb_span_is_ascii(fb_span text) {
    for (size_t i = 0; i < text.size; i++)
        if ((uint8_t)text.data[i] >= 0x80) return false;
    return true;
}

fb_code fb_report_encoding_mismatch(const fb_parser_context *context, const char *declared) {
    return fb_report_error(context->err, FB_UNREADABLE,
                           (fb_diagnostic){.code = "encoding_mismatch",
                                           .file = context->name,
                                           .message =
                                               "declares the encoding {declared}, but its text is valid UTF-8; "
                                               "correct the declaration, or set `encoding` to UTF-8 or {declared}",
                                           .values = FB_JSON("{so}", "declared", fb_json_printable(declared))});
}

static fb_code check_utf8(const fb_parser_context *context) {
    fb_span text = context->text;
    for (size_t at = 0, length = 0; at < text.size; at += length) {
        uint32_t codepoint = 0;
        length = fb_utf8_decode(text.data + at, text.size - at, &codepoint);
        if (length > 0 && codepoint != 0) continue;
        return fb_parser_fail_at(context, FB_UNREADABLE, fb_get_text_position(text.data, at),
                                 "byte 0x%02X %s; save it as UTF-8 text, or name its `encoding`",
                                 (uint8_t)text.data[at],
                                 length > 0 ? "is a NUL, as in UTF-16 or a binary file"
                                            : "is not UTF-8; the file may be in Latin-1, Windows-1252 or Shift JIS, "
                                              "or cut off");
    }
    return FB_OK;
}

/* Sets *encoding to the file's, or to NULL for UTF-8 that needs no converter. */
static fb_code select_encoding(const fb_parser_context *context, const char *declared, const char **encoding) {
    const char *from_bom = fb_get_bom_encoding(context->text.data, context->text.size), *named = context->encoding;
    if (!named && !from_bom) named = declared;
    *encoding = !from_bom ? named : strcmp(from_bom, "UTF-8") == 0 ? NULL : from_bom;
    /* Without a byte-order mark, these names mean Windows's byte order. ICU would assume big-endian. */
    if (*encoding && strcasecmp(*encoding, "UTF-16") == 0) *encoding = "UTF-16LE";
    if (*encoding && strcasecmp(*encoding, "UTF-32") == 0) *encoding = "UTF-32LE";
    fb_code code = named ? fb_check_encoding_name(context, named) : FB_OK;
    if (code != FB_OK || !named || context->encoding) return code;
    bool is_utf8 = !fb_span_is_ascii(context->text) && fb_span_is_utf8(context->text);
    return is_utf8 ? fb_report_encoding_mismatch(context, declared) : FB_OK;
}

fb_code fb_parser_decode(fb_parser_context *context, const char *declared) {
    const char *encoding = NULL;
    fb_code code = select_encoding(context, declared, &encoding);
    if (code != FB_OK) return code;
    fb_buffer decoded = {0};
    bool is_complete = !encoding || fb_append_decoded(encoding, context->text, &decoded);
    if (!encoding) fb_buffer_append(&decoded, context->text.data, context->text.size);
    fb_buffer_append(&decoded, "", 1);
    free(context->decoded.data);
    context->decoded = decoded;
    if (decoded.failed) return fb_fail_memory(context->err);
    size_t mark = fb_utf8_bom_size(decoded.data, decoded.size);
    context->text = (fb_span){(const char *)decoded.data + mark, decoded.size - 1 - mark};
    if (is_complete) return check_utf8(context);
    return fb_parser_fail_at(context, FB_UNREADABLE, fb_get_text_position(context->text.data, context->text.size),
                             "these bytes are not %s; name the file's true `encoding`", encoding);
}
