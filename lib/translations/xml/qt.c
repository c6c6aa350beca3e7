/* Qt Linguist's TS files. What counts is what Qt would show once lrelease has compiled the file. */
#include "base/utf8.h"
#include "translations/xml/document.h"

#include <stdlib.h>

enum { CONTEXT = FB_XML_FIRST_OWN_ROLE, MESSAGE, FIELD, TRANSLATION, PLURAL_FORM, LENGTH_VARIANT };

typedef struct qt_parser {
    fb_buffer context_name, id, source, comment, key, text;
    size_t form_count, variant_count;
    size_t text_count; /* Of the message so far, with the empty ones that gave the source text. */
    bool is_obsolete;
} qt_parser;

static void start_text(fb_xml_element *element, int role, fb_buffer *text) {
    element->role = role;
    element->text = text;
    text->size = 0;
}

/* <byte value="x1b"/> is a character that XML cannot hold. */
static fb_code append_byte(fb_parser_context *context, fb_xml_element *element) {
    const char *value = fb_xml_get_attribute(element, "value"), *digits = value + (*value == 'x');
    char *end = NULL, bytes[5];
    unsigned long codepoint = strtoul(digits, &end, *value == 'x' ? 16 : 10);
    if (end == digits || *end || codepoint > 0xffff || (codepoint >= 0xd800 && codepoint <= 0xdfff))
        return fb_parser_fail(context, FB_UNREADABLE, element->line, "<byte value=\"%.20s\"> is not a character",
                              value);
    fb_buffer_append(element->text, bytes, fb_utf8_encode((uint32_t)codepoint, bytes));
    return FB_OK;
}

static void start_message_child(qt_parser *self, fb_xml_element *element) {
    if (fb_xml_has_name(element, "source")) start_text(element, FIELD, &self->source);
    if (fb_xml_has_name(element, "comment")) start_text(element, FIELD, &self->comment);
    if (!fb_xml_has_name(element, "translation")) return;
    const char *type = fb_xml_get_attribute(element, "type");
    self->is_obsolete = strcmp(type, "obsolete") == 0 || strcmp(type, "vanished") == 0;
    if (!self->is_obsolete) start_text(element, TRANSLATION, &self->text);
}

static fb_code start_element(fb_parser_context *context, void *state, int parent_role, fb_xml_element *element) {
    qt_parser *self = state;
    element->role = FB_XML_HIDDEN; /* Locations, translators' comments and earlier source texts. */
    if (parent_role == FB_XML_ROOT && fb_xml_has_name(element, "context")) {
        element->role = CONTEXT;
        self->context_name.size = 0;
    } else if (parent_role == CONTEXT && fb_xml_has_name(element, "name")) {
        start_text(element, FIELD, &self->context_name);
    } else if (parent_role <= CONTEXT && fb_xml_has_name(element, "message")) {
        element->role = MESSAGE;
        self->id.size = self->source.size = self->comment.size = 0;
        self->form_count = self->variant_count = self->text_count = 0;
        self->is_obsolete = false;
        fb_buffer_append_text(&self->id, fb_xml_get_attribute(element, "id"));
    } else if (parent_role == MESSAGE) {
        start_message_child(self, element);
    } else if (parent_role == TRANSLATION && fb_xml_has_name(element, "numerusform")) {
        start_text(element, PLURAL_FORM, &self->text);
        self->form_count++;
        self->variant_count = 0;
    } else if (parent_role >= TRANSLATION && fb_xml_has_name(element, "lengthvariant")) {
        start_text(element, LENGTH_VARIANT, &self->text);
    } else if (parent_role >= FIELD && fb_xml_has_name(element, "byte")) {
        return append_byte(context, element);
    }
    return FB_OK;
}

static void build_key(qt_parser *self) {
    const fb_buffer *qualifiers[] = {&self->context_name, &self->comment},
                    *id = self->id.size ? &self->id : &self->source;
    self->key.size = 0;
    for (size_t i = 0; self->id.size == 0 && i < sizeof qualifiers / sizeof qualifiers[0]; i++) {
        fb_buffer_append(&self->key, qualifiers[i]->data, qualifiers[i]->size);
        if (qualifiers[i]->size > 0) fb_buffer_append_text(&self->key, "|");
    }
    fb_buffer_append(&self->key, id->data, id->size);
    if (self->form_count > 0) fb_buffer_format(&self->key, "[%zu]", self->form_count - 1);
}

/* An empty translation gives the source text. Of several length variants, the first is the message's string. */
static fb_code add_text(fb_parser_context *context, qt_parser *self, size_t line) {
    build_key(self);
    if (self->context_name.failed || self->id.failed || self->source.failed || self->comment.failed ||
        self->text.failed)
        return fb_fail_memory(context->err);
    self->text_count++;
    context->source = fb_span_from_buffer(&self->source);
    context->is_untranslated = self->text.size == 0;
    context->is_charset_only = self->variant_count > 1;
    fb_code code = fb_xml_add_entry(context, &self->key, self->text.size ? &self->text : &self->source, line);
    context->is_charset_only = false;
    self->text.size = 0;
    return code;
}

static fb_code end_element(fb_parser_context *context, void *state, const fb_xml_element *element) {
    qt_parser *self = state;
    int role = element->role;
    self->variant_count += role == LENGTH_VARIANT;
    if (role == MESSAGE) self->text.size = 0;
    bool ends_text = role == LENGTH_VARIANT || (role == PLURAL_FORM && self->variant_count == 0) ||
                     ((role == TRANSLATION || role == MESSAGE) && self->text_count == 0 && !self->is_obsolete);
    return ends_text ? add_text(context, self, element->line) : FB_OK;
}

static void free_state(void *state) {
    qt_parser *self = state;
    free(self->context_name.data);
    free(self->id.data);
    free(self->source.data);
    free(self->comment.data);
    free(self->key.data);
    free(self->text.data);
}

const fb_xml_dialect fb_qt_dialect = {"TS", sizeof(qt_parser), start_element, end_element, free_state, "language"};
