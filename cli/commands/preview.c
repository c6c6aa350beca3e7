/* fontbake preview */
#include "commands.h"
#include "flag_bake.h"
#include "io/diagnostics.h"
#include "io/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_LISTED_MISSING = 32, MISSING_LIST_SIZE = MAX_LISTED_MISSING * sizeof "U+10FFFF, " + 32 };

typedef struct page_source {
    const fb_atlas *atlas;
    const fb_typeface *typeface;
} page_source;

/* An empty value counts as unset, as in the HTTP API. */
static bool read_pixels(const char *text, double max, double *pixels) {
    if (!text || !text[0]) return true;
    char *end = NULL;
    *pixels = strtod(text, &end);
    return !*end && !text[strspn(text, "0123456789.")] && *pixels >= 1 && *pixels <= max;
}

static int read_preview(const fb_bake_flags *flags, fb_preview *preview) {
    *preview = (fb_preview){.text = flags->string ? flags->string : flags->text, .by_id = flags->string != NULL};
    if (!preview->text) return fb_cli_usage_error("preview needs --text or --string");
    preview->length = strlen(preview->text);
    if (!read_pixels(flags->size, FB_MAX_PREVIEW_SIZE, &preview->size))
        return fb_cli_usage_error("--size takes pixels per em, from 1 to %d, got \"%s\"; sizes to bake go in --params",
                                  FB_MAX_PREVIEW_SIZE, flags->size);
    if (!read_pixels(flags->width, FB_MAX_PREVIEW_WIDTH, &preview->width))
        return fb_cli_usage_error("--width takes pixels, from 1 to %d, got \"%s\"", FB_MAX_PREVIEW_WIDTH, flags->width);
    if (flags->string && (flags->text || preview->width > 0))
        return fb_cli_usage_error("--string is drawn as it was baked, so without --text or --width");
    if (preview->length > FB_MAX_PREVIEW_BYTES)
        return fb_cli_usage_error("--%s has %zu bytes; a preview takes up to %d", flags->string ? "string" : "text",
                                  preview->length, FB_MAX_PREVIEW_BYTES);
    return 0;
}

/* Warns of the characters that the atlas lacks, or fails if they leave nothing to draw. */
static bool report_missing(const fb_text *text) {
    size_t count = 0, length = 0;
    const uint32_t *codepoints = fb_text_missing(text, &count);
    if (count == 0) return true;
    char list[MISSING_LIST_SIZE];
    for (size_t i = 0; i < count && i < MAX_LISTED_MISSING; i++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%sU+%04X", i ? ", " : "", codepoints[i]);
    if (count > MAX_LISTED_MISSING)
        snprintf(list + length, sizeof list - length, " and %zu more", count - MAX_LISTED_MISSING);
    if (fb_text_quad_count(text) == 0)
        return fb_cli_error("nothing can be drawn, as the atlas lacks %s; bake it with them in its charset", list);
    fb_cli_notice("the atlas lacks %s", list);
    return true;
}

static const void *fetch_page(void *user, uint32_t page, size_t *size) {
    const page_source *source = user;
    char name[FB_PAGE_NAME_SIZE];
    fb_typeface_page_name(source->typeface, page, name);
    for (size_t i = 0; i < fb_atlas_file_count(source->atlas); i++) {
        const fb_file *file = fb_atlas_file(source->atlas, i);
        if (strcmp(file->name, name) != 0) continue;
        *size = file->size;
        return file->data;
    }
    return NULL;
}

/* An earlier preview is a PNG, and a file from mktemp is empty. Any other file is replaced only with --force. */
static bool check_output(const char *path, bool force) {
    static const char signature[] = "\x89PNG";
    fb_input existing = {0};
    fb_error err;
    if (strcmp(path, "-") == 0 || !fb_read_regular_file(AT_FDCWD, path, 0, &existing)) return true;
    bool is_png = existing.size >= strlen(signature) && memcmp(existing.data, signature, strlen(signature)) == 0;
    bool is_replaceable = force || is_png || existing.size == 0;
    fb_input_release(&existing);
    return fb_cli_check(fb_check_not_input(path, &err), &err) &&
           (is_replaceable ||
            fb_cli_error("cannot replace %s: it is not a PNG file; choose another --out, or pass --force to replace it",
                         path));
}

static bool write_png(const char *path, const uint8_t *png, size_t size, double pen_x, double pen_y) {
    if (strcmp(path, "-") == 0)
        return (fwrite(png, 1, size, stdout) == size && fflush(stdout) == 0) ||
               fb_cli_error("cannot write to the standard output: %m");
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fb_cli_error("cannot write %s: it is not a regular file; give a PNG file name, or - for a pipe", path);
    if (!fb_output_write(path, png, size)) return false;
    printf("%s: pen at %g, %g\n", path, pen_x, pen_y);
    return true;
}

static bool draw_preview(const fb_atlas *atlas, const fb_preview *preview, const char *path) {
    const fb_file *layout = fb_atlas_layout(atlas);
    fb_typeface *typeface = NULL;
    fb_text *text = NULL;
    fb_frame frame;
    uint8_t *png = NULL;
    size_t size = 0;
    fb_error err;
    bool ok = fb_cli_check(fb_typeface_create(layout->data, layout->size, &typeface, &err), &err) &&
              fb_cli_check(fb_text_create_preview(typeface, preview, &text, &err), &err) &&
              fb_cli_check(fb_text_frame(text, &frame, &err), &err) && report_missing(text) &&
              fb_cli_check(fb_text_draw(text, fetch_page, &(page_source){atlas, typeface}, &png, &size, &err), &err) &&
              write_png(path, png, size, -frame.left, fb_text_measures(text)->baseline - frame.top);
    fb_free(png);
    fb_text_destroy(text);
    fb_typeface_destroy(typeface);
    return ok;
}

static int bake_and_draw(const fb_bake_flags *flags) {
    fb_bake_flags bake_flags = *flags;
    bake_flags.size = NULL; /* For preview, --size is the size of the drawn text. */
    fb_preview preview;
    fb_atlas *atlas = NULL;
    int status = read_preview(flags, &preview);
    if (status == 0) status = fb_bake_from_flags(&bake_flags, &atlas);
    const char *path = flags->out ? flags->out : "preview.png";
    if (status == 0 && !(check_output(path, flags->force) && draw_preview(atlas, &preview, path)))
        status = FB_EXIT_FAILED;
    fb_atlas_destroy(atlas);
    return status;
}

static int run_preview_command(int argc, char **argv) {
    return fb_run_with_bake_flags(argc, argv, true, bake_and_draw);
}

static const char help[] =
    "usage: fontbake preview FONT --text TEXT [OPTION...]\n"
    "       fontbake preview [FILE] --only STYLE/LANGUAGE --text TEXT [OPTION...]\n"
    "\n"
    "Bakes an atlas in memory and draws text with it, as a PNG. It also accepts the options of `fontbake bake`.\n"
    "\n"
    "Options:\n"
    "  --text TEXT          the text to draw\n"
    "  --string ID          draw this entry of the parameter \"strings\" instead\n"
    "  --only ATLAS         use this atlas of the project FILE (default: fontbake.json), such as body/ja\n"
    "  --size N             the image's pixels per em (default: the smallest baked size)\n"
    "  --width N            wrap lines at this width in pixels\n"
    "  --out FILE           the PNG, or - for the standard output (default: preview.png)\n"
    "  --force              replace FILE even if it is not a PNG, unless it is an input\n";

const fb_command fb_preview_command = {"preview", run_preview_command, "draw text with an atlas, as a PNG", help};
