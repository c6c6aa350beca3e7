/* Finds a placeholder's sample value in `placeholder_values`. */
#include "markup/markup.h"

#include <stdlib.h>

/* A longer token has no sample value. */
enum { MAX_TOKEN_BYTES = 256 };

/* The longest pattern comes first, since it is likely to be the most specific. */
static int compare_patterns(const void *left, const void *right) {
    const char *a = ((const fb_sample_pattern *)left)->source, *b = ((const fb_sample_pattern *)right)->source;
    return strlen(a) != strlen(b) ? FB_COMPARE(strlen(b), strlen(a)) : strcmp(a, b);
}

bool fb_scanner_load_samples(fb_scanner *scanner, json_t *samples) {
    const char *key = NULL;
    json_t *value = NULL;
    scanner->samples = samples;
    json_object_foreach(samples, key, value) {
        fb_sample_pattern entry = {.source = key, .value = json_string_value(value)};
        /* A key that is not a valid pattern still matches exactly. */
        if (!strpbrk(key, ".*+?|[\\") || fb_pattern_compile(&entry.pattern, key)) continue;
        if (!FB_PUSH(&scanner->sample_patterns, entry)) return false;
    }
    if (scanner->sample_patterns.count > 0)
        qsort(scanner->sample_patterns.items, scanner->sample_patterns.count, sizeof(fb_sample_pattern),
              compare_patterns);
    return true;
}

static bool matches_entirely(const fb_pattern *pattern, const char *text) {
    fb_states live[MAX_TOKEN_BYTES + 1];
    size_t size = strlen(text);
    fb_pattern_compute_live_states(pattern, text, size, live);
    return size > 0 && fb_pattern_get_match_length(pattern, live) == size;
}

/* The first word: "player" in {player:>10}, %(player)s and $player, and "2" in %2$s. */
static void copy_name(const char *token, char *name) {
    token += strcspn(token, FB_WORD_CHARACTERS);
    size_t size = strspn(token, FB_WORD_CHARACTERS ".-");
    *(char *)mempcpy(name, token, size) = '\0';
}

/* Converts %2$s to %s and {1} to {}, since translators and preshaping number arguments. */
static void copy_unnumbered(const char *token, char *unnumbered) {
    const char *rest = token + 1 + fb_get_argument_number_length(token);
    *unnumbered = *token;
    memcpy(unnumbered + 1, rest, strlen(rest) + 1);
}

const char *fb_scanner_find_sample(const fb_scanner *scanner, const fb_token *token) {
    size_t size = token->end - token->start;
    bool is_literal = token->kind == FB_TOKEN_LITERAL || token->kind == FB_TOKEN_LITERAL_WORD;
    if (!scanner->samples || size > MAX_TOKEN_BYTES || (!is_literal && token->kind != FB_TOKEN_PLACEHOLDER) ||
        fb_is_doubled_escape(scanner->text + token->start, size))
        return NULL;
    char keys[3][MAX_TOKEN_BYTES + 1];
    *(char *)mempcpy(keys[0], scanner->text + token->start, size) = '\0';
    copy_name(keys[0], keys[1]);
    copy_unnumbered(keys[0], keys[2]);
    if (is_literal && fb_is_one_of(*keys[1], FB_DIGITS)) *keys[1] = '\0'; /* #1 is not argument 1. */
    for (size_t i = 0; i < FB_COUNT_OF(keys); i++) {
        const json_t *value = *keys[i] ? json_object_get(scanner->samples, keys[i]) : NULL;
        if (value) return json_string_value(value);
    }
    for (size_t i = 0; !is_literal && i < scanner->sample_patterns.count; i++)
        for (size_t k = 0; k < FB_COUNT_OF(keys); k++)
            if (matches_entirely(&scanner->sample_patterns.items[i].pattern, keys[k]))
                return scanner->sample_patterns.items[i].value;
    return NULL;
}
