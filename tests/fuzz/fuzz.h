/* What the fuzz targets share. */
#ifndef FB_FUZZ_H
#define FB_FUZZ_H

#include "fontbake_internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ANY_FONT_ID "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer keeps the input that breaks a promise. */
#define REQUIRE(promise) ((promise) ? (void)0 : (fprintf(stderr, "broken promise: %s\n", #promise), abort()))

/* Bad input is rejected with a message, never as an internal error, which the service would answer with a 5xx. */
static inline bool accepted(fb_code code, const fb_error *err) {
    REQUIRE(code == FB_OK || (code != FB_INTERNAL && code == err->code && err->message[0]));
    return code == FB_OK;
}

/* Parameters that must be valid, for the font ANY_FONT_ID. */
static inline fb_params *params_from(const char *json) {
    fb_params *params = NULL;
    REQUIRE(fb_params_parse(json, strlen(json), &params, NULL) == FB_OK);
    REQUIRE(fb_params_set_font(params, ANY_FONT_ID, NULL) == FB_OK);
    return params;
}

/* The daemon sends the canonical text to the worker, which must read it and make the same key of it. */
static inline void require_round_trip(const fb_params *params) {
    char *first = NULL, *second = NULL;
    fb_params *again = NULL;
    fb_error err = {0};
    if (!accepted(fb_params_canonical(params, &first, &err), &err)) return;
    REQUIRE(fb_params_parse(first, strlen(first), &again, NULL) == FB_OK);
    REQUIRE(fb_params_canonical(again, &second, NULL) == FB_OK);
    REQUIRE(strcmp(first, second) == 0);
    fb_params_destroy(again);
    fb_free(first);
    fb_free(second);
}

#endif
