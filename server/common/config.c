#include "common/config.h"

#include <ctype.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

typedef enum flag_kind { FLAG_TEXT, FLAG_COUNT, FLAG_SIZE, FLAG_SECONDS, FLAG_SWITCH, FLAG_LIST } flag_kind;

typedef struct flag {
    const char *name, *placeholder;
    flag_kind kind;
    size_t offset;
    const char *default_value; /* As it would be written on the command line. */
    uint64_t max;              /* Numbers are above 0 and at most this. */
    const char *help;
} flag;

#define AT(member) offsetof(fbd_config, member)

static const flag flags[] = {
    {"listen", "HOST:PORT", FLAG_TEXT, AT(listen), "127.0.0.1:8080", 0, "the address; port 0 takes a free one"},
    {"data", "DIR", FLAG_TEXT, AT(data), "data", 0, "the database directory, created if missing"},
    {"workers", "N", FLAG_COUNT, AT(workers), NULL, 1024, "bakes at once (default: one a core, at least 2)"},
    {"cache-size", "SIZE", FLAG_SIZE, AT(cache_size), "2G", 1ull << 50, "atlas files kept; the least used go first"},
    {"history-size", "SIZE", FLAG_SIZE, AT(history_size), "1G", 1ull << 50, "parameters kept of evicted atlases"},
    {"max-upload", "SIZE", FLAG_SIZE, AT(max_upload), "64M", 256 << 20,
     "the largest font or lock; sizes take K, M or G"},
    {"max-queue", "N", FLAG_COUNT, AT(max_queue), "1024", 65536, "jobs that may wait for a worker"},
    {"job-timeout", "SECONDS", FLAG_SECONDS, AT(job_timeout), "120", 86400, "the time one job may run"},
    {"job-memory", "SIZE", FLAG_SIZE, AT(job_memory), "2G", 1ull << 40, "the memory one job may use"},
    {"max-in-flight", "SIZE", FLAG_SIZE, AT(max_in_flight), "1G", 1ull << 40,
     "total size of uploads in progress, and of replies"},
    {"client-timeout", "SECONDS", FLAG_SECONDS, AT(client_timeout), "60", 86400, "how far a client may fall behind"},
    {"tokens", "FILE", FLAG_TEXT, AT(tokens), NULL, 0, "lines of \"read TOKEN\" or \"write TOKEN\"; SIGHUP reloads it"},
    {"public-read", "", FLAG_SWITCH, AT(public_read), NULL, 0, "with --tokens: reading needs none"},
    {"no-auth", "", FLAG_SWITCH, AT(no_auth), NULL, 0, "listen beyond loopback without tokens"},
    {"allow-origin", "ORIGIN", FLAG_LIST, AT(origins), NULL, 0, "allow web pages from this origin (CORS); repeatable"},
    {"allow-host", "HOST", FLAG_LIST, AT(hosts), NULL, 0, "without tokens: also accept this Host header; repeatable"},
    {"s3-url", "URL", FLAG_TEXT, AT(s3_url), NULL, 0, "a bucket shared with other nodes; keys are AWS_* variables"},
    {"s3-timeout", "SECONDS", FLAG_COUNT, AT(s3_timeout), "10", 600, "the timeout of an inactive bucket request"},
    {"s3-import", "", FLAG_SWITCH, AT(s3_import), NULL, 0, "copy what --data holds to the bucket, and exit"},
    {"backup", "FILE", FLAG_TEXT, AT(backup), NULL, 0, "copy the database in --data to FILE, and exit"},
    {"repair", "", FLAG_SWITCH, AT(repair), NULL, 0, "recover all readable data from a corrupt database, and exit"},
};
static const flag *const flags_end = flags + sizeof flags / sizeof *flags;

/* Parses leading digits, and returns the text after them; NULL if there are none or too many. */
static const char *parse_digits(const char *text, uint64_t *value) {
    size_t length = strspn(text, "0123456789");
    *value = strtoull(text, NULL, 10);
    return length > 0 && length < 19 ? text + length : NULL;
}

bool fbd_parse_count(const char *text, uint64_t max, uint64_t *count) {
    const char *rest = parse_digits(text, count);
    return rest && !*rest && *count <= max;
}

bool fbd_parse_decimal(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "0123456789.")];
}

static bool parse_size(const char *text, uint64_t max, uint64_t *bytes) {
    static const char units[] = "KMG";
    const char *rest = parse_digits(text, bytes);
    if (!rest) return false;
    if (!*rest) return *bytes <= max;
    const char *unit = strchr(units, toupper((unsigned char)*rest));
    if (!unit || rest[1]) return false;
    int shift = 10 * (int)(unit - units + 1);
    if (*bytes > max >> shift) return false;
    *bytes <<= shift;
    return true;
}

static bool parse_switch(const char *text, bool *value) {
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        *value = i % 2;
        if (strcasecmp(text, words[i]) == 0) return true;
    }
    return false;
}

static bool extend_list(fbd_string_list *list, const char *source, const char *text, fbd_problem *problem) {
    static const char separators[] = ", \t\r\n";
    size_t before = list->count;
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        if (list->count == FBD_MAX_LIST_ITEMS || length >= sizeof *list->items)
            return fbd_fail(problem, FBD_MALFORMED, "invalid", "", "%s takes up to %d values of up to %zu bytes",
                            source, FBD_MAX_LIST_ITEMS, sizeof *list->items - 1);
        snprintf(list->items[list->count++], sizeof *list->items, "%.*s", (int)length, text);
        text += length;
    }
    return list->count > before || fbd_fail(problem, FBD_MALFORMED, "invalid", "", "%s needs a value", source);
}

/* source is the flag or variable, as the user wrote it. */
static bool set_flag(fbd_config *config, const flag *option, const char *source, const char *text,
                     fbd_problem *problem) {
    void *target = (char *)config + option->offset;
    const char *expected = "";
    switch (option->kind) {
    case FLAG_TEXT:
        *(const char **)target = text;
        return *text ||
               fbd_fail(problem, FBD_MALFORMED, "invalid", "", "%s needs a value: %s", source, option->placeholder);
    case FLAG_SWITCH:
        return parse_switch(text, target) ||
               fbd_fail(problem, FBD_MALFORMED, "invalid", "", "%s: expected true or false, got \"%s\"", source, text);
    case FLAG_LIST: {
        fbd_string_list *list = target;
        bool from_flag = *source == '-';
        if (from_flag != list->from_flags) *list = (fbd_string_list){.from_flags = from_flag};
        return extend_list(list, source, text, problem);
    }
    case FLAG_COUNT:
        if (fbd_parse_count(text, option->max, target) && *(uint64_t *)target > 0) return true;
        expected = "an integer";
        break;
    case FLAG_SIZE:
        if (parse_size(text, option->max, target) && *(uint64_t *)target > 0) return true;
        expected = "a size such as 500K or 64M, in bytes";
        break;
    case FLAG_SECONDS:
        if (fbd_parse_decimal(text, target) && *(double *)target > 0 && *(double *)target <= (double)option->max)
            return true;
        expected = "seconds";
        break;
    }
    return fbd_fail(problem, FBD_MALFORMED, "invalid", "", "%s: expected %s above 0 and up to %llu, got \"%s\"", source,
                    expected, (unsigned long long)option->max, text);
}

static bool read_environment(fbd_config *config, fbd_problem *problem) {
    for (const flag *option = flags; option < flags_end; option++) {
        char variable[64];
        snprintf(variable, sizeof variable, "FONTBAKE_%s", option->name);
        for (char *c = variable; *c; c++) *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
        const char *text = getenv(variable);
        if (!text || !*text) text = option->default_value;
        if (text && !set_flag(config, option, variable, text, problem)) return false;
    }
    return true;
}

/* Reads `--name value`, `--name=value` or a bare `--switch`, and leaves *index on the last argument used. */
static bool read_flag(char **argv, int *index, fbd_config *config, fbd_problem *problem) {
    const char *argument = argv[*index];
    size_t length = strcspn(argument, "=");
    for (const flag *option = flags; option < flags_end; option++) {
        char name[64];
        snprintf(name, sizeof name, "--%s", option->name);
        if (strlen(name) != length || strncmp(name, argument, length) != 0) continue;
        const char *text = argument[length]              ? argument + length + 1
                           : option->kind == FLAG_SWITCH ? "true"
                                                         : argv[++*index];
        return set_flag(config, option, name, text ? text : "", problem);
    }
    /* The message omits the value, which may be a token. */
    return fbd_fail(problem, FBD_MALFORMED, "invalid", "", "unknown argument \"%.*s\"; see fontbaked --help",
                    (int)length, argument);
}

bool fbd_config_read(int argc, char **argv, fbd_config *config, fbd_problem *problem) {
    cpu_set_t cpus;
    unsigned cores = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (unsigned)CPU_COUNT(&cpus) : 1;
    *config = (fbd_config){.cores = cores, .workers = cores < 2 ? 2 : cores};
    if (!read_environment(config, problem)) return false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            config->help = true;
        else if (strcmp(argv[i], "--version") == 0)
            config->version = true;
        else if (!read_flag(argv, &i, config, problem))
            return false;
    }
    return !config->s3_import || config->s3_url ||
           fbd_fail(problem, FBD_MALFORMED, "invalid", "", "--s3-import needs --s3-url");
}

void fbd_config_print_help(FILE *out) {
    fputs("Usage: fontbaked [OPTION]...\nBakes font atlases over HTTP, and caches them.\n\n", out);
    for (const flag *option = flags; option < flags_end; option++) {
        fprintf(out, "  --%s %-*s %s", option->name, 22 - (int)strlen(option->name), option->placeholder, option->help);
        if (option->default_value) fprintf(out, " (default: %s)", option->default_value);
        fputc('\n', out);
    }
    fputs("  --help, --version\n\nEach option is also a variable: --max-queue is FONTBAKE_MAX_QUEUE.\n", out);
}
