/* The layout that the service's and the command's previews share, so that they give the same bytes. */
#include "fontbake.h"

fb_code fb_text_create_preview(const fb_typeface *typeface, const fb_preview *preview, fb_text **out, fb_error *err) {
    fb_text *text = NULL;
    fb_code code = fb_text_create(typeface, &text, err);
    if (code == FB_OK && preview->size > 0) code = fb_text_set_size(text, preview->size, err);
    if (code == FB_OK) code = fb_text_set_wrap_width(text, preview->width, err);
    if (code == FB_OK) {
        fb_text_set_snap(text, fb_text_scale(text) == 1);
        code = preview->by_id ? fb_text_lay_out_string(text, preview->text, preview->length, err)
                              : fb_text_lay_out(text, preview->text, preview->length, err);
    }
    if (code == FB_OK)
        *out = text;
    else
        fb_text_destroy(text);
    return code;
}
