/* The members of `family`: JSON merge patches (RFC 7386) of the main style's parameters. */
#ifndef FB_PARAMS_FAMILY_H
#define FB_PARAMS_FAMILY_H

#include "diagnostics/warnings.h"
#include "params/table.h"

/* Whether all fonts of an atlas share the top-level parameter of that name. */
bool fb_is_atlas_option(const char *name);
/* Whether it is `strings`, `messages` or `catalogs`. */
bool fb_is_text_option(const char *name);

/* styles.c */
fb_code fb_check_style_name(const char *name, const char *json_pointer, fb_error *err);

/* Returns a member's complete parameters, which share values with both arguments, or NULL when memory runs out. */
json_t *fb_merge_member(json_t *main_style, json_t *member);
/* The inverse, for two canonical objects. */
json_t *fb_diff_member(json_t *main_style, json_t *merged);

/* Attributes the warnings from index `first` on to a member, in their messages, fields and fixes, and removes those
 * that the main style has too. False when memory runs out. */
bool fb_attribute_warnings(fb_warnings *warnings, size_t first, const char *member_name);
/* The same for *err, which may be NULL. */
void fb_attribute_error(fb_error *err, const char *member_name);

#endif
