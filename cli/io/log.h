/* Messages on stderr. In cli/, a function that returns false or NULL has printed the error, unless its header says
 * otherwise. A function that returns an fb_code prints nothing. */
#ifndef FB_CLI_IO_LOG_H
#define FB_CLI_IO_LOG_H

#include "fontbake_internal.h"

enum { FB_EXIT_FAILED = 1, FB_EXIT_USAGE = 2 };

/* Print one line on stderr, and return false and FB_EXIT_USAGE. */
bool fb_cli_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
int fb_cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the command whose --help a usage error refers to. */
void fb_cli_set_command_name(const char *name);

/* Prints a notice on stderr. */
void fb_cli_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints a line on stderr without a prefix. */
void fb_cli_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fill *err, with no field, and return its code. */
fb_code fb_cli_fail(fb_error *err, fb_code code, const char *format, ...) __attribute__((format(printf, 3, 4)));
fb_code fb_cli_fail_memory(fb_error *err);

#endif
