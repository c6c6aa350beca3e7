#include "boxes/shorten.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "unicode/unicode.h"

#include <stdlib.h>

/* For each byte of the scanned text, whether a cluster starts at it. NULL when memory runs out. */
static bool *find_cluster_starts(const fb_scanner *scanner) {
    uint32_t *codepoints = fb_allocate(scanner->size, sizeof *codepoints);
    uint8_t *boundaries = fb_allocate(scanner->size, sizeof *boundaries);
    bool *starts = codepoints && boundaries ? fb_allocate(scanner->size, sizeof *starts) : NULL;
    size_t count = 0;
    for (size_t at = 0; starts && at < scanner->size;)
        at += fb_utf8_decode(scanner->text + at, scanner->size - at, &codepoints[count++]);
    if (starts && !fb_find_boundaries(codepoints, count, boundaries)) {
        free(starts);
        starts = NULL;
    }
    for (size_t at = 0, index = 0; starts && at < scanner->size; at++)
        if (((uint8_t)scanner->text[at] & 0xc0) != 0x80) starts[at] = boundaries[index++] & FB_BOUNDARY_GRAPHEME || !at;
    for (size_t i = 0; starts && i < scanner->tokens.count; i++) {
        const fb_token *token = &scanner->tokens.items[i];
        memset(starts + token->start, 0, token->end - token->start);
        starts[token->start] = !fb_is_tag(token);
    }
    free(codepoints);
    free(boundaries);
    return starts;
}

/* Appends the closing tags between `cut` and `end` whose opening tags precede `cut`. */
static void append_closing_tags(const fb_scanner *scanner, uint32_t cut, uint32_t end, size_t *token_index,
                                fb_buffer *out) {
    const fb_token *tokens = scanner->tokens.items;
    for (; *token_index < scanner->tokens.count && tokens[*token_index].start < end; ++*token_index) {
        const fb_token *token = &tokens[*token_index];
        if (token->kind == FB_TOKEN_CLOSING && token->start >= cut && tokens[token->partner].start < cut)
            fb_buffer_append(out, scanner->text + token->start, token->end - token->start);
    }
}

char *fb_shorten_text(fb_scanner *scanner, const char *text, size_t max_clusters, const char *ellipsis,
                      size_t *cluster_count) {
    bool *starts = fb_scanner_scan(scanner, text) ? find_cluster_starts(scanner) : NULL;
    if (!starts) return NULL;
    bool has_forms = fb_scanner_has_forms(scanner);
    fb_buffer out = {0};
    size_t bar_token_index = 0, token_index = 0;
    *cluster_count = 0;
    for (uint32_t start = 0; start <= scanner->size;) {
        fb_form_range form = fb_scanner_find_form(scanner, has_forms, start, &bar_token_index);
        uint32_t cut = form.end;
        size_t count = 0;
        for (uint32_t at = start; at < form.end; at++)
            if (starts[at] && count++ == max_clusters) cut = at;
        *cluster_count = FB_MAX(*cluster_count, count);
        while (cut < form.end && cut > start && fb_is_one_of(text[cut - 1], " \t\r\n")) cut--;
        fb_buffer_append(&out, text + start, cut - start);
        if (cut < form.end) fb_buffer_append_text(&out, ellipsis);
        append_closing_tags(scanner, cut, form.end, &token_index, &out);
        /* The separator, or the NUL after the last form. */
        fb_buffer_append(&out, text + form.end, form.next_start - form.end);
        start = form.next_start;
    }
    free(starts);
    if (!out.failed) return (char *)out.data;
    free(out.data);
    return NULL;
}
