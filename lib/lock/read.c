/* Reads a lock, as an editor or a merge may have left it: in any order, with a BOM, CRLF and blank lines. */
#include "base/error.h"
#include "base/utf8.h"
#include "lock/lock.h"

#include <stdlib.h>

enum { MAX_TOKENS = 9, MAX_LINE_HEIGHT_PX = 2 * FB_MAX_PAGE_SIDE, UNSET = -1 };

#define WHITESPACE " \t\r"
#define DIGITS "0123456789"
#define NAME_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyz_"
#define SUGGESTION "restore the lock, or repack without it (build --repack)"

typedef struct line {
    size_t number, token_count;
    char *tokens[MAX_TOKENS + 1]; /* The first is its kind. */
} line;

static bool read_integer(const char *token, int32_t min, int32_t max, int32_t *value) {
    size_t length = strspn(token, DIGITS);
    if (length == 0 || length > 9 || token[length]) return false;
    *value = (int32_t)strtol(token, NULL, 10);
    return *value >= min && *value <= max;
}

/* Does not use strtod, which depends on the locale. */
static bool read_size(char *token, int32_t *size) {
    const char *fraction = "";
    char *point = strchr(token, '.');
    if (point) *point = 0, fraction = point + 1;
    int32_t integer_part = 0;
    if (!read_integer(token, 0, FB_MAX_SIZE_PX, &integer_part) || fraction[strspn(fraction, DIGITS)]) return false;
    double fraction_value = 0;
    for (size_t i = strlen(fraction); i-- > 0;) fraction_value = (fraction_value + (fraction[i] - '0')) / 10;
    *size = fb_encode_lock_size(integer_part + fraction_value);
    return true;
}

static bool read_checksum(const char *token, uint32_t *checksum) {
    *checksum = (uint32_t)strtoul(token, NULL, 16);
    return strspn(token, DIGITS "abcdefABCDEF") == 8 && !token[8];
}

/* Removes the prefix "STYLE/" from *token, and returns STYLE, or "" if there is no such prefix. */
static const char *split_style(char **token) {
    char *style = *token;
    size_t length = strspn(style, NAME_CHARACTERS);
    if (style[length] != '/') return "";
    style[length] = 0;
    *token += length + 1;
    return style;
}

/* Each reader takes the tokens after the keyword, and returns false if they are invalid. The arrays have capacity for
 * one more item. */
static bool read_glyph(fb_lock *lock, char *const *tokens) {
    fb_lock_glyph glyph = {.name = tokens[0]};
    bool valid = read_size(tokens[1], &glyph.size) && read_integer(tokens[2], 0, FB_LOCK_MAX_PAGES - 1, &glyph.page) &&
                 read_integer(tokens[3], 0, FB_MAX_PAGE_SIDE, &glyph.x) &&
                 read_integer(tokens[4], 0, FB_MAX_PAGE_SIDE, &glyph.y) &&
                 read_integer(tokens[5], 1, FB_MAX_PAGE_SIDE, &glyph.width) &&
                 read_integer(tokens[6], 1, FB_MAX_PAGE_SIDE, &glyph.height) &&
                 read_checksum(tokens[7], &glyph.checksum);
    if (valid) lock->glyphs.items[lock->glyphs.count++] = glyph;
    return valid;
}

static bool read_code(fb_lock *lock, char *const *tokens) {
    if (strncmp(tokens[0], "U+", 2) != 0) return false;
    const char *digits = tokens[0] + 2;
    size_t length = strspn(digits, DIGITS "abcdefABCDEF");
    if (length < 4 || length > 6 || digits[length]) return false;
    char *meaning = tokens[1];
    const char *style = split_style(&meaning);
    lock->codes.items[lock->codes.count++] = (fb_lock_code){style, meaning, (uint32_t)strtoul(digits, NULL, 16)};
    const char *end = meaning + strspn(meaning, DIGITS "noe:,-");
    if (*end == '.') end += 1 + strspn(end + 1, NAME_CHARACTERS);
    return *end == 0;
}

static bool read_line_metrics(fb_lock *lock, char *const *tokens) {
    fb_lock_line_metrics *metrics = &lock->line_metrics.items[lock->line_metrics.count++];
    char *size = tokens[0];
    metrics->style = split_style(&size);
    return read_size(size, &metrics->size) && read_integer(tokens[1], 1, MAX_LINE_HEIGHT_PX, &metrics->line_height) &&
           read_integer(tokens[2], 0, MAX_LINE_HEIGHT_PX, &metrics->base);
}

/* A merge of two locks can have two `page` lines. The larger sides apply. */
static bool read_page(fb_lock *lock, char *const *tokens) {
    int32_t width = 0, height = 0;
    if (!read_integer(tokens[0], 1, FB_MAX_PAGE_SIDE, &width) || !read_integer(tokens[1], 1, FB_MAX_PAGE_SIDE, &height))
        return false;
    lock->page_width = FB_MAX(lock->page_width, width);
    lock->page_height = FB_MAX(lock->page_height, height);
    return true;
}

static bool read_setting(const char *token, int32_t *setting) {
    int32_t previous = *setting;
    return read_integer(token, 0, UINT8_MAX, setting) && (previous == UNSET || previous == *setting);
}

static bool read_mipmaps(fb_lock *lock, char *const *tokens) { return read_setting(tokens[0], &lock->mipmaps); }
static bool read_spacing(fb_lock *lock, char *const *tokens) { return read_setting(tokens[0], &lock->spacing); }

static bool read_type(fb_lock *lock, char *const *tokens) {
    if (lock->type && strcmp(lock->type, tokens[0]) != 0) return false;
    lock->type = tokens[0];
    return tokens[0][strspn(tokens[0], "abcdefghijklmnopqrstuvwxyz")] == 0;
}

static const struct kind {
    const char *name;
    size_t token_count; /* After the name. */
    bool (*read)(fb_lock *lock, char *const *tokens);
    const char *syntax;
} kinds[] = {
    {"code", 2, read_code, "U+NUMBER MEANING"},
    {"glyph", 8, read_glyph, "NAME SIZE PAGE X Y WIDTH HEIGHT CHECKSUM"},
    {"line", 3, read_line_metrics, "SIZE HEIGHT BASE"},
    {"mipmaps", 1, read_mipmaps, "LEVELS, once"},
    {"page", 2, read_page, "WIDTH HEIGHT"},
    {"spacing", 1, read_spacing, "TEXELS, once"},
    {"type", 1, read_type, "NAME, once"},
};

static fb_code read_version(const line *first, fb_error *err) {
    int32_t version = 0;
    if (first->token_count != 3 || strcmp(first->tokens[0], "fontbake") != 0 || strcmp(first->tokens[1], "lock") != 0 ||
        !read_integer(first->tokens[2], 1, INT32_MAX, &version))
        return fb_fail(
            err, FB_INVALID, "/lock",
            "the file is not a lock: it does not start with \"fontbake lock %d\"; give the NAME.lock of a stable bake",
            FB_LOCK_VERSION);
    if (version <= FB_LOCK_VERSION) return FB_OK;
    return fb_fail(err, FB_INVALID, "/lock", "the lock has version %d, and this fontbake reads up to %d; upgrade it",
                   version, FB_LOCK_VERSION);
}

static fb_code read_entry(fb_lock *lock, const line *entry, fb_error *err) {
    if (!FB_RESERVE(&lock->glyphs, lock->glyphs.count + 1) || !FB_RESERVE(&lock->codes, lock->codes.count + 1) ||
        !FB_RESERVE(&lock->line_metrics, lock->line_metrics.count + 1))
        return fb_fail_memory(err);
    for (const struct kind *kind = kinds; kind < kinds + FB_COUNT_OF(kinds); kind++) {
        if (strcmp(entry->tokens[0], kind->name) != 0) continue;
        if (entry->token_count == 1 + kind->token_count && kind->read(lock, entry->tokens + 1)) return FB_OK;
        return fb_fail(err, FB_INVALID, "/lock", "line %zu of the lock is malformed: expected %s %s; " SUGGESTION,
                       entry->number, kind->name, kind->syntax);
    }
    return fb_fail(err, FB_INVALID, "/lock", "line %zu of the lock is malformed, or from a newer fontbake; " SUGGESTION,
                   entry->number);
}

static line split_line(char *text, size_t number) {
    line result = {.number = number};
    char *rest = NULL;
    for (char *token = strtok_r(text, WHITESPACE, &rest); token && result.token_count <= MAX_TOKENS;
         token = strtok_r(NULL, WHITESPACE, &rest))
        result.tokens[result.token_count++] = token;
    return result;
}

static fb_code read_lines(fb_lock *lock, char *text, fb_error *err) {
    bool started = false;
    fb_code code = FB_OK;
    for (size_t number = 1; text && code == FB_OK; number++) {
        line next = split_line(strsep(&text, "\n"), number);
        if (next.token_count == 0) continue;
        if (strspn(next.tokens[0], "<=>|") >= 7)
            return fb_fail(err, FB_INVALID, "/lock",
                           "line %zu of the lock marks a merge conflict; delete the marks and keep the lines of both "
                           "sides, or take one side's lock",
                           number);
        code = started ? read_entry(lock, &next, err) : read_version(&next, err);
        started = true;
    }
    return started ? code : read_version(&(line){0}, err);
}

fb_code fb_lock_read(const void *text, size_t size, fb_lock *lock, fb_error *err) {
    *lock = (fb_lock){.text = fb_allocate(size + 1, 1), .spacing = UNSET, .mipmaps = UNSET};
    if (!lock->text) return fb_fail_memory(err);
    if (size > 0) memcpy(lock->text, text, size);
    if (strlen(lock->text) < size)
        return fb_fail(err, FB_INVALID, "/lock",
                       "the lock is not UTF-8 text; give the NAME.lock of a stable bake, as it was written");
    fb_code code = read_lines(lock, lock->text + fb_utf8_bom_size(lock->text, size), err);
    const char *missing_line = lock->mipmaps == UNSET   ? "mipmaps"
                               : lock->page_width == 0  ? "page"
                               : lock->spacing == UNSET ? "spacing"
                               : !lock->type            ? "type"
                                                        : NULL;
    if (code != FB_OK || !missing_line) return code;
    return fb_fail(err, FB_INVALID, "/lock", "the lock has no line \"%s\", and may be truncated; " SUGGESTION,
                   missing_line);
}

void fb_lock_release(fb_lock *lock) {
    free(lock->text);
    free(lock->glyphs.items);
    free(lock->codes.items);
    free(lock->line_metrics.items);
}
