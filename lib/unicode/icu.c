#include "unicode/icu.h"

#include "platform/platform.h"

#include <pthread.h>
#include <stdio.h>
#include <unicode/udata.h>
#include <unicode/ustring.h>

/* By default ICU searches ICU_DATA and its data directory first, so a file there could change a bake's bytes. */
static void configure_data(void) {
    UErrorCode status = U_ZERO_ERROR;
    const void *data = fb_platform_load_icu_data();
    if (data) udata_setCommonData(data, &status);
    udata_setFileAccess(UDATA_NO_FILES, &status);
}

void fb_initialize_icu(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_data);
}

void fb_get_icu_version(char version[FB_ICU_VERSION_SIZE]) {
    UVersionInfo numbers;
    u_getVersion(numbers);
    u_versionToString(numbers, version);
}

void fb_get_locale_id(const char *language, char locale[ULOC_FULLNAME_CAPACITY]) {
    UErrorCode status = U_ZERO_ERROR;
    fb_initialize_icu();
    char name[ULOC_FULLNAME_CAPACITY] = "";
    if (language) snprintf(name, sizeof name, "%.*s", (int)strcspn(language, ".@"), language);
    uloc_getBaseName(name, locale, ULOC_FULLNAME_CAPACITY, &status);
    if (status != U_ZERO_ERROR) locale[0] = '\0';
}

void fb_append_utf16(fb_buffer *out, const UChar *text, int32_t length) {
    enum { MAX_BYTES_PER_UNIT = 3 };
    if (length > INT32_MAX / MAX_BYTES_PER_UNIT) out->failed = true;
    if (length <= 0 || out->failed) return;
    int32_t capacity = length * MAX_BYTES_PER_UNIT, size = 0;
    char *end = (char *)fb_buffer_extend(out, (size_t)capacity);
    if (!end) return;
    UErrorCode status = U_ZERO_ERROR;
    u_strToUTF8WithSub(end, capacity, &size, text, length, 0xfffd, NULL, &status);
    out->size -= (size_t)(capacity - size);
}
