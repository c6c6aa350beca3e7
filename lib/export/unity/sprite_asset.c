/* The TMP_SpriteAssets of icons and colour glyphs. A sprite asset has one texture, so the first one lists those of the
 * other pages as its fallbacks. */
#include "export/unity/unity.h"

#include <stdio.h>
#include <stdlib.h>

#define SPRITE_ASSET_SCRIPT_GUID "84a92b25f83d49b9bc132d206b370281"

typedef struct sprite {
    uint32_t codepoint;
    const fb_placement *glyph;
} sprite;

static int compare_sprites(const void *left, const void *right) {
    const sprite *a = left, *b = right;
    return a->glyph->page != b->glyph->page ? a->glyph->page - b->glyph->page : (int)a->codepoint - (int)b->codepoint;
}

/* The first asset's name omits its page, so that its id survives repacking. */
static fb_unity_object get_sprite_object(fb_unity_class class_id, const fb_baked_font *font, const fb_strike *strike,
                                         const sprite *sprites, size_t index) {
    char page[16] = "", suffix[48];
    if (index > 0) snprintf(page, sizeof page, " %d", sprites[index].glyph->page);
    snprintf(suffix, sizeof suffix, " Sprites%s%s", page, class_id == FB_UNITY_MATERIAL ? " Material" : "");
    return fb_unity_get_object(class_id, font, strike, suffix);
}

/* TextMeshPro 3.0 indexes the character table by glyph index, so both tables have the same order. */
static void write_sprite_tables(const fb_baked_font *font, const fb_strike *strike, const sprite *sprites, size_t count,
                                fb_buffer *out) {
    fb_buffer_append_text(out, "  m_SpriteCharacterTable:\n");
    for (size_t i = 0; i < count; i++) {
        char name[16];
        snprintf(name, sizeof name, "%x", sprites[i].codepoint);
        fb_unity_write_character(sprites[i].codepoint, true, i, out);
        fb_buffer_format(out, "    m_Name: \"%s\"\n    m_HashCode: %d\n", name, fb_unity_hash_name(name));
    }
    fb_buffer_append_text(out, "  m_SpriteGlyphTable:\n");
    for (size_t i = 0; i < count; i++) {
        fb_unity_write_glyph(font, strike, sprites[i].glyph, i, out);
        fb_buffer_append_text(out, "    sprite: {fileID: 0}\n");
    }
    fb_buffer_append_text(out, "  spriteInfoList: []\n");
}

/* The index after the last sprite on the page of sprites[start]. */
static size_t find_page_end(const sprite *sprites, size_t count, size_t start) {
    size_t end = start;
    while (end < count && sprites[end].glyph->page == sprites[start].glyph->page) end++;
    return end;
}

static void write_sprite_asset(const fb_baked_font *font, const fb_strike *strike, const sprite *sprites, size_t count,
                               size_t start, fb_buffer *out) {
    const fb_unity_object asset = get_sprite_object(FB_UNITY_MONO_BEHAVIOUR, font, strike, sprites, start),
                          material = get_sprite_object(FB_UNITY_MATERIAL, font, strike, sprites, start);
    int32_t page = sprites[start].glyph->page;
    size_t end = find_page_end(sprites, count, start);
    fb_unity_write_sprite_material(&material, page, out);
    fb_unity_begin_object(&asset, SPRITE_ASSET_SCRIPT_GUID, out);
    fb_unity_write_asset_fields(&asset, &material, out);
    fb_unity_write_face_info(font, strike, out);
    fb_buffer_format(out, "  spriteSheet: {fileID: %" PRId64 "}\n", fb_unity_get_texture_id(page));
    write_sprite_tables(font, strike, sprites + start, end - start, out);
    fb_unity_begin_sequence("  fallbackSpriteAssets", start > 0 || end == count, out);
    for (size_t i = end; start == 0 && i < count; i = find_page_end(sprites, count, i))
        fb_buffer_format(out, "  - {fileID: %" PRId64 "}\n",
                         get_sprite_object(FB_UNITY_MONO_BEHAVIOUR, font, strike, sprites, i).id);
}

void fb_unity_write_sprite_assets(const fb_baked_font *font, const fb_strike *strike, fb_buffer *out) {
    FB_ARRAY(sprite) sprites = {0};
    for (size_t i = 0; i < font->repertoire.characters.count; i++) {
        const sprite item = {font->repertoire.characters.items[i].codepoint, fb_unity_get_glyph(font, strike, i)};
        if (item.glyph->colored && !FB_PUSH(&sprites, item)) out->failed = true;
    }
    if (sprites.count > 0) qsort(sprites.items, sprites.count, sizeof *sprites.items, compare_sprites);
    for (size_t i = 0; i < sprites.count; i = find_page_end(sprites.items, sprites.count, i))
        write_sprite_asset(font, strike, sprites.items, sprites.count, i, out);
    free(sprites.items);
}
