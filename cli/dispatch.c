/* The table of commands, and the top-level --help and --version. */
#include "commands/commands.h"
#include "io/log.h"

#include <stdio.h>
#include <string.h>

/* Also runs through a symbolic link of this name. */
static const fb_command dropin_command = {"msdf-atlas-gen", fb_dropin_command,
                                          .summary = "accept that tool's command line"};

static const fb_command *const commands[] = {
    &fb_bake_command, &fb_build_command,  &fb_lint_command,   &fb_preview_command,
    &fb_info_command, &fb_import_command, &fb_schema_command, &dropin_command,
};

enum { COMMAND_COUNT = sizeof commands / sizeof(const fb_command *) };

static int print_help(void) {
    puts("Bakes fonts into atlas pages and descriptors, with the same bytes as the service.\n"
         "\n"
         "usage: fontbake COMMAND [ARGUMENT...]\n"
         "       fontbake COMMAND --help\n"
         "       fontbake --help | --version\n"
         "\n"
         "Commands:");
    for (size_t i = 0; i < COMMAND_COUNT; i++) printf("  %-16s%s\n", commands[i]->name, commands[i]->summary);
    puts("\n"
         "Examples:\n"
         "  fontbake bake Roboto-Regular.ttf --type msdf --out atlas\n"
         "  fontbake build\n"
         "\n"
         "Warnings go to stderr. The exit status is 1 for a failure and 2 for an invalid command line.\n"
         "FONTBAKE_SIMD=scalar|sse2|avx2|avx512|neon|simd128 limits the instruction set.");
    return 0;
}

static const fb_command *find_command(const char *name) {
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(name, commands[i]->name) == 0) return commands[i];
    return NULL;
}

static bool is_help_flag(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

int fb_cli_run(int argc, char **argv, const fb_command *hidden_command) {
    if (argc > 0 && find_command(basename(argv[0])) == &dropin_command) return dropin_command.run(argc, argv);
    if (argc < 2) return fb_cli_usage_error("expected a command, such as: fontbake bake FONT");
    if (strcmp(argv[1], hidden_command->name) == 0) return hidden_command->run(argc - 1, argv + 1);
    if (strcmp(argv[1], "--version") == 0) {
        printf("fontbake %s (%s)\n", fb_version(), fb_simd_name());
        return 0;
    }
    bool is_help = strcmp(argv[1], "help") == 0 || is_help_flag(argv[1]);
    const fb_command *command = find_command(argv[is_help && argc > 2 ? 2 : 1]);
    if (!command) return is_help ? print_help() : fb_cli_usage_error("unknown command \"%s\"", argv[1]);
    if (!command->help)
        return is_help ? command->run(2, (char *[]){argv[2], "--help", NULL}) : command->run(argc - 1, argv + 1);
    if (is_help || is_help_flag(argv[argc - 1]) || (argc > 2 && is_help_flag(argv[2])))
        return fputs(command->help, stdout) < 0 ? FB_EXIT_FAILED : 0;
    fb_cli_set_command_name(command->name);
    return command->run(argc - 1, argv + 1);
}
