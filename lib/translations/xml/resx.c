/* .NET's RESX: <data name="key"><value>text</value></data>. */
#include "translations/xml/document.h"

#include <stdlib.h>

enum { DATA = FB_XML_FIRST_OWN_ROLE, VALUE };

typedef struct resx {
    fb_buffer key, text;
} resx;

/* Images, files, sizes and colours have a type or a MIME type. Names after ">>" are the form designer's own. */
static bool is_text_resource(const fb_xml_element *data) {
    const char *type = fb_xml_get_attribute(data, "type");
    size_t length = strcspn(type, ", ");
    bool is_text = length == 0 || (length == strlen("System.String") && strncmp(type, "System.String", length) == 0) ||
                   (length == strlen("System.Char") && strncmp(type, "System.Char", length) == 0);
    return is_text && !*fb_xml_get_attribute(data, "mimetype") &&
           strncmp(fb_xml_get_attribute(data, "name"), ">>", 2) != 0;
}

static fb_code start_element(fb_parser_context *context, void *state, int parent_role, fb_xml_element *element) {
    resx *self = state;
    if (parent_role == FB_XML_ROOT && fb_xml_has_name(element, "data") && *fb_xml_get_attribute(element, "name")) {
        element->role = is_text_resource(element) ? DATA : FB_XML_HIDDEN;
        self->key.size = 0;
        fb_buffer_append_text(&self->key, fb_xml_get_attribute(element, "name"));
    } else if (parent_role == DATA && fb_xml_has_name(element, "value")) {
        element->role = VALUE;
        element->text = &self->text;
        self->text.size = 0;
    } else if (parent_role != VALUE && fb_xml_has_name(element, "comment resheader schema assembly metadata"))
        element->role = FB_XML_HIDDEN;
    return FB_OK;
}

static fb_code end_element(fb_parser_context *context, void *state, const fb_xml_element *element) {
    resx *self = state;
    return element->role == VALUE ? fb_xml_add_entry(context, &self->key, &self->text, element->line) : FB_OK;
}

static void free_state(void *state) {
    resx *self = state;
    free(self->key.data);
    free(self->text.data);
}

const fb_xml_dialect fb_resx_dialect = {"root", sizeof(resx), start_element, end_element, free_state, NULL};
