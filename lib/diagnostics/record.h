/* Operations on a diagnostic's JSON record. */
#ifndef FB_DIAGNOSTICS_RECORD_H
#define FB_DIAGNOSTICS_RECORD_H

#include "base/buffer.h"
#include "base/json.h"

/* Frees the buffer, and returns its text as a JSON string. NULL if memory ran out. */
json_t *fb_json_take_text(fb_buffer *buffer);

/* Sets "message" to its own first line, a line for each of the first items that fit in max_size bytes (with the NUL),
 * and the count of the rest. False if memory runs out. */
bool fb_update_message(json_t *record, size_t max_size);

/* Fills *err from a record, from which it removes what does not fit. */
void fb_store_record(fb_error *err, fb_code code, json_t *record);
/* The reverse. NULL if memory runs out. */
json_t *fb_load_record(const fb_error *error);

#endif
