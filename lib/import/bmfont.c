/* AngelCode BMFont's .bmfc. An absent key has the value that BMFont gives it. */
#include "base/buffer.h"
#include "base/names.h"
#include "base/ranges.h"
#include "base/utf8.h"
#include "import/import.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff, ANSI_CHARSET = 0, MAX_SUPERSAMPLING = 4 };

/* What a channel of the pages holds. */
enum { GLYPH, OUTLINE, GLYPH_AND_OUTLINE, ZERO, ONE, INVERTED };

/* Settings that have no parameter, with the value at which they do nothing. */
static const struct {
    const char *key;
    double neutral_value;
    const char *message;
} unsupported_settings[] = {
    {"scaleH", 100, "left out: glyphs and lines are not stretched, so text has another height"},
    {"useClearType", 0, "left out: glyphs are smoothed by FreeType"},
    {"useFixedHeight", 0, "left out: rectangles are tight; for equal cells, set `layout` to grid"},
    {"forceZero", 0, "left out: glyphs have offsets, and one that overhangs its advance is not given a wider one"},
    {"widthPaddingFactor", 0, "left out: `padding` is the same for all glyphs"},
    {"autoFitNumPages", 0, "left out: fontSize is kept; to fill the pages, set `size` to fit and `page.max_count`"},
    {"autoFitFontSizeMin", 0, "left out: the size fit has no lower bound"},
    {"autoFitFontSizeMax", 0, "left out: the size fit has no upper bound"},
    {"fourChnlPacked", 0, "left out: glyphs are not packed into separate channels, so there may be more pages"},
    {"textureCompression", 0, "left out: pages are PNG files"},
};

static int read_length(fb_import *import, const char *key, int default_value) {
    int length = fb_settings_get_integer(&import->settings, key, default_value);
    return FB_MAX(length, 0);
}

/* A positive size is the height of Windows's cell, and a negative one the em ("Match char height"). */
static void convert_size(fb_import *import, int supersampling) {
    int size = fb_settings_get_integer(&import->settings, "fontSize", 32);
    fb_import_set(import, "size", json_integer(abs(size)));
    if (import->traits.is_bitmap_font) {
        fb_import_add_note(import, "fontSize", "a bitmap font has only its own sizes, which `fontbake info` lists");
    } else if (size >= 0) {
        fb_import_set(import, "size_by", json_string("line"));
    } else if (import->has_line_metrics) {
        double ascent = round(import->traits.windows_ascent * -size * supersampling),
               descent = round(import->traits.windows_descent * -size * supersampling);
        fb_import_set(import, "line_height", fb_json_number(ceil((ascent + descent) / supersampling)));
        fb_import_set(import, "base", fb_json_number(ceil(ascent / supersampling)));
    } else {
        fb_import_add_note(import, "fontSize", "without the font, `line_height` and `base` cannot be set to BMFont's");
    }
}

/* Supersampling renders large and scales down, so hints have little effect, and advances are rounded down. */
static void convert_rendering(fb_import *import, int supersampling) {
    fb_settings *settings = &import->settings;
    bool from_outline = fb_settings_get_flag(settings, "renderFromOutline", false);
    bool hinted = fb_settings_get_flag(settings, "useHinting", true) || !from_outline;
    if (!fb_settings_get_flag(settings, "useSmoothing", true) && supersampling == 1) {
        if (fb_settings_find(settings, "icon"))
            fb_import_add_note(import, "useSmoothing", "left out: icons need smooth glyphs");
        else
            fb_import_set(import, "type", json_string("mono"));
    }
    fb_import_set(import, "hinting", json_string(hinted && supersampling == 1 ? "full" : "none"));
}

static bool read_codepoint(const char **text, uint32_t *codepoint) {
    *text += strspn(*text, " \t");
    if (**text < '0' || **text > '9') return false;
    char *end = NULL;
    unsigned long value = strtoul(*text, &end, 10);
    *text = end + strspn(end, " \t");
    *codepoint = (uint32_t)value;
    return value <= FB_MAX_CODEPOINT;
}

static bool read_ranges(const char *text, fb_ranges *ranges) {
    while (*text) {
        uint32_t first = 0;
        if (!read_codepoint(&text, &first)) return false;
        uint32_t last = first;
        if (*text == '-' && (text++, !read_codepoint(&text, &last))) return false;
        if (last < first || (*text && *text++ != ',') || !fb_ranges_add(ranges, first, last)) return false;
    }
    return true;
}

static void write_range(fb_buffer *text, uint32_t first, uint32_t last) {
    if (first > last) return;
    fb_buffer_format(text, "%s%x", text->size ? "," : "", first);
    if (last > first) fb_buffer_format(text, "-%x", last);
}

/* Sets the charset to `ranges`, excluding `gap` and everything above `highest`. Returns whether anything was
 * excluded. */
static bool set_ranges(fb_import *import, const fb_ranges *ranges, fb_range gap, uint32_t highest) {
    fb_buffer text = {0};
    bool has_excluded = false;
    for (size_t i = 0; i < ranges->count; i++) {
        fb_range range = ranges->items[i];
        has_excluded |= range.last > highest || (range.first <= gap.last && range.last >= gap.first);
        write_range(&text, range.first, FB_MIN(range.last, gap.first - 1));
        write_range(&text, FB_MAX(range.first, gap.last + 1), FB_MIN(range.last, highest));
    }
    json_t *charset = text.size ? json_pack("{ss%}", "ranges", (char *)text.data, text.size) : json_object();
    fb_import_set(import, "charset", charset);
    if (text.failed) fb_import_set(import, "charset", NULL);
    free(text.data);
    return has_excluded;
}

static void convert_characters(fb_import *import) {
    fb_settings *settings = &import->settings;
    fb_ranges ranges = {0};
    for (size_t i = 0; i < settings->all.count; i++) {
        fb_setting *setting = &settings->all.items[i];
        if (!fb_name_matches(setting->key, "chars")) continue;
        setting->is_used = true;
        if (!read_ranges(setting->value, &ranges))
            fb_settings_reject(settings, setting, "decimal code points and ranges, such as 32-126,196");
    }
    fb_ranges_merge(&ranges);
    fb_settings_get_flag(settings, "disableBoxChars",
                         true); /* It hides characters that the font lacks, as a bake does. */
    bool is_unicode = fb_settings_get_flag(settings, "useUnicode", true);
    bool is_ansi = fb_settings_get_integer(settings, "charSet", ANSI_CHARSET) == ANSI_CHARSET;
    if (ranges.count == 0 && json_array_size(import->icons) == 0)
        fb_import_add_note(import, "chars", "no characters are selected, so ASCII is baked; add `charset` or `texts`");
    else if (is_unicode)
        set_ranges(import, &ranges, (fb_range){FIRST_SURROGATE, LAST_SURROGATE}, FB_MAX_CODEPOINT);
    else if (set_ranges(import, &ranges, (fb_range){0x80, is_ansi ? 0x9f : 0xff}, 0xff))
        fb_import_add_note(import, "useUnicode",
                           "ids are Unicode here, so characters that the code page numbers otherwise are left out; "
                           "add them to `charset`");
    free(ranges.items);
}

static int read_channel(fb_import *import, const char *key, const char *inverted_key, int default_value,
                        bool outlined) {
    int content = fb_settings_get_integer(&import->settings, key, default_value);
    if (!outlined && (content == OUTLINE || content == GLYPH_AND_OUTLINE)) content = GLYPH;
    if (!fb_settings_get_flag(&import->settings, inverted_key, false)) return content;
    if (content == ZERO || content == ONE) return content == ZERO ? ONE : ZERO;
    fb_import_add_note(import, inverted_key, "left out: no channel is inverted");
    return INVERTED;
}

static bool is_constant(int content) { return content == ZERO || content == ONE; }

static void convert_channels(fb_import *import) {
    int thickness = read_length(import, "outlineThickness", 0);
    bool has_colour = fb_settings_get_integer(&import->settings, "outBitDepth", 8) == 32;
    bool outlined = thickness > 0, has_icons = json_array_size(import->icons) > 0;
    int alpha = read_channel(import, "alphaChnl", "invA", OUTLINE, outlined),
        red = read_channel(import, "redChnl", "invR", GLYPH, outlined),
        green = read_channel(import, "greenChnl", "invG", GLYPH, outlined),
        blue = read_channel(import, "blueChnl", "invB", GLYPH, outlined);
    bool glyph_in_rgb = red == GLYPH && green == GLYPH && blue == GLYPH;
    if (outlined) {
        bool as_bmfont = has_colour && alpha == OUTLINE && glyph_in_rgb;
        fb_import_set(import, "outline",
                      json_pack("{si ss}", "width", thickness, "mode", as_bmfont && !has_icons ? "channel" : "baked"));
        if (!as_bmfont)
            fb_import_add_note(import, "outlineThickness",
                               "the channels' layout is left out: pages are RGBA, with white glyphs in black outlines");
    } else if (!has_colour) {
        if (!has_icons) fb_import_set(import, "pixels", json_string("gray"));
        if (has_icons) fb_import_add_note(import, "outBitDepth", "left out: pages with icons are RGBA");
        if (is_constant(alpha)) fb_import_add_note(import, "alphaChnl", "left out: pages hold the glyphs");
    } else if (alpha == GLYPH && is_constant(red) && is_constant(green) && is_constant(blue)) {
        if (red == ZERO || green == ZERO || blue == ZERO)
            fb_import_set(import, "color",
                          json_sprintf("#%02x%02x%02x", (red == ONE) * 255, (green == ONE) * 255, (blue == ONE) * 255));
    } else if (alpha == GLYPH && glyph_in_rgb && !has_icons) {
        fb_import_set(import, "alpha", json_string("premultiplied"));
    } else {
        fb_import_add_note(import, "alphaChnl",
                           "the channels' layout is left out: pages are white, with glyphs in alpha");
    }
}

static void convert_pages(fb_import *import) {
    fb_import_set_padding(import,
                          (int[]){read_length(import, "paddingUp", 0), read_length(import, "paddingRight", 0),
                                  read_length(import, "paddingDown", 0), read_length(import, "paddingLeft", 0)});
    int across = read_length(import, "spacingHoriz", 1), down = read_length(import, "spacingVert", 1);
    fb_import_set(import, "spacing", json_integer(FB_MAX(across, down)));
    if (across != down)
        fb_import_add_note(import, across < down ? "spacingHoriz" : "spacingVert",
                           "the larger spacing serves both ways");
    int width = read_length(import, "outWidth", 256), height = read_length(import, "outHeight", 256);
    fb_import_set(import, "page", json_pack("{s[ii]}", "size", width, height));
}

static void convert_files(fb_import *import) {
    fb_settings *settings = &import->settings;
    int format = fb_settings_get_integer(settings, "fontDescFormat", 0);
    fb_import_set(import, "formats", json_pack("[s]", format == 1 ? "xml" : format == 2 ? "fnt-binary" : "fnt"));
    if (format == 1 || format == 2)
        fb_import_add_note(import, "fontDescFormat",
                           "the descriptor has that format, and is named NAME.xml or NAME.bin.fnt");
    if (!fb_name_matches(fb_settings_get_text(settings, "textureFormat", "tga"), "png"))
        fb_import_add_note(import, "textureFormat", "left out: pages are PNG files");
    if (fb_settings_get_flag(settings, "outputInvalidCharGlyph", false)) fb_import_set(import, "notdef", json_true());
    if (fb_settings_get_flag(settings, "dontIncludeKerningPairs", false))
        fb_import_set(import, "kerning", json_false());
}

void fb_import_bmfont(fb_import *import) {
    fb_settings *settings = &import->settings;
    if (fb_settings_get_integer(settings, "fileVersion", 1) != 1)
        fb_settings_reject(settings, fb_settings_find(settings, "fileVersion"), "1, the only version that is known");
    fb_import_select_font(import, fb_import_get_font_setting(import, "fontName", "Arial"),
                          fb_import_get_font_setting(import, "fontFile", ""),
                          fb_settings_get_flag(settings, "isBold", false),
                          fb_settings_get_flag(settings, "isItalic", false));
    int requested = read_length(import, "aa", 1), supersampling = FB_MIN(FB_MAX(requested, 1), MAX_SUPERSAMPLING);
    convert_size(import, supersampling);
    convert_rendering(import, supersampling);
    fb_import_synthesize_style(import, "isBold", "isItalic", 1.0 / supersampling);
    fb_import_bmfont_icons(import);
    fb_import_set_tracking(import, 0.5 / supersampling - 0.5); /* It turns rounding into rounding down. */
    convert_characters(import);
    convert_channels(import);
    convert_pages(import);
    convert_files(import);
    for (size_t i = 0; i < FB_COUNT_OF(unsupported_settings); i++)
        if (fb_settings_get_number(settings, unsupported_settings[i].key, unsupported_settings[i].neutral_value) !=
            unsupported_settings[i].neutral_value)
            fb_import_add_note(import, unsupported_settings[i].key, unsupported_settings[i].message);
}
