/* Adds further fonts to the parameters of an atlas. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/family.h"
#include <stdio.h>
#include <string.h>

fb_code fb_check_style_name(const char *name, const char *json_pointer, fb_error *err) {
    /* NAME.outline.fnt, NAME.text.json and so on. */
    static const char *const reserved_names[] = {"outline", "text", "strings", "messages", "manifest", "bin", "fnt"};
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (name[0] < 'a' || length >= FB_STYLE_NAME_SIZE || name[length])
        return fb_fail(err, FB_INVALID, json_pointer,
                       "a style name must be 1 to %d characters of a-z, 0-9 and _, and start with a letter",
                       FB_STYLE_NAME_SIZE - 1);
    for (size_t i = 0; i < FB_COUNT_OF(reserved_names); i++)
        if (strcmp(name, reserved_names[i]) == 0)
            return fb_fail(err, FB_INVALID, json_pointer, "the style name \"%s\" is reserved for other output files",
                           name);
    return FB_OK;
}

static fb_code check_name_is_unused(const fb_params *params, const char *name, fb_error *err) {
    for (size_t i = 0; i < params->extra_styles.count; i++)
        if (strcmp(params->extra_styles.items[i]->style.name, name) == 0)
            return fb_fail(err, FB_INVALID, "", "the style name \"%s\" is already used", name);
    return FB_OK;
}

static bool has_fit_size(const fb_params *params) {
    return params->style.size.count == 0 && !params->style.size_choice.is_auto;
}

static fb_code check_atlas_options(const fb_params *params, const fb_params *style, const char *name, fb_error *err) {
    for (const fb_param *param = fb_param_table; param->name; param++) {
        if (fb_is_atlas_option(param->name) && !fb_param_is_default(param, style, params))
            return fb_fail(err, FB_INVALID, fb_pointer_append_key("", param->name).text,
                           "%s applies to the whole atlas, but style \"%s\" has a different value", param->name, name);
    }
    if (style->resolved.channels != params->resolved.channels ||
        fb_has_premultiplied_pages(style) != fb_has_premultiplied_pages(params))
        return fb_fail(err, FB_INVALID, "/outline/mode",
                       "style \"%s\" needs a different page format than the first font; use outline mode \"channel\" "
                       "in all styles or in none",
                       name);
    if (has_fit_size(style) != has_fit_size(params))
        return fb_fail(err, FB_INVALID, "/size",
                       "size \"fit\" finds one size for the shared pages; use it in all styles or in none");
    return FB_OK;
}

fb_code fb_params_add_style(fb_params *params, const char *name, fb_params *style, fb_error *err) {
    fb_code code = fb_check_style_name(name, "", err);
    if (code == FB_OK) code = check_name_is_unused(params, name, err);
    if (code == FB_OK && style->extra_styles.count > 0)
        code = fb_fail(err, FB_INVALID, "", "style \"%s\" has styles of its own", name);
    if (code == FB_OK) code = check_atlas_options(params, style, name, err);
    if (code == FB_OK) snprintf(style->style.name, sizeof style->style.name, "%s", name);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (code == FB_OK && !FB_PUSH(&params->extra_styles, style)) code = fb_fail_memory(err);
    if (code != FB_OK) fb_params_destroy(style);
    return code;
}
