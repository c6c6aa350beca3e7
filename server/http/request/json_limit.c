#include "http/request/json_limit.h"

/* Upper bounds on what Jansson allocates, with malloc's overhead. A comma stands for a container's slot and a number.
 */
enum { OBJECT_BYTES = 240, ARRAY_BYTES = 160, STRING_BYTES = 72, COMMA_BYTES = 56 };

/* The allowance admits small bodies that are dense but valid, such as a list of all 65,536 glyph ids. */
enum { MAX_TREE_TO_TEXT_RATIO = 6, ALLOWANCE_BYTES = 12 << 20 };

static uint64_t estimate_tree_size(const uint8_t *text, size_t size) {
    uint64_t tree_size = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '{') tree_size += OBJECT_BYTES;
        if (text[i] == '[') tree_size += ARRAY_BYTES;
        if (text[i] == ',') tree_size += COMMA_BYTES;
        if (text[i] != '"') continue;
        size_t start = i++;
        while (i < size && text[i] != '"') i += text[i] == '\\' ? 2 : 1;
        tree_size += STRING_BYTES + i - start;
    }
    return tree_size;
}

bool fbd_check_json_tree_size(fbd_spool *json, fbd_problem *problem) {
    if (!fbd_spool_finish(json, problem)) return false;
    uint64_t tree_size = estimate_tree_size(json->data, json->size);
    uint64_t limit = ALLOWANCE_BYTES + MAX_TREE_TO_TEXT_RATIO * (uint64_t)json->size;
    return tree_size <= limit ||
           fbd_fail(problem, FBD_TOO_LARGE, "too_large", "",
                    "the JSON has too many values: parsing its %zu bytes would take %.1f MiB of memory, and the limit "
                    "for that size is %.1f MiB; send many short strings as a \"text\" part",
                    json->size, (double)tree_size / (1 << 20), (double)limit / (1 << 20));
}
