/* BMFont's icons. BMFont positions an icon from the top of the line and adds to its width, whereas `icons` centres it
 * on the capitals and takes the full advance. So each icon's default position is measured, and the offset is computed
 * from that. */
#include "base/error.h"
#include "base/names.h"
#include "import/import.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CODE, RIGHT, DOWN, MORE_ADVANCE, NUMBER_COUNT, MAX_NUMBER = 0x10ffff, MAX_ICONS = 4096 };

/* The value is "path",code,right,down,advance, and may end after the code. Returns the path, or NULL. */
static json_t *read_icon(const char *value, int numbers[NUMBER_COUNT]) {
    const char *quote = value[0] == '"' ? strchr(value + 1, '"') : NULL;
    if (!quote || quote[1] != ',') return NULL;
    const char *next = quote + 1;
    for (size_t i = 0; i < NUMBER_COUNT && *next == ','; i++) {
        char *end = NULL;
        long number = strtol(next + 1, &end, 10);
        if (end == next + 1 || number < -MAX_NUMBER || number > MAX_NUMBER) return NULL;
        numbers[i] = (int)number;
        next = end + strspn(end, " \t");
    }
    return *next ? NULL : fb_import_convert_path(value + 1, (size_t)(quote - value - 1));
}

/* The parameters so far, with this icon alone. */
static fb_code parse_icon_params(const fb_import *import, int code, const char *image_id, fb_params **params,
                                 fb_error *err) {
    json_t *icon_params = fb_json_put(json_copy(import->params), "charset", json_object());
    icon_params = fb_json_put(icon_params, "icons", json_pack("[{ss si}]", "image", image_id, "code", code));
    fb_code result = icon_params ? fb_import_parse(icon_params, params, err) : fb_fail_memory(err);
    json_decref(icon_params);
    return result;
}

static fb_code compute_icon_placement(const fb_import *import, fb_params *icon_params, fb_input_data image,
                                      const int numbers[NUMBER_COUNT], json_t **icon, fb_error *err) {
    fb_input_data inputs[] = {fb_font_input(import->files.font), image};
    fb_atlas *atlas = NULL;
    fb_code code = fb_params_set_font(icon_params, inputs[0].id, err);
    if (code == FB_OK) code = fb_measure_inputs(icon_params, inputs, 2, NULL, &atlas, err);
    if (code != FB_OK) return code;
    const fb_baked_size *size = fb_atlas_size(atlas, 0);
    const fb_baked_glyph *glyph = fb_atlas_glyph(atlas, 0, 0);
    int from_line_top = (int)lround(size->ascender * size->pixels) - glyph->top;
    *icon = fb_json_put(*icon, "offset", json_pack("[ii]", numbers[RIGHT], numbers[DOWN] - from_line_top));
    *icon = fb_json_put(*icon, "advance", fb_json_number(round(glyph->advance * size->pixels) + numbers[MORE_ADVANCE]));
    fb_atlas_destroy(atlas);
    return FB_OK;
}

static void convert_icon(fb_import *import, const fb_setting *setting, json_t *path, const int numbers[NUMBER_COUNT]) {
    const fb_import_files *files = &import->files;
    char id[FB_HASH_SIZE];
    fb_input_data image = {.id = id};
    if (files->font && files->image) image.data = files->image(files->user, json_string_value(path), &image.size);
    fb_hash(image.data ? image.data : "", image.data ? image.size : 0, id);
    json_t *icon = json_pack("{sO so}", "image", path, "code", json_sprintf("%04X", (unsigned)numbers[CODE]));
    fb_params *icon_params = NULL;
    fb_error err = {0};
    fb_code code = parse_icon_params(import, numbers[CODE], id, &icon_params, &err);
    if (code == FB_OK && image.data) code = compute_icon_placement(import, icon_params, image, numbers, &icon, &err);
    fb_params_destroy(icon_params);
    if (code != FB_OK) {
        fb_error note = {0};
        fb_error_set(&note, code, "", "left out: %s", err.message);
        fb_import_add_note_at(import, setting, note.message);
        json_decref(icon);
        return;
    }
    if (!image.data)
        fb_import_add_note_at(import, setting, "the image was not at hand, so its offsets and advance are left out");
    fb_import_append(import, import->icons, icon);
}

void fb_import_bmfont_icons(fb_import *import) {
    fb_settings *settings = &import->settings;
    for (size_t i = 0, count = 0; i < settings->all.count && settings->error.code == FB_OK; i++) {
        fb_setting *setting = &settings->all.items[i];
        if (!fb_name_matches(setting->key, "icon")) continue;
        setting->is_used = true;
        if (!fb_settings_require_utf8(settings, setting)) return;
        int numbers[NUMBER_COUNT] = {0};
        json_t *path = read_icon(setting->value, numbers);
        if (!path)
            fb_settings_reject(settings, setting, "\"file\",code,xoffset,yoffset,advance");
        else if (++count > MAX_ICONS)
            fb_settings_reject(settings, setting, "no more than 4096 icons");
        else
            convert_icon(import, setting, path, numbers);
        json_decref(path);
    }
}
