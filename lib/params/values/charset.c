/* The `charset` parameter. The canonical form lists the characters as ranges, whichever member selected them. */
#include "charset/charset.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/json_pointer.h"
#include "charset/national.h"
#include "params/table.h"

#include <stdlib.h>

static const char *const preset_names[] = {
    "ascii",  "latin-1",  "latin-extended",     "vietnamese",          "greek",  "cyrillic", "kana",
    "hangul", "japanese", "chinese-simplified", "chinese-traditional", "korean", "all",      NULL};
/* In the order of preset_names. */
static const struct {
    const char *ranges; /* NULL selects every character that the fonts map. */
    const fb_bitmap_row *standard;
    const char *language; /* Of a preset with Han characters. */
} presets[] = {
    {"20-7e", NULL, NULL},
    {"20-7e,a0-ff", NULL, NULL},
    {"20-7e,a0-17f,218-21b", NULL, NULL},
    {"20-7e,c0-c3,c8-ca,cc-cd,d2-d5,d9-da,dd,e0-e3,e8-ea,ec-ed,f2-f5,f9-fa,fd,102-103,110-111,128-129,168-169,1a0-1a1,"
     "1af-1b0,1ea0-1ef9,20ab",
     NULL, NULL},
    {"386,388-38a,38c,38e-3a1,3a3-3ce", NULL, NULL},
    {"400-45f,490-491", NULL, NULL},
    {"3041-3096,30a1-30fc", NULL, NULL},
    {"ac00-d7a3", NULL, NULL},
    {"20-7e", fb_jis_x_0208, "ja"},
    {"20-7e", fb_gb_2312, "zh-Hans"},
    {"20-7e", fb_big5, "zh-Hant"},
    {"20-7e", fb_ks_x_1001, "ko"},
    {NULL, NULL, NULL},
};
static const fb_range default_range = {0x20, 0x7e};

fb_code fb_charset_add_default(fb_charset *charset, fb_error *err) {
    return fb_charset_add_range(charset, default_range.first, default_range.last, err);
}

static bool add_bitmap(fb_ranges *codepoints, const fb_bitmap_row *row) {
    for (; row && row->digits; row++)
        for (uint32_t bit = 0; row->digits[bit / 4]; bit++) {
            char digit = row->digits[bit / 4];
            bool is_set = (digit <= '9' ? digit - '0' : digit - 'a' + 10) & 8 >> bit % 4;
            if (is_set && !fb_ranges_add(codepoints, row->first + bit, row->first + bit)) return false;
        }
    return true;
}

const char *fb_charset_get_language(const fb_charset *charset) {
    const char *language = "";
    for (size_t i = 0; i < FB_COUNT_OF(presets); i++) {
        if (!(charset->presets >> i & 1) || !presets[i].language) continue;
        if (*language) return "";
        language = presets[i].language;
    }
    return language;
}

/* A preset that was already added is skipped. */
static fb_code add_preset(fb_charset *charset, json_t *name, const char *json_pointer, fb_error *err) {
    int32_t preset = 0;
    fb_code code = fb_param_read_choice(preset_names, name, &preset, json_pointer, err);
    if (code != FB_OK || charset->presets >> preset & 1) return code;
    charset->presets |= 1u << preset;
    if (!add_bitmap(&charset->codepoints, presets[preset].standard)) return fb_fail_memory(err);
    if (presets[preset].ranges) return fb_charset_add_ranges(charset, presets[preset].ranges, json_pointer, err);
    charset->all_characters = true;
    return FB_OK;
}

static bool has_only_codepoints(const fb_charset *charset) {
    return !charset->all_characters && !charset->all_glyphs && charset->glyphs.count == 0;
}

bool fb_charset_is_empty(const fb_charset *charset) {
    return charset->codepoints.count == 0 && has_only_codepoints(charset);
}

/* ---- The members. The slot of each is the fb_charset, to which it adds. ---- */

static fb_code read_presets(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_array(value)) return fb_param_reject(value, "a list of presets' names", json_pointer, err);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = add_preset(slot, json_array_get(value, i), item.text, err);
        if (code != FB_OK) return code;
    }
    return FB_OK;
}

static fb_code read_ranges(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_string(value))
        return fb_param_reject(value, "a string such as \"20,41-5a,U+2018\"", json_pointer, err);
    return fb_charset_add_ranges(slot, json_string_value(value), json_pointer, err);
}

static fb_code read_required(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    fb_charset *charset = slot, parsed = {0};
    fb_code code = read_ranges(param, value, &parsed, json_pointer, err);
    for (size_t i = 0; code == FB_OK && i < parsed.codepoints.count; i++)
        if (!FB_PUSH(&charset->codepoints, parsed.codepoints.items[i]) ||
            !FB_PUSH(&charset->required, parsed.codepoints.items[i]))
            code = fb_fail_memory(err);
    free(parsed.codepoints.items);
    return code;
}

static fb_code read_text(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_string(value)) return fb_param_reject(value, "a string", json_pointer, err);
    return fb_charset_add_text(slot, json_string_value(value), json_string_length(value), err);
}

static fb_code read_spec(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_string(value))
        return fb_param_reject(value, "a string such as \"['a', 'z'], 0x20\"", json_pointer, err);
    return fb_charset_add_spec(slot, json_string_value(value), json_pointer, err);
}

static json_t *get_presets_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss so}", "type", "array", "items", fb_build_choices_schema(preset_names));
}

static json_t *get_string_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss}", "type", "string");
}

static const fb_param_kind presets_kind = {.read = read_presets, .schema = get_presets_schema};
static const fb_param_kind ranges_kind = {.read = read_ranges, .schema = get_string_schema};
static const fb_param_kind required_kind = {.read = read_required, .schema = get_string_schema};
static const fb_param_kind text_kind = {.read = read_text, .schema = get_string_schema};
static const fb_param_kind spec_kind = {.read = read_spec, .schema = get_string_schema};

static const fb_param part_table[] = {
    {"presets", 0, 0, &presets_kind, "Named sets of characters.", .no_default = true},
    {"ranges", 0, 0, &ranges_kind, "Code points in hex, such as 20,41-5a,U+2018.", .no_default = true},
    {"required", 0, 0, &required_kind, "Code points in hex that a font must have, as those of text must.",
     .no_default = true},
    {"text", 0, 0, &text_kind, "Text whose characters are taken.", .no_default = true},
    {"spec", 0, 0, &spec_kind, "Characters in msdf-atlas-gen's syntax, such as ['a', 'z'], 0x20.", .no_default = true},
    {"glyphs", 0, 0, &fb_kind_glyphs,
     "Glyphs of the main font by decimal index: a list, a string such as 3,10-20, or all.", .no_default = true},
    {0},
};
static const fb_param parts = {.members = part_table};

/* ---- The parameter ---- */

static fb_code read_charset(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    fb_charset *charset = slot;
    charset->codepoints.count = 0;
    fb_code code = json_is_string(value)   ? add_preset(charset, value, json_pointer, err)
                   : json_is_object(value) ? fb_kind_object.read(&parts, value, charset, json_pointer, err)
                                           : fb_param_reject(value, "a preset's name or an object", json_pointer, err);
    fb_ranges_merge(&charset->codepoints);
    fb_ranges_merge(&charset->glyphs);
    return code;
}

static json_t *write_ranges(const fb_ranges *ranges, bool hex) {
    fb_ranges merged = {0};
    fb_buffer text = {0};
    for (size_t i = 0; !text.failed && i < ranges->count; i++) text.failed = !FB_PUSH(&merged, ranges->items[i]);
    fb_ranges_merge(&merged);
    for (size_t i = 0; i < merged.count; i++) {
        fb_range range = merged.items[i];
        fb_buffer_format(&text, hex ? "%s%x" : "%s%u", i ? "," : "", range.first);
        if (range.last > range.first) fb_buffer_format(&text, hex ? "-%x" : "-%u", range.last);
    }
    json_t *string = text.failed ? NULL : json_stringn((const char *)text.data, text.size);
    free(text.data);
    free(merged.items);
    return string;
}

static json_t *write_charset(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_charset *charset = slot;
    json_t *object = json_object();
    if (charset->all_characters) object = fb_json_put(object, "presets", json_pack("[s]", "all"));
    if (charset->codepoints.count > 0) object = fb_json_put(object, "ranges", write_ranges(&charset->codepoints, true));
    if (charset->required.count > 0) object = fb_json_put(object, "required", write_ranges(&charset->required, true));
    if (charset->all_glyphs) object = fb_json_put(object, "glyphs", json_string("all"));
    if (charset->glyphs.count > 0) object = fb_json_put(object, "glyphs", write_ranges(&charset->glyphs, false));
    return object;
}

static json_t *get_charset_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[oo] ss}", "oneOf", fb_build_choices_schema(preset_names),
                     fb_kind_object.schema(&parts, default_slot), "default", preset_names[0]);
}

static bool charset_is_default(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_charset *charset = slot;
    bool covered[0x80] = {false};
    for (size_t i = 0; i < charset->codepoints.count; i++) {
        fb_range range = charset->codepoints.items[i];
        if (range.first < default_range.first || range.last > default_range.last) return false;
        memset(covered + range.first, true, range.last - range.first + 1);
    }
    return has_only_codepoints(charset) && charset->required.count == 0 &&
           !memchr(covered + default_range.first, false, default_range.last - default_range.first + 1);
}

static void release_charset(const fb_param *param, void *slot) {
    fb_charset *charset = slot;
    free(charset->codepoints.items);
    free(charset->required.items);
    free(charset->glyphs.items);
    free(charset->seen_in_text);
}

const fb_param_kind fb_kind_charset = {read_charset, write_charset, get_charset_schema, charset_is_default,
                                       release_charset};
