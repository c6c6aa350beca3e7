#include "params/icons.h"

#include "base/error.h"
#include "base/json_pointer.h"
#include "base/utf8.h"
#include "charset/charset.h"
#include "params/table.h"
#include "unicode/invisible.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fb_icon default_icon = {.advance = FB_DEFAULT_ADVANCE};

/* ---- The code ---- */

/* A string of one character is that character. As a single hex digit it would be a control character, which is invalid.
 */
static bool parse_code(json_t *value, uint32_t *code) {
    if (json_is_number(value)) {
        double number = json_number_value(value);
        if (number < 0 || number > FB_MAX_CODEPOINT) return false;
        *code = (uint32_t)number;
        return *code == number;
    }
    const char *text = json_string_value(value);
    size_t size = json_string_length(value);
    if (size == 0) return false;
    if (fb_utf8_decode(text, size, code) == size) return true;
    text += strspn(text, " \t");
    return !fb_charset_read_codepoint(&text, code) && !*text;
}

static fb_code read_code(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    uint32_t code = 0;
    if (!parse_code(value, &code))
        return fb_param_reject(value, "a code point in hex, such as \"E000\", or one character", json_pointer, err);
    const char *error_message = fb_charset_validate_range((fb_range){code, code});
    if (error_message) return fb_fail(err, FB_INVALID, json_pointer, "%s", error_message);
    if (code == ' ' || fb_is_line_end(code) || fb_is_invisible(code))
        return fb_fail(err, FB_INVALID, json_pointer,
                       "U+%04X is invisible, so it cannot be an icon; use a code from E000 up", code);
    *(uint32_t *)slot = code;
    return FB_OK;
}

static json_t *write_code(const fb_param *param, const void *slot, const void *default_slot) {
    char text[16];
    snprintf(text, sizeof text, "%04X", *(const uint32_t *)slot);
    return json_string(text);
}

static json_t *get_code_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[{ss si} {ss si si}]}", "oneOf", "type", "string", "minLength", 1, "type", "integer", "minimum",
                     '!', "maximum", FB_MAX_CODEPOINT);
}

static const fb_param_kind code_kind = {.read = read_code, .write = write_code, .schema = get_code_schema};

/* ---- The offset ---- */

static fb_code read_offset(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (json_array_size(value) != 2)
        return fb_param_reject(value, "[right, down] as integers, in pixels", json_pointer, err);
    fb_code code = FB_OK;
    for (size_t i = 0; i < 2 && code == FB_OK; i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        code = fb_kind_integer.read(param, json_array_get(value, i), (int32_t *)slot + i, item.text, err);
    }
    return code;
}

static json_t *write_offset(const fb_param *param, const void *slot, const void *default_slot) {
    const int32_t *offset = slot;
    return json_pack("[ii]", offset[0], offset[1]);
}

static json_t *get_offset_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss si si so}", "type", "array", "minItems", 2, "maxItems", 2, "items",
                     fb_kind_integer.schema(param, NULL));
}

static const fb_param_kind offset_kind = {.read = read_offset, .write = write_offset, .schema = get_offset_schema};

/* ---- The list ---- */

#define ICON(member) offsetof(fb_icon, member), sizeof default_icon.member

const fb_param fb_icon_members[] = {
    {"image", ICON(image), &fb_kind_image_id, "The id of a PNG file.", .no_default = true},
    {"code", ICON(code), &code_kind, "Its code point in hex, such as E000, or the one character that it replaces.",
     .no_default = true},
    {"height", ICON(height), &fb_kind_integer, "The width follows. Without it, the image is copied at its own size.",
     .min = 1, .max = FB_MAX_ICON_SIDE, .no_default = true},
    {"offset", ICON(offset), &offset_kind, "Right and down, from the pen and from being centred on the cap height.",
     .min = -1024, .max = 1024},
    {"advance", ICON(advance), &fb_kind_number, "How far the pen moves. Without it, by the icon's width.", .min = 0,
     .max = FB_MAX_ICON_SIDE, .no_default = true},
    {"effects", ICON(effects), &fb_kind_boolean, .description = "Whether it takes the outlines, shadows and bevel."},
    {0},
};

static fb_code read_icon(const fb_param *param, json_t *value, fb_icon *icon, const char *json_pointer, fb_error *err) {
    *icon = default_icon;
    fb_code code = fb_kind_object.read(param, value, icon, json_pointer, err);
    if (code != FB_OK) return code;
    if (!icon->image[0]) return fb_fail(err, FB_INVALID, json_pointer, "an icon needs \"image\": a PNG file");
    return icon->code ? FB_OK
                      : fb_fail(err, FB_INVALID, json_pointer, "an icon needs \"code\": a code point such as \"E000\"");
}

static int compare_codes(const void *left, const void *right) {
    const fb_icon *a = *(const fb_icon *const *)left, *b = *(const fb_icon *const *)right;
    return a->code != b->code ? FB_COMPARE(a->code, b->code) : FB_COMPARE(a, b);
}

static fb_code sort_codes(fb_icons *icons, const char *json_pointer, fb_error *err) {
    qsort(icons->by_code, icons->count, sizeof(fb_icon *), compare_codes);
    for (size_t i = 1; i < icons->count; i++) {
        const fb_icon *first = icons->by_code[i - 1], *second = icons->by_code[i];
        if (first->code != second->code) continue;
        fb_pointer icon = fb_pointer_append_index(json_pointer, (size_t)(second - icons->items));
        fb_pointer code = fb_pointer_append_key(icon.text, "code");
        return fb_fail(err, FB_INVALID, code.text, "icon %td has U+%04X already; give each icon a code of its own",
                       first - icons->items, first->code);
    }
    return FB_OK;
}

static fb_code read_icons(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_array(value))
        return fb_param_reject(value, "a list such as [{\"image\": \"a.png\", \"code\": \"E000\"}]", json_pointer, err);
    size_t count = json_array_size(value);
    if (count > FB_MAX_ICONS)
        return fb_fail(err, FB_INVALID, json_pointer, "a bake takes up to %d icons, not %zu", FB_MAX_ICONS, count);
    fb_icons *icons = slot;
    *icons = (fb_icons){fb_allocate(count, sizeof(fb_icon)), fb_allocate(count, sizeof(fb_icon *)), count};
    if (!icons->items || !icons->by_code) return fb_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = read_icon(param, json_array_get(value, i), &icons->items[i], item.text, err);
        if (code != FB_OK) return code;
        icons->by_code[i] = &icons->items[i];
    }
    return sort_codes(icons, json_pointer, err);
}

static json_t *write_icons(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_icons *icons = slot;
    json_t *list = json_array();
    for (size_t i = 0; i < icons->count; i++)
        list = fb_json_push(list, fb_kind_object.write(param, &icons->items[i], &default_icon));
    return list;
}

static json_t *get_icons_schema(const fb_param *param, const void *default_slot) {
    json_t *icon =
        fb_json_put(fb_kind_object.schema(param, &default_icon), "required", json_pack("[ss]", "image", "code"));
    return json_pack("{ss si so}", "type", "array", "maxItems", FB_MAX_ICONS, "items", icon);
}

static bool icons_are_default(const fb_param *param, const void *slot, const void *default_slot) {
    return ((const fb_icons *)slot)->count == 0;
}

static void release_icons(const fb_param *param, void *slot) {
    fb_icons *icons = slot;
    free(icons->items);
    free(icons->by_code);
}

const fb_param_kind fb_kind_icons = {read_icons, write_icons, get_icons_schema, icons_are_default, release_icons};

static int compare_with_code(const void *code, const void *icon) {
    return FB_COMPARE(*(const uint32_t *)code, (*(const fb_icon *const *)icon)->code);
}

const fb_icon *fb_icons_find(const fb_icons *icons, uint32_t codepoint) {
    if (icons->count == 0) return NULL;
    const fb_icon **found = bsearch(&codepoint, icons->by_code, icons->count, sizeof(fb_icon *), compare_with_code);
    return found ? *found : NULL;
}
