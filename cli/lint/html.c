/* The report of --html: report.html, with the data and report.js appended. report.js describes the data. */
#include "io/diagnostics.h"
#include "io/paths.h"
#include "lint.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define GENERATOR "<meta name=\"generator\" content=\"fontbake lint\">"

enum { UNITS_PER_PIXEL = 8, DIGIT_COUNT = 32 };

static const unsigned char page[] = {
#include <report.html.inc>
};
static const unsigned char script[] = {
#include <report.js.inc>
};

typedef struct atlas_writer {
    fb_message_report *report;
    FILE *out;
    json_t *glyph_numbers; /* Maps the bytes of a font and a glyph index to an index into paths. */
    json_t *paths;
} atlas_writer;

/* "<" is escaped, so that no text can end the script element. */
static int write_escaped(const char *json, size_t size, void *out) {
    for (const char *bracket; (bracket = memchr(json, '<', size)); json = bracket + 1) {
        fwrite(json, 1, (size_t)(bracket - json), out);
        fputs("\\u003c", out);
        size -= (size_t)(bracket - json) + 1;
    }
    return fwrite(json, 1, size, out) == size ? 0 : -1;
}

static bool write_json(FILE *out, const json_t *value) {
    return json_dump_callback(value, write_escaped, out, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(6)) == 0;
}

/* A signed variable-length quantity, as in source maps. */
static void write_vlq(FILE *out, long value) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned long rest = (unsigned long)labs(value) * 2 + (value < 0);
    for (; rest >= DIGIT_COUNT; rest /= DIGIT_COUNT) putc_unlocked(digits[DIGIT_COUNT + rest % DIGIT_COUNT], out);
    putc_unlocked(digits[rest], out);
}

static fb_code get_glyph_number(atlas_writer *self, const fb_message_glyph *glyph, long *number, fb_error *err) {
    const uint32_t key[] = {glyph->font, glyph->index};
    const json_t *known = json_object_getn(self->glyph_numbers, (const char *)key, sizeof key);
    *number = known ? (long)json_integer_value(known) : (long)json_array_size(self->paths);
    if (known) return FB_OK;
    const char *path = NULL;
    fb_code code = fb_message_report_get_path(self->report, glyph->font, glyph->index, &path, err);
    if (code != FB_OK) return code;
    bool ok =
        json_array_append_new(self->paths, glyph->font == FB_ICON_FONT ? json_null() : json_string(path)) == 0 &&
        json_object_setn_new_nocheck(self->glyph_numbers, (const char *)key, sizeof key, json_integer(*number)) == 0;
    return ok ? FB_OK : fb_cli_fail_memory(err);
}

static fb_code write_line(atlas_writer *self, const fb_message *message, const fb_message_line *line, fb_error *err) {
    write_vlq(self->out, lround(line->width * UNITS_PER_PIXEL));
    write_vlq(self->out, line->is_rtl);
    write_vlq(self->out, (long)line->glyph_count);
    long previous_x = 0, number = 0;
    for (size_t i = 0; i < line->glyph_count; i++) {
        const fb_message_glyph *glyph = &message->glyphs[line->first_glyph + i];
        fb_code code = get_glyph_number(self, glyph, &number, err);
        if (code != FB_OK) return code;
        long x = lroundf(glyph->x * UNITS_PER_PIXEL);
        write_vlq(self->out, number);
        write_vlq(self->out, x - previous_x);
        write_vlq(self->out, lroundf(glyph->y * UNITS_PER_PIXEL));
        previous_x = x;
    }
    return FB_OK;
}

static fb_code write_message(atlas_writer *self, const fb_message *message, fb_error *err) {
    json_t *fields = json_pack("[s s f f f f i]", message->id, message->text, message->width, message->height,
                               message->box.width, message->box.height, (int)message->box.max_lines);
    fb_code code = write_json(self->out, fields) ? FB_OK : fb_cli_fail_memory(err);
    json_decref(fields);
    fputs(",\"", self->out);
    for (size_t i = 0; code == FB_OK && i < message->line_count; i++)
        code = write_line(self, message, &message->lines[i], err);
    fputs("\"", self->out);
    return code;
}

fb_code fb_describe_atlas_for_html(const fb_plan *plan, fb_message_report *report, char **json, fb_error *err) {
    size_t size = 0;
    atlas_writer self = {report, open_memstream(json, &size), json_object(), json_array()};
    fb_code code = self.out ? FB_OK : fb_cli_fail_memory(err);
    if (self.out) fputs("{\"messages\":[", self.out);
    for (size_t i = 0; code == FB_OK && i < report->message_count; i++) {
        if (i > 0) fputs(",\n", self.out);
        code = write_message(&self, &report->messages[i], err);
    }
    json_t *font = json_pack("{ss ss ss sf sf sf so}", "label", plan->label, "style", plan->style, "language",
                             plan->language, "size", report->size_px, "lineHeight", report->line_height, "baseline",
                             report->baseline, "paths", self.paths);
    if (code == FB_OK &&
        (fputs("],\"font\":", self.out) < 0 || !write_json(self.out, font) || fputs("}", self.out) < 0))
        code = fb_cli_fail_memory(err);
    if (self.out && fclose(self.out) != 0) code = fb_cli_fail_memory(err);
    json_decref(font);
    json_decref(self.glyph_numbers);
    if (code != FB_OK) {
        free(*json);
        *json = NULL;
    }
    return code;
}

/* Only an earlier report or an empty file is replaced. */
static bool check_output(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return true;
    fb_input existing = {0};
    bool is_replaceable = fb_read_regular_file(AT_FDCWD, path, 0, &existing) &&
                          (existing.size == 0 || memmem(existing.data, existing.size, GENERATOR, strlen(GENERATOR)));
    fb_input_release(&existing);
    fb_error err;
    return fb_cli_check(fb_check_not_input(path, &err), &err) &&
           (is_replaceable ||
            fb_cli_error("cannot replace %s: it is not a report of fontbake lint; choose another --html", path));
}

static bool write_page(const fb_lint *lint, FILE *out) {
    fwrite(page, 1, sizeof page, out);
    fputs("<script id=\"data\" type=\"application/json\">{\"atlases\":[", out);
    const char *separator = "";
    for (size_t i = 0; i < lint->task_count; i++) {
        if (!lint->tasks[i].html_data) continue;
        fputs(separator, out);
        fputs(lint->tasks[i].html_data, out);
        separator = ",";
    }
    fputs("],\"diagnostics\":", out);
    bool ok = write_json(out, lint->diagnostics);
    fputs("}</script>\n<script type=\"module\">\n", out);
    fwrite(script, 1, sizeof script, out);
    return fputs("</script>\n", out) >= 0 && ok;
}

bool fb_write_html_report(const fb_lint *lint, const char *path) {
    if (!check_output(path)) return false;
    char *text = NULL, *directory = fb_path_get_directory(path);
    size_t size = 0;
    FILE *out = directory ? open_memstream(&text, &size) : NULL;
    bool ok = out && write_page(lint, out);
    ok = ((out && fclose(out) == 0 && ok) || fb_cli_error("out of memory")) &&
         (fb_create_directories(directory) || fb_cli_error("cannot create the directory %s: %m", directory)) &&
         fb_output_write(path, text, size);
    free(text);
    free(directory);
    return ok;
}
