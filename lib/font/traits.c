#include "font/traits.h"

#include "base/names.h"
#include "font/face.h"

#include FT_TRUETYPE_TABLES_H
#include <hb-ot.h>
#include <stdlib.h>

static fb_font_traits get_traits(const fb_face *face) {
    FT_Face ft = face->ft;
    fb_font_traits traits = {.is_bold = ft->style_flags & FT_STYLE_FLAG_BOLD,
                             .is_italic = ft->style_flags & FT_STYLE_FLAG_ITALIC,
                             .is_bitmap_font = face->is_bitmap_font || ft->units_per_EM == 0};
    if (traits.is_bitmap_font) return traits;
    double em = ft->units_per_EM;
    traits.ascent = ft->ascender / em;
    traits.descent = abs(ft->descender) / em;
    traits.line_gap = ft->height / em - traits.ascent - traits.descent;
    const TT_OS2 *table = FT_Get_Sfnt_Table(ft, FT_SFNT_OS2);
    bool has_cell = table && table->usWinAscent > 0;
    traits.windows_ascent = has_cell ? table->usWinAscent / em : traits.ascent;
    traits.windows_descent = has_cell ? abs((int16_t)table->usWinDescent) / em : traits.descent;
    return traits;
}

fb_code fb_font_read_traits(const fb_font *font, int32_t face_index, fb_font_traits *traits, fb_error *err) {
    fb_face face = {0};
    fb_code code = fb_face_open(&face, font, face_index, err);
    if (code == FB_OK) {
        *traits = get_traits(&face);
        traits->is_in_collection = face.ft->num_faces > 1;
    }
    fb_face_close(&face);
    return code;
}

/* In any language, since Windows shows a family by its local name. */
static bool has_name(const fb_face *face, hb_ot_name_id_t name_id, const char *requested) {
    hb_face_t *tables = hb_font_get_face(face->hb);
    unsigned count = 0;
    const hb_ot_name_entry_t *entries = hb_ot_name_list_names(tables, &count);
    for (unsigned i = 0; i < count; i++) {
        if (entries[i].name_id != name_id) continue;
        fb_name name = {""};
        unsigned size = sizeof name.text;
        hb_ot_name_get_utf8(tables, name_id, entries[i].language, &size, name.text);
        if (fb_name_matches(name.text, requested)) return true;
    }
    return count == 0 && face->ft->family_name && fb_name_matches(face->ft->family_name, requested);
}

/* A bold or an italic can be made from a plain face, but cannot be undone. */
static int score_style(bool requested, bool present) { return requested == present ? 3 : requested ? 2 : 0; }

static int score_face(const fb_face *face, const char *family, bool bold, bool italic) {
    fb_font_traits traits = get_traits(face);
    if (has_name(face, HB_OT_NAME_ID_FONT_FAMILY, family))
        return 1 + score_style(bold, traits.is_bold) + score_style(italic, traits.is_italic);
    if (!has_name(face, HB_OT_NAME_ID_FULL_NAME, family) && !has_name(face, HB_OT_NAME_ID_POSTSCRIPT_NAME, family))
        return 0;
    return 1 + score_style(bold || traits.is_bold, traits.is_bold) +
           score_style(italic || traits.is_italic, traits.is_italic);
}

int fb_font_match(const fb_font *font, const char *family, bool bold, bool italic, int32_t *face_index) {
    int best = 0;
    for (int32_t index = 0, count = 1; index < count && best < FB_EXACT_MATCH; index++) {
        fb_face face = {0};
        bool is_open = fb_face_open(&face, font, index, NULL) == FB_OK;
        count = is_open ? (int32_t)face.ft->num_faces : 0;
        int score = is_open ? score_face(&face, family, bold, italic) : 0;
        fb_face_close(&face);
        if (score <= best) continue;
        best = score;
        *face_index = index;
    }
    return best;
}
