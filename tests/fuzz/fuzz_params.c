/* The input is parameter JSON. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fb_params *params = NULL;
    fb_error err = {0};
    if (!accepted(fb_params_parse((const char *)data, size, &params, &err), &err)) return 0;
    accepted(fb_params_set_font(params, ANY_FONT_ID, &err), &err);
    require_round_trip(params);
    fb_params_destroy(params);
    return 0;
}
