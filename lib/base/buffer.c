#include "base/buffer.h"

#include "base/array.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

uint8_t *fb_buffer_extend(fb_buffer *buffer, size_t size) {
    if (buffer->failed) return NULL;
    if (size > buffer->capacity - buffer->size &&
        !fb_array_grow(&buffer->data, &buffer->capacity, buffer->size + size, 1)) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void fb_buffer_format(fb_buffer *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    uint8_t *end = fb_buffer_extend(buffer, size);
    if (!end) return;
    va_start(args, format);
    vsnprintf((char *)end, size, format, args);
    va_end(args);
    buffer->size--;
}

void fb_buffer_append_number(fb_buffer *buffer, double value) {
    uint8_t *text = fb_buffer_extend(buffer, FB_NUMBER_TEXT_SIZE);
    if (text) buffer->size -= FB_NUMBER_TEXT_SIZE - fb_format_number(value, (char *)text);
}

/* The fewest decimals that show magnitude to 15 digits; *scaled gets magnitude times ten to that power. */
static int count_decimals(double magnitude, uint64_t *scaled) {
    *scaled = (uint64_t)magnitude;
    if ((double)*scaled == magnitude) return 0;
    int decimals = 15;
    uint64_t unit = 1000000000000000;
    for (uint64_t integer_part = *scaled; integer_part > 0; integer_part /= 10, unit /= 10) decimals--;
    *scaled = (uint64_t)(magnitude * (double)unit + 0.5); /* NOLINT(bugprone-incorrect-roundings): it is positive. */
    for (; decimals >= 4 && *scaled % 10000 == 0; decimals -= 4) *scaled /= 10000;
    for (; decimals > 0 && *scaled % 10 == 0; decimals--) *scaled /= 10;
    return decimals;
}

/* Writes the last `count` digits of value, two at a time, and returns those before them. */
static uint64_t write_digits(uint64_t value, size_t count, char *text) {
    for (; count >= 2; count -= 2, value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        text[count - 2] = (char)('0' + pair / 10);
        text[count - 1] = (char)('0' + pair % 10);
    }
    if (count == 0) return value;
    text[0] = (char)('0' + value % 10);
    return value / 10;
}

size_t fb_format_number(double value, char text[FB_NUMBER_TEXT_SIZE]) {
    uint64_t scaled = 0;
    const size_t decimals = (size_t)count_decimals(fabs(value), &scaled), sign = value < 0 && scaled > 0;
    size_t digits = 1;
    for (uint64_t unit = 1; unit <= scaled / 10; unit *= 10) digits++;
    const size_t integer_digits = digits > decimals ? digits - decimals : 1, point = sign + integer_digits;
    const size_t length = decimals > 0 ? point + 1 + decimals : point;
    text[0] = '-';
    text[point] = '.';
    write_digits(write_digits(scaled, decimals, text + point + 1), integer_digits, text + sign);
    text[length] = '\0';
    return length;
}
