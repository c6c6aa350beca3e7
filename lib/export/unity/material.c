/* Materials for the shaders of TMP Essential Resources. An omitted property takes the shader's default. */
#include "export/unity/unity.h"

#define DISTANCE_FIELD_SHADER_GUID "fe393ace9b354375a9cb14cdbbc28be4" /* TextMeshPro/Mobile/Distance Field */
#define ALPHA_BITMAP_SHADER_GUID "128e987d567d4e2c824d754223b3f3b0"   /* TextMeshPro/Bitmap */
#define COLOR_BITMAP_SHADER_GUID "48bb5f55d8670e349b6e614913f9d910"   /* TextMeshPro/Bitmap Custom Atlas */
#define SPRITE_SHADER_GUID "cf81c85f95fe47e1a27f6ae460cf182c"         /* TextMeshPro/Sprite */

static const double bold_weight = 0.75;

/* Ends within m_Floats. */
static void begin_material(const fb_unity_object *material, const char *shader_guid, int32_t page, fb_buffer *out) {
    fb_unity_begin_object(material, NULL, out);
    fb_buffer_format(out,
                     "  m_Shader: {fileID: 4800000, guid: %s, type: 3}\n"
                     "  m_ShaderKeywords: \n"
                     "  m_LightmapFlags: 4\n"
                     "  m_EnableInstancingVariants: 0\n"
                     "  m_DoubleSidedGI: 0\n"
                     "  m_CustomRenderQueue: -1\n"
                     "  stringTagMap: {}\n"
                     "  disabledShaderPasses: []\n"
                     "  m_SavedProperties:\n"
                     "    serializedVersion: 3\n"
                     "    m_TexEnvs:\n"
                     "    - _MainTex:\n"
                     "        m_Texture: {fileID: %" PRId64 "}\n"
                     "        m_Scale: {x: 1, y: 1}\n"
                     "        m_Offset: {x: 0, y: 0}\n"
                     "    m_Floats:\n"
                     "    - _ColorMask: 15",
                     shader_guid, fb_unity_get_texture_id(page));
}

static void end_material(const char *color_property, fb_buffer *out) {
    fb_buffer_format(out,
                     "\n"
                     "    m_Colors:\n"
                     "    - _ClipRect: {r: -32767, g: -32767, b: 32767, a: 32767}\n"
                     "    - %s: {r: 1, g: 1, b: 1, a: 1}\n",
                     color_property);
}

/* The ratios are those that ShaderUtilities.UpdateShaderRatios computes for a material without effects. */
static void write_field_properties(const fb_atlas_data *atlas, const fb_strike *strike, fb_buffer *out) {
    double gradient_scale = fb_unity_get_gradient_scale(strike), ratio = (gradient_scale - 1) / gradient_scale;
    fb_buffer_append_field(out, "\n    - _GradientScale: ", gradient_scale);
    fb_buffer_append_field(out, "\n    - _ScaleRatioA: ", ratio);
    fb_buffer_append_field(out, "\n    - _ScaleRatioB: ", 1);
    fb_buffer_append_field(out, "\n    - _ScaleRatioC: ", ratio * (1 - bold_weight / 4));
    fb_buffer_append_field(out, "\n    - _TextureHeight: ", atlas->page_height);
    fb_buffer_append_field(out, "\n    - _TextureWidth: ", atlas->page_width);
    fb_buffer_append_field(out, "\n    - _WeightBold: ", bold_weight);
    fb_buffer_append_field(out, "\n    - _WeightNormal: ", 0);
}

void fb_unity_write_font_material(const fb_unity_object *material, const fb_baked_font *font, const fb_strike *strike,
                                  fb_buffer *out) {
    bool is_field = fb_type_is_field(strike->params->atlas.type);
    begin_material(material,
                   is_field                           ? DISTANCE_FIELD_SHADER_GUID
                   : fb_atlas_has_colors(font->atlas) ? COLOR_BITMAP_SHADER_GUID
                                                      : ALPHA_BITMAP_SHADER_GUID,
                   0, out);
    if (is_field) write_field_properties(font->atlas, strike, out);
    end_material("_FaceColor", out);
}

void fb_unity_write_sprite_material(const fb_unity_object *material, int32_t page, fb_buffer *out) {
    begin_material(material, SPRITE_SHADER_GUID, page, out);
    end_material("_Color", out);
}
