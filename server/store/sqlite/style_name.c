#include "store/sqlite/style_name.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

static const char *get_string(const json_t *object, const char *member) {
    const char *text = json_string_value(json_object_get(object, member));
    return text ? text : "";
}

static double get_number(const json_t *object, const char *member) {
    return json_number_value(json_object_get(object, member));
}

/* As in a bake, an exact tag wins, and otherwise a tag or a name matches in any case. */
static const char *resolve_axis_tag(const json_t *axes, const char *axis_name) {
    for (size_t i = 0; i < json_array_size(axes); i++)
        if (strcmp(axis_name, get_string(json_array_get(axes, i), "tag")) == 0) return axis_name;
    for (size_t i = 0; i < json_array_size(axes); i++) {
        const json_t *axis = json_array_get(axes, i);
        if (strcasecmp(axis_name, get_string(axis, "tag")) == 0 || strcasecmp(axis_name, get_string(axis, "name")) == 0)
            return get_string(axis, "tag");
    }
    return axis_name;
}

/* A value for each axis, by tag. */
static json_t *get_coordinates(const json_t *axes, json_t *variation) {
    json_t *coordinates = json_object(), *value = NULL;
    for (size_t i = 0; i < json_array_size(axes); i++) {
        const json_t *axis = json_array_get(axes, i);
        json_object_set(coordinates, get_string(axis, "tag"), json_object_get(axis, "default"));
    }
    const char *axis_name = NULL;
    json_object_foreach(variation, axis_name, value)
        json_object_set(coordinates, resolve_axis_tag(axes, axis_name), value);
    return coordinates;
}

static bool has_coordinates(const json_t *instance, json_t *coordinates) {
    const char *tag = NULL;
    json_t *value = NULL;
    json_object_foreach(coordinates, tag, value) {
        if (get_number(json_object_get(instance, "variation"), tag) != json_number_value(value)) return false;
    }
    return true;
}

/* NULL if every axis has its default value. */
static json_t *format_axes(const json_t *axes, const json_t *coordinates) {
    sqlite3_str *text = sqlite3_str_new(NULL);
    for (size_t i = 0; i < json_array_size(axes); i++) {
        const json_t *axis = json_array_get(axes, i);
        const char *tag = get_string(axis, "tag"), *name = get_string(axis, "name");
        if (get_number(coordinates, tag) == get_number(axis, "default")) continue;
        sqlite3_str_appendf(text, "%s%s %g", sqlite3_str_length(text) ? ", " : "", *name ? name : tag,
                            get_number(coordinates, tag));
    }
    json_t *style = json_string(sqlite3_str_value(text));
    sqlite3_free(sqlite3_str_finish(text));
    return style;
}

json_t *fbd_get_style_name(const json_t *face, json_t *variation) {
    if (!variation) return json_string(get_string(face, "style"));
    const json_t *axes = json_object_get(face, "axes"), *instances = json_object_get(face, "instances");
    const char *requested_name = json_string_value(variation);
    json_t *coordinates = get_coordinates(axes, variation), *style = NULL;
    for (size_t i = 0; !style && i < json_array_size(instances); i++) {
        const json_t *instance = json_array_get(instances, i);
        const char *name = get_string(instance, "name");
        if (*name && (requested_name ? strcasecmp(requested_name, name) == 0 : has_coordinates(instance, coordinates)))
            style = json_string(name);
    }
    if (!style) style = format_axes(axes, coordinates);
    json_decref(coordinates);
    return style ? style : json_string(get_string(face, "style"));
}
