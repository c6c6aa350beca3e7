/* A rule rejects a combination of parameters. The same rows drive validation and the JSON Schema's x-rules. */
#ifndef FB_PARAMS_RULE_H
#define FB_PARAMS_RULE_H

#include "params/params.h"

enum { FB_RULE_MAX_FIELDS = 6, FB_RULE_MAX_CONDITIONS = 4 };

/* Bit masks of fb_type. */
enum {
    FB_BITMAP_TYPES = 1 << FB_TYPE_BITMAP | 1 << FB_TYPE_MONO,
    FB_SINGLE_CHANNEL_FIELD_TYPES = 1 << FB_TYPE_SDF | 1 << FB_TYPE_PSDF,
    FB_MULTI_CHANNEL_TYPES = 1 << FB_TYPE_MSDF | 1 << FB_TYPE_MTSDF,
    FB_FIELD_TYPES = FB_SINGLE_CHANNEL_FIELD_TYPES | FB_MULTI_CHANNEL_TYPES,
    FB_ALL_TYPES = FB_BITMAP_TYPES | FB_FIELD_TYPES
};

typedef enum fb_rule_test {
    FB_IS_SET, /* The value differs from the default, which may depend on the target. */
    FB_IS_UNSET,
    FB_IS_ANY_OF, /* The value, or one item of a list, is among `choices`. */
    FB_IS_NONE_OF
} fb_rule_test;

typedef struct fb_condition {
    const char *parameter; /* A JSON pointer. */
    fb_rule_test test;
    uint32_t choices; /* A bit for each of the parameter's choices. */
} fb_condition;

typedef struct fb_rule {
    /* JSON pointers. If all conditions in `when` are true, the first of these that is set is rejected. */
    const char *fields[FB_RULE_MAX_FIELDS];
    fb_condition when[FB_RULE_MAX_CONDITIONS];
    /* May contain {field}, {member} (the field's last segment), {type}, {pixels}, {engine} and {n64_page}. */
    const char *message;
    uint32_t choices;        /* If not 0, only these choices of the field are rejected. */
    const char *error_field; /* The error's JSON pointer, if another parameter than the field must change. */
    /* Replaces all members above: a function that validates or normalises. The schema omits such rows. */
    fb_code (*step)(fb_params *params, fb_error *err);
} fb_rule;

#endif
