/* The rule table and the targets' defaults as JSON, for clients that offer only what applies. */
#include "params/rules/rules.h"
#include "targets/target.h"

static json_t *choices_to_json(const char *parameter, uint32_t choices) {
    const char *const *names = fb_get_choice_names(parameter);
    json_t *list = json_array();
    for (size_t i = 0; names[i]; i++)
        if (choices >> i & 1) list = fb_json_push(list, json_string(names[i]));
    return list;
}

static json_t *condition_to_json(const fb_condition *condition) {
    if (condition->test == FB_IS_SET || condition->test == FB_IS_UNSET)
        return json_pack("{sb}", "set", condition->test == FB_IS_SET);
    return json_pack("{so}", condition->test == FB_IS_NONE_OF ? "none_of" : "any_of",
                     choices_to_json(condition->parameter, condition->choices));
}

static json_t *conditions_to_json(const fb_condition when[FB_RULE_MAX_CONDITIONS]) {
    json_t *object = json_object();
    for (size_t i = 0; i < FB_RULE_MAX_CONDITIONS && when[i].parameter; i++)
        object = fb_json_put(object, when[i].parameter, condition_to_json(&when[i]));
    return object;
}

/* `targets` has a bit for each target that the rule is limited to, or is 0. */
static json_t *rule_to_json(const fb_rule *rule, uint32_t targets) {
    json_t *fields = json_array();
    for (size_t i = 0; i < FB_RULE_MAX_FIELDS && rule->fields[i]; i++)
        fields = fb_json_push(fields, json_string(rule->fields[i]));
    json_t *object = json_pack("{so}", "refuses", fields);
    if (rule->choices) object = fb_json_put(object, "choices", choices_to_json(rule->fields[0], rule->choices));
    json_t *when = conditions_to_json(rule->when);
    if (targets)
        when = fb_json_put(when, "/target", condition_to_json(&(fb_condition){"/target", FB_IS_ANY_OF, targets}));
    return fb_json_put(object, "when", when);
}

/* A bit for each target that lists the rule. */
static uint32_t find_targets_with_rule(const fb_rule *rule) {
    const char *const *names = fb_get_choice_names("/target");
    uint32_t targets = 0;
    for (fb_target target = 0; names[target]; target++)
        for (size_t i = 0; i < FB_MAX_ENGINE_RULES; i++)
            if (fb_get_engine(target)->rules[i] == rule) targets |= 1U << target;
    return targets;
}

json_t *fb_rules_to_json(void) {
    const char *const *names = fb_get_choice_names("/target");
    json_t *list = json_array();
    for (const fb_rule *rule = fb_rule_table; rule->step || rule->fields[0]; rule++)
        if (!rule->step) list = fb_json_push(list, rule_to_json(rule, 0));
    for (fb_target target = 0; names[target]; target++) {
        const fb_rule *const *rules = fb_get_engine(target)->rules;
        for (size_t i = 0; i < FB_MAX_ENGINE_RULES && rules[i]; i++) {
            if (rules[i]->step) continue;
            /* A shared rule is written once, with its first target. */
            uint32_t targets = find_targets_with_rule(rules[i]);
            if (__builtin_ctz(targets) == target) list = fb_json_push(list, rule_to_json(rules[i], targets));
        }
    }
    return list;
}

/* The defaults that differ from those without a target. */
static json_t *get_changed_defaults(fb_target target, fb_type type) {
    static const fb_param root_param = {.members = fb_param_table};
    const fb_params defaults = fb_get_target_defaults(&(fb_params){.atlas.target = target, .atlas.type = type});
    json_t *values = fb_kind_object.write(&root_param, &defaults, &fb_params_defaults);
    json_object_del(values,
                    "charset"); /* fb_params_defaults has an empty charset, because the real default owns memory. */
    return values;
}

static json_t *defaults_to_json(fb_target target, uint32_t types, json_t *values) {
    fb_condition when[FB_RULE_MAX_CONDITIONS] = {{"/target", FB_IS_ANY_OF, 1U << target}};
    if (types) when[1] = (fb_condition){"/type", FB_IS_ANY_OF, types};
    return json_pack("{so so}", "when", conditions_to_json(when), "values", values);
}

json_t *fb_target_defaults_to_json(void) {
    const char *const *names = fb_get_choice_names("/target");
    json_t *list = json_array();
    for (fb_target target = 0; names[target]; target++) {
        json_t *bitmaps = get_changed_defaults(target, FB_TYPE_BITMAP),
               *fields = get_changed_defaults(target, FB_TYPE_SDF);
        bool same = json_equal(bitmaps, fields);
        list = fb_json_push(list, defaults_to_json(target, same ? 0 : FB_BITMAP_TYPES, bitmaps));
        if (same)
            json_decref(fields);
        else
            list = fb_json_push(list, defaults_to_json(target, FB_FIELD_TYPES, fields));
    }
    return list;
}
