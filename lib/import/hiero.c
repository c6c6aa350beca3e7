/* libGDX Hiero's .hiero. An absent key has the value that Hiero gives it. */
#include "base/buffer.h"
#include "import/import.h"

#include <math.h>
#include <stdlib.h>

enum { JAVA, NATIVE, FREETYPE };
enum { UP, RIGHT, DOWN, LEFT };

/* Files from before render_type were drawn by Java. */
static int read_renderer(fb_settings *settings) {
    bool native = fb_settings_get_flag(settings, "glyph.native.rendering", false);
    int renderer = fb_settings_get_integer(settings, "render_type", native ? NATIVE : JAVA);
    if (renderer < JAVA || renderer > FREETYPE)
        fb_settings_reject(settings, fb_settings_find(settings, "render_type"), "0, 1 or 2");
    return renderer;
}

/* Only the FreeType renderer uses gamma and mono. It raises coverage to gamma, and `gamma` to its reciprocal. */
static void convert_rendering(fb_import *import, int renderer) {
    bool mono = fb_settings_get_flag(&import->settings, "font.mono", false);
    double gamma = fb_settings_get_number(&import->settings, "font.gamma", 1);
    fb_import_set(import, "hinting", json_string(renderer == FREETYPE ? "auto" : "full"));
    if (renderer != FREETYPE || gamma == 1 || mono) {
        if (renderer == FREETYPE && mono) fb_import_set(import, "type", json_string("mono"));
    } else if (gamma >= 0.25 && gamma <= 4) {
        fb_import_set(import, "gamma", fb_json_number(round(1000 / gamma) / 1000));
    } else {
        fb_import_add_note(import, "font.gamma", "left out: `gamma` goes from 0.25 to 4");
    }
}

/* Hiero adds the padding to the advances and the line, and pad.advance usually takes it away again. */
static void convert_metrics(fb_import *import, int size, const int padding[4]) {
    fb_settings *settings = &import->settings;
    fb_import_set_tracking(import,
                           padding[LEFT] + padding[RIGHT] + fb_settings_get_integer(settings, "pad.advance.x", 0));
    int extra = padding[UP] + padding[DOWN] + fb_settings_get_integer(settings, "pad.advance.y", 0);
    if (!import->has_line_metrics) {
        fb_import_add_note(import, "pad.advance.y",
                           "without the font, `line_height` and `base` cannot be set to Hiero's");
        return;
    }
    const fb_font_traits *font = &import->traits;
    int ascent = fb_round_like_java(font->ascent * size),
        rest = fb_round_like_java((font->descent + font->line_gap) * size);
    fb_import_set(import, "line_height", json_integer(ascent + rest + extra));
    fb_import_set(import, "base", json_integer(ascent));
}

/* Hiero always bakes the space and the missing-glyph box. A line break is the two characters \n. */
static void convert_characters(fb_import *import) {
    const char *text = fb_settings_get_text(&import->settings, "glyph.text", "");
    fb_import_set(import, "notdef", json_true());
    if (!text[0]) {
        fb_import_add_note(import, "glyph.text",
                           "no characters are listed, so ASCII is baked; add `charset` or `texts`");
        return;
    }
    fb_buffer characters = {0};
    fb_buffer_append_text(&characters, " ");
    for (; *text; text++)
        if (text[0] == '\\' && text[1] == 'n')
            text++;
        else
            fb_buffer_append(&characters, text, 1);
    fb_import_set(import, "charset",
                  characters.failed ? NULL : json_pack("{ss%}", "text", (char *)characters.data, characters.size));
    fb_import_set(import, "missing", json_string("report")); /* Hiero skips the characters that the font lacks. */
    free(characters.data);
}

void fb_import_hiero(fb_import *import) {
    fb_settings *settings = &import->settings;
    settings->last_wins = true;
    const char *file = fb_import_get_font_setting(import, "font2.file", "");
    fb_import_select_font(import, fb_import_get_font_setting(import, "font.name", "Arial"),
                          fb_settings_get_flag(settings, "font2.use", false) ? file : "",
                          fb_settings_get_flag(settings, "font.bold", false),
                          fb_settings_get_flag(settings, "font.italic", false));
    int size = fb_settings_get_integer(settings, "font.size", 12), renderer = read_renderer(settings);
    int padding[] = {fb_settings_get_integer(settings, "pad.top", 0), fb_settings_get_integer(settings, "pad.right", 0),
                     fb_settings_get_integer(settings, "pad.bottom", 0),
                     fb_settings_get_integer(settings, "pad.left", 0)};
    fb_import_set(import, "target", json_string("libgdx"));
    fb_import_set(import, "size", json_integer(size));
    if (size < 1 || size > FB_MAX_TEXT_SIZE) size = 1; /* It is rejected later, and must not overflow till then. */
    convert_metrics(import, size, padding);
    convert_rendering(import, renderer);
    if (renderer != FREETYPE) fb_import_synthesize_style(import, "font.bold", "font.italic", size / 32.0);
    convert_characters(import);
    if (fb_import_hiero_effects(import, renderer == JAVA, size, padding)) json_object_del(import->params, "hinting");
    for (size_t side = UP; side <= LEFT; side++) {
        static const char *const keys[] = {"pad.top", "pad.right", "pad.bottom", "pad.left"};
        if (fb_settings_get_integer(settings, keys[side], 0) < 0)
            fb_import_add_note(import, keys[side], "it counts in the spacing of text, but glyphs are not cut");
        padding[side] = FB_MAX(padding[side], 0);
    }
    fb_import_set_padding(import, padding);
    int width = fb_settings_get_integer(settings, "glyph.page.width", 512),
        height = fb_settings_get_integer(settings, "glyph.page.height", 512);
    fb_import_set(import, "page", json_pack("{s[ii]}", "size", width, height));
}
