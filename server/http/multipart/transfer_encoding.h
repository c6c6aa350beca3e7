/* Streaming decoders for the transfer encodings of RFC 2045. */
#ifndef FBD_HTTP_MULTIPART_TRANSFER_ENCODING_H
#define FBD_HTTP_MULTIPART_TRANSFER_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

typedef enum fbd_transfer_encoding { FBD_UNENCODED, FBD_BASE64, FBD_QUOTED_PRINTABLE } fbd_transfer_encoding;

/* Zero-initialise it and set encoding. */
typedef struct fbd_decoder {
    fbd_transfer_encoding encoding;
    unsigned bits, bit_count; /* Decoded bits that do not yet form a byte. */
    bool in_escape;           /* After the "=" of quoted-printable. */
    bool is_soft_break;       /* That "=" can only be a soft line break. */
} fbd_decoder;

/* Decodes in place, and sets *size to the decoded size. Returns false if text is invalid in the encoding. */
bool fbd_decode_chunk(fbd_decoder *decoder, char *text, size_t *size);
/* Whether the input may end at this point. */
bool fbd_decoder_is_complete(const fbd_decoder *decoder);

/* Returns -1 if c is not a hexadecimal digit. */
int fbd_parse_hex_digit(char c);

#endif
