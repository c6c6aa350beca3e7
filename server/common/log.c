/* The log's buffers, and the thread that writes them. All state is static, because that thread may still be blocked in
 * a write when the process exits. */
#include "common/log.h"

#include "common/clock.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 20, FLUSH_SECONDS = 1 };
static const double batch_seconds = 0.01;

/* Lines go into one buffer while the other is written. */
static char buffers[2][BUFFER_BYTES];

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* Guards the rest. */
static pthread_cond_t line_added = PTHREAD_COND_INITIALIZER, batch_written = PTHREAD_COND_INITIALIZER;
static size_t active_buffer, filled_bytes;
static bool is_writing;
static uint64_t dropped_count;

void fbd_log_end(fbd_log_line *line) {
    line->text[line->size++] = '}';
    line->text[line->size++] = '\n';
    pthread_mutex_lock(&mutex);
    bool first = filled_bytes == 0;
    if (line->size <= BUFFER_BYTES - filled_bytes) {
        memcpy(buffers[active_buffer] + filled_bytes, line->text, line->size);
        filled_bytes += line->size;
    } else {
        dropped_count++;
    }
    pthread_mutex_unlock(&mutex);
    if (first) pthread_cond_signal(&line_added);
}

/* Returns the number of lines that were not written completely. */
static uint64_t write_lines(const char *text, size_t size) {
    static bool
        has_partial_line; /* A write to a full disk ended mid-line, so the next line needs a line break first. */
    if (has_partial_line) has_partial_line = write(STDERR_FILENO, "\n", 1) != 1;
    const char *end = text + size;
    while (text < end) {
        ssize_t written = write(STDERR_FILENO, text, (size_t)(end - text));
        if (written > 0) {
            text += written;
            has_partial_line = text[-1] != '\n';
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else {
            break;
        }
    }
    uint64_t lost_count = 0;
    for (; text < end; text++) lost_count += *text == '\n';
    return lost_count;
}

static bool write_dropped(uint64_t count) {
    fbd_log_line line;
    fbd_log_begin(&line, "dropped");
    fbd_log_add_count(&line, "lines", count);
    memcpy(line.text + line.size, (const char[]){'}', '\n'}, 2);
    return write_lines(line.text, line.size + 2) == 0;
}

static void *write_batches(void *unused) {
    uint64_t reported = 0;
    pthread_mutex_lock(&mutex);
    for (;;) {
        while (filled_bytes == 0) pthread_cond_wait(&line_added, &mutex);
        if (filled_bytes < BUFFER_BYTES / 2)
            fbd_wait_until(&line_added, &mutex, fbd_get_monotonic_time() + batch_seconds);
        const char *batch = buffers[active_buffer];
        size_t size = filled_bytes;
        uint64_t unreported = dropped_count - reported;
        active_buffer = !active_buffer;
        filled_bytes = 0;
        is_writing = true;
        pthread_mutex_unlock(&mutex);

        uint64_t lost_count = write_lines(batch, size);
        if (unreported && write_dropped(unreported)) reported += unreported;

        pthread_mutex_lock(&mutex);
        dropped_count += lost_count;
        is_writing = false;
        pthread_cond_broadcast(&batch_written);
    }
    return unused;
}

bool fbd_log_start(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, write_batches, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error) pthread_detach(thread);
    errno = error;
    return !error;
}

void fbd_log_flush(void) {
    double deadline = fbd_get_monotonic_time() + FLUSH_SECONDS;
    pthread_mutex_lock(&mutex);
    pthread_cond_signal(&line_added);
    while ((filled_bytes || is_writing) && fbd_get_monotonic_time() < deadline)
        fbd_wait_until(&batch_written, &mutex, deadline);
    pthread_mutex_unlock(&mutex);
}

uint64_t fbd_log_get_dropped_count(void) {
    pthread_mutex_lock(&mutex);
    uint64_t count = dropped_count;
    pthread_mutex_unlock(&mutex);
    return count;
}

void fbd_log(const char *format, ...) {
    char message[FBD_MAX_LOG_TEXT_BYTES + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fbd_log_line line;
    fbd_log_begin(&line, "message");
    fbd_log_add_text(&line, "message", message);
    fbd_log_end(&line);
}
