#include "translations/yaml/dialects.h"

#include "translations/language_tag.h"
#include "translations/translation.h"

static bool is_table_member(const char *path, const char *member) {
    return fb_span_starts_with(fb_span_from_string(path), "MonoBehaviour.m_TableData[") &&
           strcmp(strchr(path, ']') ? strchr(path, ']') + 1 : "", member) == 0;
}

/* A collection's own asset and its "Shared Data" asset count as tables without texts. */
static bool is_unity_table(const fb_translation *file) {
    for (size_t i = 0; i < file->entries.count; i++) {
        const char *path = fb_translation_key(file, i);
        if (is_table_member(path, ".m_Id") || strcmp(path, "MonoBehaviour.m_LocaleId.m_Code") == 0 ||
            strcmp(path, "MonoBehaviour.m_TableCollectionName") == 0 ||
            strcmp(path, "MonoBehaviour.m_SharedTableData.fileID") == 0)
            return true;
    }
    return false;
}

/* Keeps each m_Localized, with the m_Id before it as its key. */
static void filter_unity_table(fb_parser_context *context) {
    fb_translation *file = context->translation;
    size_t kept_count = 0;
    fb_stored_entry id = {0};
    for (size_t i = 0; i < file->entries.count; i++) {
        fb_stored_entry entry = file->entries.items[i];
        const char *path = fb_translation_key(file, i);
        if (strcmp(path, "MonoBehaviour.m_LocaleId.m_Code") == 0)
            fb_parser_set_language(context, fb_span_from_string(fb_translation_text(file, i)));
        if (is_table_member(path, ".m_Id")) id = entry;
        if (!is_table_member(path, ".m_Localized")) continue;
        if (id.line) entry.key = id.text;
        file->entries.items[kept_count++] = entry;
    }
    file->entries.count = kept_count;
}

/* If every path starts with the same language code, that is the file's language and no part of the keys. */
static void strip_locale_root(fb_parser_context *context) {
    fb_translation *file = context->translation;
    const char *first_path = fb_translation_key(file, 0);
    fb_span root = {first_path, strcspn(first_path, ".")};
    if (!first_path[root.size] || !fb_is_language_code(root)) return;
    for (size_t i = 0; i < file->entries.count; i++)
        if (strncmp(fb_translation_key(file, i), root.data, root.size + 1) != 0) return;
    fb_parser_set_language(context, root);
    for (size_t i = 0; i < file->entries.count; i++) file->entries.items[i].key += (uint32_t)root.size + 1;
}

void fb_apply_yaml_dialect(fb_parser_context *context) {
    if (is_unity_table(context->translation))
        filter_unity_table(context);
    else if (context->translation->entries.count > 0)
        strip_locale_root(context);
}
