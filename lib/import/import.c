/* Detects which tool saved a file, runs its converter, and checks the result. */
#include "import/import.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct tool {
    const char *name, *identifying_keys[3];
    void (*convert)(fb_import *import);
} tools[] = {
    {"bmfont", {"fileVersion", "fontName", "fontSize"}, fb_import_bmfont},
    {"hiero", {"font.size", "font.name", "glyph.text"}, fb_import_hiero},
};

static const struct tool *detect_tool(const fb_settings *settings) {
    for (const struct tool *tool = tools; tool < tools + FB_COUNT_OF(tools); tool++)
        for (size_t i = 0; i < FB_COUNT_OF(tool->identifying_keys); i++)
            if (fb_settings_find(settings, tool->identifying_keys[i])) return tool;
    return NULL;
}

static void note_unused_settings(fb_import *import) {
    for (size_t i = 0; i < import->settings.all.count; i++)
        if (!import->settings.all.items[i].is_used)
            fb_import_add_note_at(import, &import->settings.all.items[i],
                                  "left out, as it is unknown or is given twice");
}

static fb_code check_params(const fb_import *import, fb_error *err) {
    fb_params *params = NULL;
    fb_error cause = {0};
    fb_code code = fb_import_parse(import->params, &params, &cause);
    fb_params_destroy(params);
    if (code == FB_OK) return FB_OK;
    return fb_fail(err, code, cause.field, "these settings cannot be baked: %s: %s", cause.field, cause.message);
}

static fb_code convert_settings(fb_import *import, char **json) {
    fb_error *err = &import->settings.error;
    const struct tool *tool = detect_tool(&import->settings);
    if (!tool) return fb_fail(err, FB_UNREADABLE, "", "the file has neither BMFont's fontSize nor Hiero's font.size");
    tool->convert(import);
    note_unused_settings(import);
    if (err->code != FB_OK || check_params(import, err) != FB_OK) return err->code;
    if (json_array_size(import->icons) > 0) fb_import_set(import, "icons", json_incref(import->icons));
    if (err->code != FB_OK) return err->code;
    json_t *result = json_pack("{ss sO sO sO}", "tool", tool->name, "font", import->font, "params", import->params,
                               "notes", import->notes);
    return fb_json_finish(result, JSON_INDENT(2) | JSON_REAL_PRECISION(6), json, err);
}

fb_code fb_import_settings(const void *bytes, size_t size, const fb_import_files *files, char **json, fb_error *err) {
    return fb_import_settings_with_encoding(bytes, size, NULL, files, json, err);
}

fb_code fb_import_settings_with_encoding(const void *bytes, size_t size, const char *encoding,
                                         const fb_import_files *files, char **json, fb_error *err) {
    fb_import import = {.params = json_object(), .notes = json_array(), .icons = json_array()};
    if (files) import.files = *files;
    fb_code code = fb_settings_read(bytes, size, encoding, &import.settings);
    if (code == FB_OK) code = convert_settings(&import, json);
    if (code != FB_OK && err) *err = import.settings.error;
    json_decref(import.params);
    json_decref(import.font);
    json_decref(import.notes);
    json_decref(import.icons);
    fb_settings_release(&import.settings);
    return code;
}
