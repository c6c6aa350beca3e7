/* Validates the parameters against each other, and computes fb_params.resolved. */
#ifndef FB_PARAMS_RULES_RULES_H
#define FB_PARAMS_RULES_RULES_H

#include "params/rule.h"
#include "params/table.h"

/* table.c: the rules that apply to every target, in evaluation order. A row with neither fields nor a step ends it. */
extern const fb_rule fb_rule_table[];

/* Rejects parameters that conflict, normalises equivalent ones, and fills params->resolved. */
fb_code fb_params_reconcile(fb_params *params, fb_error *err);

/* evaluate.c: runs the rule's step, or fails if params violate the rule. */
fb_code fb_apply_rule(const fb_rule *rule, fb_params *params, const fb_params *defaults, fb_error *err);

/* The names of a parameter's choices, indexed by bit. */
const char *const *fb_get_choice_names(const char *parameter);

/* schema.c: x-rules and x-defaults, which the dashboard reads. NULL when memory runs out. */
json_t *fb_rules_to_json(void);
json_t *fb_target_defaults_to_json(void);

/* page_steps.c */
fb_code fb_normalize_hinting(fb_params *params, fb_error *err);
fb_code fb_check_page_multiple(fb_params *params, fb_error *err);
fb_code fb_add_implied_formats(fb_params *params, fb_error *err);
fb_code fb_resolve_n64_page(fb_params *params, fb_error *err);
fb_code fb_check_mipmap_sides(fb_params *params, fb_error *err);
fb_code fb_check_range_middle(fb_params *params, fb_error *err);
fb_code fb_check_offsets_with_auto_size(fb_params *params, fb_error *err);
fb_code fb_check_page_to_fit(fb_params *params, fb_error *err);
fb_code fb_resolve_sizes(fb_params *params, fb_error *err);
fb_code fb_imply_stable(fb_params *params, fb_error *err);

/* The size of the most nearly square texture that fills the Nintendo 64's texture memory. */
void fb_get_n64_full_page(fb_pixels pixels, int32_t size[2]);

/* pixel_steps.c */
fb_code fb_resolve_pixels(fb_params *params, fb_error *err);
fb_code fb_check_pixels_support_effects(fb_params *params, fb_error *err);

/* lvgl_steps.c */
fb_code fb_resolve_lvgl(fb_params *params, fb_error *err);

/* lengths.c */
fb_code fb_check_scaled_lengths(fb_params *params, fb_error *err);

#endif
