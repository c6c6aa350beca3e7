/* A DEFLATE (RFC 1951) encoder for filtered atlas pages. It is not libdeflate because strips must be compressed on
 * different threads and replaced one by one, which libdeflate's streams do not allow. It finds only the repeats of
 * tokens.h; `make bench ONLY=png` compares the two. */
#ifndef FB_PNG_DEFLATE_H
#define FB_PNG_DEFLATE_H

#include "base/buffer.h"
#include "png/tokens.h"

/* The tokens of one or more rows. */
typedef struct fb_deflate_tokens {
    const fb_deflate_token *items;
    size_t count;
    bool use_matches; /* Whether any may be a match. */
} fb_deflate_tokens;

/* Appends the tokens as byte-aligned blocks, so that strips concatenate into one stream; `last` ends the stream. Sets
 * out->failed if out of memory. */
void fb_deflate_strip(fb_deflate_tokens tokens, bool last, fb_buffer *out);

#endif
