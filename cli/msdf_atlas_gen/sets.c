/* msdf-atlas-gen's character and glyph sets. The library reads the syntax of characters, but opens no files and lists
 * glyphs in another way, so @include and glyph sets are resolved here. */
#include "io/files.h"
#include "msdf_atlas_gen/dropin.h"

#include "io/paths.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define SPACES " \t\r\n"
#define INCLUDE "@include"

enum { MAX_FILES = 1000, MAX_GLYPH_INDEX = 65535, FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff };

typedef struct set_reader {
    bool by_index;
    FILE *out;              /* The text of `spec` or `glyphs`. */
    char *paths[MAX_FILES]; /* The files to read, each once, so that an include cycle terminates. */
    size_t path_count;
} set_reader;

static size_t get_line_number(const char *text, const char *position) {
    size_t line = 1;
    for (; text < position; text++) line += *text == '\n';
    return line;
}

/* Takes ownership of path. */
static bool enqueue_path(set_reader *self, char *path) {
    if (!path) return fb_cli_error("out of memory");
    bool known = false;
    for (size_t i = 0; i < self->path_count; i++) known |= strcmp(self->paths[i], path) == 0;
    if (!known && self->path_count < MAX_FILES) {
        self->paths[self->path_count++] = path;
        return true;
    }
    free(path);
    return known ||
           fb_cli_error("%s includes more than %d files; do they include each other?", self->paths[0], MAX_FILES);
}

/* Just past the quoted text that starts here, or the end if it is not closed. */
static char *skip_quoted(char *cursor) {
    char quote = *cursor++;
    while (*cursor && *cursor != quote) cursor += cursor[0] == '\\' && cursor[1] ? 2 : 1;
    return cursor + (*cursor != '\0');
}

/* An included file is found beside the one that names it. */
static char *resolve_include_path(const char *parent, const char *name, int length) {
    char *directory = strndup(parent, fb_path_get_directory_length(parent)), *written = strndup(name, (size_t)length);
    char *path = directory && written ? fb_path_resolve(directory, written) : NULL;
    free(directory);
    free(written);
    return path;
}

/* Queues the included files, and blanks their directives, so that the rest keeps its lines and columns. */
static bool extract_includes(set_reader *self, const char *path, char *text) {
    for (char *cursor = text; *(cursor += strcspn(cursor, "\"'@"));) {
        if (strncmp(cursor, INCLUDE, strlen(INCLUDE)) != 0) {
            cursor = *cursor == '@' ? cursor + 1 : skip_quoted(cursor);
            continue;
        }
        char *quote = cursor + strlen(INCLUDE) + strspn(cursor + strlen(INCLUDE), SPACES);
        char *end = *quote == '"' ? strchr(quote + 1, '"') : NULL;
        if (!end)
            return fb_cli_error("%s: at line %zu: expected @include \"FILE\"", path, get_line_number(text, cursor));
        if (!enqueue_path(self, resolve_include_path(path, quote + 1, (int)(end - quote - 1)))) return false;
        for (; cursor <= end; cursor++) *cursor = *cursor == '\n' ? '\n' : ' ';
    }
    return true;
}

/* The readers step the cursor past what they read, and the spaces after it. */
static bool read_index(const char **cursor, unsigned long *index) {
    const char *start = *cursor;
    if (!isdigit((unsigned char)*start)) return false;
    char *end = NULL;
    *index = strtoul(start, &end, tolower((unsigned char)start[1]) == 'x' ? 16 : 10);
    *cursor = end + strspn(end, SPACES);
    return !isalnum((unsigned char)*end) && *index <= MAX_GLYPH_INDEX;
}

static bool read_delimiter(const char **cursor, const char *delimiters) {
    if (strspn(*cursor, delimiters) == 0) return false;
    *cursor += 1 + strspn(*cursor + 1, SPACES);
    return true;
}

static bool read_item(const char **cursor, unsigned long *first, unsigned long *last) {
    bool is_range = read_delimiter(cursor, "["), ok = read_index(cursor, first);
    *last = *first;
    if (is_range) ok = ok && read_delimiter(cursor, ",;") && read_index(cursor, last) && read_delimiter(cursor, "]");
    return ok && *first <= *last;
}

/* Scripts list every number up to 65535. To msdf-atlas-gen surrogates are merely missing, while the library rejects
 * them. */
static void blank_surrogates(const char *source, char *text) {
    unsigned long count = 0;
    for (char *cursor = text; *(cursor += strspn(cursor, ",;" SPACES));) {
        const char *end = cursor;
        unsigned long first = 0, last = 0;
        if (*cursor == '"' || *cursor == '\'') {
            cursor = skip_quoted(cursor);
        } else if (read_item(&end, &first, &last) && first >= FIRST_SURROGATE && last <= LAST_SURROGATE) {
            count += last - first + 1;
            for (; cursor < end; cursor++) *cursor = *cursor == '\n' ? '\n' : ' ';
        } else if (*cursor == '[') {
            while (*cursor && *cursor != ']') cursor = *cursor == '\'' ? skip_quoted(cursor) : cursor + 1;
        } else {
            cursor += 1 + strcspn(cursor + 1, "\"'[,;" SPACES);
        }
    }
    if (count > 0)
        fb_cli_notice("%s: %lu of its numbers are UTF-16 surrogates, not characters, and are left out", source, count);
}

static bool add_glyphs(set_reader *self, const char *source, const char *text) {
    for (const char *cursor = text; *(cursor += strspn(cursor, ",;" SPACES));) {
        const char *start = cursor;
        unsigned long first = 0, last = 0;
        if (!read_item(&cursor, &first, &last))
            return fb_cli_error("%s: at line %zu (%.*s): expected a glyph index up to %d, such as 65 or 0x41, or a "
                                "rising range such as [3, 10]",
                                source, get_line_number(text, start), (int)MIN(strcspn(start, "\r\n"), 12), start,
                                MAX_GLYPH_INDEX);
        fprintf(self->out, "%lu-%lu,", first, last);
    }
    return true;
}

/* Each text is checked alone, so that an error names its file and its own line. */
static bool add_characters(set_reader *self, const char *source, const char *text) {
    json_t *object = json_pack("{s{ss}}", "charset", "spec", text);
    char *json = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    if (!json) return fb_cli_error("%s is not UTF-8", source);
    fb_params *params = NULL;
    fb_error err;
    bool ok =
        fb_params_parse(json, strlen(json), &params, &err) == FB_OK || fb_cli_error("%s: %s", source, err.message);
    fb_params_destroy(params);
    free(json);
    fprintf(self->out, "%s\n", text);
    return ok;
}

static bool add_text(set_reader *self, const char *source, const char *text) {
    if (self->by_index) return add_glyphs(self, source, text);
    char *copy = strdup(text);
    if (!copy) return fb_cli_error("out of memory");
    blank_surrogates(source, copy);
    bool ok = add_characters(self, source, copy);
    free(copy);
    return ok;
}

static bool add_file(set_reader *self, const char *path) {
    fb_input file = {0};
    bool ok = fb_input_read(path, &file);
    char *text = ok ? strndup(file.data, file.size) : NULL;
    if (text) {
        char *start = text + fb_utf8_bom_size(text, strlen(text));
        ok = (strlen(text) == file.size || fb_cli_error("%s is not UTF-8; UTF-16 must be saved again", path)) &&
             extract_includes(self, path, start) && add_text(self, path, start);
    } else if (ok) {
        ok = fb_cli_error("out of memory");
    }
    free(text);
    fb_input_release(&file);
    return ok;
}

static bool add_files(set_reader *self, const char *first) {
    bool ok = enqueue_path(self, strdup(first));
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses the paths in add_file; the next loop frees them all. */
    for (size_t i = 0; ok && i < self->path_count; i++) ok = add_file(self, self->paths[i]);
    for (size_t i = 0; i < self->path_count; i++) free(self->paths[i]);
    return ok;
}

static json_t *check_allocation(json_t *charset) {
    if (!charset) fb_cli_error("out of memory");
    return charset;
}

json_t *fb_dropin_create_charset(const fb_dropin *dropin) {
    const fb_flag_value *given = &dropin->given[FB_OPTION_SET];
    if (!given->flag) return check_allocation(json_string("ascii"));
    if (fb_dropin_has_flag(dropin, "-allglyphs")) return check_allocation(json_pack("{ss}", "glyphs", "all"));
    char *text = NULL;
    size_t size = 0;
    set_reader self = {.by_index = fb_dropin_is_by_index(dropin), .out = open_memstream(&text, &size)};
    if (!self.out) return check_allocation(NULL);
    bool in_file = fb_dropin_has_flag(dropin, "-charset") || fb_dropin_has_flag(dropin, "-glyphset");
    bool ok = in_file ? add_files(&self, given->text) : add_text(&self, given->flag, given->text);
    bool is_complete = !ferror(self.out);
    is_complete = fclose(self.out) == 0 && is_complete;
    json_t *charset =
        ok ? check_allocation(is_complete ? json_pack("{ss}", self.by_index ? "glyphs" : "spec", text) : NULL) : NULL;
    free(text);
    return charset;
}
