/* Each parameter is one row of a table, which drives parsing, the canonical form and the JSON Schema. */
#ifndef FB_PARAMS_TABLE_H
#define FB_PARAMS_TABLE_H

#include "base/json.h"
#include "params/params.h"

typedef struct fb_param fb_param;

/* The functions for one type of value. A slot is the address of the value in its struct. */
typedef struct fb_param_kind {
    /* Parses value over the default in slot. json_pointer locates value, for errors. */
    fb_code (*read)(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err);
    /* Returns the canonical JSON, or NULL when memory runs out. */
    json_t *(*write)(const fb_param *param, const void *slot, const void *default_slot);
    json_t *(*schema)(const fb_param *param, const void *default_slot);
    /* Only slots that own memory need these two. Others are compared with memcmp. */
    bool (*is_default)(const fb_param *param, const void *slot, const void *default_slot);
    void (*release)(const fb_param *param, void *slot);
} fb_param_kind;

/* Whether a row's numbers are pixels, which scale_lengths multiplies. A length's default is 0, or unset. */
typedef enum fb_length { FB_NO_LENGTH, FB_LENGTH, FB_INTEGER_LENGTH } fb_length;

struct fb_param {
    const char *name; /* NULL ends a table. */
    size_t offset, size;
    const fb_param_kind *kind;
    const char *description;
    double min, max;
    const char *const *choices; /* Ended by NULL. */
    const fb_param *members;    /* Of an object. */
    bool no_default; /* The schema states no default, because no value is equivalent to omitting the parameter. */
    fb_length length;
};

extern const fb_param fb_param_table[];
extern const fb_params fb_params_defaults;

/* The kinds are defined in values/. scalars.c: */
extern const fb_param_kind fb_kind_boolean, fb_kind_integer, fb_kind_number, fb_kind_choice, fb_kind_choice_set,
    fb_kind_sides, fb_kind_dimensions, fb_kind_file_stem;
/* messages.c: for a slot that holds a json_t pointer. */
json_t *fb_param_write_json(const fb_param *param, const void *slot, const void *default_slot);
void fb_param_release_json(const fb_param *param, void *slot);
/* A file each. */
extern const fb_param_kind fb_kind_messages, fb_kind_catalogs;
extern const fb_param_kind fb_kind_object, fb_kind_charset, fb_kind_variation, fb_kind_color, fb_kind_fallback,
    fb_kind_features, fb_kind_language, fb_kind_strings;
/* strings.c. By fb_direction, ended by NULL. */
extern const char *const fb_direction_names[];
/* boxes.c */
extern const fb_param_kind fb_kind_boxes, fb_kind_box_widths, fb_kind_placeholder_values;
extern const fb_param fb_box_members[];
extern const char *const fb_overflow_names[];
/* family.c. It reads only the members' names. */
extern const fb_param_kind fb_kind_family;
/* patterns.c */
extern const fb_param_kind fb_kind_patterns;
/* effect_list.c */
extern const fb_param_kind fb_kind_outlines, fb_kind_shadows;
/* fill.c. A row of this kind has these members. */
extern const fb_param_kind fb_kind_fill;
extern const fb_param fb_fill_members[];
/* input_id.c */
extern const fb_param_kind fb_kind_font_id, fb_kind_lock_id, fb_kind_image_id;
/* font_offset.c */
extern const fb_param_kind fb_kind_font_offset;
/* icons.c */
extern const fb_param_kind fb_kind_icons;
extern const fb_param fb_icon_members[];
/* auto_size.c and grid.c */
extern const fb_param fb_auto_size_members[], fb_grid_members[];
/* numbers.c */
extern const fb_param_kind fb_kind_sizes, fb_kind_scales;

/* Whether a member of object has the value that it has in defaults. */
bool fb_param_is_default(const fb_param *member, const void *object, const void *defaults);

/* Keeps numbers ascending and distinct. False if it is full. */
bool fb_numbers_add(fb_numbers *numbers, double value);

/* Fails with "expected EXPECTED, got VALUE". */
fb_code fb_param_reject(json_t *value, const char *expected, const char *json_pointer, fb_error *err);

/* Reads a number between param's min and max, rounded to the six decimals that the canonical form keeps. */
fb_code fb_param_read_number(const fb_param *param, json_t *value, double *out, const char *json_pointer,
                             fb_error *err);

/* Finds the string value among choices. */
fb_code fb_param_read_choice(const char *const *choices, json_t *value, int32_t *out, const char *json_pointer,
                             fb_error *err);

json_t *fb_build_choices_schema(const char *const *choices);

/* Whether the parameter's value is an input's id, and of which kind. */
bool fb_param_get_input_kind(const fb_param *param, fb_input_kind *kind);

/* Whether text is an id, in either case and with any space around it. Only then is id written. */
bool fb_input_id_parse(const char *text, char id[FB_HASH_SIZE]);

/* Reads the parameters' text as JSON of any shape. */
fb_code fb_params_load_json(const char *text, size_t size, json_t **out, fb_error *err);

/* Appends a fallback font whose id is still empty. */
fb_code fb_fallback_append(fb_fallback *default_slot, fb_error *err);

#endif
