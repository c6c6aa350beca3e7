#include "translations/yaml/escapes.h"

#include "translations/escapes.h"

/* libyaml compares each %TAG directive with all earlier ones. */
enum { MAX_TAG_DIRECTIVES = 100, ESCAPE_BYTES = 6 };

/* The noncharacter U+FDD0 replaces the backslashes of a pair, since libyaml rejects escaped surrogates. */
#define MASK "\xef\xb7\x90"
enum { MASK_BYTES = sizeof MASK - 1, MASKED_ESCAPE_BYTES = MASK_BYTES + ESCAPE_BYTES - 1 };

static bool has_pair_at(fb_span line, size_t offset) {
    return fb_parse_utf16_escape(line, offset) >> 10 == 0xd800 >> 10 &&
           fb_parse_utf16_escape(line, offset + ESCAPE_BYTES) >> 10 == 0xdc00 >> 10;
}

static void append_masked(fb_buffer *out, fb_span line) {
    size_t start = 0;
    for (size_t offset = 0; offset < line.size; offset += line.data[offset] == '\\' ? 2 : 1) {
        if (line.data[offset] != '\\' || !has_pair_at(line, offset)) continue;
        fb_buffer_append(out, line.data + start, offset - start);
        fb_buffer_format(out, MASK "%.5s" MASK "%.5s", line.data + offset + 1, line.data + offset + ESCAPE_BYTES + 1);
        start = offset + 2 * (size_t)ESCAPE_BYTES;
    }
    fb_buffer_append(out, line.data + start, line.size - start);
}

fb_code fb_prepare_yaml(const fb_parser_context *context, fb_buffer *out) {
    fb_span rest = context->text, line;
    for (size_t number = 1, directive_count = 0; fb_span_take_line(&rest, &line); number++) {
        if (fb_span_starts_with(line, "%TAG") && ++directive_count > MAX_TAG_DIRECTIVES)
            return fb_parser_fail(context, FB_TOO_LARGE, number, "the %%TAG directives exceed the limit of %d",
                                  MAX_TAG_DIRECTIVES);
        /* Unity declares !u! only for its first document, and may write "stripped" after the anchor. */
        append_masked(out, fb_span_starts_with(line, "--- !u!") ? fb_span_from_string("---") : line);
        if (rest.data > line.data + line.size) fb_buffer_append_text(out, "\n");
    }
    return out->failed ? fb_fail_memory(context->err) : FB_OK;
}

void fb_append_yaml_scalar(fb_buffer *out, fb_span scalar, bool is_double_quoted) {
    for (const char *mask; (mask = memmem(scalar.data, scalar.size, MASK "u", MASK_BYTES + 1));) {
        size_t offset = (size_t)(mask - scalar.data), end = offset + 2 * (size_t)MASKED_ESCAPE_BYTES;
        if (end > scalar.size) break;
        char pair[2 * ESCAPE_BYTES] = {[0] = '\\', [ESCAPE_BYTES] = '\\'};
        memcpy(pair + 1, mask + MASK_BYTES, ESCAPE_BYTES - 1);
        memcpy(pair + ESCAPE_BYTES + 1, mask + MASKED_ESCAPE_BYTES + MASK_BYTES, ESCAPE_BYTES - 1);
        fb_span escapes = {pair, sizeof pair};
        bool is_pair = has_pair_at(escapes, 0);
        if (!is_pair) offset = end = offset + MASK_BYTES;
        fb_buffer_append(out, scalar.data, offset);
        if (is_pair && is_double_quoted) fb_append_unicode_escape(out, escapes);
        if (is_pair && !is_double_quoted) fb_buffer_append(out, pair, sizeof pair);
        scalar = (fb_span){scalar.data + end, scalar.size - end};
    }
    fb_buffer_append(out, scalar.data, scalar.size);
}
