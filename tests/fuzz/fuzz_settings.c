/* The input is a .bmfc or a .hiero file. What it converts to must be JSON with parameters. */
#include "fuzz.h"

#include <jansson.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = NULL;
    fb_error err = {0};
    if (!accepted(fb_import_settings(data, size, NULL, &text, &err), &err)) {
        REQUIRE(err.code != FB_NO_MEMORY); /* It would be text that JSON could not take. */
        return 0;
    }
    json_t *result = json_loads(text, 0, NULL), *params = json_object_get(result, "params");
    REQUIRE(json_is_object(params));
    json_object_del(params, "icons"); /* Their images are paths. */
    char *json = json_dumps(params, 0);
    fb_params_destroy(params_from(json));
    free(json);
    json_decref(result);
    fb_free(text);
    return 0;
}
