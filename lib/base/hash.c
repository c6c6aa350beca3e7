#include "base/hash.h"

void fb_sha256(const fb_bytes *parts, size_t count, char hex[FB_HASH_SIZE]) {
    uint8_t digest[FB_DIGEST_BYTES];
    fb_platform_sha256(parts, count, digest);
    for (size_t i = 0; i < FB_HASH_SIZE - 1; i++) hex[i] = "0123456789abcdef"[digest[i / 2] >> (i % 2 ? 0 : 4) & 15];
    hex[FB_HASH_SIZE - 1] = '\0';
}

void fb_hash(const void *data, size_t size, char hex[FB_HASH_SIZE]) { fb_sha256(&(fb_bytes){data, size}, 1, hex); }
