/* The only file that sees expat, which opens no file and no connection of its own accord. */
#include "translations/xml/document.h"

#include "base/array.h"
#include "translations/encoding.h"
#include "translations/escapes.h"

#define XML_DTD /* expat.h declares the limits on entities only with this. */
#include <expat.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 100,
    MAX_ENTITIES = 100, /* expat recurses along a chain of entities, so this also bounds its stack. */
    MAX_ENTITY_GROWTH = 4,
    FREE_ENTITY_BYTES = 1 << 20,
    DECLARATION_BYTES = 512,
    NAME_BYTES = 64,
};

static const fb_xml_dialect *const dialects[] = {&fb_android_dialect, &fb_qt_dialect, &fb_resx_dialect,
                                                 &fb_xliff_dialect, NULL};

typedef struct document {
    fb_parser_context *context;
    XML_Parser parser;
    fb_code code;
    const fb_xml_dialect *dialect;
    void *state;
    fb_xml_element open[MAX_DEPTH + 1]; /* The first stands for the document. */
    char names[MAX_DEPTH + 1][NAME_BYTES];
    size_t depth, entities;
    fb_buffer unknown_text, unescaped;
    bool has_warned;
} document;

const char *fb_xml_get_attribute(const fb_xml_element *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(pair[0], name) == 0) return pair[1];
    return "";
}

bool fb_xml_has_name(const fb_xml_element *element, const char *names) {
    for (size_t length = 0; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (strncmp(element->name, names, length) == 0 && element->name[length] == '\0') return true;
    }
    return false;
}

void fb_xml_append_attribute(fb_buffer *out, const char *name, const char *value) {
    static const char special[] = "\"&<>", *const entities[] = {"&quot;", "&amp;", "&lt;", "&gt;"};
    fb_buffer_format(out, " %s=\"", name);
    for (; *value; value++) {
        const char *found = strchr(special, *value);
        if (found)
            fb_buffer_append_text(out, entities[found - special]);
        else
            fb_buffer_append(out, value, 1);
    }
    fb_buffer_append_text(out, "\"");
}

fb_code fb_xml_add_entry(fb_parser_context *context, const fb_buffer *key, const fb_buffer *text, size_t line) {
    if (key->failed || text->failed) return fb_fail_memory(context->err);
    fb_code code = fb_parser_add_entry(context, fb_span_from_buffer(key), fb_span_from_buffer(text), line);
    context->source = fb_span_from_string("");
    return code;
}

static size_t get_current_line(const document *self) { return XML_GetCurrentLineNumber(self->parser); }

static void stop_on_error(document *self, fb_code code) {
    self->code = code;
    if (code != FB_OK) XML_StopParser(self->parser, XML_FALSE);
}

/* Takes text of the innermost element, which no dialect explains. Its key is the element's name. */
static fb_code add_unknown(document *self, fb_span text) {
    text = fb_span_trim(text);
    if (text.size == 0 || (self->context->is_shaped && self->context->skips_unkeyed_text)) return FB_OK;
    const char *name = self->names[self->depth];
    size_t line = self->open[self->depth].line;
    if (self->context->is_shaped)
        return fb_parser_fail(
            self->context, FB_INVALID, line,
            "<%s> is not of XLIFF, Android, Qt or RESX strings, so its text has no id to be shaped by", name);
    self->unescaped.size = 0;
    fb_append_unescaped(&self->unescaped, text);
    if (self->unescaped.failed) return fb_fail_memory(self->context->err);
    fb_code code =
        fb_parser_add_entry(self->context, fb_span_from_string(name), fb_span_from_buffer(&self->unescaped), line);
    if (code != FB_OK || self->has_warned) return code;
    self->has_warned = true;
    return fb_parser_report_warning(
        self->context,
        (fb_diagnostic){
            .code = "unknown_xml",
            .line = line,
            .message = "the text of <{element}> is not that of XLIFF, Android, Qt or RESX strings, so all such text "
                       "and attributes count, even what a player never sees",
            .values = FB_JSON("{so}", "element", fb_json_printable(name))});
}

static fb_code flush_unknown_text(document *self) {
    if (self->unknown_text.failed) return fb_fail_memory(self->context->err);
    fb_span text = fb_span_from_buffer(&self->unknown_text);
    self->unknown_text.size = 0;
    return add_unknown(self, text);
}

static fb_code choose_dialect(document *self, fb_xml_element *root) {
    for (size_t i = 0; dialects[i]; i++) {
        if (!fb_xml_has_name(root, dialects[i]->root)) continue;
        self->state = calloc(1, dialects[i]->state_size);
        if (!self->state) return fb_fail_memory(self->context->err);
        self->dialect = dialects[i];
        root->role = FB_XML_ROOT;
        if (dialects[i]->language_attribute)
            fb_parser_set_language(self->context,
                                   fb_span_from_string(fb_xml_get_attribute(root, dialects[i]->language_attribute)));
    }
    return FB_OK;
}

static fb_code open_element(document *self, const char *name, const char **attributes) {
    fb_code code = flush_unknown_text(self);
    if (code != FB_OK) return code;
    if (self->depth == MAX_DEPTH)
        return fb_parser_fail(self->context, FB_TOO_LARGE, get_current_line(self), "elements nest past the limit of %d",
                              MAX_DEPTH);
    const fb_xml_element *parent = &self->open[self->depth];
    fb_xml_element *element = &self->open[++self->depth];
    const char *colon = strrchr(name, ':');
    *element =
        (fb_xml_element){colon ? colon + 1 : name, attributes, get_current_line(self), FB_XML_UNKNOWN, parent->text};
    char *kept = self->names[self->depth];
    if (!memccpy(kept, name, '\0', NAME_BYTES)) memcpy(kept, "...", sizeof "...");
    if (self->depth == 1)
        code = choose_dialect(self, element);
    else if (parent->role >= FB_XML_ROOT)
        code = self->dialect->start(self->context, self->state, parent->role, element);
    else
        element->role = parent->role;
    for (const char **pair = attributes; code == FB_OK && element->role == FB_XML_UNKNOWN && *pair; pair += 2)
        code = add_unknown(self, fb_span_from_string(pair[1]));
    return code;
}

/* expat may call a handler or two after it was stopped. */
static void on_start(void *user, const char *name, const char **attributes) {
    document *self = user;
    if (self->code == FB_OK) stop_on_error(self, open_element(self, name, attributes));
}

static void on_end(void *user, const char *name) {
    document *self = user;
    if (self->code != FB_OK) return;
    fb_code code = flush_unknown_text(self);
    const fb_xml_element *element = &self->open[self->depth--];
    if (code == FB_OK && element->role >= FB_XML_FIRST_OWN_ROLE)
        code = self->dialect->end(self->context, self->state, element);
    stop_on_error(self, code);
}

static void on_text(void *user, const char *text, int size) {
    document *self = user;
    const fb_xml_element *element = &self->open[self->depth];
    if (element->role != FB_XML_HIDDEN) fb_buffer_append(element->text, text, (size_t)size);
}

static void report_syntax_error(document *self, const char *cause, const char *name) {
    if (self->code != FB_OK) return;
    stop_on_error(self,
                  fb_parser_fail(self->context, FB_UNREADABLE, get_current_line(self), "\"%.60s\" %s", name, cause));
}

static void on_entity(void *user, const char *name, int is_parameter, const char *value, int size, const char *base,
                      const char *system_id, const char *public_id, const char *notation) {
    document *self = user;
    if (!value)
        report_syntax_error(self, "is an external entity, and those are never loaded; put its text in the file", name);
    if (self->code == FB_OK && ++self->entities > MAX_ENTITIES)
        stop_on_error(self, fb_parser_fail(self->context, FB_TOO_LARGE, get_current_line(self),
                                           "the entities pass the limit of %d", MAX_ENTITIES));
}

static void on_skipped_entity(void *user, const char *name, int is_parameter) {
    report_syntax_error(
        user, "is an entity that the file does not define, and no DTD is loaded; write the character itself", name);
}

/* expat goes through every declared attribute for every element, so their time would multiply. */
static void on_attribute_list(void *user, const char *element, const char *name, const char *type, const char *fallback,
                              int is_required) {
    report_syntax_error(user, "has an ATTLIST declaration, and those are not read; remove it", element);
}

static fb_code parse(document *self) {
    XML_Parser parser = self->parser;
    XML_SetUserData(parser, self);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetEntityDeclHandler(parser, on_entity);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    XML_SetAttlistDeclHandler(parser, on_attribute_list);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, MAX_ENTITY_GROWTH);
    XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, FREE_ENTITY_BYTES);
    fb_span text = self->context->text;
    if (XML_Parse(parser, text.data, (int)text.size, XML_TRUE) == XML_STATUS_OK || self->code != FB_OK)
        return self->code;
    enum XML_Error error = XML_GetErrorCode(parser);
    if (error == XML_ERROR_NO_MEMORY) return fb_fail_memory(self->context->err);
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
        return fb_parser_fail(self->context, FB_TOO_LARGE, get_current_line(self),
                              "the entities expand past the limit of %d times the file's size", MAX_ENTITY_GROWTH);
    fb_text_position position = {get_current_line(self), (size_t)XML_GetCurrentColumnNumber(parser) + 1};
    return fb_parser_fail_at(self->context, FB_UNREADABLE, position, "not valid XML: %s", XML_ErrorString(error));
}

static void on_declaration(void *declared, const char *version, const char *encoding, int is_standalone) {
    if (encoding) snprintf(declared, NAME_BYTES, "%s", encoding);
}

/* XML states its encoding by a byte-order mark, or else in its declaration. expat knows few, so ICU converts. */
static fb_code decode(fb_parser_context *context) {
    fb_span bytes = context->text;
    if (fb_get_bom_encoding(bytes.data, bytes.size)) return fb_parser_decode(context, NULL);
    char declared[NAME_BYTES] = "";
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser) return fb_fail_memory(context->err);
    XML_SetUserData(parser, declared);
    XML_SetXmlDeclHandler(parser, on_declaration);
    const char *close = memchr(bytes.data, '>', FB_MIN(bytes.size, DECLARATION_BYTES));
    if (close) XML_Parse(parser, bytes.data, (int)FB_MIN(bytes.size, (size_t)(close - bytes.data) + 2), XML_FALSE);
    bool is_declaration_wrong = XML_GetErrorCode(parser) == XML_ERROR_INCORRECT_ENCODING;
    XML_ParserFree(parser);
    if (is_declaration_wrong && !context->encoding)
        return fb_parser_fail(
            context, FB_UNREADABLE, 1,
            "the file says that it is %s, and is not; correct the declaration, or name its true `encoding`", declared);
    return fb_parser_decode(context, *declared && !fb_is_utf8_name(declared) ? declared : NULL);
}

fb_code fb_read_xml(fb_parser_context *context) {
    fb_code code = decode(context);
    if (code != FB_OK || fb_span_trim(context->text).size == 0) return code;
    document self = {.context = context, .parser = XML_ParserCreate("UTF-8")};
    if (!self.parser) return fb_fail_memory(context->err);
    self.open[0].text = &self.unknown_text;
    code = parse(&self);
    if (self.dialect) self.dialect->free(self.state);
    free(self.state);
    free(self.unknown_text.data);
    free(self.unescaped.data);
    XML_ParserFree(self.parser);
    return code;
}

fb_code fb_read_ts(fb_parser_context *context) {
    fb_span bytes = context->text;
    size_t offset = 0;
    /* Skips a byte-order mark, white space and the zero bytes of UTF-16. */
    while (offset < bytes.size && ((uint8_t)bytes.data[offset] <= ' ' || (uint8_t)bytes.data[offset] >= 0x80)) offset++;
    if (offset < bytes.size && bytes.data[offset] == '<') return fb_read_xml(context);
    fb_code code = fb_parser_decode(context, NULL);
    return code == FB_OK ? fb_read_unknown(context) : code;
}
