/* Message syntax: placeholders, tags and plural forms. Tokens are removed from a string before it is shaped, and
 * inserted among its glyphs afterwards. So shaping and wrapping see no tags, and see a placeholder as one character.
 * Each bar-separated plural form is shaped separately. */
#ifndef FB_MARKUP_MARKUP_H
#define FB_MARKUP_MARKUP_H

#include "base/pattern.h"
#include "diagnostics/diagnostic.h"
#include "font/face.h"
#include "font/selection.h"
#include "markup/shaping_level.h"

/* Token markers: noncharacters that replace a token in the plain text. Each has the bidi class that its name says. */
enum {
    FB_MARKER_NUMBER = 0xfdd0,
    FB_MARKER_PERCENT,
    FB_MARKER_SYMBOL,
    FB_MARKER_LETTER,
    FB_MARKER_BRACKET /* An opening square bracket. */
};

static inline bool fb_is_token_marker(uint32_t codepoint) {
    return codepoint >= FB_MARKER_NUMBER && codepoint <= FB_MARKER_BRACKET;
}

/* The shaper gives a token marker one of these glyphs, with its width in `y`. fb_markup_end_form removes it. */
#define FB_MARKER_GLYPH UINT32_MAX
#define FB_MIRRORED_MARKER_GLYPH (UINT32_MAX - 1)

#define FB_NO_TOKEN UINT32_MAX

#define FB_DIGITS "0123456789"
#define FB_LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define FB_LETTERS FB_LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define FB_WORD_CHARACTERS FB_LETTERS FB_DIGITS "_"

static inline bool fb_is_one_of(char character, const char *set) { return character && strchr(set, character); }

/* The length of the argument number that follows the sigil at text, with printf's "$". */
static inline size_t fb_get_argument_number_length(const char *text) {
    size_t length = strspn(text + 1, FB_DIGITS);
    if (*text == '{') return length;
    return strchr("%*", *text) && length > 0 && text[1 + length] == '$' ? length + 1 : 0;
}

typedef enum fb_token_kind {
    FB_TOKEN_PLACEHOLDER,  /* Replaced at run time. It is ordered like a number. */
    FB_TOKEN_SYMBOL,       /* Drawn as one image or character, such as <sprite=1> or &amp;. */
    FB_TOKEN_LITERAL,      /* Possibly syntax, and otherwise drawn as written. It is ordered like a number. */
    FB_TOKEN_LITERAL_WORD, /* The same, but ordered like a left-to-right word. */
    FB_TOKEN_LINE_BREAK,   /* <br> or [br]. */
    FB_TOKEN_OPENING,
    FB_TOKEN_CLOSING,
    FB_TOKEN_SWITCH, /* A tag with no partner, which acts on all that follows it. */
    FB_TOKEN_INERT,  /* A tag with no effect. */
    FB_TOKEN_TEXT    /* Bracketed words with no partner. Only fb_markup_pair_tags assigns it. */
} fb_token_kind;

typedef struct fb_token {
    fb_token_kind kind;
    uint32_t start, end;    /* Byte offsets in the scanned text. */
    uint32_t plain;         /* Its offset in the plain text. */
    uint32_t partner;       /* FB_NO_TOKEN for a libGDX colour that stays on the stack. */
    uint32_t parent, depth; /* For an opening tag: the enclosing opening tag, and the nesting depth including itself. */
    bool matches_tag;       /* It has the syntax of a tag, whatever its kind is. */
    bool is_emitted;
    uint8_t member;   /* The font index of the family member that the tag selects, or 0. Such a tag is not written. */
    bool ends_member; /* It is the closing tag. */
} fb_token;

typedef FB_ARRAY(fb_token) fb_tokens;

static inline bool fb_is_tag(const fb_token *token) {
    return token->kind == FB_TOKEN_OPENING || token->kind == FB_TOKEN_CLOSING || token->kind == FB_TOKEN_SWITCH ||
           token->kind == FB_TOKEN_INERT;
}

/* Whether a token is %%, {{, }} or [[, which prints one character. */
static inline bool fb_is_doubled_escape(const char *text, size_t size) {
    return size == 2 && text[0] == text[1] && strchr("%{}[", *text);
}

/* A placeholder that takes the formatter's next argument, such as %s or {}, also one within a tag. */
typedef struct fb_argument {
    uint32_t start, end;
} fb_argument;

/* The origin of a byte of the plain text. */
typedef struct fb_origin {
    uint32_t offset;   /* In the form. */
    uint32_t token;    /* The token that it replaces, or FB_NO_TOKEN. */
    uint32_t open_tag; /* The innermost opening tag, or FB_NO_TOKEN. */
    uint8_t member;    /* The font index of the family member that draws it, or 0 for the string's own font. */
} fb_origin;

typedef enum fb_markup_error {
    FB_MARKUP_OK,
    FB_MARKUP_NO_MEMORY,
    FB_MARKUP_ORDER,
    FB_MARKUP_UNNUMBERABLE,
    FB_MARKUP_CHOICE,
    FB_MARKUP_UNPAIRED,
    FB_MARKUP_TOO_MANY_TAGS,
    FB_MARKUP_NONCHARACTER,
    FB_MARKUP_ERROR_COUNT
} fb_markup_error;

typedef struct fb_matcher {
    fb_pattern pattern;
    bool is_tag, is_default, may_match;
    FB_ARRAY(fb_states) live;
} fb_matcher;

typedef struct fb_sample_pattern {
    fb_pattern pattern;
    const char *source, *value;
} fb_sample_pattern;

/* The tokenizer. Its arrays are reused for each text. */
typedef struct fb_scanner {
    FB_ARRAY(fb_matcher) matchers;
    char starts[256];      /* The bytes that a token can start with. */
    bool has_general_rule; /* `placeholders` includes the defaults, so sigils and the source text mark tokens too. */
    bool has_color_stack;  /* libGDX's markup: [name] pushes a colour, [] pops it, and [[ is a bracket. */
    bool has_spaced_forms; /* The target's libraries write plural forms as "a | b". */
    const char *text;
    size_t size;
    const fb_family *family; /* NULL unless tags can select members. */
    fb_tokens tokens, previous_tokens;
    const char *source;  /* The source-language text, or NULL if it has no syntax character. */
    size_t lookup_count; /* The number of searches in `source` so far. */
    json_t *samples;     /* `placeholder_values`, or NULL. */
    FB_ARRAY(fb_sample_pattern) sample_patterns;
} fb_scanner;

typedef struct fb_markup {
    fb_selection *selection;
    fb_scanner scanner;
    fb_markup_error first_error;
    fb_diagnostic_items rejected;  /* The strings with first_error. */
    const char *first_rejected_id; /* Or NULL. */
    fb_diagnostic_items unparsed;  /* The unparsed strings that would have needed wrapping or clusters. */
    bool is_drawn[128];            /* The ASCII characters that tokens print at run time. */

    /* The state for the current string. */
    const fb_string *string;
    fb_markup_error error;
    bool is_bidirectional;
    bool is_scanned;               /* If false, the string has no tokens. */
    bool is_unparsed;              /* It is written unchanged, so it must not be wrapped. */
    bool has_unstyled_placeholder; /* One is inside a member's tag. */
    FB_ARRAY(uint32_t) bars;       /* The offsets of the bars between its plural forms. */

    /* The state for the current form, which is the scanner's text. */
    FB_ARRAY(char) form;
    uint32_t form_index, form_start, form_end; /* The last two are offsets in the string. */
    size_t first_line;
    FB_ARRAY(fb_argument) arguments;
    FB_ARRAY(char) plain;
    FB_ARRAY(fb_origin) origins;
} fb_markup;

/* markup.c. A function that returns false or NULL has run out of memory. Close it also then. */
bool fb_markup_open(fb_markup *markup, fb_selection *selection);
/* `is_bidirectional`: the string has a right-to-left letter or direction. */
bool fb_markup_begin_string(fb_markup *markup, const fb_string *string, bool is_bidirectional);
static inline bool fb_markup_has_next_form(const fb_markup *markup) { return markup->form_index <= markup->bars.count; }
/* The text to shape for the next form, valid until the next call. */
const char *fb_markup_begin_form(fb_markup *markup);
/* Call it once that text's lines are in the repertoire. */
bool fb_markup_end_form(fb_markup *markup);
/* The width in em of the token that the marker at plain_offset replaces. */
double fb_markup_get_token_width(const fb_markup *markup, uint32_t plain_offset);
void fb_markup_close(fb_markup *markup);

/* report.c. Call it after the last string. Rejects the strings that have an error, and adds the warnings. */
fb_code fb_markup_report(fb_markup *markup, fb_error *err);

/* scanner.c */
bool fb_scanner_open(fb_scanner *scanner, const fb_params *params);
/* The same for text that a game formats and prints, to which the default patterns apply even without `preshape`. */
bool fb_scanner_open_for_printing(fb_scanner *scanner, const fb_params *params);
/* Fills `tokens`, and pairs the tags. `text` must outlive their use. */
bool fb_scanner_scan(fb_scanner *scanner, const char *text);
/* The longest token at `start` of the scanned text. Its end is its start if there is none. */
fb_token fb_scanner_match(const fb_scanner *scanner, uint32_t start, bool with_tags);
void fb_scanner_close(fb_scanner *scanner);

/* samples.c */
bool fb_scanner_load_samples(fb_scanner *scanner, json_t *samples);
/* The sample value of a token of the scanned text, or NULL. */
const char *fb_scanner_find_sample(const fb_scanner *scanner, const fb_token *token);

/* sigils.c. As fb_scanner_match, for a token that only looks like syntax, such as $name or &amp;. */
fb_token fb_match_sigil(const char *text, uint32_t start);

/* tags.c. Sets the kind and partner of each token with matches_tag. */
void fb_markup_pair_tags(fb_scanner *scanner);

/* member_tags.c. Sets `member` in each of `origins`. */
void fb_markup_assign_members(fb_markup *markup);

/* source_text.c */
void fb_scanner_set_source(fb_scanner *scanner, const char *source);
/* Adds a literal token for any other syntax that also occurs in the source text. */
bool fb_scanner_add_source_tokens(fb_scanner *scanner);

/* plural_forms.c. Whether bars separate plural forms in the scanned text. If so, each bar outside a token does. */
bool fb_scanner_has_forms(const fb_scanner *scanner);
/* The offset of the first such bar from `start` on, or the text's size. *token_index is 0 at the first call. */
uint32_t fb_scanner_find_bar(const fb_scanner *scanner, uint32_t start, size_t *token_index);

typedef struct fb_form_range {
    uint32_t end;        /* Before the bar and the spaces that precede it. */
    uint32_t next_start; /* After the bar and the spaces that follow it. For the last form, the text's size plus 1. */
} fb_form_range;

/* The plural form that begins at `start`. Without has_forms it is the entire text. token_index is as above. */
fb_form_range fb_scanner_find_form(const fb_scanner *scanner, bool has_forms, uint32_t start, size_t *token_index);

/* plain_text.c. Scans `text`, and rejects what cannot be shaped. */
fb_markup_error fb_markup_scan(fb_markup *markup, const char *text);
/* Fills arguments, plain and origins from the scanner's tokens. */
fb_markup_error fb_markup_make_plain(fb_markup *markup);

/* spans.c. Adds the form's spans, whose `start` is still an offset in the form. A span of size 0 is written as another
 * token: a mirrored escape, or the [] that pops the colour at `start`. */
fb_markup_error fb_markup_insert_spans(fb_markup *markup);
/* The mirror image of the escaped character at the start of text, such as "}}" for "{{", or NULL. With a size other
 * than 0 it must be that long. */
const char *fb_get_mirrored_escape(const char *text, size_t size);

/* arguments.c */
bool fb_takes_next_argument(const char *placeholder, size_t size);
/* Writes the text of the spans from first_span on, and numbers their arguments if the order has changed. */
fb_markup_error fb_markup_write_spans(fb_markup *markup, size_t first_span);

#endif
