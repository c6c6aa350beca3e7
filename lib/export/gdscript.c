/* The script that fills a Godot 4 FontFile from the `json` format. Godot's own importers take no distance fields.
 *
 * Only numbers and file names vary. A name is a checked file stem, with no character that could end a string. */
#include "export/bounds.h"
#include "export/export.h"

#include <math.h>

static const char script_header[] =
    "extends RefCounted\n"
    "## Written by fontbake, for Godot 4. Keep it beside the atlas's JSON and pages.\n"
    "## The pages' Import As must be Image. Call create_font() once, and share the font.\n\n";

/* Setting the field's properties empties the font, so they come first. Godot has no line gap: it joins the descent. */
static const char script_body[] =
    "\tvar font := FontFile.new()\n"
    "\tfont.multichannel_signed_distance_field = true\n"
    "\tfont.msdf_size = SIZE\n"
    "\tfont.msdf_pixel_range = RANGE\n"
    "\tfont.fixed_size = SIZE\n"
    "\tfont.allow_system_fallback = false\n"
    "\tfont.subpixel_positioning = TextServer.SUBPIXEL_POSITIONING_ONE_QUARTER # Or advances are rounded at SIZE.\n"
    "\tvar ascent: float = -DOWN * data.metrics.ascender\n"
    "\tfont.set_cache_ascent(0, SIZE, ascent * SIZE)\n"
    "\tfont.set_cache_descent(0, SIZE, (data.metrics.lineHeight - ascent) * SIZE)\n"
    "\tfont.set_cache_underline_position(0, SIZE, DOWN * data.metrics.underlineY * SIZE)\n"
    "\tfont.set_cache_underline_thickness(0, SIZE, data.metrics.underlineThickness * SIZE)\n"
    "\tif data.atlas.type == \"mtsdf\" and pages[0] is Texture2D:\n"
    "\t\tpush_warning(\"Import the font's pages as Image: a texture's Fix Alpha Border damages an mtsdf.\")\n"
    "\tvar key := Vector2i(SIZE, 0)\n"
    "\tfor index in pages.size():\n"
    "\t\tvar page = pages[index]\n"
    "\t\tfont.set_texture_image(0, key, index, page.get_image() if page is Texture2D else page)\n"
    "\tfor glyph in data.glyphs:\n"
    "\t\tif not glyph.has(\"unicode\"):\n"
    "\t\t\tcontinue\n"
    "\t\tvar code := int(glyph.unicode)\n"
    "\t\tfont.set_glyph_advance(0, SIZE, code, Vector2(glyph.advance * SIZE, 0))\n"
    "\t\tif glyph.has(\"planeBounds\"):\n"
    "\t\t\tvar quad := _rect(glyph.planeBounds, 0.0)\n"
    "\t\t\tfont.set_glyph_offset(0, key, code, quad.position * SIZE)\n"
    "\t\t\tfont.set_glyph_size(0, key, code, quad.size * SIZE)\n"
    "\t\t\tfont.set_glyph_uv_rect(0, key, code, _rect(glyph.atlasBounds, ORIGIN))\n"
    "\t\t\tfont.set_glyph_texture_idx(0, key, code, int(glyph.page))\n"
    "\tfor pair in data.kerning:\n"
    "\t\tvar codes := Vector2i(int(pair.unicode1), int(pair.unicode2))\n"
    "\t\tfont.set_kerning(0, SIZE, codes, Vector2(pair.advance * SIZE, 0))\n"
    "\treturn font\n\n\n"
    "static func _rect(bounds: Dictionary, origin: float) -> Rect2:\n"
    "\tvar height: float = DOWN * (bounds.bottom - bounds.top)\n"
    "\treturn Rect2(bounds.left, origin + DOWN * bounds.top, bounds.right - bounds.left, height)\n";

/* Godot's size is an integer. The JSON's lengths are in em, so rounding the size does not change the drawn text. */
static void write_constants(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    fb_buffer_append_field(out, "const SIZE = ", fmax(1, round(strike->size_px)));
    fb_buffer_append_field(out, " # Pixels per em.\nconst RANGE = ", font->params->atlas.range);
    fb_buffer_append_field(out, " # Texels.\nconst DOWN = ", -fb_get_y_sign(font));
    fb_buffer_append_field(out, " # Turns the JSON's y into Godot's.\nconst ORIGIN = ",
                           font->params->atlas.y_origin == FB_Y_BOTTOM ? font->atlas->page_height : 0);
    fb_buffer_append_text(out, " # The row of a page where the JSON's y is 0.\n\n\n");
}

fb_code fb_write_gdscript(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out, fb_error *err) {
    fb_buffer_append_text(out, script_header);
    write_constants(font, strike, out);
    fb_buffer_append_text(out, "static func create_font() -> FontFile:\n");
    fb_buffer_format(out, "\tvar data: Dictionary = preload(\"%s.json\").data\n\tvar pages := [\n", strike->stem);
    for (int32_t i = 0; i < font->atlas->page_count; i++)
        fb_buffer_format(out, "\t\tpreload(\"%s\"),\n", font->atlas->pages[i].name);
    fb_buffer_append_text(out, "\t]\n");
    fb_buffer_append_text(out, script_body);
    return FB_OK;
}
