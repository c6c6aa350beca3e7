/* GET /v1/line-breaks: the library's break opportunities in a text, for clients that measure the lines themselves. */
#include "fontbake_internal.h"
#include "http/routes/handlers.h"

#include <string.h>

enum { MAX_TEXT_BYTES = FB_MAX_PREVIEW_BYTES };

/* The indices at which boundaries has the flag, or NULL if out of memory. */
static json_t *list_boundaries(const uint8_t *boundaries, size_t count, unsigned flag) {
    json_t *indices = json_array();
    for (size_t i = 1; i < count; i++) {
        if (!(boundaries[i] & flag) || json_array_append_new(indices, json_integer((json_int_t)i)) == 0) continue;
        json_decref(indices);
        return NULL;
    }
    return indices;
}

static bool send_line_breaks(fbd_request *request) {
    const char *text = request->query.text;
    uint32_t codepoints[MAX_TEXT_BYTES];
    uint8_t boundaries[MAX_TEXT_BYTES];
    size_t count = 0;
    for (size_t offset = 0, length = 0, size = strlen(text); offset < size; offset += length) {
        length = fb_utf8_decode(text + offset, size - offset, &codepoints[count++]);
        if (length == 0)
            return fbd_fail(&request->problem, FBD_MALFORMED, "bad_query", "", "?text is not UTF-8 at byte %zu",
                            offset);
    }
    if (!fb_find_boundaries(codepoints, count, boundaries)) return fbd_fail_memory(&request->problem);
    return fbd_reply_json(request, 200,
                          json_pack("{s:o,s:o}", "lines", list_boundaries(boundaries, count, FB_BOUNDARY_LINE),
                                    "graphemes", list_boundaries(boundaries, count, FB_BOUNDARY_GRAPHEME)));
}

bool fbd_check_query_text(fbd_request *request) {
    const char *text = request->query.text;
    if (!text) return fbd_fail(&request->problem, FBD_MALFORMED, "bad_query", "", "?text is required");
    if (strlen(text) > MAX_TEXT_BYTES)
        return fbd_fail(&request->problem, FBD_TOO_LARGE, fb_code_name(FB_TOO_LARGE), "",
                        "?text has %zu bytes, and the limit is %d", strlen(text), MAX_TEXT_BYTES);
    return true;
}

bool fbd_get_line_breaks(fbd_request *request) {
    return fbd_check_query_text(request) && fbd_continue_on_pool(request, FBD_POOL_READ, send_line_breaks);
}
