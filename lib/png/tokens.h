/* Filtered rows as DEFLATE tokens: literals, and the few kinds of repeat that can be found without a search. A token is
 * an integer, so that one table can count tokens and another can give their codes. */
#ifndef FB_PNG_TOKENS_H
#define FB_PNG_TOKENS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint16_t fb_deflate_token;

enum { FB_MIN_RUN_LENGTH = 3, FB_MAX_RUN_LENGTH = 258, FB_MAX_MATCH_DISTANCE = 4096 };

/* The first number of each kind. Those below 256 are single bytes. */
enum {
    FB_TOKEN_ALPHA = 256,                                  /* Plus a byte: three zeros, and then that byte. */
    FB_TOKEN_RUN = FB_TOKEN_ALPHA + 256,                   /* Plus a length: the byte before, so many times. */
    FB_TOKEN_MATCH = FB_TOKEN_RUN + FB_MAX_RUN_LENGTH + 1, /* Plus a distance less 1: the three bytes from there. */
    FB_TOKEN_COUNT = FB_TOKEN_MATCH + FB_MAX_MATCH_DISTANCE
};

/* Bytes past the rows that must be readable, and tokens past one for each byte that must be writable. */
enum { FB_TOKEN_PADDING = 16 };

typedef struct fb_filtered_rows {
    const uint8_t *bytes;
    size_t size, row_size; /* Bytes; a row's include its filter's number. */
    int channels;
    bool use_matches; /* Whether to look for matches. Only with three channels. */
} fb_filtered_rows;

bool fb_should_find_matches(const fb_filtered_rows *rows);

/* Returns how many it wrote. */
size_t fb_tokenize_rows(const fb_filtered_rows *rows, fb_deflate_token *tokens);

#endif
