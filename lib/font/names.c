/* A face's names, and what messages call it. */
#include "base/names.h"
#include "font/face.h"
#include "fontbake_internal.h"

#include <hb-ot.h>
#include <stdio.h>
#include <string.h>

/* In English if the font has that, else in the first language that it has. */
fb_name fb_face_get_name(const fb_face *face, unsigned name_id) {
    fb_name name = {""};
    hb_face_t *tables = hb_font_get_face(face->hb);
    unsigned count = 0, size = sizeof name.text;
    hb_ot_name_get_utf8(tables, name_id, HB_LANGUAGE_INVALID, &size, name.text);
    const hb_ot_name_entry_t *entries = hb_ot_name_list_names(tables, &count);
    for (unsigned i = 0; i < count && !name.text[0]; i++) {
        size = sizeof name.text;
        if (entries[i].name_id == name_id) hb_ot_name_get_utf8(tables, name_id, entries[i].language, &size, name.text);
    }
    fb_utf8_make_printable(name.text);
    return name;
}

/* FreeType's own names are ASCII only, so they come last, for fonts without a name table. */
static fb_name get_first_name(const fb_face *face, unsigned preferred_id, unsigned other_id,
                              const char *freetype_name) {
    fb_name name = fb_face_get_name(face, preferred_id);
    if (!name.text[0]) name = fb_face_get_name(face, other_id);
    if (!name.text[0] && freetype_name) snprintf(name.text, sizeof name.text, "%s", freetype_name);
    fb_utf8_make_printable(name.text);
    return name;
}

fb_name fb_face_get_family(const fb_face *face) {
    return get_first_name(face, HB_OT_NAME_ID_TYPOGRAPHIC_FAMILY, HB_OT_NAME_ID_FONT_FAMILY, face->ft->family_name);
}

fb_name fb_face_get_style(const fb_face *face) {
    return get_first_name(face, HB_OT_NAME_ID_TYPOGRAPHIC_SUBFAMILY, HB_OT_NAME_ID_FONT_SUBFAMILY,
                          face->ft->style_name);
}

void fb_face_get_full_name(const fb_face *face, char *name, size_t size) {
    fb_name family = fb_face_get_family(face), style = fb_face_get_style(face);
    bool regular = !style.text[0] || fb_name_matches(style.text, "Regular") || fb_name_matches(style.text, "Book");
    snprintf(name, size, regular ? "%.100s" : "%.100s %.50s", family.text, style.text);
    fb_utf8_make_printable(name);
}

static bool is_nameless(const fb_face *face) {
    fb_name family = fb_face_get_family(face);
    return family.text[strspn(family.text, " ")] == '\0';
}

fb_name fb_face_get_label(const fb_face *face) {
    if (!is_nameless(face)) return fb_face_get_family(face);
    fb_name label = {"the main font"};
    if (face->input_ref.text[0]) snprintf(label.text, sizeof label.text, "the font at %.40s", face->input_ref.text);
    return label;
}

fb_name fb_face_get_full_label(const fb_face *face) {
    fb_name label = fb_face_get_label(face);
    if (!is_nameless(face)) fb_face_get_full_name(face, label.text, sizeof label.text);
    return label;
}

fb_name fb_format_record_label(fb_character record, fb_glyph_id glyph) {
    fb_name label;
    bool mapped = record.codepoint != FB_NO_CODEPOINT;
    snprintf(label.text, sizeof label.text, mapped ? "U+%04X" : "glyph %u", mapped ? record.codepoint : glyph.index);
    return label;
}
