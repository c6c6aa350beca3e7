#include "base/json_pointer.h"

#include <stdio.h>
#include <string.h>

fb_pointer fb_pointer_append_key(const char *parent, const char *key) {
    fb_pointer pointer;
    size_t at = strnlen(parent, sizeof pointer.text - 2);
    memcpy(pointer.text, parent, at);
    pointer.text[at++] = '/';
    for (; *key && at + 2 < sizeof pointer.text; key++) {
        if (*key == '~' || *key == '/') pointer.text[at++] = '~';
        pointer.text[at++] = *key == '~' ? '0' : *key == '/' ? '1' : *key;
    }
    pointer.text[at] = '\0';
    return pointer;
}

fb_pointer fb_pointer_append_index(const char *parent, size_t index) {
    char key[24];
    snprintf(key, sizeof key, "%zu", index);
    return fb_pointer_append_key(parent, key);
}
