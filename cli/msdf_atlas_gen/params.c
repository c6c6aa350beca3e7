/* From msdf-atlas-gen's flags to parameters, and from a parameter in an error back to its flag. */
#include "msdf_atlas_gen/boxes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool set_member(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0 || fb_cli_error("out of memory");
}

static json_t *create_page_params(const fb_dropin *dropin) {
    static const struct {
        const char *flag, *shape;
        int multiple_of;
    } shapes[] = {{"-pots", "pot-square", 1},
                  {"-potr", "pot", 1},
                  {"-square", "square", 1},
                  {"-square2", "square", 2},
                  {"-square4", "square", 4}};
    const fb_flag_value *given = &dropin->given[FB_OPTION_PAGE];
    if (fb_dropin_has_flag(dropin, "-dimensions"))
        return json_pack("{s[ff] si}", "size", given->numbers[0], given->numbers[1], "max_count", 1);
    const char *flag = given->flag ? given->flag : fb_dropin_is_grid(dropin) ? "" : "-square4";
    const char *shape = "free";
    int multiple_of = 1;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (strcmp(flag, shapes[i].flag) == 0) shape = shapes[i].shape, multiple_of = shapes[i].multiple_of;
    return json_pack("{ss si si si}", "shape", shape, "multiple_of", multiple_of, "max_size", FB_DROPIN_MAX_PAGE_SIDE,
                     "max_count", 1);
}

/* Its masks are grey and unhinted. Its fields touch, which is safe as their quads end at texel centres. */
static json_t *create_type_params(const fb_dropin *dropin) {
    const char *type = dropin->given[FB_OPTION_TYPE].text ? dropin->given[FB_OPTION_TYPE].text : "msdf";
    if (fb_dropin_is_mask(dropin))
        return json_pack("{ss ss ss ss}", "type", strcasecmp(type, "hardmask") == 0 ? "mono" : "bitmap", "hinting",
                         "none", "embedded_bitmaps", "never", "pixels", "gray");
    return json_pack("{ss si}", "type", type, "spacing", 0);
}

static bool equals_token(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

/* msdf-atlas-gen knows an axis by FreeType's name for it: these five, whatever the font calls them, or else its tag. It
 * passes over any other name in silence. */
static int set_axis(json_t *axes, const char *name, size_t length, double value) {
    static const struct {
        const char *name, *tag;
    } registered[] = {
        {"Weight", "wght"}, {"Width", "wdth"}, {"OpticalSize", "opsz"}, {"Slant", "slnt"}, {"Italic", "ital"}};
    const char *freetype_name = NULL;
    for (size_t i = 0; i < sizeof registered / sizeof *registered; i++) {
        if (equals_token(name, length, registered[i].name))
            return json_object_set_new(axes, registered[i].tag, json_real(value));
        if (length == 4 && strncasecmp(name, registered[i].tag, 4) == 0) freetype_name = registered[i].name;
    }
    if (freetype_name || length != 4)
        fb_cli_notice("-varfont: %.*s=%g counts here, but msdf-atlas-gen ignores it; both take %s", (int)length, name,
                      value, freetype_name ? freetype_name : "Weight, Width, OpticalSize, Slant, and other axes' tags");
    return json_object_setn_new(axes, name, length, json_real(value));
}

/* settings is what follows the ? of "FILE?wght=700&Width=80". */
static bool set_variation(json_t *params, const char *settings) {
    json_t *axes = json_object();
    if (!set_member(params, "variation", axes)) return false;
    for (const char *item = settings; *(item += strspn(item, "&"));) {
        size_t length = strcspn(item, "&"), name_length = strcspn(item, "=&");
        const char *digits = item + name_length + (item[name_length] == '=');
        char *end = NULL;
        double value = strtod(digits, &end);
        if (end == digits || end != item + length || set_axis(axes, item, name_length, value) != 0)
            return fb_cli_error("-varfont: expected AXIS=NUMBER, got \"%.*s\"", (int)length, item);
        item = end;
    }
    return true;
}

/* The texels are read from ktx2, and y_origin needs csv or json. */
static bool set_output_params(const fb_dropin *dropin, json_t *params) {
    const fb_flag_value *given = dropin->given;
    bool kerning =
        (given[FB_OPTION_JSON].flag || given[FB_OPTION_ARFONT].flag) && !fb_dropin_has_flag(dropin, "-nokerning");
    if (kerning && fb_dropin_is_by_index(dropin))
        fb_cli_notice("%s gives no kerning pairs, as they are between characters; -nokerning silences this",
                      given[FB_OPTION_SET].flag);
    return set_member(params, "face", json_integer(0)) && set_member(params, "kerning", json_boolean(kerning)) &&
           set_member(params, "formats", json_pack("[ss]", "csv", "ktx2")) &&
           (!given[FB_OPTION_Y_ORIGIN].flag ||
            set_member(params, "y_origin", json_string(given[FB_OPTION_Y_ORIGIN].text)));
}

json_t *fb_dropin_create_params(const fb_dropin *dropin) {
    const fb_flag_value *given = dropin->given;
    const char *query = fb_dropin_has_flag(dropin, "-varfont") ? strchr(given[FB_OPTION_FONT].text, '?') : NULL;
    json_t *params = create_type_params(dropin), *charset = fb_dropin_create_charset(dropin);
    bool ok = charset && set_member(params, "charset", charset) &&
              set_member(params, "page", create_page_params(dropin)) &&
              set_member(params, "glyph_characters", json_boolean(!fb_dropin_is_by_index(dropin))) &&
              (fb_dropin_set_grid(dropin, params) || fb_cli_error("out of memory")) &&
              (!query || set_variation(params, query + 1)) && set_output_params(dropin, params);
    if (!ok) json_decref(params);
    return ok ? params : NULL;
}

bool fb_dropin_report_error(const fb_dropin *dropin, const fb_error *err) {
    static const struct {
        const char *field;
        fb_option_id option;
    } causes[] = {{"/font", FB_OPTION_FONT},
                  {"/variation", FB_OPTION_FONT},
                  {"/charset", FB_OPTION_SET},
                  {"/type", FB_OPTION_TYPE},
                  {"/size", FB_OPTION_SIZE},
                  {"/size", FB_OPTION_MIN_SIZE},
                  {"/range", FB_OPTION_RANGE},
                  {"/padding", FB_OPTION_PADDING},
                  {"/page", FB_OPTION_PAGE},
                  {"/gutter", FB_OPTION_OUTER_PADDING},
                  {"/grid/columns", FB_OPTION_COLUMNS},
                  {"/grid/cell", FB_OPTION_CELL}};
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++) {
        const char *flag = dropin->given[causes[i].option].flag;
        if (!flag || strncmp(err->field, causes[i].field, strlen(causes[i].field)) != 0) continue;
        return fb_cli_error("%s%s: %s", flag,
                            strstr(flag, "emrange") || strstr(flag, "empadding") ? " times the size" : "",
                            err->message);
    }
    return fb_cli_check(err->code, err);
}
