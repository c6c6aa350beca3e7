/* Android's string resources, with the escapes, quotes and white space that its resource compiler applies. */
#include "translations/escapes.h"
#include "translations/xml/document.h"

#include <stdlib.h>

enum { STRING = FB_XML_FIRST_OWN_ROLE, LIST, STYLE, PLACEHOLDER };

/* Stands in the raw text where a style starts or ends, which closes an open quote. XML cannot hold this byte. */
static const char STYLE_BOUNDARY = '\1';

typedef struct android {
    fb_buffer key, raw, text;
    fb_buffer tag, open_styles; /* For a file to shape. The styles' names each start with a NUL. */
    size_t tag_end;             /* The size of raw after the last opening tag. */
    size_t name_size, items;    /* The bytes of the key that name the resource, and the items that it has had. */
} android;

static void set_resource_key(android *self, const fb_xml_element *element) {
    const char *product = fb_xml_get_attribute(element, "product");
    self->key.size = self->items = 0;
    if (*product && strcmp(product, "default") != 0) fb_buffer_format(&self->key, "%s|", product);
    fb_buffer_append_text(&self->key, fb_xml_get_attribute(element, "name"));
    self->name_size = self->key.size;
}

static void set_item_key(android *self, const fb_xml_element *element) {
    const char *quantity = fb_xml_get_attribute(element, "quantity");
    self->key.size = self->name_size;
    if (*quantity)
        fb_buffer_format(&self->key, "[%s]", quantity);
    else
        fb_buffer_format(&self->key, "[%zu]", self->items++);
}

static int get_resource_role(const fb_xml_element *element) {
    if (fb_xml_has_name(element, "eat-comment skip")) return FB_XML_HIDDEN;
    if (!*fb_xml_get_attribute(element, "name")) return FB_XML_UNKNOWN;
    if (fb_xml_has_name(element, "string")) return STRING;
    if (fb_xml_has_name(element, "plurals string-array array")) return LIST;
    const char *type = fb_xml_get_attribute(element, "type");
    if (fb_xml_has_name(element, "item") && *type) return strcmp(type, "string") == 0 ? STRING : FB_XML_HIDDEN;
    bool is_known =
        fb_xml_has_name(element, "add-resource attr bool color declare-styleable dimen drawable fraction id integer "
                                 "integer-array java-symbol overlayable public style");
    return is_known ? FB_XML_HIDDEN : FB_XML_UNKNOWN;
}

/* Appends self->tag to the raw text, escaped so that decoding gives it back. */
static void append_tag(android *self) {
    for (size_t i = 0; !self->tag.failed && i < self->tag.size; i++) {
        if (strchr("\\\" ", self->tag.data[i])) fb_buffer_append_text(&self->raw, "\\");
        fb_buffer_append(&self->raw, &self->tag.data[i], 1);
    }
    self->tag.size = 0;
}

static void open_style(android *self, const fb_xml_element *element) {
    fb_buffer_format(&self->tag, "<%s", element->name);
    for (const char **pair = element->attributes; *pair; pair += 2) fb_xml_append_attribute(&self->tag, *pair, pair[1]);
    fb_buffer_append_text(&self->tag, ">");
    append_tag(self);
    self->tag_end = self->raw.size;
    fb_buffer_append(&self->open_styles, "", 1);
    fb_buffer_append_text(&self->open_styles, element->name);
}

/* The raw text ends with the style's closing edge. An empty style is written as <br/> is. */
static void close_style(android *self) {
    if (self->open_styles.failed || self->raw.failed) return;
    size_t end = self->open_styles.size, start = end;
    while (self->open_styles.data[start - 1]) start--;
    self->open_styles.size = start - 1;
    if (self->raw.size == self->tag_end + 1) {
        self->raw.size -= 2;
        fb_buffer_append_text(&self->tag, "/>");
    } else {
        fb_buffer_format(&self->tag, "</%.*s>", (int)(end - start), (const char *)self->open_styles.data + start);
    }
    self->tag_end = 0;
    append_tag(self);
}

static fb_code start_element(fb_parser_context *context, void *state, int parent_role, fb_xml_element *element) {
    android *self = state;
    if (parent_role == FB_XML_ROOT) {
        element->role = get_resource_role(element);
        set_resource_key(self, element);
    } else if (parent_role != LIST)
        element->role = fb_xml_has_name(element, "g") ? PLACEHOLDER : STYLE;
    else if (fb_xml_has_name(element, "item")) {
        element->role = STRING;
        set_item_key(self, element);
    }
    if (element->role == STYLE) fb_buffer_append(&self->raw, &STYLE_BOUNDARY, 1);
    if (element->role == STYLE && context->is_shaped) open_style(self, element);
    if (element->role == STRING) {
        element->text = &self->raw;
        self->raw.size = 0;
    }
    return FB_OK;
}

/* rest starts with a backslash. Returns the number of bytes consumed, or 0 for a bad \u. */
static size_t append_escape(fb_buffer *out, fb_span rest) {
    if (rest.size == 1 || rest.data[1] == STYLE_BOUNDARY) return 1;
    if (rest.data[1] == 'u') return fb_append_unicode_escape(out, rest);
    fb_buffer_append(out, rest.data[1] == 'n' ? "\n" : rest.data[1] == 't' ? "\t" : rest.data + 1, 1);
    return 2;
}

/* Outside quotes, a run of white space is one space. False for a bad \u. */
static bool append_decoded(fb_buffer *out, fb_span raw) {
    bool is_quoted = false, follows_space = false;
    for (size_t at = 0, length = 0; at < raw.size; at += length) {
        char byte = raw.data[at];
        bool is_space = !is_quoted && strchr(" \t\r\n", byte);
        length = 1;
        if (byte == '\\')
            length = append_escape(out, (fb_span){raw.data + at, raw.size - at});
        else if (byte == '"' || byte == STYLE_BOUNDARY)
            is_quoted = byte == '"' && !is_quoted;
        else if (!is_space || !follows_space)
            fb_buffer_append(out, is_space ? " " : &byte, 1);
        if (length == 0) return false;
        follows_space = is_space;
    }
    return true;
}

/* "@string/other", "@null" and "?attr/title" name another resource. */
static bool is_reference(fb_span raw) {
    if (raw.size == 0 || (*raw.data != '@' && *raw.data != '?')) return false;
    for (size_t i = 1; i < raw.size; i++)
        if (raw.data[i] == ' ' || raw.data[i] == '\\' || (uint8_t)raw.data[i] >= 0x80) return false;
    return memchr(raw.data, '/', raw.size) || (raw.size == 5 && memcmp(raw.data, "@null", 5) == 0);
}

static fb_code end_element(fb_parser_context *context, void *state, const fb_xml_element *element) {
    android *self = state;
    if (element->role == STYLE) fb_buffer_append(&self->raw, &STYLE_BOUNDARY, 1);
    if (element->role == STYLE && context->is_shaped) close_style(self);
    if (self->raw.failed || self->tag.failed || self->open_styles.failed) return fb_fail_memory(context->err);
    if (element->role != STRING) return FB_OK;
    fb_span raw = fb_span_trim(fb_span_from_buffer(&self->raw));
    if (is_reference(raw)) return FB_OK;
    self->text.size = 0;
    if (append_decoded(&self->text, raw)) return fb_xml_add_entry(context, &self->key, &self->text, element->line);
    return fb_parser_fail(context, FB_UNREADABLE, element->line,
                          "\\u needs four hexadecimal digits, and half a surrogate pair needs its other half");
}

static void free_state(void *state) {
    android *self = state;
    free(self->key.data);
    free(self->raw.data);
    free(self->text.data);
    free(self->tag.data);
    free(self->open_styles.data);
}

const fb_xml_dialect fb_android_dialect = {"resources", sizeof(android), start_element, end_element, free_state, NULL};
