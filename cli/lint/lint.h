/* `fontbake lint`: measuring and checking a project's messages, and the formats of the result. */
#ifndef FB_CLI_LINT_LINT_H
#define FB_CLI_LINT_LINT_H

#include "build/task.h"
#include "fontbake_messages.h"

/* The check of one atlas. */
typedef struct fb_lint_task {
    fb_build_task *task;
    fb_texts source_texts; /* The same style's files in the source language. The list is owned. */
    bool is_readable, with_html;
    json_t *diagnostics; /* Records as in docs/guides/lint.md, with an `untranslated` one for each entry. */
    json_t *error;       /* From fb_list_error, if the atlas could not be measured. */
    size_t message_count;
    char *html_data; /* From fb_describe_atlas_for_html. */
} fb_lint_task;

typedef struct fb_lint {
    fb_lint_task *tasks;
    size_t task_count, message_count;
    json_t *diagnostics;
    bool is_incomplete; /* A failure has no record, and was printed on stderr. */
} fb_lint;

/* run.c. Checks the selected atlases of a project, and fills *lint, which must be zeroed. Release it in any case. */
typedef struct fb_lint_options {
    const char *path; /* NULL for the default. */
    const char **patterns;
    size_t pattern_count;
    unsigned thread_count; /* 0 for every core. */
    bool with_html;
} fb_lint_options;

void fb_lint_project(const fb_lint_options *options, fb_lint *lint);
void fb_lint_release(fb_lint *lint);

/* atlas.c. Fills the task's results, and prints nothing. Tasks may run this concurrently. */
void fb_lint_atlas(fb_lint_task *self, unsigned thread_count);

/* print.c. These write to the standard output. */
typedef enum fb_lint_format { FB_LINT_TEXT, FB_LINT_JSON, FB_LINT_GITHUB } fb_lint_format;
bool fb_print_lint_diagnostics(const json_t *diagnostics, fb_lint_format format);

/* html.c. Sets *json, to be released with free, to the data from which the report draws the atlas's messages. */
fb_code fb_describe_atlas_for_html(const fb_plan *plan, fb_message_report *report, char **json, fb_error *err);
bool fb_write_html_report(const fb_lint *lint, const char *path);

#endif
