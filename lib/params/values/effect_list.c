/* `outline` and `shadow`: an object, or a list of them. A list of one is that object. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

#include <string.h>

/* A view of an fb_outline_list or fb_shadow_list. The first item is valid even if count is 0. */
typedef struct list {
    char *items;
    size_t item_size, *count;
} list;

static list get_list(const fb_param *param, const void *slot) {
    fb_outline_list *outlines = (fb_outline_list *)slot;
    fb_shadow_list *shadows = (fb_shadow_list *)slot;
    if (param->kind == &fb_kind_outlines) return (list){(char *)slot, sizeof *outlines->items, &outlines->count};
    return (list){(char *)slot, sizeof *shadows->items, &shadows->count};
}

static void *get_item(list self, size_t index) { return self.items + index * self.item_size; }

static fb_code read_list(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (json_is_object(value)) return fb_kind_object.read(param, value, slot, json_pointer, err);
    if (!json_is_array(value)) return fb_param_reject(value, "an object, or a list of them", json_pointer, err);
    size_t count = json_array_size(value);
    if (count > FB_MAX_EFFECTS)
        return fb_fail(err, FB_INVALID, json_pointer, "a bake supports at most %d %ss", FB_MAX_EFFECTS, param->name);
    list self = get_list(param, slot);
    *self.count = count > 1 ? count : 0;
    for (size_t i = 1; i < count; i++) memcpy(get_item(self, i), get_item(self, 0), self.item_size); /* The defaults. */
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < count; i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        code = fb_kind_object.read(param, json_array_get(value, i), get_item(self, i), item.text, err);
    }
    return code;
}

static fb_code check_outline(const fb_outline_list *outlines, size_t index, const char *json_pointer, fb_error *err) {
    const fb_outline_params *outline = &outlines->items[index];
    if (outline->width == 0) return fb_fail(err, FB_INVALID, json_pointer, "an outline needs a width above 0");
    if (outline->mode == FB_OUTLINE_CHANNEL)
        return fb_fail(err, FB_INVALID, json_pointer,
                       "mode \"channel\" holds one outline; give one, or choose another mode");
    for (size_t i = 0; i < index; i++)
        if (outlines->items[i].width == outline->width)
            return fb_fail(
                err, FB_INVALID, json_pointer,
                "two outlines are %g wide, so one hides the other; each width is measured from the glyph's edge",
                outline->width);
    return FB_OK;
}

/* Normalises the list: outlines are sorted by ascending width, and only the first stores the mode. */
static void sort_outlines(fb_outline_list *outlines) {
    fb_outline_params *items = outlines->items;
    for (size_t i = 1; i < outlines->count; i++)
        for (size_t position = i; position > 0 && items[position].width < items[position - 1].width; position--) {
            fb_outline_params narrower = items[position];
            items[position] = items[position - 1];
            items[position - 1] = narrower;
        }
    for (size_t i = 1; i < outlines->count; i++) {
        items[0].mode = FB_MAX(items[0].mode, items[i].mode);
        items[i].mode = FB_OUTLINE_UNSET;
    }
}

static fb_code read_outlines(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    fb_outline_list *outlines = slot;
    fb_code code = read_list(param, value, slot, json_pointer, err);
    for (size_t i = 0; code == FB_OK && i < outlines->count; i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        code = check_outline(outlines, i, item.text, err);
    }
    if (code == FB_OK) sort_outlines(outlines);
    return code;
}

static fb_code read_shadows(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    const fb_shadow_list *shadows = slot;
    fb_code code = read_list(param, value, slot, json_pointer, err);
    for (size_t i = 0; code == FB_OK && i < shadows->count; i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        if (!fb_shadow_is_visible(&shadows->items[i]))
            code = fb_fail(err, FB_INVALID, item.text,
                           "a shadow needs an offset (x, y), a blur or a spread, or the glyph hides it");
        else if (shadows->items[i].inner && shadows->items[i].mode == FB_SHADOW_LAYER)
            code =
                fb_fail(err, FB_INVALID, item.text,
                        "an inner shadow lies on the glyph, and cannot be in the layer behind it; leave its mode out");
    }
    return code;
}

static json_t *write_list(const fb_param *param, const void *slot, const void *default_slot) {
    list self = get_list(param, slot);
    if (*self.count == 0) return fb_kind_object.write(param, slot, default_slot);
    json_t *items = json_array();
    for (size_t i = 0; i < *self.count; i++)
        items = fb_json_push(items, fb_kind_object.write(param, get_item(self, i), default_slot));
    return items;
}

static json_t *get_list_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[o{ss si so}]}", "oneOf", fb_kind_object.schema(param, default_slot), "type", "array",
                     "maxItems", FB_MAX_EFFECTS, "items", fb_kind_object.schema(param, default_slot));
}

static bool list_is_default(const fb_param *param, const void *slot, const void *default_slot) {
    return *get_list(param, slot).count == 0 && fb_kind_object.is_default(param, slot, default_slot);
}

static void release_list(const fb_param *param, void *slot) {
    list self = get_list(param, slot);
    for (size_t i = 0; i < FB_MAX(*self.count, 1); i++) fb_kind_object.release(param, get_item(self, i));
}

const fb_param_kind fb_kind_outlines = {read_outlines, write_list, get_list_schema, list_is_default, release_list};
const fb_param_kind fb_kind_shadows = {read_shadows, write_list, get_list_schema, list_is_default, release_list};
