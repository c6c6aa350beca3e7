/* Parses Fluent 1.0 into a syntax tree. */
#ifndef FB_TRANSLATIONS_FLUENT_PARSER_H
#define FB_TRANSLATIONS_FLUENT_PARSER_H

#include "base/array.h"
#include "translations/reader.h"

typedef enum fb_fluent_kind {
    FB_FLUENT_ENTRY,     /* text: "id", "-id" or an attribute's name. Children: a pattern. */
    FB_FLUENT_TEXT,      /* text: as written. */
    FB_FLUENT_INDENT,    /* A line break in a pattern; text is the next line's indentation beyond the common one. */
    FB_FLUENT_STRING,    /* text: between the quotes, with valid escapes. */
    FB_FLUENT_NUMBER,    /* text: as written. */
    FB_FLUENT_VARIABLE,  /* text: the name without "$". */
    FB_FLUENT_REFERENCE, /* text: "id", "-id" or "id.attribute". Children: arguments. */
    FB_FLUENT_FUNCTION,  /* text: the name. Children: arguments. */
    FB_FLUENT_ARGUMENT,  /* text: the name. Child: the value. */
    FB_FLUENT_SELECT,    /* Children: the selector, then the variants. */
    FB_FLUENT_VARIANT,   /* text: the key. Children: a pattern. */
} fb_fluent_kind;

/* A node's descendants follow it, so its first child is at index + 1 and its next sibling at `end`. */
typedef struct fb_fluent_node {
    fb_span text;
    uint32_t end;
    uint32_t line;             /* Of an entry. */
    uint32_t line_break_count; /* Of an indent. */
    uint8_t kind;
    bool is_default, is_attribute; /* Of a variant; of an entry, which then belongs to the last that is none. */
} fb_fluent_node;

typedef FB_ARRAY(fb_fluent_node) fb_fluent_tree;

/* *tree starts zeroed and borrows context->text. Free its items, also after a failure. */
fb_code fb_parse_fluent(const fb_parser_context *context, fb_fluent_tree *tree);

/* Decodes the escape at the start of text, and returns its size in bytes; 0 if it is invalid. */
size_t fb_decode_fluent_escape(const char *text, uint32_t *codepoint);

#endif
