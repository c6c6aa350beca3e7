/* The objects of NAME.asset, in Unity's YAML serialisation. The fields are those of TextMeshPro 3.0, which later
 * versions also read. All objects are in one file and refer to each other by local file id, so that the file does not
 * depend on the GUID in its .meta. */
#ifndef FB_EXPORT_UNITY_UNITY_H
#define FB_EXPORT_UNITY_UNITY_H

#include "atlas_data/atlas_data.h"

#include <inttypes.h>

/* Unity's class ids. */
typedef enum fb_unity_class {
    FB_UNITY_MATERIAL = 21,
    FB_UNITY_TEXTURE = 28,
    FB_UNITY_MONO_BEHAVIOUR = 114
} fb_unity_class;

/* The file id of the first object of a class, as the editor assigns it. */
static inline int64_t fb_unity_get_first_id(fb_unity_class class_id) { return (int64_t)class_id * 100000; }

static inline int64_t fb_unity_get_texture_id(int32_t page) {
    return fb_unity_get_first_id(FB_UNITY_TEXTURE) + 2 * (int64_t)page;
}

typedef struct fb_unity_object {
    fb_unity_class class_id;
    int64_t id;
    char name[FB_FILE_NAME_SIZE + 32];
} fb_unity_object;

/* The object named after the strike and `suffix`. Its id depends only on the style, the size and the suffix, so it
 * is the same in every bake. */
fb_unity_object fb_unity_get_object(fb_unity_class class_id, const fb_baked_font *font, const fb_strike *strike,
                                    const char *suffix);

/* Starts a YAML document, and writes the fields up to m_Name. script_guid is for a MonoBehaviour, else NULL. */
void fb_unity_begin_object(const fb_unity_object *object, const char *script_guid, fb_buffer *out);

/* The fields of TMP_Asset, and m_Version. */
void fb_unity_write_asset_fields(const fb_unity_object *asset, const fb_unity_object *material, fb_buffer *out);

/* Appends a double-quoted scalar in ASCII. */
void fb_unity_write_string(const char *text, fb_buffer *out);

/* TextMeshPro's case-sensitive hash of an ASCII name. */
int32_t fb_unity_hash_name(const char *name);

/* The key of a sequence. An empty one needs "[]". */
static inline void fb_unity_begin_sequence(const char *key, bool is_empty, fb_buffer *out) {
    fb_buffer_format(out, "%s:%s\n", key, is_empty ? " []" : "");
}

/* The material's _GradientScale: half of the field's range. */
static inline double fb_unity_get_gradient_scale(const fb_strike *strike) { return strike->params->atlas.range / 2; }

static inline const fb_placement *fb_unity_get_glyph(const fb_baked_font *font, const fb_strike *strike,
                                                     size_t character_index) {
    return &strike->glyphs[font->repertoire.characters.items[character_index].glyph];
}

/* The glyph index of the font's first character; the others follow it. TextMeshPro looks up kerning by the indices of
 * adjacent glyphs even if they are in different assets, so the ranges of the fonts are disjoint, and begin after the
 * sprites' indices and after 0, which control characters have. */
size_t fb_unity_get_first_glyph_index(const fb_baked_font *font);

/* 0 for a pair that the asset omits. */
double fb_unity_get_kerning_px(const fb_baked_font *font, const fb_strike *strike, const fb_kerning_pair *pair);

/* Records that font assets and sprite assets share. */
void fb_unity_write_face_info(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out);
void fb_unity_write_glyph(const fb_baked_font *font, const fb_strike *strike, const fb_placement *glyph,
                          size_t glyph_index, fb_buffer *out);
void fb_unity_write_character(uint32_t codepoint, bool is_sprite, size_t glyph_index, fb_buffer *out);

void fb_unity_write_font_material(const fb_unity_object *material, const fb_baked_font *font, const fb_strike *strike,
                                  fb_buffer *out);
void fb_unity_write_sprite_material(const fb_unity_object *material, int32_t page, fb_buffer *out);

/* The bytes of one page with its mip levels, before hexadecimal encoding. */
size_t fb_unity_get_texture_size(const fb_atlas_data *atlas);
void fb_unity_write_textures(const fb_atlas_data *atlas, fb_buffer *out);

/* A TMP_FontAsset of the uncoloured glyphs, and its material. */
void fb_unity_write_font_asset(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out);

/* A TMP_SpriteAsset and a material for each page that has coloured glyphs. */
void fb_unity_write_sprite_assets(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out);

#endif
