/* Adapts the YAML that Unity and JSON serialisers write to what libyaml accepts. Line numbers are preserved. */
#ifndef FB_TRANSLATIONS_YAML_ESCAPES_H
#define FB_TRANSLATIONS_YAML_ESCAPES_H

#include "translations/reader.h"

/* Appends context->text to *out without Unity's document tags, and with each escaped surrogate pair masked. */
fb_code fb_prepare_yaml(const fb_parser_context *context, fb_buffer *out);

/* Appends a parsed scalar. A masked pair is decoded if is_double_quoted, and otherwise restored as written. */
void fb_append_yaml_scalar(fb_buffer *out, fb_span scalar, bool is_double_quoted);

#endif
