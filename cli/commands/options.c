#include "options.h"

#include "io/log.h"

#include <stdlib.h>

enum { MAX_THREADS = 1024 };

/* Saves the argument before parsing: after an error in "-size", optind differs between C libraries. */
int fb_read_next_option(int argc, char **argv, const struct option *options, const char **argument) {
    int next = optind;
    while (next < argc && (argv[next][0] != '-' || !argv[next][1])) next++;
    *argument = argv[next];
    return getopt_long(argc, argv, ":", options, NULL);
}

int fb_reject_option(int option, const char *argument) {
    return fb_cli_usage_error(option == ':' ? "%s needs a value" : "unknown option %s", argument);
}

int fb_parse_thread_count(const char *text, unsigned *thread_count) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > MAX_THREADS)
        return fb_cli_usage_error("--threads takes a number from 1 to %d, got \"%s\"", MAX_THREADS, text);
    *thread_count = (unsigned)number;
    return 0;
}
