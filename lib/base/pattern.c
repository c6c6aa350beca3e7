#include "base/pattern.h"

#include <string.h>

typedef struct fragment {
    fb_states first, last;
    bool may_be_empty;
} fragment;

typedef struct parser {
    fb_pattern *pattern;
    const uint8_t *cursor;
    unsigned state_count;
    const char *error_message;
} parser;

typedef struct byte_set {
    bool has[256];
} byte_set;

static const fragment empty_fragment = {.may_be_empty = true};

static fragment set_parse_error(parser *self, const char *error_message) {
    if (!self->error_message) self->error_message = error_message;
    self->cursor = (const uint8_t *)"";
    return empty_fragment;
}

static bool accept_byte(parser *self, char expected) {
    bool found = *self->cursor == (uint8_t)expected;
    self->cursor += found;
    return found;
}

static bool is_in_range(unsigned byte, unsigned first, unsigned last) { return byte >= first && byte <= last; }

static void add_range(byte_set *set, unsigned first, unsigned last) {
    for (; first <= last; first++) set->has[first] = true;
}

static void connect_states(parser *self, fb_states from, fb_states to) {
    for (unsigned state = 0; state < FB_PATTERN_STATES; state++) {
        if (from >> state & 1) self->pattern->next[state] |= to;
        if (to >> state & 1) self->pattern->previous[state] |= from;
    }
}

static fragment concatenate_fragments(parser *self, fragment a, fragment b) {
    connect_states(self, a.last, b.first);
    return (fragment){a.first | (a.may_be_empty ? b.first : 0), b.last | (b.may_be_empty ? a.last : 0),
                      a.may_be_empty && b.may_be_empty};
}

static fragment add_state(parser *self, const byte_set *set) {
    if (self->state_count == FB_PATTERN_STATES)
        return set_parse_error(self, "it has more than 64 characters and classes");
    fb_states state = (fb_states)1 << self->state_count++;
    for (unsigned byte = 1; byte < 256; byte++)
        if (set->has[byte]) self->pattern->states_by_byte[byte] |= state;
    return (fragment){state, state, false};
}

/* Adds one ASCII character, which may be escaped, and returns it; or adds a class such as \d, and returns 0. */
static unsigned read_member(parser *self, byte_set *set) {
    static const char *const classes[] = {"d09", "w09AZaz__", "s\t\r  ", "n\n\n", "t\t\t"};
    bool escaped = accept_byte(self, '\\');
    unsigned byte = *self->cursor;
    if (byte == 0 || byte > 0x7f) {
        set_parse_error(self, byte ? "a class or an escape takes only ASCII; write (a|b)"
                                   : "it ends within a class or an escape");
        return 0;
    }
    self->cursor++;
    if (!escaped || !(is_in_range(byte | 0x20, 'a', 'z') || is_in_range(byte, '0', '9'))) {
        set->has[byte] = true;
        return byte;
    }
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if ((uint8_t)classes[i][0] != byte) continue;
        for (const char *range = classes[i] + 1; *range; range += 2)
            add_range(set, (uint8_t)range[0], (uint8_t)range[1]);
        return 0;
    }
    set_parse_error(self, "the only escaped letters are d, w, s, n and t");
    return 0;
}

/* A negated class matches a complete multibyte character: its lead byte, then its continuation bytes. */
static fragment add_negated_class(parser *self, const byte_set *excluded) {
    byte_set leading = {0}, trailing = {0};
    for (unsigned byte = 1; byte < 256; byte++)
        (is_in_range(byte, 0x80, 0xbf) ? &trailing : &leading)->has[byte] = !excluded->has[byte];
    fragment head = add_state(self, &leading), tail = add_state(self, &trailing);
    connect_states(self, tail.last, tail.first);
    tail.may_be_empty = true;
    return concatenate_fragments(self, head, tail);
}

static fragment read_class(parser *self) {
    byte_set set = {0};
    bool negated = accept_byte(self, '^');
    do {
        if (self->cursor[0] == '[' && self->cursor[1] == ':')
            return set_parse_error(self, "classes have no names; write [a-z] or \\d");
        unsigned first = read_member(self, &set);
        if (first == 0 || self->cursor[0] != '-' || self->cursor[1] == ']') continue;
        self->cursor++;
        unsigned last = read_member(self, &set);
        if (last < first) return set_parse_error(self, "a range runs backwards");
        add_range(&set, first, last);
    } while (!self->error_message && !accept_byte(self, ']'));
    return negated ? add_negated_class(self, &set) : add_state(self, &set);
}

static fragment read_multibyte_character(parser *self) {
    fragment result = empty_fragment;
    do {
        byte_set set = {0};
        set.has[*self->cursor++] = true;
        result = concatenate_fragments(self, result, add_state(self, &set));
    } while (is_in_range(*self->cursor, 0x80, 0xbf));
    return result;
}

static fragment read_alternatives(parser *self);

/* NOLINTBEGIN(misc-no-recursion): the pattern's length bounds the depth. */
static fragment read_atom(parser *self) {
    byte_set set = {0};
    if (accept_byte(self, '(')) {
        if (self->cursor[0] == '?' && self->cursor[1] == ':') self->cursor += 2;
        fragment group = read_alternatives(self);
        return accept_byte(self, ')') ? group : set_parse_error(self, "a ( is not closed");
    }
    if (accept_byte(self, '[')) return read_class(self);
    if (accept_byte(self, '.')) return add_negated_class(self, &(byte_set){.has['\n'] = true});
    if (strchr("*+?", *self->cursor))
        return set_parse_error(self, "a *, + or ? follows nothing to repeat; no repeat is lazy");
    if (strchr("^$", *self->cursor))
        return set_parse_error(self, "there are no anchors; put a backslash before ^ and $");
    if (self->cursor[0] == '{' && is_in_range(self->cursor[1], '0', '9'))
        return set_parse_error(self, "there are no counted repeats; put a backslash before a literal {");
    if (*self->cursor > 0x7f) return read_multibyte_character(self);
    read_member(self, &set);
    return add_state(self, &set);
}

static fragment read_sequence(parser *self) {
    fragment result = empty_fragment;
    while (*self->cursor && *self->cursor != '|' && *self->cursor != ')') {
        fragment atom = read_atom(self);
        uint8_t repeat = *self->cursor;
        if (repeat == '*' || repeat == '+') connect_states(self, atom.last, atom.first);
        atom.may_be_empty |= repeat == '*' || repeat == '?';
        self->cursor += repeat == '*' || repeat == '+' || repeat == '?';
        result = concatenate_fragments(self, result, atom);
    }
    return result;
}

static fragment read_alternatives(parser *self) {
    fragment result = read_sequence(self);
    while (accept_byte(self, '|')) {
        fragment other = read_sequence(self);
        result =
            (fragment){result.first | other.first, result.last | other.last, result.may_be_empty || other.may_be_empty};
    }
    return result;
}
/* NOLINTEND(misc-no-recursion) */

const char *fb_pattern_compile(fb_pattern *pattern, const char *source) {
    *pattern = (fb_pattern){0};
    if (strlen(source) > FB_MAX_PATTERN_BYTES) return "it is over 256 bytes long";
    parser self = {.pattern = pattern, .cursor = (const uint8_t *)source};
    fragment result = read_alternatives(&self);
    if (*self.cursor) set_parse_error(&self, "a ) has no matching (");
    if (result.may_be_empty) set_parse_error(&self, "it matches an empty text");
    pattern->first = result.first;
    pattern->last = result.last;
    for (unsigned byte = 1, count = 0; byte < 256; byte++)
        if (pattern->states_by_byte[byte] & result.first) pattern->starts[count++] = (char)byte;
    return self.error_message;
}

static fb_states follow_edges(const fb_states *edges, fb_states from) {
    fb_states reached = 0;
    for (; from; from &= from - 1) reached |= edges[__builtin_ctzll(from)];
    return reached;
}

/* No match ends within a character. */
void fb_pattern_compute_live_states(const fb_pattern *pattern, const char *text, size_t size, fb_states *live) {
    live[size] = 0;
    for (size_t i = size; i-- > 0;) {
        bool may_end = i + 1 == size || !is_in_range((uint8_t)text[i + 1], 0x80, 0xbf);
        live[i] = pattern->states_by_byte[(uint8_t)text[i]] &
                  ((may_end ? pattern->last : 0) | follow_edges(pattern->previous, live[i + 1]));
    }
}

size_t fb_pattern_get_match_length(const fb_pattern *pattern, const fb_states *live) {
    size_t length = 0;
    for (fb_states states = pattern->first & live[0]; states;
         states = follow_edges(pattern->next, states) & live[length])
        length++;
    return length;
}
