/* Writes a bake under the names that msdf-atlas-gen's flags give. All files are written to temporary paths before any
 * is replaced. */
#include "msdf_atlas_gen/page.h"

#include "io/input_registry.h"
#include "platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Errors of the stream are left to the caller. */
typedef bool write_fn(const fb_dropin *dropin, const fb_dropin_page *page, FILE *out);

typedef struct output {
    const fb_flag_value *given;
    write_fn *write;
    char *target_path, *temporary_path; /* NULL for a device or a pipe, which is written in place. */
    fb_file_identity identity;          /* Of the temporary file. */
} output;

/* As many digits as the library writes. */
#define JSON_STYLE (JSON_COMPACT | JSON_REAL_PRECISION(15))

static bool write_image(const fb_dropin *dropin, const fb_dropin_page *page, FILE *out) {
    return fb_dropin_write_image(dropin, &page->texels, out);
}

static bool write_csv(const fb_dropin *dropin, const fb_dropin_page *page, FILE *out) {
    fb_layout_write_csv(page->layout, out);
    return true;
}

static bool write_json(const fb_dropin *dropin, const fb_dropin_page *page, FILE *out) {
    char *json = json_dumps(page->layout, JSON_STYLE);
    if (!json) return fb_cli_error("out of memory");
    fprintf(out, "%s\n", json);
    free(json);
    return true;
}

static bool encode_image(const fb_dropin *dropin, const fb_dropin_page *page, char **data, size_t *size) {
    FILE *out = open_memstream(data, size);
    if (!out) return fb_cli_error("out of memory");
    bool ok = write_image(dropin, page, out), is_complete = !ferror(out);
    return ((fclose(out) == 0 && is_complete) || fb_cli_error("out of memory")) && ok;
}

static bool write_arfont(const fb_dropin *dropin, const fb_dropin_page *page, FILE *out) {
    char *json = json_dumps(page->layout, JSON_STYLE), *encoded = NULL;
    if (!json) return fb_cli_error("out of memory");
    fb_arfont_image image = {.encoding = fb_dropin_get_arfont_encoding(dropin), .channels = page->texels.channels};
    bool ok = encode_image(dropin, page, &encoded, &image.size);
    image.data = encoded;
    uint8_t *arfont = NULL;
    size_t size = 0;
    fb_error err;
    ok = ok && fb_cli_check(fb_arfont_create(json, strlen(json), &image, 1, &arfont, &size, &err), &err);
    if (ok) fwrite(arfont, 1, size, out);
    fb_free(arfont);
    free(encoded);
    free(json);
    return ok;
}

/* A link is followed, not replaced. */
static FILE *open_output(output *self) {
    const char *path = self->given->text;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) return fopen(path, "wb");
    self->target_path = exists ? fb_platform_get_real_path(path) : strdup(path);
    char *temporary_path = NULL;
    if (!self->target_path ||
        asprintf(&temporary_path, "%s.%d.part", self->target_path, fb_platform_get_process_id()) < 0)
        return NULL;
    self->temporary_path = temporary_path;
    return fopen(temporary_path, "wb");
}

static bool write_temporary_file(output *self, const fb_dropin *dropin, const fb_dropin_page *page) {
    FILE *out = open_output(self);
    bool is_written = !out || self->write(dropin, page, out);
    bool ok = out && !ferror(out) &&
              (!self->temporary_path || fb_platform_get_file_identity(self->temporary_path, &self->identity));
    return ((out && fclose(out) == 0 && ok) || fb_cli_error("cannot write %s: %m", self->given->text)) && is_written;
}

/* However two paths to one file are spelled, they share a temporary file. */
static bool check_distinct(const output *first, const output *last) {
    for (const output *other = first; last->temporary_path && other < last; other++)
        if (other->temporary_path && memcmp(&other->identity, &last->identity, sizeof last->identity) == 0)
            return fb_cli_error("%s and %s name one file, %s", other->given->flag, last->given->flag,
                                last->given->text);
    return true;
}

/* A device, such as a terminal, may be both read and written. */
static bool check_not_input(const char *path) {
    struct stat status;
    fb_error err;
    return stat(path, &status) != 0 || !S_ISREG(status.st_mode) || fb_cli_check(fb_check_not_input(path, &err), &err);
}

bool fb_dropin_write(const fb_dropin *dropin, const fb_dropin_page *page) {
    output outputs[] = {
        {&dropin->given[FB_OPTION_IMAGE], .write = write_image},
        {&dropin->given[FB_OPTION_CSV], .write = write_csv},
        {&dropin->given[FB_OPTION_JSON], .write = write_json},
        {&dropin->given[FB_OPTION_ARFONT], .write = write_arfont},
    };
    const output *end = outputs + sizeof outputs / sizeof *outputs;
    bool ok = true;
    for (output *each = outputs; ok && each < end; each++)
        if (each->given->flag) ok = check_not_input(each->given->text);
    for (output *each = outputs; ok && each < end; each++)
        if (each->given->flag) ok = write_temporary_file(each, dropin, page) && check_distinct(outputs, each);
    for (output *each = outputs; each < end; each++) {
        if (ok && each->temporary_path && rename(each->temporary_path, each->target_path) != 0)
            ok = fb_cli_error("cannot write %s: %m", each->given->text);
        if (!ok && each->temporary_path) unlink(each->temporary_path);
        free(each->temporary_path);
        free(each->target_path);
    }
    return ok;
}
