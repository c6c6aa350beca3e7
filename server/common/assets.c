#include "common/assets.h"

#include <string.h>

/* The build defines FBD_ASSETS as ASSET("a") ASSET("b") and so on. Each is one fbd_asset; .dc.a is a pointer wide. */
#define ASSET(path)                                                                                                    \
    ".pushsection .rodata\n"                                                                                           \
    "1: .asciz \"" path "\"\n"                                                                                         \
    "2: .incbin \"" path "\"\n"                                                                                        \
    "3: .byte 0\n"                                                                                                     \
    ".popsection\n"                                                                                                    \
    ".dc.a 1b, 2b, 3b - 2b\n"

__asm__(".pushsection .data.rel.ro, \"aw\"\n"
        ".balign 8\n"
        ".globl fbd_assets\n"
        "fbd_assets:\n" FBD_ASSETS ".dc.a 0, 0, 0\n"
        ".popsection\n");

const fbd_asset *fbd_asset_find(const char *path) {
    for (const fbd_asset *asset = fbd_assets; asset->path; asset++)
        if (strcmp(asset->path, path) == 0) return asset;
    return NULL;
}
