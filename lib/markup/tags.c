/* Pairs opening and closing tags, and classifies those that have no partner. */
#include "markup/markup.h"
#include "markup/member_tags.h"

/* How many unclosed tags a closing tag may skip to find its partner. */
enum { MAX_SKIPPED_TAGS = 64 };

#define NAME_CHARACTERS FB_WORD_CHARACTERS "-"

typedef struct tag {
    const char *text, *name;
    size_t size, name_size;
    bool is_closing;
} tag;

/* A tag's name follows its bracket, and in a closing tag a slash. <#f00> is a colour. */
static tag parse_tag(const fb_scanner *scanner, const fb_token *token) {
    tag parsed = {.text = scanner->text + token->start, .size = token->end - token->start};
    const char *at = parsed.text, *end = at + parsed.size;
    for (; at < end && !strchr(NAME_CHARACTERS, *at); at++) {
        if (*at == '#' && at > parsed.text) {
            parsed.name = "color";
            parsed.name_size = strlen(parsed.name);
            return parsed;
        }
        parsed.is_closing |= *at == '/';
    }
    parsed.name = at;
    while (at < end && strchr(NAME_CHARACTERS, *at)) at++;
    parsed.name_size = (size_t)(at - parsed.name);
    return parsed;
}

static bool has_name(const tag *self, const char *name, size_t size) {
    for (size_t i = 0; i < size && size == self->name_size; i++)
        if ((self->name[i] | 0x20) != (name[i] | 0x20)) return false;
    return size == self->name_size;
}

/* Each name in the list ends in a space. */
static bool has_name_among(const tag *self, const char *names) {
    for (const char *end = NULL; (end = strchr(names, ' ')); names = end + 1)
        if (has_name(self, names, (size_t)(end - names))) return true;
    return false;
}

static bool is_self_closing(const tag *self) { return self->size > 2 && self->text[self->size - 2] == '/'; }

static bool has_character(const tag *self, char character) { return memchr(self->text, character, self->size) != NULL; }

static bool is_ascii(const tag *self) {
    for (size_t i = 0; i < self->size; i++)
        if ((uint8_t)self->text[i] > 0x7f) return false;
    return true;
}

static fb_token_kind classify_lone_tag(const tag *self) {
    if (self->is_closing || self->name_size == 0 || !strchr("<[", *self->text)) return FB_TOKEN_SWITCH;
    bool has_value = has_character(self, '='), is_bracketed_text = !has_value && has_character(self, ' ');
    if (has_name_among(self, "br ")) return FB_TOKEN_LINE_BREAK;
    if (is_bracketed_text && !is_self_closing(self)) return FB_TOKEN_TEXT;
    if (has_name_among(self, "b i u s em strong big small sub sup tt code span mark nobr p li hr center left right "
                             "fill indent wave shake rainbow tornado pulse fade "))
        return FB_TOKEN_SWITCH;
    if (is_self_closing(self) || has_name_among(self, "lb rb ")) return FB_TOKEN_SYMBOL;
    if (has_value && has_name_among(self, "img image sprite icon quad space ")) return FB_TOKEN_SYMBOL;
    if (self->text[1] == '#' || (has_value && has_name_among(self, "a font color size url ")) ||
        self->name[self->name_size] == '=')
        return FB_TOKEN_SWITCH;
    if (!is_ascii(self)) return has_value ? FB_TOKEN_SWITCH : FB_TOKEN_TEXT;
    return *self->text == '<' ? FB_TOKEN_LITERAL_WORD : FB_TOKEN_LITERAL;
}

/* Whether the tag has the syntax of libGDX's [NAME] or [#rrggbb]. */
static bool has_color_syntax(const tag *self) {
    return *self->text == '[' && self->size > 2 &&
           (self->text[1] == '#' || strspn(self->text + 1, FB_LETTERS "_") == self->size - 2);
}

/* libGDX draws a name that the game has not registered as text. Without a [] to tell, a colour is one of libGDX's own,
 * or a lower-case name that touches the text that it colours. */
static bool is_unpopped_color(const tag *self) {
    if (!has_color_syntax(self)) return false;
    if (self->text[1] == '#' ||
        has_name_among(self,
                       "clear clear_white black white light_gray gray dark_gray lightgray darkgray blue navy royal "
                       "slate sky cyan teal green chartreuse lime forest olive yellow gold goldenrod orange "
                       "brown tan firebrick red scarlet coral salmon pink magenta purple violet maroon "))
        return true;
    char next = self->text[self->size];
    return fb_is_one_of(self->text[1], FB_LOWER_CASE) &&
           ((uint8_t)next > 0x7f || fb_is_one_of(next, FB_LETTERS FB_DIGITS "{<[(\""));
}

static bool is_closed_by(const tag *opening, const tag *closing, bool pops_color) {
    if (pops_color) return has_color_syntax(opening);
    return closing->name_size == 0 || has_name(opening, closing->name, closing->name_size);
}

/* Pairs a closing tag with the nearest open tag of its name; those between them get no partner. Returns the new top of
 * the stack of open tags, which are linked by `parent`. */
static uint32_t close_tag(fb_scanner *self, uint32_t index, uint32_t top, bool pops_color) {
    fb_token *tokens = self->tokens.items;
    tag closing = parse_tag(self, &tokens[index]);
    for (uint32_t open = top, skipped = 0; open != FB_NO_TOKEN && skipped < MAX_SKIPPED_TAGS; skipped++) {
        tag opening = parse_tag(self, &tokens[open]);
        if (is_closed_by(&opening, &closing, pops_color)) {
            tokens[open].kind = FB_TOKEN_OPENING;
            tokens[open].partner = index;
            tokens[index].kind = FB_TOKEN_CLOSING;
            tokens[index].partner = open;
            return tokens[open].parent;
        }
        open = tokens[open].parent;
    }
    if (pops_color) tokens[index].kind = FB_TOKEN_INERT;
    return top;
}

/* Whether the closing tag and the one right after it are in the wrong order, as in <b><i>text</b></i>. */
static bool is_swapped_with_next(const fb_scanner *self, uint32_t index, uint32_t top) {
    const fb_token *tokens = self->tokens.items, *next = &tokens[index + 1];
    if (top == FB_NO_TOKEN || index + 1 == self->tokens.count || !next->matches_tag || next->start != tokens[index].end)
        return false;
    tag opening = parse_tag(self, &tokens[top]), first = parse_tag(self, &tokens[index]),
        second = parse_tag(self, next);
    return second.is_closing && !is_closed_by(&opening, &first, false) && is_closed_by(&opening, &second, false);
}

/* In "[accent]Press [WASD] to move[]" the inner name is a key, and must not take the []. */
static bool is_key_name(const fb_scanner *scanner, const tag *self, uint32_t top) {
    char next = self->text[self->size];
    return scanner->has_color_stack && top != FB_NO_TOKEN && has_color_syntax(self) &&
           !fb_is_one_of(self->text[1], FB_LOWER_CASE) && !is_unpopped_color(self) && fb_is_one_of(next, " [.,:!?");
}

/* A tag that has only a member's name becomes inert, with its partner, since the member's glyphs replace both. */
static void mark_member_tags(fb_scanner *scanner) {
    for (fb_token *token = scanner->tokens.items; token < scanner->tokens.items + scanner->tokens.count; token++) {
        if (!token->matches_tag || token->kind == FB_TOKEN_CLOSING || token->kind == FB_TOKEN_INERT) continue;
        tag parsed = parse_tag(scanner, token);
        if (parsed.size != parsed.name_size + 2 + parsed.is_closing) continue;
        token->member = fb_find_tag_member(scanner->family, parsed.name, parsed.name_size);
        if (token->member == 0) continue;
        token->ends_member = parsed.is_closing;
        token->kind = FB_TOKEN_INERT;
        if (token->partner == FB_NO_TOKEN) continue;
        fb_token *closing = &scanner->tokens.items[token->partner];
        closing->member = token->member;
        closing->ends_member = true;
        closing->kind = FB_TOKEN_INERT;
        closing->partner = token->partner = FB_NO_TOKEN;
    }
}

void fb_markup_pair_tags(fb_scanner *scanner) {
    fb_token *tokens = scanner->tokens.items;
    uint32_t top = FB_NO_TOKEN;
    for (uint32_t i = 0; i < scanner->tokens.count; i++) {
        if (!tokens[i].matches_tag) continue;
        tag parsed = parse_tag(scanner, &tokens[i]);
        bool is_stack_operator = scanner->has_color_stack && parsed.size == 2 && *parsed.text == '[';
        tokens[i].kind = classify_lone_tag(&parsed);
        tokens[i].partner = FB_NO_TOKEN;
        if (is_stack_operator && parsed.text[1] == '[') {
            tokens[i].kind = FB_TOKEN_SYMBOL;
        } else if (parsed.is_closing && is_swapped_with_next(scanner, i, top)) {
            top = close_tag(scanner, i, close_tag(scanner, i + 1, top, false), false);
            i++;
        } else if (is_stack_operator || parsed.is_closing) {
            top = close_tag(scanner, i, top, is_stack_operator);
        } else if ((!is_self_closing(&parsed) || tokens[i].kind == FB_TOKEN_SWITCH) &&
                   !is_key_name(scanner, &parsed, top)) {
            tokens[i].parent = top;
            top = i;
        }
    }
    for (; scanner->has_color_stack && top != FB_NO_TOKEN; top = tokens[top].parent) {
        tag parsed = parse_tag(scanner, &tokens[top]);
        if (is_unpopped_color(&parsed) && (tokens[top].kind != FB_TOKEN_SWITCH || parsed.text[1] == '#'))
            tokens[top].kind = FB_TOKEN_OPENING;
    }
    if (scanner->family) mark_member_tags(scanner);
}
