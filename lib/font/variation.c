/* Variable fonts: their axes and instances, and moving a face to a point among them. */
#include "base/error.h"
#include "base/json.h"
#include "base/names.h"
#include "font/face.h"

#include FT_MULTIPLE_MASTERS_H
#include <hb-ot.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_INSTANCES = 1024 };

typedef struct design_space {
    hb_ot_var_axis_info_t axes[FB_MAX_AXES];
    unsigned axis_count, instance_count;
} design_space;

static design_space read_design_space(const fb_face *face) {
    design_space space = {0};
    if (!FT_HAS_MULTIPLE_MASTERS(face->ft)) return space;
    hb_face_t *tables = hb_font_get_face(face->hb);
    space.axis_count = FB_MAX_AXES;
    hb_ot_var_get_axis_infos(tables, 0, &space.axis_count, space.axes);
    space.instance_count = FB_MIN(hb_ot_var_get_named_instance_count(tables), MAX_INSTANCES);
    return space;
}

static fb_name get_axis_tag(const hb_ot_var_axis_info_t *axis) {
    fb_name tag = {""};
    hb_tag_to_string(axis->tag, tag.text);
    for (int i = 3; i >= 0; i--) {
        if (tag.text[i] < ' ' || tag.text[i] > '~') tag.text[i] = '?';
        if (tag.text[i] == ' ' && !tag.text[i + 1]) tag.text[i] = '\0';
    }
    return tag;
}

static fb_name get_instance_name(const fb_face *face, unsigned instance) {
    return fb_face_get_name(face, hb_ot_var_named_instance_get_subfamily_name_id(hb_font_get_face(face->hb), instance));
}

static void get_instance_coordinates(const fb_face *face, unsigned instance, float coordinates[FB_MAX_AXES]) {
    unsigned count = FB_MAX_AXES;
    hb_ot_var_named_instance_get_design_coords(hb_font_get_face(face->hb), instance, &count, coordinates);
}

/* Fonts store 16.16 fixed point; four decimals give back what the designer typed. */
static double round_coordinate(float value) { return round((double)value * 1e4) / 1e4; }

json_t *fb_face_describe_axes(const fb_face *face) {
    design_space space = read_design_space(face);
    json_t *axes = json_array();
    for (const hb_ot_var_axis_info_t *axis = space.axes; axis < space.axes + space.axis_count; axis++) {
        fb_name tag = get_axis_tag(axis), name = fb_face_get_name(face, axis->name_id);
        axes = fb_json_push(axes, json_pack("{ss ss so so so}", "tag", tag.text, "name", name.text, "min",
                                            fb_json_number(round_coordinate(axis->min_value)), "default",
                                            fb_json_number(round_coordinate(axis->default_value)), "max",
                                            fb_json_number(round_coordinate(axis->max_value))));
    }
    return axes;
}

json_t *fb_face_describe_instances(const fb_face *face) {
    design_space space = read_design_space(face);
    json_t *instances = json_array();
    for (unsigned i = 0; i < space.instance_count; i++) {
        float coordinates[FB_MAX_AXES] = {0};
        get_instance_coordinates(face, i, coordinates);
        json_t *variation = json_object();
        for (unsigned axis = 0; axis < space.axis_count; axis++) {
            fb_name tag = get_axis_tag(&space.axes[axis]);
            variation = fb_json_put(variation, tag.text, fb_json_number(round_coordinate(coordinates[axis])));
        }
        fb_name name = get_instance_name(face, i);
        instances = fb_json_push(instances, json_pack("{ss so}", "name", name.text, "variation", variation));
    }
    return instances;
}

static fb_code choose_instance(const fb_face *face, const design_space *space, const char *requested,
                               float *coordinates, const char *at, fb_error *err) {
    if (space->instance_count == 0)
        return fb_fail(err, FB_INVALID, at, "the font names no instances; give its axes, as in {\"wght\": 700}");
    fb_name_suggestion advice = {.typed = requested};
    for (unsigned i = 0; i < space->instance_count; i++) {
        fb_name name = get_instance_name(face, i);
        fb_name_suggestion_add(&advice, name.text);
        if (!fb_name_matches(requested, name.text)) continue;
        get_instance_coordinates(face, i, coordinates);
        return FB_OK;
    }
    return fb_fail(err, FB_INVALID, at, "the font has no instance \"%.60s\"; %s", requested,
                   fb_name_suggestion_format(&advice));
}

/* An exact tag wins, as a font may have both "GRAD" and "grad". */
static fb_code find_axis(const fb_face *face, const design_space *space, const char *requested, unsigned *out,
                         const char *at, fb_error *err) {
    for (*out = 0; *out < space->axis_count; ++*out) {
        fb_name tag = get_axis_tag(&space->axes[*out]);
        if (strcmp(requested, tag.text) == 0) return FB_OK;
    }
    fb_name_suggestion advice = {.typed = requested};
    for (*out = 0; *out < space->axis_count; ++*out) {
        fb_name tag = get_axis_tag(&space->axes[*out]), name = fb_face_get_name(face, space->axes[*out].name_id);
        if (fb_name_matches(requested, tag.text) || (name.text[0] && fb_name_matches(requested, name.text)))
            return FB_OK;
        fb_name_suggestion_add(&advice, tag.text);
        if (name.text[0]) fb_name_suggestion_add(&advice, name.text);
    }
    return fb_fail(err, FB_INVALID, at, "the font has no axis \"%.60s\"; %s", requested,
                   fb_name_suggestion_format(&advice));
}

static fb_code choose_axes(const fb_face *face, const design_space *space, const fb_variation *variation,
                           float *coordinates, const char *at, fb_error *err) {
    const char *set_as[FB_MAX_AXES] = {0};
    for (size_t i = 0; i < variation->axes.count; i++) {
        const fb_axis_setting *setting = &variation->axes.items[i];
        fb_pointer here = fb_pointer_append_key(at, setting->axis);
        unsigned axis = 0;
        fb_code code = find_axis(face, space, setting->axis, &axis, here.text, err);
        if (code != FB_OK) return code;
        if (set_as[axis])
            return fb_fail(err, FB_INVALID, here.text, "\"%.60s\" and \"%.60s\" are one axis; give it once",
                           set_as[axis], setting->axis);
        double min = round_coordinate(space->axes[axis].min_value), max = round_coordinate(space->axes[axis].max_value);
        if (setting->value < min || setting->value > max)
            return fb_fail(err, FB_INVALID, here.text, "this font's %.60s runs from %g to %g, got %g", setting->axis,
                           min, max, setting->value);
        set_as[axis] = setting->axis;
        coordinates[axis] = (float)setting->value;
    }
    return FB_OK;
}

fb_code fb_face_set_variation(fb_face *face, const fb_variation *variation, fb_error *err) {
    if (!variation->instance && variation->axes.count == 0) return FB_OK;
    fb_pointer at = fb_pointer_append_key(face->input_ref.text, "variation");
    design_space space = read_design_space(face);
    if (space.axis_count == 0)
        return fb_fail(err, FB_INVALID, at.text, "this is not a variable font; leave variation out");

    float coordinates[FB_MAX_AXES] = {0};
    for (unsigned i = 0; i < space.axis_count; i++) coordinates[i] = space.axes[i].default_value;
    fb_code code = variation->instance ? choose_instance(face, &space, variation->instance, coordinates, at.text, err)
                                       : choose_axes(face, &space, variation, coordinates, at.text, err);
    if (code != FB_OK) return code;

    FT_Fixed fixed[FB_MAX_AXES];
    for (unsigned i = 0; i < space.axis_count; i++) fixed[i] = lround((double)coordinates[i] * 65536);
    FT_Error error = FT_Set_Var_Design_Coordinates(face->ft, space.axis_count, fixed);
    if (error) return fb_face_fail(face, error, err, "the font's variation tables are damaged");
    hb_font_set_var_coords_design(face->hb, coordinates, space.axis_count);
    return FB_OK;
}
