/* The placeholders and tags of a text, in a form that can be compared with another text's. */
#ifndef FB_LINT_SYNTAX_H
#define FB_LINT_SYNTAX_H

#include "base/buffer.h"
#include "markup/markup.h"

enum { FB_SYNTAX_KEY_SIZE = 64 };

typedef struct fb_syntax_token {
    char key[FB_SYNTAX_KEY_SIZE]; /* Equal for tokens that mean the same, such as "%1$5d" and a first "%i". */
    const char *text;             /* Borrowed from the scanned text. */
    int size;
    bool is_tag;
    bool may_be_name;  /* "%score" is either a name or "%s" before a word. */
    bool is_ambiguous; /* It may be ordinary text, as in "100%ig" and "%50". */
    bool is_optional;  /* It is probably text, as in "%-encoding" and "<file>", so the other text may lack it. */
} fb_syntax_token;

/* Zero-initialise it, and free tokens.items. */
typedef struct fb_syntax {
    FB_ARRAY(fb_syntax_token) tokens;
    bool has_date_format; /* strftime's conversions differ between languages, so "%" tokens are not compared. */
} fb_syntax;

/* Adds the tokens of text. Returns false if memory runs out. */
bool fb_syntax_add_text(fb_syntax *syntax, fb_scanner *scanner, const char *text);

/* Appends to *list the tags, or the placeholders, that `syntax` has and `other` lacks, and returns their count. */
size_t fb_list_syntax_difference(const fb_syntax *syntax, const fb_syntax *other, bool is_tag, fb_buffer *list);

#endif
