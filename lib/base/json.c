#include "base/json.h"

#include "base/buffer.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>

json_t *fb_json_number(double value) {
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value) : json_real(value);
}

json_t *fb_json_push(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0) return array;
    json_decref(array);
    return NULL;
}

json_t *fb_json_put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0) return object;
    json_decref(object);
    return NULL;
}

static int append_text(const char *text, size_t size, void *buffer) {
    fb_buffer_append(buffer, text, size);
    return 0;
}

/* Not json_dumps, whose result belongs to whichever allocator the program has given jansson. */
fb_code fb_json_finish(json_t *value, size_t flags, char **text, fb_error *err) {
    fb_buffer buffer = {0};
    bool dumped = value && json_dump_callback(value, append_text, &buffer, flags | JSON_REAL_PRECISION(15)) == 0;
    json_decref(value);
    if (flags & JSON_MAX_INDENT) fb_buffer_append_text(&buffer, "\n");
    fb_buffer_append(&buffer, "", 1);
    if (!dumped || buffer.failed) {
        free(buffer.data);
        return fb_fail_memory(err);
    }
    *text = (char *)buffer.data;
    return FB_OK;
}
