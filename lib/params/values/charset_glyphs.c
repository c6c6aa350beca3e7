/* The charset's `glyphs`: indices into the main font. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "charset/charset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

enum { MAX_GLYPH_INDEX = 65535 };

static const fb_param glyph_index = {.min = 0, .max = MAX_GLYPH_INDEX};
static const char *const all_choice[] = {"all", NULL};

/* Steps *cursor past one index and the spaces after it. */
static bool read_index(const char **cursor, uint32_t *index) {
    if (!isdigit((unsigned char)**cursor)) return false;
    char *end = NULL;
    unsigned long value = strtoul(*cursor, &end, 10);
    *index = (uint32_t)value;
    *cursor = end + strspn(end, " \t");
    return value <= MAX_GLYPH_INDEX;
}

static bool read_range(const char **cursor, fb_range *range) {
    bool ok = read_index(cursor, &range->first);
    range->last = range->first;
    if (ok && **cursor == '-') {
        *cursor += 1 + strspn(*cursor + 1, SPACES);
        ok = read_index(cursor, &range->last);
    }
    return ok && range->first <= range->last && (!**cursor || strchr(",\r\n", **cursor));
}

static fb_code read_text(const char *text, fb_ranges *glyphs, const char *json_pointer, fb_error *err) {
    for (const char *cursor = text; *(cursor += strspn(cursor, "," SPACES));) {
        const char *start = cursor;
        fb_range range = {0};
        if (!read_range(&cursor, &range))
            return fb_fail(err, FB_INVALID, json_pointer,
                           "at character %td (\"%.12s\"): expected \"all\", or decimal indices up to %d and rising "
                           "ranges between commas, such as \"3,10-20\"",
                           start - text + 1, start, MAX_GLYPH_INDEX);
        if (!fb_ranges_add(glyphs, range.first, range.last)) return fb_fail_memory(err);
    }
    return FB_OK;
}

static fb_code read_glyphs(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    fb_charset *charset = slot;
    int32_t number = 0;
    if (json_is_string(value)) {
        charset->all_glyphs = fb_param_read_choice(all_choice, value, &number, json_pointer, NULL) == FB_OK;
        return charset->all_glyphs ? FB_OK : read_text(json_string_value(value), &charset->glyphs, json_pointer, err);
    }
    if (!json_is_array(value))
        return fb_param_reject(value, "a list of glyph indices, a string such as \"3,10-20\", or \"all\"", json_pointer,
                               err);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = fb_kind_integer.read(&glyph_index, json_array_get(value, i), &number, item.text, err);
        if (code != FB_OK) return code;
        if (!fb_ranges_add(&charset->glyphs, (uint32_t)number, (uint32_t)number)) return fb_fail_memory(err);
    }
    return FB_OK;
}

static json_t *get_glyphs_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[{ss}{ss so}]}", "oneOf", "type", "string", "type", "array", "items",
                     fb_kind_integer.schema(&glyph_index, NULL));
}

const fb_param_kind fb_kind_glyphs = {.read = read_glyphs, .schema = get_glyphs_schema};
