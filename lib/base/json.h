#ifndef FB_BASE_JSON_H
#define FB_BASE_JSON_H

#include "fontbake.h"

#include <jansson.h>

/* An integer value as a JSON integer, and any other as a real, so that 32.0 is written as 32. */
json_t *fb_json_number(double value);

/* Appends item to array and returns array. Takes both; if either is NULL or memory runs out, frees both and returns
 * NULL, so a chain of calls is checked once. */
json_t *fb_json_push(json_t *array, json_t *item);

/* The same for a member of an object. */
json_t *fb_json_put(json_t *object, const char *key, json_t *value);

/* Serialises value into *text and releases it. A NULL value means that memory ran out. flags are json_dumps's. */
fb_code fb_json_finish(json_t *value, size_t flags, char **text, fb_error *err);

#endif
