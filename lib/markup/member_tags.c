/* Resolves the tags that select a member of `family`. */
#include "markup/member_tags.h"
#include "markup/markup.h"

#include <stdio.h>

enum { MAX_OPEN_TAGS = 64 };

/* For ASCII names, in any locale. */
static bool equals_name(const char *name, size_t size, const char *lower_case) {
    for (size_t i = 0; i < size; i++)
        if ((name[i] >= 'A' && name[i] <= 'Z' ? name[i] | 0x20 : name[i]) != lower_case[i]) return false;
    return lower_case[size] == '\0';
}

static uint8_t find_member(const fb_family *family, const char *name, size_t size) {
    for (size_t i = 0; i < family->count; i++)
        if (equals_name(name, size, family->names[i])) return (uint8_t)(i + 1);
    return 0;
}

uint8_t fb_find_tag_member(const fb_family *family, const char *name, size_t size) {
    static const char *const aliases[][2] = {{"b", "bold"}, {"strong", "bold"}, {"i", "italic"}, {"em", "italic"}};
    uint8_t member = find_member(family, name, size);
    for (size_t i = 0; member == 0 && i < FB_COUNT_OF(aliases); i++)
        if (equals_name(name, size, aliases[i][0])) member = find_member(family, aliases[i][1], strlen(aliases[i][1]));
    return member;
}

bool fb_has_member_tag(const fb_family *family, const char *text) {
    for (const char *at = text; family->count > 0 && (at = strpbrk(at, "<[")); at++) {
        size_t size = strspn(at + 1, FB_WORD_CHARACTERS);
        if (at[1 + size] == (*at == '<' ? '>' : ']') && fb_find_tag_member(family, at + 1, size)) return true;
    }
    return false;
}

static uint8_t find_combination(const fb_family *family, const char *first, const char *second) {
    char name[2 * FB_STYLE_NAME_SIZE];
    int size = snprintf(name, sizeof name, "%s_%s", first, second);
    return find_member(family, name, (size_t)size);
}

/* Whether `part` is among the words, separated by underscores, of `name`. */
static bool has_name_part(const char *name, const char *part) {
    size_t size = strlen(part);
    for (const char *at = name; (at = strstr(at, part)); at++)
        if ((at == name || at[-1] == '_') && (at[size] == '_' || at[size] == '\0')) return true;
    return false;
}

/* The member for the tag `inner` within `outer`: one that is named after both, such as bold_italic, else `inner`. */
static uint8_t nest_members(const fb_family *family, uint8_t outer, uint8_t inner) {
    if (outer == 0) return inner;
    const char *outer_name = family->names[outer - 1], *inner_name = family->names[inner - 1];
    if (has_name_part(outer_name, inner_name)) return outer;
    uint8_t combined = find_combination(family, outer_name, inner_name);
    if (combined == 0) combined = find_combination(family, inner_name, outer_name);
    return combined ? combined : inner;
}

typedef struct open_tags {
    uint8_t members[MAX_OPEN_TAGS];
    size_t count;
} open_tags;

static void apply_tag(open_tags *open, const fb_token *token) {
    if (!token->ends_member) {
        if (open->count < MAX_OPEN_TAGS) open->members[open->count++] = token->member;
        return;
    }
    size_t end = open->count;
    while (end > 0 && open->members[end - 1] != token->member) end--;
    if (end > 0) memmove(&open->members[end - 1], &open->members[end], open->count-- - end);
}

void fb_markup_assign_members(fb_markup *markup) {
    const fb_font_style *style = &markup->selection->font_set->params->style;
    const fb_tokens *tokens = &markup->scanner.tokens;
    uint8_t own_member = find_member(&style->family, style->name, strlen(style->name)), member = own_member;
    open_tags open = {0};
    size_t next_token = 0;
    for (size_t at = 0; at < markup->origins.count; at++) {
        for (; next_token < tokens->count && tokens->items[next_token].plain <= at; next_token++) {
            const fb_token *token = &tokens->items[next_token];
            markup->has_unstyled_placeholder |= token->kind == FB_TOKEN_PLACEHOLDER && member != own_member;
            if (token->member == 0) continue;
            apply_tag(&open, token);
            member = own_member;
            for (size_t i = 0; i < open.count; i++) member = nest_members(&style->family, member, open.members[i]);
        }
        markup->origins.items[at].member = member == own_member ? 0 : member;
    }
}
