#include "base/array.h"

#include "fontbake.h"

#include <stdlib.h>
#include <string.h>

bool fb_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size) {
    size_t grown = FB_MAX(needed, *capacity < 8 ? 16 : *capacity * 2);
    void *items = NULL;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

void *fb_allocate(size_t count, size_t item_size) { return calloc(FB_MAX(count, 1), item_size); }

void fb_free(void *memory) { free(memory); }
