/* fontbake bake */
#include "commands.h"
#include "flag_bake.h"
#include "io/diagnostics.h"
#include "replace/replace.h"

#include <stdio.h>
#include <string.h>

static void print_file_status(void *user, const char *name, fb_file_status status) {
    const char *directory = user, *slash = "/";
    if (strcmp(directory, ".") == 0) directory = slash = "";
    if (status == FB_FILE_KEPT_MODIFIED)
        fb_cli_notice("%s%s%s is no longer part of this atlas; it is kept because it was modified after its bake",
                      directory, slash, name);
    else if (status != FB_FILE_REMOVED)
        printf("%s%s%s\n", directory, slash, name);
}

static int bake_and_write(const fb_bake_flags *flags) {
    const char *directory = flags->out ? flags->out : ".";
    const fb_replacement replacement = {directory, .force = flags->force, .on_file = print_file_status,
                                        .user = (void *)directory};
    fb_atlas *atlas = NULL;
    fb_error err;
    int status = fb_bake_from_flags(flags, &atlas);
    if (status == 0 && !fb_cli_check(fb_replace_atlas(replacement, atlas, NULL, &err), &err)) status = FB_EXIT_FAILED;
    fb_atlas_destroy(atlas);
    return status;
}

static int run_bake_command(int argc, char **argv) { return fb_run_with_bake_flags(argc, argv, false, bake_and_write); }

static const char help[] =
    "usage: fontbake bake FONT [OPTION...]\n"
    "\n"
    "Bakes one atlas, and replaces the files of the previous atlas of that name atomically.\n"
    "\n"
    "Options:\n"
    "  --type TYPE          bitmap (default), sdf, psdf, msdf or mtsdf\n"
    "  --size N             pixels per em (default 32), a list such as 16,24, fit or auto\n"
    "  --charset PRESETS    the characters: ascii (default), a list such as latin-1,cyrillic, or a JSON object\n"
    "  --target ENGINE      unity, godot, pixi, phaser, love, libgdx, raylib, three, cocos, defold, monogame,\n"
    "                       n64 or lvgl\n"
    "  --params JSON|@FILE  any parameters; @- is the standard input. Repeatable; the flags above override it\n"
    "  --text-file FILE     add the characters of a translation file (PO, CSV, JSON, XML...); repeatable\n"
    "  --column NAME        the column to read from the preceding --text-file, a CSV or TSV file\n"
    "  --width-column NAME  the column of that file that gives each row's box width in pixels\n"
    "  --encoding NAME      the encoding of the preceding --text-file, if it is not UTF-8\n"
    "  --shape              shape the entries of the preceding --text-file as strings, by their ids\n"
    "  --no-shape           add only the characters of the preceding --text-file, even if it needs shaping\n"
    "  --fallback FONT      take missing characters from this font; repeatable, tried in order\n"
    "  --lock FILE          keep the glyph positions in this NAME.lock of an earlier stable bake\n"
    "  --out DIR            the output directory, created if necessary (default: the current directory)\n"
    "  --force              also replace files that no earlier bake of this atlas wrote, but never an input\n"
    "  --threads N          default: every core\n"
    "  --timings            list each stage's CPU time in ms on stderr\n"
    "\n"
    "Paths in --params are relative to its file, or else to the current directory. FONT is optional if it sets "
    "\"font\".\n"
    "\n"
    "Examples:\n"
    "  fontbake bake Roboto-Regular.ttf --type msdf --out atlas\n"
    "  fontbake bake Roboto-Regular.ttf --size 20 --charset latin-1\n";

const fb_command fb_bake_command = {"bake", run_bake_command, "bake one atlas from a font", help};
