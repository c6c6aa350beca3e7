#include "translations/gettext/catalog.h"

#include "translations/encoding.h"
#include "translations/translation.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const char *fb_gettext_parse_charset(const char *header, char name[FB_CHARSET_NAME_SIZE]) {
    const char *start = strstr(header, "charset=");
    if (!start) return NULL;
    start += strlen("charset=");
    start += strspn(start, " ");
    snprintf(name, FB_CHARSET_NAME_SIZE, "%.*s", (int)strcspn(start, " \t\r\n;\\"), start);
    /* CHARSET is the placeholder in a template. */
    return !name[0] || strcmp(name, "CHARSET") == 0 || fb_is_utf8_name(name) ? NULL : name;
}

/* The value of the field whose name, with its colon, is field_name; empty if the header has none. */
static fb_span find_field(fb_span header, const char *field_name) {
    size_t size = strlen(field_name);
    for (fb_span line; fb_span_take_line(&header, &line);)
        if (line.size >= size && strncasecmp(line.data, field_name, size) == 0)
            return fb_span_trim((fb_span){line.data + size, line.size - size});
    return fb_span_from_string("");
}

fb_code fb_gettext_set_header(fb_parser_context *context, fb_span header) {
    fb_translation *translation = context->translation;
    if (translation->gettext_header) return FB_OK;
    fb_parser_set_language(context, find_field(header, "Language:"));
    fb_span rule = find_field(header, "Plural-Forms:");
    /* A template has "nplurals=INTEGER; plural=EXPRESSION;". */
    bool has_rule = rule.size > 0 && !memmem(rule.data, rule.size, "INTEGER", strlen("INTEGER"));
    translation->gettext_header = strndup(header.data, header.size);
    if (has_rule) translation->plural_forms = strndup(rule.data, rule.size);
    return translation->gettext_header && (!has_rule || translation->plural_forms) ? FB_OK
                                                                                   : fb_fail_memory(context->err);
}

/* Each record is this header, and then the key and the plural, each with a NUL. */
typedef struct id_record {
    uint32_t key_size, id_offset, plural_size, is_plural;
} id_record;

fb_code fb_gettext_add_id(fb_parser_context *context, fb_span key, size_t id_offset, fb_span plural) {
    /* gettext cannot look up an id with a NUL, and fb_parser_add_entry rejects one that is not UTF-8. */
    if (memchr(key.data, '\0', key.size) || !fb_span_is_utf8(key) || !fb_span_is_utf8(plural)) return FB_OK;
    fb_buffer *ids = &context->translation->gettext_ids;
    id_record record = {(uint32_t)key.size, (uint32_t)id_offset, plural.data ? (uint32_t)plural.size : 0,
                        plural.data != NULL};
    fb_buffer_append(ids, &record, sizeof record);
    fb_buffer_append(ids, key.data, key.size);
    fb_buffer_append(ids, "", 1);
    if (plural.data) fb_buffer_append(ids, plural.data, plural.size);
    fb_buffer_append(ids, "", 1);
    return ids->failed ? fb_fail_memory(context->err) : FB_OK;
}

bool fb_gettext_get_next_id(const fb_translation *translation, size_t *cursor, fb_gettext_id *out) {
    if (*cursor >= translation->gettext_ids.size) return false;
    id_record record;
    memcpy(&record, translation->gettext_ids.data + *cursor, sizeof record);
    const char *key = (const char *)translation->gettext_ids.data + *cursor + sizeof record;
    *out = (fb_gettext_id){key, record.is_plural ? key + record.key_size + 1 : NULL, record.id_offset};
    *cursor += sizeof record + record.key_size + record.plural_size + 2;
    return true;
}
