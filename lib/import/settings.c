#include "import/settings.h"

#include "base/error.h"
#include "base/names.h"
#include "base/utf8.h"
#include "unicode/unicode.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SETTINGS = 20000, MAX_MAGNITUDE = 1000000 };

static char *trim(char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t')) length--;
    text[length] = '\0';
    return text;
}

bool fb_setting_is_utf8(const fb_setting *setting) {
    const char *text = setting->value;
    uint32_t codepoint = 0;
    for (size_t left = strlen(text), length = 0; left > 0; left -= length, text += length)
        if ((length = fb_utf8_decode(text, left, &codepoint)) == 0) return false;
    return true;
}

static fb_code read_line(fb_settings *settings, char *text, size_t line) {
    fb_error *err = &settings->error;
    text = trim(text);
    if (!text[0] || text[0] == '#') return FB_OK;
    char *equals = strchr(text, '=');
    if (!equals)
        return fb_fail(err, FB_UNREADABLE, "", "line %zu is not key=value, as in a .bmfc or .hiero file: %.40s", line,
                       text);
    if (settings->all.count == MAX_SETTINGS)
        return fb_fail(err, FB_TOO_LARGE, "", "the file has more than %d settings", MAX_SETTINGS);
    *equals = '\0';
    fb_setting setting = {trim(text), trim(equals + 1), line, false};
    return FB_PUSH(&settings->all, setting) ? FB_OK : fb_fail_memory(err);
}

/* Appends the text and a NUL. Without a byte-order mark or an encoding, the bytes are copied unchecked. */
static fb_code decode_text(const void *bytes, size_t size, const char *encoding, fb_buffer *out, fb_error *err) {
    const char *from_bom = fb_get_bom_encoding(bytes, size);
    if (from_bom) encoding = from_bom;
    fb_decode_status status = encoding ? fb_decode_to_utf8(encoding, bytes, size, out) : FB_DECODE_OK;
    if (!encoding) fb_buffer_append(out, bytes, size);
    fb_buffer_append(out, "", 1);
    if (out->failed) return fb_fail_memory(err);
    if (status == FB_DECODE_UNKNOWN_ENCODING)
        return fb_fail(err, FB_INVALID, "", "unknown encoding \"%.60s\"; give a name such as windows-1252 or CP932",
                       encoding);
    if (status == FB_DECODE_OK) return FB_OK;
    return fb_fail(err, FB_UNREADABLE, "", "line %zu is not valid %s",
                   fb_get_text_position((char *)out->data, out->size - 1).line, encoding);
}

fb_code fb_settings_read(const void *bytes, size_t size, const char *encoding, fb_settings *settings) {
    fb_error *err = &settings->error;
    if (size > FB_MAX_SETTINGS_BYTES)
        return fb_fail(err, FB_TOO_LARGE, "", "a settings file may have %u MiB", FB_MAX_SETTINGS_BYTES >> 20);
    fb_buffer decoded = {0};
    fb_code code = decode_text(bytes, size, encoding, &decoded, err);
    settings->text = (char *)decoded.data;
    if (code != FB_OK) return code;
    size = decoded.size - 1;
    if (size >= 4 && memchr(settings->text, 0, 4))
        return fb_fail(err, FB_UNREADABLE, "", "the file is UTF-16 or binary; save it as UTF-8 text");
    /* Hiero's list of characters may hold U+0000, which stands for the box that it always bakes. */
    for (size_t i = 0; i < size; i++)
        if (!settings->text[i]) settings->text[i] = ' ';
    char *next = settings->text + fb_utf8_bom_size(settings->text, size);
    for (size_t line = 1; code == FB_OK && *next; line++) {
        char *text = next, *end = text + strcspn(text, "\r\n");
        next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        code = read_line(settings, text, line);
    }
    settings->end = settings->all.count;
    return code;
}

void fb_settings_release(fb_settings *settings) {
    free(settings->all.items);
    free(settings->text);
}

fb_setting *fb_settings_find(const fb_settings *settings, const char *key) {
    fb_setting *found = NULL;
    for (size_t i = settings->first; i < settings->end && (!found || settings->last_wins); i++)
        if (fb_name_matches(settings->all.items[i].key, key)) found = &settings->all.items[i];
    return found;
}

void fb_settings_reject(fb_settings *settings, const fb_setting *setting, const char *expected) {
    if (settings->error.code == FB_OK)
        fb_error_set(&settings->error, FB_INVALID, "", "line %zu: %.60s=%.60s: expected %s", setting->line,
                     setting->key, setting->value, expected);
}

bool fb_settings_require_utf8(fb_settings *settings, const fb_setting *setting) {
    if (fb_setting_is_utf8(setting)) return true;
    if (settings->error.code == FB_OK)
        fb_error_set(
            &settings->error, FB_UNREADABLE, "",
            "line %zu is not UTF-8, and its %.60s is needed; save the file as UTF-8, or give `fontbake import` "
            "its --encoding, such as windows-1252",
            setting->line, setting->key);
    return false;
}

static const fb_setting *use_setting(fb_settings *settings, const char *key) {
    fb_setting *setting = fb_settings_find(settings, key);
    if (setting) setting->is_used = true;
    return setting;
}

const char *fb_settings_get_text(fb_settings *settings, const char *key, const char *default_value) {
    const fb_setting *setting = use_setting(settings, key);
    return setting && fb_settings_require_utf8(settings, setting) ? setting->value : default_value;
}

static double read_number(fb_settings *settings, const char *key, double default_value, bool is_integer) {
    const fb_setting *setting = use_setting(settings, key);
    if (!setting) return default_value;
    /* BMFont writes the decimal mark of Windows's locale. An integer such as "1,000" stays invalid. */
    char number[32];
    bool fits = snprintf(number, sizeof number, "%s", setting->value) < (int)sizeof number;
    char *comma = strchr(number, ',');
    if (comma && !is_integer) *comma = '.';
    json_t *parsed = fits ? json_loads(number, JSON_DECODE_ANY, NULL) : NULL; /* Unlike strtod, in any locale. */
    double value = json_number_value(parsed);
    bool is_valid = json_is_number(parsed) && fabs(value) <= MAX_MAGNITUDE && (!is_integer || value == floor(value));
    json_decref(parsed);
    if (is_valid) return value;
    fb_settings_reject(settings, setting, is_integer ? "a whole number up to a million" : "a number such as 1.5");
    return default_value;
}

double fb_settings_get_number(fb_settings *settings, const char *key, double default_value) {
    return read_number(settings, key, default_value, false);
}

int fb_settings_get_integer(fb_settings *settings, const char *key, int default_value) {
    return (int)read_number(settings, key, default_value, true);
}

bool fb_settings_get_flag(fb_settings *settings, const char *key, bool default_value) {
    const fb_setting *setting = use_setting(settings, key);
    if (!setting) return default_value;
    if (fb_name_matches(setting->value, "true") || fb_name_matches(setting->value, "1")) return true;
    if (fb_name_matches(setting->value, "false") || fb_name_matches(setting->value, "0")) return false;
    fb_settings_reject(settings, setting, "true, false, 1 or 0");
    return default_value;
}
