#include "store/s3/xml.h"

#include <stdio.h>
#include <string.h>

fbd_xml_span fbd_xml_skip_past(fbd_xml_span xml, const char *tag) {
    const char *found = memmem(xml.start, (size_t)(xml.end - xml.start), tag, strlen(tag));
    return (fbd_xml_span){found ? found + strlen(tag) : xml.end, xml.end};
}

const char *fbd_xml_copy_text(fbd_xml_span xml, const char *tag, char *text, size_t size) {
    fbd_xml_span rest = fbd_xml_skip_past(xml, tag);
    const char *end = memchr(rest.start, '<', (size_t)(rest.end - rest.start));
    size_t length = end && (size_t)(end - rest.start) < size ? (size_t)(end - rest.start) : 0;
    memcpy(text, rest.start, length);
    text[length] = '\0';
    return text;
}

const char *fbd_xml_copy_word(const char *xml, const char *tag, char word[FBD_XML_WORD_SIZE]) {
    const char *found = strstr(xml, tag);
    if (!found || sscanf(found + strlen(tag), "%63[-.0-9A-Za-z]", word) != 1) word[0] = '\0';
    return word;
}
