/* Makes a file's entries fit to be strings: each has an id, and one whole text. */
#include "translations/message_format.h"
#include "translations/translation.h"

#include <jansson.h>
#include <stdlib.h>

static const char *get_scope_name(const fb_translation *file, size_t entry) {
    uint32_t scope = file->entries.items[entry].scope;
    return scope ? (const char *)file->strings.data + scope - 1 : "";
}

/* For each key, the one scope that has it, or true if several do. NULL without memory. */
static json_t *map_scopes(const fb_translation *file) {
    json_t *scopes = json_object();
    for (size_t i = 0; scopes && i < file->entries.count; i++) {
        uint32_t scope = file->entries.items[i].scope;
        const char *key = fb_translation_key(file, i);
        const json_t *known = json_object_get(scopes, key);
        if (scope == 0 || json_integer_value(known) == scope) continue;
        if (json_object_set_new_nocheck(scopes, key, known ? json_true() : json_integer(scope)) == 0) continue;
        json_decref(scopes);
        scopes = NULL;
    }
    return scopes;
}

/* A gettext catalogue is written back whole, so it keeps the messages that were split into variants. */
static fb_code add_variants(fb_parser_context *context, fb_buffer *id, const char *key, const char *text, size_t line) {
    fb_translation *self = context->translation;
    size_t first = self->entries.count;
    fb_code code = fb_add_message_variants(context, id, text, line);
    const char *first_key = fb_translation_key(self, first);
    if (code != FB_OK || !first_key || strcmp(first_key, key) == 0) return code;
    self->icu_messages =
        fb_json_put(self->icu_messages ? self->icu_messages : json_object(), key, json_pack("[ss]", text, first_key));
    return self->icu_messages ? FB_OK : fb_fail_memory(context->err);
}

static fb_code add_strings(fb_parser_context *context, const fb_translation *file, const json_t *scopes) {
    fb_code code = FB_OK;
    fb_buffer id = {0};
    bool has_warned = false;
    for (size_t i = 0; code == FB_OK && i < file->entries.count; i++) {
        const char *key = fb_translation_key(file, i);
        if (file->entries.items[i].is_charset_only || (!*key && context->skips_unkeyed_text)) continue;
        size_t line = fb_translation_line(file, i);
        bool is_repeated = json_is_true(json_object_get(scopes, key));
        const char *source = fb_translation_get_source(file, i);
        context->source = fb_span_from_string(source ? source : "");
        context->is_untranslated = file->entries.items[i].is_untranslated;
        context->box_width = file->entries.items[i].box_width;
        id.size = 0;
        if (is_repeated) fb_buffer_format(&id, "%s|", get_scope_name(file, i));
        fb_buffer_append_text(&id, key);
        if (!*key)
            code = fb_parser_fail(context, FB_INVALID, line,
                                  "this text has no id, which a shaped entry needs; use a format with keys, such as "
                                  "PO, JSON, or CSV with a column \"key\"");
        else if (id.failed)
            code = fb_fail_memory(context->err);
        else
            code = add_variants(context, &id, key, fb_translation_text(file, i), line);
        if (code != FB_OK || !is_repeated || has_warned) continue;
        has_warned = true;
        code = fb_parser_report_warning(
            context,
            (fb_diagnostic){
                .code = "repeated_id",
                .line = line,
                .message = "several <file> elements use one id, so each such id gets its file's name before it, as in "
                           "\"{prefix}|{id}\"",
                .values = FB_JSON("{ss ss}", "prefix", get_scope_name(file, i), "id", key)});
    }
    free(id.data);
    return code;
}

fb_code fb_parser_make_strings(fb_parser_context *context) {
    fb_translation *self = context->translation;
    const fb_translation as_read = *self;
    self->strings = (fb_buffer){0};
    memset(&self->entries, 0, sizeof self->entries);
    context->scope = 0;
    json_t *scopes = map_scopes(&as_read);
    fb_code code = scopes ? add_strings(context, &as_read, scopes) : fb_fail_memory(context->err);
    json_decref(scopes);
    free(as_read.strings.data);
    free(as_read.entries.items);
    return code;
}
