/* fontbake lint */
#include "lint/lint.h"
#include "commands.h"
#include "io/log.h"
#include "options.h"

#include <stdlib.h>
#include <string.h>

typedef struct lint_flags {
    fb_lint_options options;
    fb_lint_format format;
    const char *html_path;
    bool fail_on_warning;
} lint_flags;

static int parse_format(const char *text, fb_lint_format *format) {
    static const char *const names[] = {[FB_LINT_TEXT] = "text", [FB_LINT_JSON] = "json", [FB_LINT_GITHUB] = "github"};
    for (*format = FB_LINT_TEXT; *format <= FB_LINT_GITHUB; ++*format)
        if (strcmp(text, names[*format]) == 0) return 0;
    return fb_cli_usage_error("--format takes text, json or github, got \"%s\"", text);
}

static int read_flags(int argc, char **argv, lint_flags *flags) {
    static const struct option options[] = {
        {"only", required_argument, NULL, 'o'},
        {"json", no_argument, NULL, 'J'},
        {"format", required_argument, NULL, 'f'},
        {"html", required_argument, NULL, 'h'},
        {"fail-on-warning", no_argument, NULL, 'W'},
        {"threads", required_argument, NULL, 'j'},
        {0},
    };
    const char *argument = NULL;
    int status = 0;
    for (int option; status == 0 && (option = fb_read_next_option(argc, argv, options, &argument)) != -1;) {
        switch (option) {
        case 'o': flags->options.patterns[flags->options.pattern_count++] = optarg; break;
        case 'J': flags->format = FB_LINT_JSON; break;
        case 'f': status = parse_format(optarg, &flags->format); break;
        case 'h': flags->html_path = optarg; break;
        case 'W': flags->fail_on_warning = true; break;
        case 'j': status = fb_parse_thread_count(optarg, &flags->options.thread_count); break;
        default: status = fb_reject_option(option, argument);
        }
    }
    if (status != 0) return status;
    if (argc - optind > 1) return fb_cli_usage_error("lint takes one project file; put a pattern of --only in quotes");
    if (flags->html_path && !flags->html_path[0]) return fb_cli_usage_error("--html needs a file");
    flags->options.path = argv[optind];
    flags->options.with_html = flags->html_path != NULL;
    return 0;
}

static const char *get_plural_suffix(size_t count) { return count == 1 ? "" : "s"; }

static bool print_summary(const fb_lint *lint, bool fail_on_warning) {
    size_t error_count = 0, count = json_array_size(lint->diagnostics);
    for (size_t i = 0; i < count; i++)
        error_count += strcmp(fb_json_get_string(json_array_get(lint->diagnostics, i), "severity"), "error") == 0;
    if (count > 0 || !lint->is_incomplete)
        fb_cli_line("fontbake: %zu error%s and %zu warning%s in %zu message%s", error_count,
                    get_plural_suffix(error_count), count - error_count, get_plural_suffix(count - error_count),
                    lint->message_count, get_plural_suffix(lint->message_count));
    return !lint->is_incomplete && (fail_on_warning ? count : error_count) == 0;
}

static bool lint_project(const lint_flags *flags) {
    fb_lint lint = {0};
    fb_lint_project(&flags->options, &lint);
    bool ok = fb_print_lint_diagnostics(lint.diagnostics, flags->format);
    if (flags->html_path) ok = fb_write_html_report(&lint, flags->html_path) && ok;
    ok = print_summary(&lint, flags->fail_on_warning) && ok;
    fb_lint_release(&lint);
    return ok;
}

static int run_lint_command(int argc, char **argv) {
    lint_flags flags = {.options.patterns = (const char **)calloc((size_t)argc, sizeof(char *))};
    if (!flags.options.patterns) {
        fb_cli_error("out of memory");
        return FB_EXIT_FAILED;
    }
    int status = read_flags(argc, argv, &flags);
    if (status == 0 && !lint_project(&flags)) status = FB_EXIT_FAILED;
    free((void *)flags.options.patterns);
    return status;
}

static const char help[] =
    "usage: fontbake lint [FILE] [OPTION...]\n"
    "\n"
    "Checks the translations of a project file (default: fontbake.json), and writes no atlas or lock.\n"
    "It exits with 1 for a message that overflows its box, has a missing character, lacks a plural form,\n"
    "or differs from its source text in a placeholder or tag.\n"
    "\n"
    "Options:\n"
    "  --only GLOB          check the atlases whose style/language matches, such as '*/ja'; repeatable\n"
    "  --json               print the diagnostics as a JSON array\n"
    "  --format FORMAT      text (default), json, or github for annotations in pull requests\n"
    "  --html FILE          also write a report that shows each message in its box\n"
    "  --fail-on-warning    also exit with 1 for a warning, such as an untranslated entry\n"
    "  --threads N          default: every core\n";

const fb_command fb_lint_command = {"lint", run_lint_command, "find the translations of a project that do not fit",
                                    help};
