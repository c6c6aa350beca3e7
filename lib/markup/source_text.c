/* A translator copies syntax unchanged. So ASCII text with a syntax character that also occurs in the source-language
 * text is written verbatim, whatever formatter it is for: <<name>>, **bold**, PLAYER_NAME, [Remove Forest]. */
#include "markup/markup.h"

/* These bound the time for one string. A candidate past MAX_LOOKUPS counts as found. */
enum { MAX_CANDIDATE_BYTES = 256, MAX_LOOKUPS = 256 };

#define SENTENCE_PUNCTUATION ".,:;!?'\"()-"

typedef struct token_merger {
    fb_scanner *scanner;
    fb_tokens old;     /* The scanner's tokens, which are merged with the new ones. */
    size_t next_index; /* In `old`. */
    bool failed;
} token_merger;

static bool is_graphic(char character) { return character > ' ' && character <= '~'; }

static bool has_any(const char *text, size_t size, const char *set) {
    for (size_t i = 0; i < size; i++)
        if (fb_is_one_of(text[i], set)) return true;
    return false;
}

static bool is_in_source(token_merger *self, uint32_t start, uint32_t end) {
    const char *text = self->scanner->text + start;
    char candidate[MAX_CANDIDATE_BYTES + 1];
    size_t size = end - start;
    if (size > MAX_CANDIDATE_BYTES || !has_any(text, size, FB_SYNTAX_CHARACTERS) ||
        !has_any(text, size, FB_LETTERS FB_DIGITS))
        return false;
    memcpy(candidate, text, size);
    candidate[size] = '\0';
    return ++self->scanner->lookup_count > MAX_LOOKUPS || strstr(self->scanner->source, candidate) != NULL;
}

/* Copies the old tokens that start at or before `offset`, and returns the first offset from there that is in none. */
static uint32_t copy_tokens(token_merger *self, uint32_t offset) {
    for (; self->next_index < self->old.count && self->old.items[self->next_index].start <= offset;
         self->next_index++) {
        self->failed |= !FB_PUSH(&self->scanner->tokens, self->old.items[self->next_index]);
        offset = FB_MAX(offset, self->old.items[self->next_index].end);
    }
    return offset;
}

/* Makes a token of each word from start to end that no token covers. Outside brackets it must contain a syntax
 * character, so that the slash of %d/%d stays text. A lone % is never syntax. */
static void cover_range(token_merger *self, uint32_t start, uint32_t end, bool is_bracketed_text) {
    const char *text = self->scanner->text;
    for (uint32_t at = start; (at = copy_tokens(self, at)) < end;) {
        uint32_t limit =
            self->next_index < self->old.count ? FB_MIN(end, self->old.items[self->next_index].start) : end;
        fb_token token = {.start = at, .end = at, .partner = FB_NO_TOKEN};
        while (token.end < limit && text[token.end] != ' ') token.end++;
        size_t size = token.end - at;
        token.kind = is_bracketed_text || fb_is_one_of(text[at], FB_LETTERS) ? FB_TOKEN_LITERAL_WORD : FB_TOKEN_LITERAL;
        bool is_syntax = is_bracketed_text ? size > 0 : has_any(text + at, size, FB_SYNTAX_CHARACTERS);
        if (is_syntax && !has_any(text + at, size, "%")) self->failed |= !FB_PUSH(&self->scanner->tokens, token);
        at = FB_MAX(token.end, at + 1);
    }
}

/* Returns the end of the several ASCII words that the bracket at `start` encloses, or `start`. */
static uint32_t find_bracketed_text_end(const char *text, uint32_t start) {
    if (!fb_is_one_of(text[start], "[<{") || !fb_is_one_of(text[start + 1], FB_LETTERS)) return start;
    char closer = (char)(text[start] + 2);
    uint32_t end = start + 1;
    while (end - start < MAX_CANDIDATE_BYTES && (text[end] == ' ' || is_graphic(text[end])) && text[end] != closer)
        end++;
    return text[end] == closer && has_any(text + start, end - start, " ") ? end + 1 : start;
}

/* How many more of the bracket `opener` there are than of `closer`. */
static int count_unclosed(const char *text, size_t size, char opener, char closer) {
    int count = 0;
    for (size_t i = 0; i < size; i++) count += (text[i] == opener) - (text[i] == closer);
    return count;
}

/* A bracket whose partner is outside the word must be mirrored together with that partner. */
static bool has_balanced_brackets(const char *text, size_t size) {
    for (const char *pair = "()[]{}<>"; *pair; pair += 2)
        if (count_unclosed(text, size, pair[0], pair[1]) != 0) return false;
    return true;
}

/* Returns the offset at which scanning continues. */
static uint32_t merge_word(token_merger *self, uint32_t start) {
    const char *text = self->scanner->text;
    uint32_t end = find_bracketed_text_end(text, start);
    if (end > start && is_in_source(self, start, end)) {
        cover_range(self, start, end, true);
        return end;
    }
    for (end = start; is_graphic(text[end]);) end++;
    uint32_t word_end = end;
    while (end > start && fb_is_one_of(text[end - 1], SENTENCE_PUNCTUATION)) end--;
    if (text[end] == ')' && count_unclosed(text + start, end - start, '(', ')') == 1) end++;
    if (has_balanced_brackets(text + start, end - start) && is_in_source(self, start, end))
        cover_range(self, start, end, false);
    return word_end;
}

void fb_scanner_set_source(fb_scanner *scanner, const char *source) {
    scanner->source = scanner->has_general_rule && strpbrk(source, FB_SYNTAX_CHARACTERS) ? source : NULL;
    scanner->lookup_count = 0;
}

bool fb_scanner_add_source_tokens(fb_scanner *scanner) {
    if (!scanner->source) return true;
    token_merger self = {.scanner = scanner, .old = scanner->tokens};
    scanner->tokens = scanner->previous_tokens;
    scanner->previous_tokens = self.old;
    scanner->tokens.count = 0;
    for (uint32_t at = 0; at < scanner->size && !self.failed;) {
        bool starts_word = is_graphic(scanner->text[at]) && !strchr(SENTENCE_PUNCTUATION, scanner->text[at]);
        at = starts_word ? merge_word(&self, at) : at + 1;
        /* The rest of a token with spaces or other scripts starts no word. */
        if (at > 0 && scanner->tokens.count > 0) at = FB_MAX(at, scanner->tokens.items[scanner->tokens.count - 1].end);
    }
    copy_tokens(&self, (uint32_t)scanner->size);
    fb_markup_pair_tags(scanner);
    return !self.failed;
}
