#include "markup/verify.h"

#include <stdlib.h>

bool fb_verifier_open(fb_verifier *verifier, const fb_params *params) {
    *verifier = (fb_verifier){0};
    return fb_scanner_open(&verifier->scanner, params);
}

/* FNV-1a. Preshaping may number the arguments of a message that has unnumbered ones, so there numbers are skipped. */
static uint64_t hash_token(const char *text, size_t size, bool skips_numbers) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i += 1 + (skips_numbers ? fb_get_argument_number_length(text + i) : 0))
        hash = (hash ^ (uint8_t)text[i]) * 0x100000001b3;
    return hash;
}

static int compare_keys(const void *left, const void *right) {
    const fb_token_key *a = left, *b = right;
    if (a->form_index != b->form_index) return FB_COMPARE(a->form_index, b->form_index);
    return a->is_tag != b->is_tag ? FB_COMPARE(a->is_tag, b->is_tag) : FB_COMPARE(a->hash, b->hash);
}

/* A pair of tags is repeated where direction or wrapping splits its text, so each tag counts once. */
static void sort_keys(fb_message_syntax *syntax) {
    fb_token_key *keys = syntax->keys.items;
    if (syntax->keys.count == 0) return;
    qsort(keys, syntax->keys.count, sizeof *keys, compare_keys);
    size_t count = 1;
    for (size_t i = 1; i < syntax->keys.count; i++)
        if (!keys[i].is_tag || compare_keys(&keys[i], &keys[count - 1]) != 0) keys[count++] = keys[i];
    syntax->keys.count = count;
}

static bool read_syntax(fb_verifier *self, fb_message_syntax *syntax) {
    const fb_scanner *scanner = &self->scanner;
    size_t bar_token_index = 0;
    uint32_t bar = self->has_forms ? fb_scanner_find_bar(scanner, 0, &bar_token_index) : (uint32_t)scanner->size;
    syntax->keys.count = 0;
    syntax->form_count = 1;
    for (size_t i = 0; i <= scanner->tokens.count; i++) {
        size_t start = i < scanner->tokens.count ? scanner->tokens.items[i].start : scanner->size;
        for (; bar < start; syntax->form_count++) bar = fb_scanner_find_bar(scanner, bar + 1, &bar_token_index);
        if (i == scanner->tokens.count) break;
        if (scanner->tokens.items[i].member) continue;
        const char *text = scanner->text + start;
        size_t size = scanner->tokens.items[i].end - start;
        /* [] is added after an unpopped colour, and [[ mirrors to a plain bracket. */
        if (scanner->has_color_stack && size == 2 && *text == '[') continue;
        const char *mirrored = fb_get_mirrored_escape(text, size);
        if (mirrored && strncmp(mirrored, text, size) < 0) text = mirrored;
        fb_token_key key = {syntax->form_count - 1, scanner->tokens.items[i].matches_tag,
                            hash_token(text, size, self->has_next_arguments)};
        if (!FB_PUSH(&syntax->keys, key)) return false;
    }
    sort_keys(syntax);
    return true;
}

bool fb_verifier_set_original(fb_verifier *verifier, const char *text) {
    const fb_scanner *scanner = &verifier->scanner;
    if (!fb_scanner_scan(&verifier->scanner, text)) return false;
    verifier->has_forms = fb_scanner_has_forms(scanner);
    verifier->has_next_arguments = false;
    memset(verifier->starts_token, 0, sizeof verifier->starts_token);
    for (size_t i = 0; i < scanner->tokens.count; i++) {
        const fb_token *token = &scanner->tokens.items[i];
        const char *start = text + token->start;
        if ((uint8_t)*start < FB_COUNT_OF(verifier->starts_token)) verifier->starts_token[(uint8_t)*start] = true;
        /* A tag may hold one: <a href="%s">. */
        verifier->has_next_arguments |= token->matches_tag || fb_takes_next_argument(start, token->end - token->start);
    }
    return read_syntax(verifier, &verifier->original);
}

bool fb_verifier_compare(fb_verifier *verifier, const char *text, bool *is_equal) {
    const fb_message_syntax *original = &verifier->original, *preshaped = &verifier->preshaped;
    if (!fb_scanner_scan(&verifier->scanner, text) || !read_syntax(verifier, &verifier->preshaped)) return false;
    *is_equal = original->form_count == preshaped->form_count && original->keys.count == preshaped->keys.count;
    for (size_t i = 0; *is_equal && i < original->keys.count; i++)
        *is_equal = compare_keys(&original->keys.items[i], &preshaped->keys.items[i]) == 0;
    return true;
}

void fb_verifier_close(fb_verifier *verifier) {
    fb_scanner_close(&verifier->scanner);
    free(verifier->original.keys.items);
    free(verifier->preshaped.keys.items);
}
