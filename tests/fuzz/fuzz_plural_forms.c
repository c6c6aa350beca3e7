/* gettext's Plural-Forms header. An accepted expression must leave exactly one value on a module's stack. */
#include "fuzz.h"
#include "translations/gettext/plural_forms.h"

#include <stdlib.h>
#include <string.h>

static int get_operand_count(const char *symbol) {
    if (!symbol || strcmp(symbol, "n") == 0) return 0;
    return strcmp(symbol, "!") == 0 ? 1 : strcmp(symbol, "?") == 0 ? 3 : 2;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    fb_plural_forms forms;
    bool is_valid = text && fb_parse_plural_forms(text, &forms);
    free(text);
    if (!is_valid) return 0;
    int depth = 0;
    for (size_t i = 0; i < forms.token_count; i++) {
        depth += 1 - get_operand_count(forms.tokens[i].symbol);
        if (depth < 1) abort();
    }
    if (depth != 1) abort();
    fb_find_singular_form(&forms);
    return 0;
}
