#include "diagnostics/warnings.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

void fb_release_warnings(fb_warnings *warnings) {
    for (size_t i = 0; i < warnings->count; i++) json_decref(warnings->items[i].record);
    free(warnings->items);
    *warnings = (fb_warnings){0};
}

void fb_examples_add(fb_examples *examples, const char *example) {
    if (examples->count < FB_MAX_EXAMPLES)
        snprintf(examples->names[examples->count], sizeof *examples->names, "%s", example);
    examples->count++;
}

void fb_examples_add_codepoint(fb_examples *examples, uint32_t codepoint) {
    char example[16] = "";
    if (examples->count < FB_MAX_EXAMPLES) snprintf(example, sizeof example, "U+%04X", codepoint);
    fb_examples_add(examples, example);
}
