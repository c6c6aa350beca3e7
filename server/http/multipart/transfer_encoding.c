#include "http/multipart/transfer_encoding.h"

#include <ctype.h>
#include <string.h>

static int find_digit_value(const char *digits, int c) {
    const char *found = c ? strchr(digits, c) : NULL;
    return found ? (int)(found - digits) : -1;
}

int fbd_parse_hex_digit(char c) { return find_digit_value("0123456789abcdef", tolower((unsigned char)c)); }

static bool add_digit(fbd_decoder *decoder, int digit, unsigned width, char **out) {
    if (digit < 0) return false;
    decoder->bits = (decoder->bits << width | (unsigned)digit) & 0xffff;
    decoder->bit_count += width;
    if (decoder->bit_count < 8) return true;
    decoder->bit_count -= 8;
    decoder->in_escape = false;
    *(*out)++ = (char)(decoder->bits >> decoder->bit_count);
    return true;
}

static bool add_base64(fbd_decoder *decoder, char c, char **out) {
    if (isspace((unsigned char)c)) return true;
    if (c != '=')
        return add_digit(
            decoder, find_digit_value("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", c), 6, out);
    if (!fbd_decoder_is_complete(decoder)) return false;
    decoder->bit_count = 0;
    return true;
}

static bool add_quoted_printable(fbd_decoder *decoder, char c, char **out) {
    if (!decoder->in_escape) {
        decoder->in_escape = c == '=';
        if (c != '=') *(*out)++ = c;
        return true;
    }
    if (decoder->bit_count || !isspace((unsigned char)c))
        return !decoder->is_soft_break && add_digit(decoder, fbd_parse_hex_digit(c), 4, out);
    decoder->in_escape = decoder->is_soft_break = c != '\n';
    return true;
}

bool fbd_decode_chunk(fbd_decoder *decoder, char *text, size_t *size) {
    if (decoder->encoding == FBD_UNENCODED) return true;
    char *out = text;
    for (size_t i = 0; i < *size; i++)
        if (!(decoder->encoding == FBD_BASE64 ? add_base64 : add_quoted_printable)(decoder, text[i], &out))
            return false;
    *size = (size_t)(out - text);
    return true;
}

/* Base64 has 2 or 4 unused bits after its last byte. */
bool fbd_decoder_is_complete(const fbd_decoder *decoder) {
    return decoder->bit_count <= (decoder->encoding == FBD_BASE64 ? 4u : 0u);
}
