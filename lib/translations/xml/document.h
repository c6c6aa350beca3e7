/* Reads XML for the dialects, each of which gives the elements that it knows a role. */
#ifndef FB_TRANSLATIONS_XML_H
#define FB_TRANSLATIONS_XML_H

#include "translations/reader.h"

enum {
    FB_XML_UNKNOWN, /* All its text and attributes are taken, with a warning, since a player might see them. */
    FB_XML_HIDDEN,  /* Nothing in it is read. */
    FB_XML_ROOT,
    FB_XML_FIRST_OWN_ROLE,
};

typedef struct fb_xml_element {
    const char *name;        /* Without its prefix. This and the attributes are there only at the element's start. */
    const char **attributes; /* Names and values in turn, and then NULL. */
    size_t line;
    int role;
    fb_buffer *text; /* Takes the element's text. It starts as the parent's. */
} fb_xml_element;

typedef struct fb_xml_dialect {
    const char *root;
    size_t state_size; /* The state starts as zeros. */
    /* For each element whose parent is the root or has a role of the dialect's own. Sets role, and perhaps text. */
    fb_code (*start)(fb_parser_context *context, void *state, int parent_role, fb_xml_element *element);
    /* For each element with a role of the dialect's own. */
    fb_code (*end)(fb_parser_context *context, void *state, const fb_xml_element *element);
    void (*free)(void *state);
    const char *language_attribute; /* The root's attribute that declares the language, or NULL. */
} fb_xml_dialect;

extern const fb_xml_dialect fb_android_dialect, fb_qt_dialect, fb_resx_dialect, fb_xliff_dialect;

/* An attribute's value, or "". */
const char *fb_xml_get_attribute(const fb_xml_element *element, const char *name);
/* Whether the element has one of the names, which are separated by spaces. */
bool fb_xml_has_name(const fb_xml_element *element, const char *names);
/* Appends ` name="value"`, escaped as in a tag. */
void fb_xml_append_attribute(fb_buffer *out, const char *name, const char *value);
/* fb_parser_add_entry for buffers, which may have run out of memory. Clears context->source. */
fb_code fb_xml_add_entry(fb_parser_context *context, const fb_buffer *key, const fb_buffer *text, size_t line);

#endif
