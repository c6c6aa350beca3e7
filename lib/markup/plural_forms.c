/* Plural forms that are separated by a bar: "{0} file|{0} files". */
#include "markup/markup.h"

uint32_t fb_scanner_find_bar(const fb_scanner *scanner, uint32_t start, size_t *token_index) {
    const fb_tokens *tokens = &scanner->tokens;
    for (uint32_t at = start; (at += (uint32_t)strcspn(scanner->text + at, "|")) < scanner->size; at++) {
        while (*token_index < tokens->count && tokens->items[*token_index].end <= at) ++*token_index;
        if (*token_index == tokens->count || tokens->items[*token_index].start > at) return at;
    }
    return (uint32_t)scanner->size;
}

fb_form_range fb_scanner_find_form(const fb_scanner *scanner, bool has_forms, uint32_t start, size_t *token_index) {
    uint32_t end = has_forms ? fb_scanner_find_bar(scanner, start, token_index) : (uint32_t)scanner->size;
    if (end == scanner->size) return (fb_form_range){end, end + 1};
    uint32_t next_start = end + 1 + (uint32_t)strspn(scanner->text + end + 1, " ");
    while (end > start && scanner->text[end - 1] == ' ') end--;
    return (fb_form_range){end, next_start};
}

/* Whether the text's last placeholder also occurs before its first bar. */
static bool repeats_placeholder(const fb_scanner *self, uint32_t first_bar) {
    const fb_token *tokens = self->tokens.items;
    size_t count = self->tokens.count;
    while (count > 0 && tokens[count - 1].kind != FB_TOKEN_PLACEHOLDER && tokens[count - 1].kind != FB_TOKEN_LITERAL)
        count--;
    if (count == 0) return false;
    const fb_token *last = &tokens[count - 1];
    size_t size = last->end - last->start;
    for (const fb_token *token = tokens; token < last; token++)
        if (token->end - token->start == size && last->start > first_bar &&
            memcmp(self->text + token->start, self->text + last->start, size) == 0)
            return true;
    return false;
}

/* Whether the offset is within brackets or a pair of tags, as in [on|off]. */
static bool is_enclosed(const fb_scanner *self, uint32_t offset) {
    int depth = 0;
    for (uint32_t at = 0; at < offset; at++)
        depth += fb_is_one_of(self->text[at], "([") - fb_is_one_of(self->text[at], ")]");
    for (size_t i = 0; i < self->tokens.count && self->tokens.items[i].start < offset; i++) {
        const fb_token *token = &self->tokens.items[i];
        if (token->kind == FB_TOKEN_OPENING && token->partner != FB_NO_TOKEN &&
            self->tokens.items[token->partner].start > offset)
            return true;
    }
    return depth > 0;
}

/* The first bar decides. With spaces around it, it is more often a visible divider. */
bool fb_scanner_has_forms(const fb_scanner *scanner) {
    size_t token_index = 0;
    uint32_t bar = fb_scanner_find_bar(scanner, 0, &token_index);
    if (!scanner->has_general_rule || bar == 0 || bar + 1 >= scanner->size || is_enclosed(scanner, bar)) return false;
    if (repeats_placeholder(scanner, bar)) return true;
    char before = scanner->text[bar - 1], after = scanner->text[bar + 1];
    if (before == ' ' && after == ' ') return scanner->has_spaced_forms;
    bool is_in_ascii_word = fb_is_one_of(before, FB_WORD_CHARACTERS) && fb_is_one_of(after, FB_WORD_CHARACTERS);
    return after != '|' && !is_in_ascii_word && !(fb_is_one_of(before, "'\"") && after == before);
}
