/* Reads the file and builds the parameters of each font of the command line. */
#include "msdf_atlas_gen/page.h"

#include <stdlib.h>
#include <string.h>

static bool read_font(fb_dropin_font *font) {
    const char *given = font->flags.given[FB_OPTION_FONT].text;
    char *path = strndup(given, strcspn(given, fb_dropin_has_flag(&font->flags, "-varfont") ? "?" : ""));
    fb_error err;
    bool ok = path ? fb_input_read(path, &font->file) : fb_cli_error("out of memory");
    free(path);
    return ok && fb_cli_check(fb_font_create(font->file.data, font->file.size, NULL, &font->font, &err), &err);
}

bool fb_dropin_open_font(fb_dropin_font *font, const fb_dropin *dropin, size_t index) {
    *font = (fb_dropin_font){.flags = *dropin};
    fb_flag_value *given = font->flags.given;
    for (int option = 0; option < FB_FONT_OPTION_COUNT; option++)
        given[option] = fb_dropin_get_font_flag(dropin, index, option);
    font->scale = given[FB_OPTION_SCALE].flag ? given[FB_OPTION_SCALE].numbers[0] : 1;

    font->params = fb_dropin_create_params(&font->flags);
    return font->params && read_font(font);
}

void fb_dropin_close_font(fb_dropin_font *font) {

    json_decref(font->params);
    fb_font_destroy(font->font);
    fb_input_release(&font->file);
}
