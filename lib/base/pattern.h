/* A small regular expression over bytes, compiled to a Glushkov automaton with one state for each character or class.
 * It is written here because callers need the longest match at every offset in linear total time, in any locale:
 * repeated searches are quadratic in RE2 and POSIX regexec, and PCRE2 backtracks. */
#ifndef FB_BASE_PATTERN_H
#define FB_BASE_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FB_PATTERN_STATES = 64, FB_MAX_PATTERN_BYTES = 256 };

typedef uint64_t fb_states; /* A bit for each. */

typedef struct fb_pattern {
    fb_states first, last;
    fb_states states_by_byte[256]; /* The states that accept each byte. */
    fb_states next[FB_PATTERN_STATES], previous[FB_PATTERN_STATES];
    char starts[256]; /* The bytes that a match can start with, as a string. */
} fb_pattern;

/* Returns NULL, or a string literal that says what is wrong with the source. */
const char *fb_pattern_compile(fb_pattern *pattern, const char *source);

/* Fills live[0..size] with the states from which, at each byte, a match can still be finished. */
void fb_pattern_compute_live_states(const fb_pattern *pattern, const char *text, size_t size, fb_states *live);

/* The length of the longest match at the byte that `live` points to, or 0. It looks no further than the match. */
size_t fb_pattern_get_match_length(const fb_pattern *pattern, const fb_states *live);

#endif
