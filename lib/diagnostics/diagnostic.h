/* A warning or an error as data. docs/reference/diagnostics.md describes the JSON record and lists every code.
 *
 * A message is a template over the values, and never holds a user's text itself:
 *   {name}            a string, a number, or an array as "a, b, c and 7 more"
 *   {name of total}   an array that holds only the first elements of `total`
 *   {name?one|other}  `one` if the value is 1, true or an array of one element, otherwise `other`
 * Any other brace is literal. */
#ifndef FB_DIAGNOSTICS_DIAGNOSTIC_H
#define FB_DIAGNOSTICS_DIAGNOSTIC_H

#include "base/error.h"
#include "base/json.h"
#include "diagnostics/warnings.h"

/* json_pack for `values` and `fix`, where NULL means "none": it gives JSON null if memory runs out. Strings must be
 * UTF-8; pass any other through fb_json_printable and "o". In a fix, "n" resets a parameter to its default. */
#define FB_JSON(...) fb_json_or_null(json_pack(__VA_ARGS__))
static inline json_t *fb_json_or_null(json_t *value) { return value ? value : json_null(); }

/* A JSON string of text, with control characters and invalid UTF-8 replaced by '?'. NULL if memory runs out. */
json_t *fb_json_printable(const char *text);

/* One affected string or entry. Every member is optional. A bake sets only `id`: file names are not in its key. */
typedef struct fb_diagnostic_item {
    const char *id, *file;
    size_t line;
    const char *message; /* A template over this item's values. */
    json_t *values;      /* Ownership is taken. */
} fb_diagnostic_item;

enum { FB_MAX_DIAGNOSTIC_ITEMS = 100 };

/* Zero-initialise it. Reporting releases it; call fb_release_items on any other path (twice is harmless). */
typedef struct fb_diagnostic_items {
    json_t *records; /* The first FB_MAX_DIAGNOSTIC_ITEMS. */
    size_t count;    /* Of all that were added. */
    bool failed;     /* Memory ran out; reporting then fails. */
} fb_diagnostic_items;

void fb_add_item(fb_diagnostic_items *items, fb_diagnostic_item item);
/* Keeps `count`. */
void fb_release_items(fb_diagnostic_items *items);

/* Only `code` and `message` are required. Reporting takes ownership of values, items and fix, also when it fails. */
typedef struct fb_diagnostic {
    const char *code;    /* A string literal. */
    const char *field;   /* A JSON pointer to the parameter concerned. */
    const char *file;    /* With `line`, it is put before the message. */
    size_t line;         /* From 1. An integer value "column" is put after it. */
    const char *message; /* A template of one line. Each item adds a line. */
    json_t *values;
    fb_diagnostic_items *items;
    json_t *fix; /* A JSON merge patch over the user's parameters that removes the diagnostic in one step. */
} fb_diagnostic;

/* Appends a warning. Fails only when memory runs out. */
fb_code fb_report_warning(fb_warnings *warnings, fb_error *err, fb_diagnostic diagnostic);

/* fb_fail with data: fills *err, if not NULL, with as many items as fit, and evaluates to `code`. */
#define fb_report_error(err, code, ...) (fb_error_set_diagnostic((err), (code), __VA_ARGS__), (code))
void fb_error_set_diagnostic(fb_error *err, fb_code code, fb_diagnostic diagnostic);

/* Puts text before the message of *err, if not NULL, and keeps its data. */
void fb_prefix_error(fb_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* An array of the warnings' records. NULL if memory runs out. */
json_t *fb_warnings_to_json(const fb_warnings *warnings);

/* The examples as an array, for "{name of count}". NULL if memory runs out. */
json_t *fb_examples_to_json(const fb_examples *examples);

#endif
