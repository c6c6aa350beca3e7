/* The names, file ids and common fields of serialised objects. */
#include "base/hash.h"
#include "base/utf8.h"
#include "export/unity/unity.h"

#include <stdio.h>
#include <stdlib.h>

fb_unity_object fb_unity_get_object(fb_unity_class class_id, const fb_baked_font *font, const fb_strike *strike,
                                    const char *suffix) {
    fb_unity_object object = {.class_id = class_id};
    /* The editor warns unless the main object has the file's name, so the first strike's name omits its size. */
    bool is_first_strike = strike == font->atlas->fonts->strikes;
    snprintf(object.name, sizeof object.name, "%s%s", is_first_strike ? font->stem : strike->stem, suffix);

    /* Scenes store the id, so its derivation must never change. */
    const char *local_name = object.name + strlen(font->params->atlas.name);
    char hash[FB_HASH_SIZE];
    fb_hash(local_name, strlen(local_name), hash);
    hash[15] = '\0'; /* 60 bits. */
    object.id = local_name[0] ? strtoll(hash, NULL, 16) : fb_unity_get_first_id(class_id);
    return object;
}

void fb_unity_write_string(const char *text, fb_buffer *out) {
    fb_buffer_append_text(out, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t codepoint = 0;
        size_t length = fb_utf8_decode(text, (size_t)(end - text), &codepoint);
        if (length == 0) break;
        if (codepoint >= ' ' && codepoint <= '~' && codepoint != '"' && codepoint != '\\')
            fb_buffer_append(out, text, 1);
        else if (codepoint <= UINT16_MAX)
            fb_buffer_format(out, "\\u%04X", codepoint);
        else
            fb_buffer_format(out, "\\U%08X", codepoint);
        text += length;
    }
    fb_buffer_append_text(out, "\"");
}

void fb_unity_begin_object(const fb_unity_object *object, const char *script_guid, fb_buffer *out) {
    const char *class_header = object->class_id == FB_UNITY_MATERIAL  ? "Material:\n  serializedVersion: 6"
                               : object->class_id == FB_UNITY_TEXTURE ? "Texture2D:"
                                                                      : "MonoBehaviour:";
    fb_buffer_format(out,
                     "--- !u!%d &%" PRId64 "\n"
                     "%s\n"
                     "  m_ObjectHideFlags: 0\n"
                     "  m_CorrespondingSourceObject: {fileID: 0}\n"
                     "  m_PrefabInstance: {fileID: 0}\n"
                     "  m_PrefabAsset: {fileID: 0}\n",
                     (int)object->class_id, object->id, class_header);
    if (script_guid)
        fb_buffer_format(out,
                         "  m_GameObject: {fileID: 0}\n"
                         "  m_Enabled: 1\n"
                         "  m_EditorHideFlags: 0\n"
                         "  m_Script: {fileID: 11500000, guid: %s, type: 3}\n",
                         script_guid);
    fb_buffer_append_text(out, "  m_Name: ");
    fb_unity_write_string(object->name, out);
    fb_buffer_append_text(out, "\n");
}

int32_t fb_unity_hash_name(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) hash = hash * 33 ^ (uint8_t)*name;
    return (int32_t)hash;
}

void fb_unity_write_asset_fields(const fb_unity_object *asset, const fb_unity_object *material, fb_buffer *out) {
    /* Without m_Version, TextMeshPro rebuilds the tables from its legacy fields. */
    fb_buffer_format(out,
                     "  m_EditorClassIdentifier: \n"
                     "  hashCode: %d\n"
                     "  material: {fileID: %" PRId64 "}\n"
                     "  materialHashCode: %d\n"
                     "  m_Version: 1.1.0\n",
                     fb_unity_hash_name(asset->name), material->id, fb_unity_hash_name(material->name));
}
