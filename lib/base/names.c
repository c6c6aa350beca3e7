#include "base/names.h"

#include "base/array.h"
#include "fontbake_internal.h"

#include <stdio.h>
#include <string.h>

enum { MAX_COMPARED_LENGTH = 63 };

static int to_lowercase(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool fb_name_matches(const char *typed, const char *name) {
    typed += strspn(typed, " \t\r\n");
    for (; *name; name++, typed++)
        if (to_lowercase(*typed) != to_lowercase(*name)) return false;
    return typed[strspn(typed, " \t\r\n")] == '\0';
}

size_t fb_name_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, MAX_COMPARED_LENGTH), b_length = strnlen(b, MAX_COMPARED_LENGTH);
    size_t row[MAX_COMPARED_LENGTH + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (to_lowercase(a[i - 1]) != to_lowercase(b[j - 1]));
            diagonal = row[j];
            row[j] = FB_MIN(replaced, FB_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

void fb_name_suggestion_add(fb_name_suggestion *suggestion, const char *name) {
    size_t used = strlen(suggestion->valid);
    if (used + strlen(name) + sizeof ", , ..." < sizeof suggestion->valid)
        snprintf(suggestion->valid + used, sizeof suggestion->valid - used, "%s%s", used ? ", " : "", name);
    else if (!strstr(suggestion->valid, "..."))
        snprintf(suggestion->valid + used, sizeof suggestion->valid - used, ", ...");

    size_t distance = fb_name_distance(suggestion->typed, name);
    bool is_near = distance <= FB_MAX(2, strlen(name) / 3) && distance < strlen(name);
    if (!is_near || (suggestion->nearest[0] && distance >= suggestion->nearest_distance)) return;
    suggestion->nearest_distance = distance;
    snprintf(suggestion->nearest, sizeof suggestion->nearest, "%s", name);
}

const char *fb_name_suggestion_format(fb_name_suggestion *suggestion) {
    if (suggestion->nearest[0])
        snprintf(suggestion->text, sizeof suggestion->text, "did you mean \"%s\"? Expected one of: %s",
                 suggestion->nearest, suggestion->valid);
    else
        snprintf(suggestion->text, sizeof suggestion->text, "expected one of: %s", suggestion->valid);
    return suggestion->text;
}
