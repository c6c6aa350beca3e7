/* The functions with which the converters build their result: parameters, notes and the font. */
#include "base/error.h"
#include "import/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SYNTHETIC_SLANT_DEGREES = 12 };

static void check_memory(fb_import *import, int jansson_result) {
    if (jansson_result != 0) fb_error_set(&import->settings.error, FB_NO_MEMORY, "", "out of memory");
}

void fb_import_set(fb_import *import, const char *parameter, json_t *value) {
    check_memory(import, json_object_set_new(import->params, parameter, value));
}

void fb_import_append(fb_import *import, json_t *list, json_t *value) {
    check_memory(import, json_array_append_new(list, value));
}

void fb_import_add_note_at(fb_import *import, const fb_setting *setting, const char *message) {
    char key[80], value[160];
    snprintf(key, sizeof key, "%s", setting->key);
    snprintf(value, sizeof value, "%s", setting->value);
    fb_utf8_make_printable(key);
    fb_utf8_make_printable(value);
    json_t *line = setting->line ? json_integer((json_int_t)setting->line) : json_null();
    fb_import_append(import, import->notes,
                     json_pack("{ss ss so ss}", "setting", key, "value", value, "line", line, "message", message));
}

void fb_import_add_note(fb_import *import, const char *key, const char *message) {
    const fb_setting *setting = fb_settings_find(&import->settings, key);
    fb_import_add_note_at(import, setting ? setting : &(fb_setting){.key = key, .value = ""}, message);
}

json_t *fb_import_convert_path(const char *path, size_t length) {
    char *copy = calloc(length + 1, 1);
    if (!copy) return NULL;
    for (size_t i = 0; i < length; i++) copy[i] = (char)(path[i] == '\\' ? '/' : path[i]);
    json_t *text = json_string(copy);
    free(copy);
    return text;
}

const char *fb_import_get_font_setting(fb_import *import, const char *key, const char *default_value) {
    fb_setting *setting = fb_settings_find(&import->settings, key);
    if (!setting || !import->files.font || fb_setting_is_utf8(setting))
        return fb_settings_get_text(&import->settings, key, default_value);
    setting->is_used = true;
    fb_import_add_note_at(import, setting, "ignored, as it is not UTF-8; if the font is a collection, check `face`");
    return "";
}

void fb_import_select_font(fb_import *import, const char *family, const char *file, bool bold, bool italic) {
    import->font =
        json_pack("{ss so sb sb}", "family", family, "file",
                  file[0] ? fb_import_convert_path(file, strlen(file)) : json_null(), "bold", bold, "italic", italic);
    if (!import->files.font) return;
    fb_font_match(import->files.font, family, bold, italic, &import->face);
    fb_error err = {0};
    if (fb_font_read_traits(import->files.font, import->face, &import->traits, &err) != FB_OK)
        import->settings.error = err;
    else
        import->has_line_metrics = !import->traits.is_bitmap_font;
    if (import->traits.is_in_collection) fb_import_set(import, "face", json_integer(import->face));
}

void fb_import_synthesize_style(fb_import *import, const char *bold_key, const char *italic_key, double embolden_px) {
    if (!import->files.font) return;
    if (fb_settings_get_flag(&import->settings, bold_key, false) && !import->traits.is_bold) {
        fb_import_set(import, "embolden", fb_json_number(embolden_px));
        fb_import_add_note(import, bold_key, "the font is not bold, so `embolden` makes it so; widths may differ");
    }
    if (fb_settings_get_flag(&import->settings, italic_key, false) && !import->traits.is_italic) {
        fb_import_set(import, "slant", json_integer(SYNTHETIC_SLANT_DEGREES));
        fb_import_add_note(import, italic_key, "the font is not italic, so `slant` makes it so; the angle may differ");
    }
}

void fb_import_set_padding(fb_import *import, const int padding[4]) {
    if (padding[0] != padding[1] || padding[0] != padding[2] || padding[0] != padding[3])
        fb_import_set(import, "padding", json_pack("[iiii]", padding[0], padding[1], padding[2], padding[3]));
    else if (padding[0] != 0)
        fb_import_set(import, "padding", json_integer(padding[0]));
}

void fb_import_set_tracking(fb_import *import, double tracking_px) {
    if (tracking_px != 0) fb_import_set(import, "tracking", fb_json_number(tracking_px));
}

fb_code fb_import_parse(const json_t *params, fb_params **out, fb_error *err) {
    char *text = json_dumps(params, JSON_COMPACT);
    fb_code code = text ? fb_params_parse(text, strlen(text), out, err) : fb_fail_memory(err);
    free(text);
    return code;
}
