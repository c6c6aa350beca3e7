/* The commands. Each defines its own help text; dispatch.c lists them. */
#ifndef FB_CLI_COMMANDS_COMMANDS_H
#define FB_CLI_COMMANDS_COMMANDS_H

/* Takes the arguments from the command's name on, and returns the exit status. */
typedef int fb_command_fn(int argc, char **argv);

typedef struct fb_command {
    const char *name;
    fb_command_fn *run;
    const char *summary; /* One line for `fontbake --help`. */
    const char *help;    /* Printed for `fontbake NAME --help`. If NULL, run handles that flag. */
} fb_command;

extern const fb_command fb_bake_command, fb_build_command, fb_lint_command, fb_preview_command, fb_info_command,
    fb_schema_command, fb_import_command, fb_call_command;
fb_command_fn fb_dropin_command;

/* Runs the command that argv names, and returns the exit status. hidden_command is not listed in the help. */
int fb_cli_run(int argc, char **argv, const fb_command *hidden_command);

#endif
