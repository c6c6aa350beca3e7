/* Normalisation of UTF-8 text. */
#include "unicode/icu.h"

#include <stdlib.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

/* NFC makes UTF-16 text at most three times as long. */
enum { MAX_EXPANSION = 3 };

void fb_normalize_nfc(const char *text, size_t size, fb_buffer *out) {
    if (size == 0) return;
    /* The source, then the result. */
    UChar *units =
        size <= INT32_MAX / MAX_EXPANSION ? reallocarray(NULL, size, (1 + MAX_EXPANSION) * sizeof *units) : NULL;
    if (!units) {
        out->failed = true;
        return;
    }
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    fb_initialize_icu();
    const UNormalizer2 *normalizer = unorm2_getNFCInstance(&status);
    u_strFromUTF8WithSub(units, (int32_t)size, &length, text, (int32_t)size, 0xfffd, NULL, &status);
    length = unorm2_normalize(normalizer, units, length, units + size, (int32_t)size * MAX_EXPANSION, &status);
    out->failed |= U_FAILURE(status);
    fb_append_utf16(out, units + size, length);
    free(units);
}
