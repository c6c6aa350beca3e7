#include "log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FORMAT_SIZE = 512 };

static char usage_suffix[64] = "; see fontbake --help\n";

void fb_cli_set_command_name(const char *name) {
    snprintf(usage_suffix, sizeof usage_suffix, "; see fontbake %s --help\n", name);
}

/* Expands a trailing %m in format, since not every C library's printf supports it. */
static const char *expand_errno(const char *format, char expanded[FORMAT_SIZE]) {
    size_t length = strlen(format);
    if (length < 2 || strcmp(format + length - 2, "%m") != 0) return format;
    snprintf(expanded, FORMAT_SIZE, "%.*s%s", (int)length - 2, format, strerror(errno));
    return expanded;
}

static void print_line(const char *kind, const char *format, va_list args, const char *suffix) {
    char expanded[FORMAT_SIZE];
    format = expand_errno(format, expanded);
    if (kind) fprintf(stderr, "fontbake: %s: ", kind);
    vfprintf(stderr, format, args);
    fputs(suffix, stderr);
}

bool fb_cli_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_line("error", format, args, "\n");
    va_end(args);
    return false;
}

int fb_cli_usage_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_line("error", format, args, usage_suffix);
    va_end(args);
    return FB_EXIT_USAGE;
}

void fb_cli_notice(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_line("notice", format, args, "\n");
    va_end(args);
}

void fb_cli_line(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_line(NULL, format, args, "\n");
    va_end(args);
}

fb_code fb_cli_fail(fb_error *err, fb_code code, const char *format, ...) {
    fb_error error = {.code = code}; /* The arguments may point into *err. */
    char expanded[FORMAT_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(error.message, sizeof error.message, expand_errno(format, expanded), args);
    va_end(args);
    fb_utf8_make_printable(error.message);
    *err = error;
    return code;
}

fb_code fb_cli_fail_memory(fb_error *err) { return fb_cli_fail(err, FB_NO_MEMORY, "out of memory"); }
