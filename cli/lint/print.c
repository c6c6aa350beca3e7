/* The diagnostics on the standard output. */
#include "io/log.h"
#include "lint.h"

#include <stdio.h>
#include <string.h>

/* Control characters become spaces, so that a record is one line. Each character of `escaped` is percent-encoded. */
static void print_text(const char *text, const char *escaped) {
    for (; *text; text++) {
        if (strchr(escaped, *text))
            printf("%%%02X", (unsigned char)*text);
        else
            putchar((unsigned char)*text < ' ' || *text == 0x7f ? ' ' : *text);
    }
}

static void print_message(const json_t *record, const char *prefix, const char *escaped) {
    const char *label = fb_json_get_string(record, json_object_get(record, "atlas") ? "atlas" : "language");
    print_text(label, escaped);
    printf("%s%s", label[0] ? ": " : "", prefix);
    print_text(fb_json_get_string(record, "message"), escaped);
    putchar('\n');
}

static void print_text_record(const json_t *record) {
    const char *file = fb_json_get_string(record, "file");
    print_text(file, "");
    if (json_object_get(record, "line")) printf(":%lld", fb_json_get_integer(record, "line"));
    if (file[0]) fputs(": ", stdout);
    print_message(record, strcmp(fb_json_get_string(record, "severity"), "warning") == 0 ? "warning: " : "", "");
}

/* A workflow command of GitHub Actions: ::error file=de.po,line=12,title=CODE::MESSAGE */
static void print_github_record(const json_t *record) {
    const char *file = fb_json_get_string(record, "file");
    printf("::%s ", fb_json_get_string(record, "severity"));
    if (file[0]) {
        fputs("file=", stdout);
        print_text(strncmp(file, "./", 2) == 0 ? file + 2 : file, "%\r\n:,");
        putchar(',');
    }
    if (json_object_get(record, "line")) printf("line=%lld,", fb_json_get_integer(record, "line"));
    printf("title=%s::", fb_json_get_string(record, "code"));
    print_message(record, "", "%\r\n");
}

bool fb_print_lint_diagnostics(const json_t *diagnostics, fb_lint_format format) {
    bool ok = true;
    if (format == FB_LINT_JSON)
        ok = json_dumpf(diagnostics, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0 && putchar('\n') != EOF;
    for (size_t i = 0; format != FB_LINT_JSON && i < json_array_size(diagnostics); i++)
        (format == FB_LINT_GITHUB ? print_github_record : print_text_record)(json_array_get(diagnostics, i));
    return (ok && fflush(stdout) == 0 && !ferror(stdout)) || fb_cli_error("cannot write to the standard output: %m");
}
