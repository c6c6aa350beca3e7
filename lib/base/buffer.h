#ifndef FB_BASE_BUFFER_H
#define FB_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A growable byte buffer. Zero-initialise it, and free(buffer.data) at the end. After an allocation failure, `failed`
 * stays set and appends do nothing, so a writer needs only one check at its end. */
typedef struct fb_buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} fb_buffer;

/* Adds size (> 0) uninitialised bytes and returns their address, or NULL. */
uint8_t *fb_buffer_extend(fb_buffer *buffer, size_t size);
void fb_buffer_format(fb_buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These are inline so that the compiler knows a string literal's length. */
static inline void fb_buffer_append(fb_buffer *buffer, const void *bytes, size_t size) {
    uint8_t *end = size > 0 ? fb_buffer_extend(buffer, size) : NULL;
    if (end) memcpy(end, bytes, size);
}

static inline void fb_buffer_append_text(fb_buffer *buffer, const char *text) {
    fb_buffer_append(buffer, text, strlen(text));
}

/* Appends value, as fb_format_number writes it. */
void fb_buffer_append_number(fb_buffer *buffer, double value);

static inline void fb_buffer_append_field(fb_buffer *buffer, const char *prefix, double value) {
    fb_buffer_append_text(buffer, prefix);
    fb_buffer_append_number(buffer, value);
}

enum { FB_NUMBER_TEXT_SIZE = 40 };

/* Writes value (below 1e15 in magnitude) in plain decimals to 15 digits, without trailing zeros, in any locale, and
 * returns the length. Descriptors are mostly numbers, and this is ten times as fast as printf. */
size_t fb_format_number(double value, char text[FB_NUMBER_TEXT_SIZE]);

#endif
