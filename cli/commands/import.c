/* fontbake import */
#include "commands.h"
#include "io/diagnostics.h"
#include "io/file_search.h"
#include "io/files.h"
#include "io/paths.h"
#include "options.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NAME_SIZE = 65 };

typedef struct import_context {
    const char *path, *encoding;
    char *directory, *font_path;
    fb_input settings, font_file, image;
    fb_font *font;
} import_context;

static const void *read_image(void *user, const char *image_path, size_t *size) {
    import_context *job = user;
    fb_input_release(&job->image);
    job->image = (fb_input){0};
    char *path = fb_find_named_file(job->directory, image_path);
    fb_error err;
    bool found = path && fb_input_load(path, &job->image, &err) == FB_OK;
    free(path);
    *size = job->image.size;
    return found ? job->image.data : NULL;
}

static json_t *convert_settings(import_context *job) {
    fb_import_files files = {job->font, read_image, job};
    char *text = NULL;
    fb_error err;
    if (fb_import_settings_with_encoding(job->settings.data, job->settings.size, job->encoding, &files, &text, &err) !=
        FB_OK) {
        fb_cli_error("%s: %s", err.code == FB_BAD_FONT ? job->font_path : job->path, err.message);
        return NULL;
    }
    json_t *result = json_loads(text, 0, NULL);
    fb_free(text);
    if (!result) fb_cli_error("out of memory");
    return result;
}

static const char *suggest_metric_compatible_font(const char *family) {
    if (strcasecmp(family, "Arial") == 0) return " (Liberation Sans has the same widths)";
    if (strcasecmp(family, "Times New Roman") == 0) return " (Liberation Serif has the same widths)";
    return strcasecmp(family, "Courier New") == 0 ? " (Liberation Mono has the same widths)" : "";
}

/* Hiero saves the last selected family even when a font file is used, so the family cannot replace a missing file. */
static bool find_font(import_context *job) {
    json_t *result = convert_settings(job);
    if (!result) return false;
    const json_t *font = json_object_get(result, "font");
    const char *file = fb_json_get_string(font, "file"), *family = fb_json_get_string(font, "family");
    bool bold = json_is_true(json_object_get(font, "bold")), italic = json_is_true(json_object_get(font, "italic"));
    if (file[0]) job->font_path = fb_find_named_file(job->directory, file);
    if (!job->font_path && (!file[0] || strcmp(fb_json_get_string(result, "tool"), "hiero") != 0))
        job->font_path = fb_find_family(job->directory, family, bold, italic);
    if (job->font_path)
        fb_cli_notice("the font is %s", job->font_path);
    else if (file[0])
        fb_cli_error("%s: the font file \"%s\" was not found; give it with --font FILE", job->path, file);
    else
        fb_cli_error("%s: the font \"%s\"%s%s is neither beside it nor installed; give its file with --font FILE%s",
                     job->path, family, bold ? " bold" : "", italic ? " italic" : "",
                     suggest_metric_compatible_font(family));
    json_decref(result);
    return job->font_path != NULL;
}

static bool open_font(import_context *job) {
    fb_error err;
    return fb_input_read(job->font_path, &job->font_file) &&
           fb_cli_check(fb_font_create(job->font_file.data, job->font_file.size, NULL, &job->font, &err), &err);
}

/* Derives a valid `name` parameter from the stem of path. */
static void derive_atlas_name(const char *path, char name[NAME_SIZE]) {
    const char *stem = path + fb_path_get_directory_length(path), *dot = strrchr(stem, '.');
    int length = (int)(dot ? (size_t)(dot - stem) : strlen(stem));
    snprintf(name, NAME_SIZE, "%s%.*s", isalpha((unsigned char)stem[0]) ? "" : "font", length, stem);
    for (char *character = name; *character; character++)
        if (!isalnum((unsigned char)*character) && *character != '-') *character = '_';
}

static void find_icons(const import_context *job, const json_t *icons) {
    for (size_t i = 0; i < json_array_size(icons); i++) {
        json_t *icon = json_array_get(icons, i);
        char *path = fb_find_named_file(job->directory, fb_json_get_string(icon, "image"));
        if (path) json_object_set_new(icon, "image", json_string(path));
        free(path);
    }
}

static bool print_project(const import_context *job, json_t *params) {
    char name[NAME_SIZE];
    derive_atlas_name(job->path, name);
    find_icons(job, json_object_get(params, "icons"));
    json_t *style = json_pack("{ss ss}", "font", job->font_path, "name", name);
    if (!style) return fb_cli_error("the font's path must be UTF-8: %s", job->font_path);
    json_object_update(style, params);
    json_t *project = json_pack("{s{so}}", "styles", name, style);
    char *text = json_dumps(project, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    bool ok = text ? fb_output_print(text) : fb_cli_error("out of memory");
    free(text);
    json_decref(project);
    return ok;
}

static void print_notes(const import_context *job, const json_t *notes) {
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        json_int_t line = json_integer_value(json_object_get(note, "line"));
        if (line)
            fb_cli_line("fontbake: warning: %s:%lld: %s=%s: %s", job->path, line, fb_json_get_string(note, "setting"),
                        fb_json_get_string(note, "value"), fb_json_get_string(note, "message"));
        else
            fb_cli_line("fontbake: warning: %s: %s (by default): %s", job->path, fb_json_get_string(note, "setting"),
                        fb_json_get_string(note, "message"));
    }
}

static bool import_settings(import_context *job, const char *font_path) {
    job->directory = fb_path_get_directory(job->path);
    job->font_path = font_path ? strdup(font_path) : NULL;
    if (!job->directory || (font_path && !job->font_path)) return fb_cli_error("out of memory");
    if (!fb_input_read(job->path, &job->settings) || !(font_path || find_font(job)) || !open_font(job)) return false;
    json_t *result = convert_settings(job);
    print_notes(job, json_object_get(result, "notes"));
    bool ok = result && print_project(job, json_object_get(result, "params"));
    json_decref(result);
    return ok;
}

static int run_import_command(int argc, char **argv) {
    static const struct option options[] = {
        {"font", required_argument, NULL, 'f'}, {"encoding", required_argument, NULL, 'e'}, {0}};
    import_context job = {0};
    const char *font_path = NULL, *argument = NULL;
    for (int option; (option = fb_read_next_option(argc, argv, options, &argument)) != -1;) {
        switch (option) {
        case 'f': font_path = optarg; break;
        case 'e': job.encoding = optarg; break;
        default: return fb_reject_option(option, argument);
        }
    }
    if (argc - optind != 1) return fb_cli_usage_error("import takes one .bmfc or .hiero file");
    job.path = argv[optind];
    bool ok = import_settings(&job, font_path);
    fb_font_destroy(job.font);
    fb_input_release(&job.image);
    fb_input_release(&job.font_file);
    fb_input_release(&job.settings);
    free(job.font_path);
    free(job.directory);
    return ok ? 0 : FB_EXIT_FAILED;
}

static const char help[] =
    "usage: fontbake import FILE [OPTION...]\n"
    "\n"
    "Prints the project file for a BMFont .bmfc or a Hiero .hiero file. Save it in the current directory, because its "
    "paths\n"
    "are relative to that. Warnings name the settings that are not converted.\n"
    "\n"
    "Options:\n"
    "  --font FONT          the font file (default: search beside FILE, then the installed fonts)\n"
    "  --encoding NAME      the encoding of FILE, if it is not UTF-8\n";

const fb_command fb_import_command = {"import", run_import_command,
                                      "convert BMFont or Hiero settings to a project file", help};
