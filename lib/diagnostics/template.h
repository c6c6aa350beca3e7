#ifndef FB_DIAGNOSTICS_TEMPLATE_H
#define FB_DIAGNOSTICS_TEMPLATE_H

#include "base/buffer.h"

#include <jansson.h>

/* Appends a message template, whose syntax diagnostic.h describes, with the values substituted. values may be NULL. */
void fb_expand_template(fb_buffer *out, const char *template, const json_t *values);

/* Appends text on one line: a line feed becomes "\n", and other control characters and invalid UTF-8 become '?'. */
void fb_append_printable(fb_buffer *out, const char *text);

#endif
