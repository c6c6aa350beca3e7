/* One line of JSON for each event, on standard error. A background thread writes from a bounded buffer, so callers
 * never block: lines that do not fit are dropped and counted. All functions are thread-safe. */
#ifndef FBD_COMMON_LOG_H
#define FBD_COMMON_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FBD_MAX_LOG_TEXT_BYTES = 1024 }; /* Of one text field. */

/* Sets errno on failure. The thread takes no signals. */
bool fbd_log_start(void);
/* Waits, up to a second, until all lines are written. */
void fbd_log_flush(void);
/* Lines lost since the start. */
uint64_t fbd_log_get_dropped_count(void);

/* Logs a free-text message for the operator. */
void fbd_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Begin, add up to 12 fields, end. None of this allocates, and only the first line of a batch makes a system call. */
typedef struct fbd_log_line {
    size_t size;
    char text[4096];
} fbd_log_line;

void fbd_log_begin(fbd_log_line *line, const char *event);
/* text may be any bytes, and is truncated if too long. The field is omitted if text is NULL or empty. */
void fbd_log_add_text(fbd_log_line *line, const char *name, const char *text);
void fbd_log_add_count(fbd_log_line *line, const char *name, uint64_t count);
void fbd_log_add_seconds(fbd_log_line *line, const char *name, double seconds);
void fbd_log_end(fbd_log_line *line);

#endif
