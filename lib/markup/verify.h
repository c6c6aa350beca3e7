/* Checks a preshaped message by parsing it again. */
#ifndef FB_MARKUP_VERIFY_H
#define FB_MARKUP_VERIFY_H

#include "markup/markup.h"

/* What identifies a token, whatever its position in its plural form. */
typedef struct fb_token_key {
    uint32_t form_index;
    bool is_tag;
    uint64_t hash;
} fb_token_key;

typedef struct fb_message_syntax {
    FB_ARRAY(fb_token_key) keys; /* Sorted. */
    uint32_t form_count;
} fb_message_syntax;

/* Its arrays are reused for each message. */
typedef struct fb_verifier {
    fb_scanner scanner;
    fb_message_syntax original, preshaped;
    bool has_forms, has_next_arguments;
    bool starts_token[128]; /* The ASCII characters that a token of the original starts with. */
} fb_verifier;

/* A function that returns false has run out of memory. Close it also then. */
bool fb_verifier_open(fb_verifier *verifier, const fb_params *params);
bool fb_verifier_set_original(fb_verifier *verifier, const char *text);
/* Sets *is_equal to whether `text` has the original's plural forms, each with the same placeholders and tags. */
bool fb_verifier_compare(fb_verifier *verifier, const char *text, bool *is_equal);
void fb_verifier_close(fb_verifier *verifier);

#endif
