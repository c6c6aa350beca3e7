#include "base/error.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>

void fb_error_set(fb_error *err, fb_code code, const char *field, const char *format, ...) {
    if (!err) return;
    err->code = code;
    err->details[0] = '\0';
    snprintf(err->field, sizeof err->field, "%s", field);
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    fb_utf8_make_printable(err->field);
    fb_utf8_make_printable(err->message);
}

const char *fb_code_name(fb_code code) {
    static const char *const names[] = {
        [FB_OK] = "ok",
        [FB_UNREADABLE] = "unreadable",
        [FB_INVALID] = "invalid_parameter",
        [FB_BAD_FONT] = "bad_font",
        [FB_MISSING] = "missing_characters",
        [FB_NO_ROOM] = "no_room",
        [FB_LIMIT] = "limit_exceeded",
        [FB_TOO_LARGE] = "too_large",
        [FB_NO_MEMORY] = "no_memory",
        [FB_CANCELLED] = "cancelled",
        [FB_INTERNAL] = "internal",
    };
    return (size_t)code < sizeof names / sizeof *names ? names[code] : "unknown";
}
