/* Helpers for jansson values. */
#ifndef FB_CLI_IO_JSON_H
#define FB_CLI_IO_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* Applies layer to base as a JSON Merge Patch (RFC 7386): objects are merged recursively, null removes a member, and
 * any other value replaces it. Values are deep-copied. Returns false, and prints nothing, if memory runs out. */
bool fb_merge_params(json_t *base, const json_t *layer);

/* A JSON string of text, such as a path, with invalid UTF-8 and control characters replaced. NULL if memory runs out.
 */
json_t *fb_json_create_printable(const char *text);

/* Returns a string member, or "" if there is none. */
static inline const char *fb_json_get_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Returns an integer member, or 0 if there is none. */
static inline long long fb_json_get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

#endif
