/* Detects a glyph's colour format. */
#include "font/glyph_images.h"

#include <hb-ot.h>

const char *fb_find_color_conflict(const fb_params *params) {
    fb_pixels pixels = params->resolved.pixels;
    if (params->atlas.type != FB_TYPE_BITMAP) return "/type";
    if (params->style.effects.outline.mode == FB_OUTLINE_CHANNEL) return "/outline/mode";
    return pixels == FB_PIXELS_RGBA || pixels >= FB_PIXELS_RGBA16 ? NULL : "/pixels";
}

double fb_face_get_advance_em(const fb_face *face, uint32_t index) {
    return (double)hb_font_get_glyph_h_advance(face->hb, index) / hb_face_get_upem(hb_font_get_face(face->hb));
}

/* Big-endian; 0 past the table's end. */
static uint32_t read_number(hb_blob_t *table, uint64_t offset, unsigned bytes) {
    unsigned size = 0;
    const uint8_t *data = (const uint8_t *)hb_blob_get_data(table, &size);
    uint32_t number = 0;
    for (unsigned i = 0; offset + bytes <= size && i < bytes; i++) number = number << 8 | data[offset + i];
    return number;
}

/* Searches the BaseGlyphList, which HarfBuzz 6 does not expose. */
static bool has_paint(hb_blob_t *colr, uint32_t index) {
    enum { LIST_OFFSET_AT = 14, COUNT_SIZE = 4, RECORD_SIZE = 6 };
    uint64_t list = read_number(colr, 0, 2) >= 1 ? read_number(colr, LIST_OFFSET_AT, 4) : 0;
    for (uint64_t low = 0, high = list ? read_number(colr, list, COUNT_SIZE) : 0; low < high;) {
        uint64_t middle = (low + high) / 2;
        uint32_t found = read_number(colr, list + COUNT_SIZE + middle * RECORD_SIZE, 2);
        if (found == index) return true;
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool has_svg(hb_face_t *tables, uint32_t index) {
    if (!hb_ot_color_has_svg(tables)) return false;
    hb_blob_t *document = hb_ot_color_glyph_reference_svg(tables, index);
    bool found = hb_blob_get_length(document) > 0;
    hb_blob_destroy(document);
    return found;
}

fb_color_format fb_face_get_color_format(fb_face *face, uint32_t index) {
    hb_face_t *tables = hb_font_get_face(face->hb);
    bool unreadable = false;
    if (hb_ot_color_glyph_get_layers(tables, index, 0, NULL, NULL) > 0 && FT_IS_SCALABLE(face->ft))
        return FB_COLOR_LAYERS;
    if (face->color_strikes && fb_face_find_color_strike(face, index, 0, &unreadable) >= 0) return FB_COLOR_BITMAP;
    if (!face->colr) face->colr = hb_face_reference_table(tables, HB_TAG('C', 'O', 'L', 'R'));
    if (has_paint(face->colr, index)) return FB_COLOR_COLR_V1;
    if (has_svg(tables, index)) return FB_COLOR_SVG;
    return unreadable ? FB_COLOR_UNREADABLE : FB_COLOR_NONE;
}
