/* A list of warnings. fb_report_warning in diagnostic.h appends to it. */
#ifndef FB_DIAGNOSTICS_WARNINGS_H
#define FB_DIAGNOSTICS_WARNINGS_H

#include "base/array.h"
#include "fontbake.h"

typedef struct fb_warning {
    const char *code;      /* A string literal. */
    const char *message;   /* Owned by `record`. */
    struct json_t *record; /* As docs/reference/diagnostics.md describes it. */
} fb_warning;

typedef FB_ARRAY(fb_warning) fb_warnings;

void fb_release_warnings(fb_warnings *warnings);

enum { FB_MAX_EXAMPLES = 8 };

/* The first names of a list and its length, for a diagnostic's values. Zero-initialise it. */
typedef struct fb_examples {
    size_t count;
    char names[FB_MAX_EXAMPLES][64];
} fb_examples;

void fb_examples_add(fb_examples *examples, const char *example);
void fb_examples_add_codepoint(fb_examples *examples, uint32_t codepoint);

#endif
