/* fontbake info */
#include "commands.h"
#include "io/diagnostics.h"
#include "io/files.h"

static int run_info_command(int argc, char **argv) {
    if (argc != 2) return fb_cli_usage_error("info takes one font file");
    fb_input file = {0};
    fb_font *font = NULL;
    char *description = NULL;
    fb_error err;
    bool ok = fb_input_read(argv[1], &file) &&
              fb_cli_check(fb_font_create(file.data, file.size, NULL, &font, &err), &err) &&
              fb_cli_check(fb_font_describe(font, &description, &err), &err) && fb_output_print(description);
    fb_free(description);
    fb_font_destroy(font);
    fb_input_release(&file);
    return ok ? 0 : FB_EXIT_FAILED;
}

static const char help[] = "usage: fontbake info FONT\n"
                           "\n"
                           "Prints the font's id, size and faces as JSON.\n";

const fb_command fb_info_command = {"info", run_info_command, "describe a font's faces as JSON", help};
