/* A MIME header's value, such as `form-data; name=font; filename="R.ttf"`. */
#ifndef FBD_HTTP_MULTIPART_MIME_HEADER_H
#define FBD_HTTP_MULTIPART_MIME_HEADER_H

#include "common/problem.h"

/* Whether the value before the parameters equals type, ignoring letter case. */
bool fbd_mime_has_type(const char *header, const char *type);

/* Sets *value to the parameter's text, which the caller frees, or to NULL if it is absent or on failure. The RFC 2231
 * forms NAME* and NAME*0 take precedence over the plain form. */
bool fbd_mime_get_parameter(const char *header, const char *name, char **value, fbd_problem *problem);

/* The same for "filename". Also decodes the percent escapes and encoded words that clients apply. */
bool fbd_mime_get_file_name(const char *header, char **value, fbd_problem *problem);

#endif
