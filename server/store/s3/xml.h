/* Finds elements in the XML of S3 and STS responses. Both have a fixed, flat structure, so a tag search suffices. */
#ifndef FBD_STORE_S3_XML_H
#define FBD_STORE_S3_XML_H

#include <stddef.h>

typedef struct fbd_xml_span {
    const char *start, *end;
} fbd_xml_span;

/* The part of xml after the first occurrence of tag, such as "<Key>". Empty if there is none. */
fbd_xml_span fbd_xml_skip_past(fbd_xml_span xml, const char *tag);
/* Copies the text after the first occurrence of tag, without decoding entities, and returns text. It is "" if the tag
 * is missing or the text does not fit in size bytes. */
const char *fbd_xml_copy_text(fbd_xml_span xml, const char *tag, char *text, size_t size);

enum { FBD_XML_WORD_SIZE = 64 };

/* Copies the letters, digits, dots and hyphens that follow tag, and returns word. No other part of an error response
 * reaches clients or the log. */
const char *fbd_xml_copy_word(const char *xml, const char *tag, char word[FBD_XML_WORD_SIZE]);

#endif
