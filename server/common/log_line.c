/* Formats a log line. It runs for every request, so it avoids printf. */
#include "common/log.h"

#include "fontbake_internal.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

/* The part of the line that text fields leave free for names and numbers. */
enum { RESERVED_BYTES = 768 };

static void append_bytes(fbd_log_line *line, const char *bytes, size_t size) {
    memcpy(line->text + line->size, bytes, size);
    line->size += size;
}

static void append_string(fbd_log_line *line, const char *text) { append_bytes(line, text, strlen(text)); }

static void append_number(fbd_log_line *line, uint64_t value, size_t min_digits) {
    char digits[20];
    size_t count = 0;
    for (; value || count < min_digits; value /= 10) digits[sizeof digits - ++count] = (char)('0' + value % 10);
    append_bytes(line, digits + sizeof digits - count, count);
}

static void append_name(fbd_log_line *line, const char *name) {
    append_string(line, ",\"");
    append_string(line, name);
    append_string(line, "\":");
}

/* Returns the number of bytes consumed from c. */
static size_t append_escaped(fbd_log_line *line, const unsigned char *c) {
    uint32_t codepoint = 0;
    size_t length = fb_utf8_decode((const char *)c, strnlen((const char *)c, 4), &codepoint);
    if (length && codepoint >= 0xa0) /* Terminals also interpret the C1 controls, U+0080 to U+009F. */
        append_bytes(line, (const char *)c, length);
    else if (*c == '"' || *c == '\\')
        append_bytes(line, (const char[]){'\\', (char)*c}, 2);
    else
        line->size += (size_t)sprintf(line->text + line->size, "\\u%04x", length ? (unsigned)codepoint : 0xfffd);
    return length ? length : 1;
}

void fbd_log_add_text(fbd_log_line *line, const char *name, const char *text) {
    if (!text || !*text) return;
    append_name(line, name);
    append_string(line, "\"");
    size_t end = line->size + FBD_MAX_LOG_TEXT_BYTES;
    if (end > sizeof line->text - RESERVED_BYTES) end = sizeof line->text - RESERVED_BYTES;
    const unsigned char *c = (const unsigned char *)text;
    while (*c && line->size < end) {
        if (*c >= ' ' && *c < 0x7f && *c != '"' && *c != '\\')
            line->text[line->size++] = (char)*c++;
        else
            c += append_escaped(line, c);
    }
    append_string(line, *c ? "...\"" : "\"");
}

void fbd_log_add_count(fbd_log_line *line, const char *name, uint64_t count) {
    append_name(line, name);
    append_number(line, count, 1);
}

void fbd_log_add_seconds(fbd_log_line *line, const char *name, double seconds) {
    uint64_t microseconds = seconds > 0 ? (uint64_t)(seconds * 1e6) : 0;
    fbd_log_add_count(line, name, microseconds / 1000000);
    append_string(line, ".");
    append_number(line, microseconds % 1000000, 6);
}

void fbd_log_begin(fbd_log_line *line, const char *event) {
    static _Thread_local time_t formatted_second = -1;
    static _Thread_local char prefix[48];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != formatted_second) {
        struct tm parts;
        strftime(prefix, sizeof prefix, "{\"time\":\"%Y-%m-%dT%H:%M:%S.", gmtime_r(&now.tv_sec, &parts));
        formatted_second = now.tv_sec;
    }
    line->size = 0;
    append_string(line, prefix);
    append_number(line, (uint64_t)now.tv_nsec / 1000000, 3);
    append_string(line, "Z\"");
    fbd_log_add_text(line, "event", event);
}
