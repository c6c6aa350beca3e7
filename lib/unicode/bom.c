/* Byte-order marks. */
#include "unicode/unicode.h"

#include <unicode/ucnv.h>

const char *fb_get_bom_encoding(const void *bytes, size_t size) {
    UErrorCode status = U_ZERO_ERROR;
    const char *name =
        size > 0 ? ucnv_detectUnicodeSignature(bytes, size < 4 ? (int32_t)size : 4, NULL, &status) : NULL;
    /* ICU also knows the signatures of UTF-7, SCSU and others, which are valid text in other encodings. */
    bool is_utf =
        name && (strcmp(name, "UTF-8") == 0 || strncmp(name, "UTF-16", 6) == 0 || strncmp(name, "UTF-32", 6) == 0);
    return is_utf ? name : NULL;
}
