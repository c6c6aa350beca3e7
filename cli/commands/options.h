/* Reading the options of a command line. */
#ifndef FB_CLI_COMMANDS_OPTIONS_H
#define FB_CLI_COMMANDS_OPTIONS_H

#include <getopt.h>

/* getopt_long without short options or messages. Returns ':' for a missing value and '?' for an unknown option; do not
 * call it again after either. *argument is the option as typed. */
int fb_read_next_option(int argc, char **argv, const struct option *options, const char **argument);

/* Print a usage error and return FB_EXIT_USAGE: for fb_read_next_option's ':' or '?', and for an invalid --threads
 * value. fb_parse_thread_count returns 0 for a valid one. */
int fb_reject_option(int option, const char *argument);
int fb_parse_thread_count(const char *text, unsigned *thread_count);

#endif
