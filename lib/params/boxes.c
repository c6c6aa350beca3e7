#include "params/boxes.h"

#include "base/json.h"
#include "diagnostics/diagnostic.h"
#include "translations/id_prefixes.h"

#include <stdlib.h>
#include <string.h>

static size_t skip_character(const char *text, size_t at) {
    do at++;
    while (((uint8_t)text[at] & 0xc0) == 0x80);
    return at;
}

/* In a glob, * matches any characters, ? matches one, and a backslash escapes the next. Brackets are literal, since ids
 * contain them. */
static bool matches_glob(const char *glob, const char *id, size_t size) {
    const char *after_star = NULL;
    size_t star_end = 0;
    for (size_t at = 0; at < size;) {
        const char *literal = glob + (*glob == '\\' && glob[1]);
        if (*glob == '*') {
            after_star = ++glob;
            star_end = at;
        } else if (*glob == '?' || *literal == id[at]) {
            at = *glob == '?' ? skip_character(id, at) : at + 1;
            glob = literal + 1;
        } else if (after_star) {
            glob = after_star;
            at = star_end = skip_character(id, star_end);
        } else {
            return false;
        }
    }
    return !glob[strspn(glob, "*")];
}

/* A plural form, such as "files[one]", also matches by its message's id. */
static bool matches_id(const char *glob, const char *id) {
    size_t size = strlen(id), message_size = fb_get_message_id_size(id);
    return matches_glob(glob, id, size) || (message_size < size && matches_glob(glob, id, message_size));
}

/* The index of the first text whose id is not less than the prefix. */
static size_t find_prefix(const fb_keyed_texts *list, const char *prefix, size_t size) {
    size_t low = 0;
    for (size_t high = list->texts.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strncmp(list->texts.items[middle].id, prefix, size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool apply_glob(const fb_params *params, size_t box_index, const char *glob, fb_keyed_texts *list) {
    const fb_box_params *box = &params->style.boxes.items[box_index];
    fb_overflow overflow = box->overflow == FB_OVERFLOW_UNSET ? params->style.overflow : box->overflow;
    size_t prefix_size = strcspn(glob, "*?\\");
    bool is_used = false;
    for (size_t i = find_prefix(list, glob, prefix_size); i < list->texts.count; i++) {
        fb_keyed_text *text = &list->texts.items[i];
        if (strncmp(text->id, glob, prefix_size) != 0) break;
        if (!matches_id(glob, text->id)) continue;
        text->box = (fb_text_box){box->width, box->height, (uint32_t)box->max_lines};
        text->allows_ellipsis = overflow == FB_OVERFLOW_ELLIPSIS;
        is_used = true;
    }
    return is_used || FB_PUSH(&list->unused_globs, (fb_unused_glob){glob, box_index});
}

static void apply_width(const json_t *widths, fb_keyed_text *text) {
    const json_t *width = json_object_get(widths, text->id);
    if (!width) width = json_object_getn(widths, text->id, fb_get_message_id_size(text->id));
    if (width) text->box.width = json_number_value(width);
}

/* A string precedes a message with the same id. */
static int compare_texts(const void *left, const void *right) {
    const fb_keyed_text *a = left, *b = right;
    int order = strcmp(a->id, b->id);
    return order ? order : FB_COMPARE(!a->string, !b->string);
}

static bool collect_texts(const fb_font_style *style, fb_keyed_texts *list) {
    if (!FB_RESERVE(&list->texts, style->strings.count + json_object_size(style->messages) + 1)) return false;
    fb_keyed_text *texts = list->texts.items;
    if (!texts) return false;
    bool allows_ellipsis = style->overflow == FB_OVERFLOW_ELLIPSIS;
    size_t count = 0;
    for (; count < style->strings.count; count++) {
        const fb_string *string = &style->strings.items[count];
        texts[count] = (fb_keyed_text){string->id, string->text, string, .allows_ellipsis = allows_ellipsis};
    }
    const char *id = NULL;
    json_t *message = NULL;
    json_object_foreach(style->messages, id, message) {
        texts[count++] = (fb_keyed_text){id, json_string_value(message), .allows_ellipsis = allows_ellipsis};
    }
    if (style->messages) qsort(texts, count, sizeof *texts, compare_texts);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(texts[i].id, texts[i - 1].id) != 0) texts[list->texts.count++] = texts[i];
    return true;
}

bool fb_list_keyed_texts(const fb_params *params, fb_keyed_texts *list) {
    const fb_font_style *style = &params->style;
    if (!collect_texts(style, list)) return false;
    for (size_t i = 0; i < style->boxes.count; i++)
        for (size_t k = 0; k < json_array_size(style->boxes.items[i].ids); k++)
            if (!apply_glob(params, i, json_string_value(json_array_get(style->boxes.items[i].ids, k)), list))
                return false;
    for (size_t i = 0; style->box_widths && i < list->texts.count; i++)
        apply_width(style->box_widths, &list->texts.items[i]);
    return true;
}

void fb_release_keyed_texts(fb_keyed_texts *list) {
    free(list->texts.items);
    free(list->unused_globs.items);
}

bool fb_params_allow_ellipsis(const fb_params *params) {
    for (size_t i = 0; i < params->style.boxes.count; i++)
        if (params->style.boxes.items[i].overflow == FB_OVERFLOW_ELLIPSIS) return true;
    return params->style.overflow == FB_OVERFLOW_ELLIPSIS && fb_params_have_boxes(params);
}

fb_code fb_apply_boxes(fb_params *params, fb_error *err) {
    fb_font_style *style = &params->style;
    if (!fb_params_have_boxes(params)) return FB_OK;
    if (style->size.count != 1 || (style->scales.count > 1 && !style->scale_lengths))
        return fb_fail(err, FB_INVALID, style->boxes.count > 0 ? "/boxes" : "/box_widths",
                       "boxes are in pixels, so they need one size that is a number; bake each size separately, or "
                       "give one size with scales and scale_lengths");
    if (style->strings.count == 0) return FB_OK;
    fb_keyed_texts list = {0};
    bool ok = fb_list_keyed_texts(params, &list);
    for (size_t i = 0; ok && i < list.texts.count; i++) {
        const fb_keyed_text *text = &list.texts.items[i];
        if (!text->string) continue;
        fb_string *string = &style->strings.items[text->string - style->strings.items];
        string->has_box_wrap = text->box.width > 0;
        string->box_wrap = fb_get_box_wrap(text->box);
    }
    fb_release_keyed_texts(&list);
    return ok ? FB_OK : fb_fail_memory(err);
}
