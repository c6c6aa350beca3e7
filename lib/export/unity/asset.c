/* The files NAME.asset and NAME.asset.meta. */
#include "base/hash.h"
#include "export/export.h"
#include "export/unity/unity.h"

void fb_write_unity_asset(const fb_baked_font *first_font, fb_buffer *out) {
    const fb_atlas_data *atlas = first_font->atlas;
    fb_buffer_append_text(out, "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n");
    for (const fb_baked_font *font = atlas->fonts; font < atlas->fonts + atlas->font_count; font++)
        for (size_t i = 0; i < fb_count_all_strikes(font); i++) {
            fb_unity_write_font_asset(font, &font->strikes[i], out);
            fb_unity_write_sprite_assets(font, &font->strikes[i], out);
        }
    fb_unity_write_textures(atlas, out);
}

/* Scenes store the GUID, so its derivation must never change. */
void fb_write_unity_meta(const fb_baked_font *first_font, fb_buffer *out) {
    const fb_atlas_options *options = &first_font->params->atlas;
    static const char prefix[] = "fontbake/";
    const fb_bytes parts[] = {{prefix, sizeof prefix - 1},
                              {options->name, strlen(options->name)},
                              {"/", 1},
                              {options->guid_seed, strlen(options->guid_seed)}};
    char hash[FB_HASH_SIZE];
    fb_sha256(parts, FB_COUNT_OF(parts), hash);
    fb_buffer_format(out,
                     "fileFormatVersion: 2\n"
                     "guid: %.32s\n"
                     "NativeFormatImporter:\n"
                     "  externalObjects: {}\n"
                     "  mainObjectFileID: %" PRId64 "\n"
                     "  userData: \n"
                     "  assetBundleName: \n"
                     "  assetBundleVariant: \n",
                     hash, fb_unity_get_first_id(FB_UNITY_MONO_BEHAVIOUR));
}
