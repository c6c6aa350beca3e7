/* Evaluates one rule against a set of parameters. */
#include "params/rules/rules.h"

#include "base/error.h"
#include "targets/target.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* A parameter's row, and the offset in fb_params of the struct that holds it. */
typedef struct param_location {
    const fb_param *param;
    size_t parent_offset;
} param_location;

static bool equals_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static param_location find_param(const char *pointer) {
    param_location found = {fb_param_table, 0};
    for (;;) {
        size_t length = strcspn(++pointer, "/");
        while (found.param->name && !equals_word(pointer, length, found.param->name)) found.param++;
        assert(found.param->name); /* Only the rule table's own pointers come here. */
        pointer += length;
        if (!*pointer) return found;
        found = (param_location){found.param->members, found.parent_offset + found.param->offset};
    }
}

const char *const *fb_get_choice_names(const char *parameter) {
    static const char *const size_words[] = {"fit", "auto", NULL};
    const fb_param *param = find_param(parameter).param;
    return param->kind == &fb_kind_sizes ? size_words : param->choices;
}

/* A bit for each selected choice. */
static uint32_t get_choice_mask(const fb_params *params, const char *parameter) {
    param_location location = find_param(parameter);
    const void *slot = (const char *)params + location.parent_offset + location.param->offset;
    if (location.param->kind == &fb_kind_sizes)
        return params->style.size.count > 0 ? 0 : 1U << params->style.size_choice.is_auto;
    if (location.param->kind == &fb_kind_choice_set) return *(const uint32_t *)slot;
    int32_t choice = *(const int32_t *)slot;
    return choice < 0 ? 0 : 1U << choice;
}

static bool is_set(const fb_params *params, const fb_params *defaults, const char *parameter) {
    param_location location = find_param(parameter);
    return !fb_param_is_default(location.param, (const char *)params + location.parent_offset,
                                (const char *)defaults + location.parent_offset);
}

static bool evaluate_condition(const fb_condition *condition, const fb_params *params, const fb_params *defaults) {
    if (condition->test == FB_IS_SET || condition->test == FB_IS_UNSET)
        return is_set(params, defaults, condition->parameter) == (condition->test == FB_IS_SET);
    bool is_match = (get_choice_mask(params, condition->parameter) & condition->choices) != 0;
    return is_match != (condition->test == FB_IS_NONE_OF);
}

/* The field that breaks the rule, or NULL. */
static const char *find_rejected_field(const fb_rule *rule, const fb_params *params, const fb_params *defaults) {
    for (size_t i = 0; i < FB_RULE_MAX_CONDITIONS && rule->when[i].parameter; i++)
        if (!evaluate_condition(&rule->when[i], params, defaults)) return NULL;
    for (size_t i = 0; i < FB_RULE_MAX_FIELDS && rule->fields[i]; i++) {
        const char *field = rule->fields[i];
        if (rule->choices ? (get_choice_mask(params, field) & rule->choices) != 0 : is_set(params, defaults, field))
            return field;
    }
    return NULL;
}

/* Writes a segment of a message: a {placeholder}'s value, or literal text. */
static int expand_segment(const char *segment, size_t length, const char *field, const fb_params *params, char *out,
                          size_t capacity) {
    if (equals_word(segment, length, "{n64_page}")) {
        int32_t size[2];
        fb_get_n64_full_page(params->resolved.pixels, size);
        return snprintf(out, capacity, "%dx%d", size[0], size[1]);
    }
    const char *value = equals_word(segment, length, "{field}")    ? field + 1
                        : equals_word(segment, length, "{member}") ? strrchr(field, '/') + 1
                        : equals_word(segment, length, "{type}")   ? fb_get_type_name(params->atlas.type)
                        : equals_word(segment, length, "{pixels}") ? fb_get_pixels_name(params->resolved.pixels)
                        : equals_word(segment, length, "{engine}") ? fb_get_engine(params->atlas.target)->name
                                                                   : NULL;
    return value ? snprintf(out, capacity, "%s", value) : snprintf(out, capacity, "%.*s", (int)length, segment);
}

fb_code fb_apply_rule(const fb_rule *rule, fb_params *params, const fb_params *defaults, fb_error *err) {
    if (rule->step) return rule->step(params, err);
    const char *field = find_rejected_field(rule, params, defaults);
    if (!field) return FB_OK;
    char message[sizeof err->message] = "";
    size_t used = 0;
    for (const char *segment = rule->message; *segment && used < sizeof message;) {
        size_t length =
            *segment == '{' && strchr(segment, '}') ? strcspn(segment, "}") + 1 : strcspn(segment + 1, "{") + 1;
        used += (size_t)expand_segment(segment, length, field, params, message + used, sizeof message - used);
        segment += length;
    }
    return fb_fail(err, FB_INVALID, rule->error_field ? rule->error_field : field, "%s", message);
}
