/* GET /v1/atlases/{key}/preview: an image of a text, drawn from a stored atlas. */
#include "jobs/preview.h"
#include "http/routes/handlers.h"
#include "http/routes/restore.h"

#include <string.h>

enum { MAX_TEXT_BYTES = FB_MAX_PREVIEW_BYTES, MAX_PREVIEWS = 64 };

static fbd_step_fn queue_preview;

static bool draw_preview(fbd_request *request) {
    fbd_service *service = request->service;
    const fbd_query *query = &request->query;
    fbd_preview preview = {.key = request->hash,
                           .text = query->text,
                           .options = {query->size, query->width, (query->given & FBD_QUERY_STRING) != 0}};
    bool ok = fbd_preview_draw(service->launcher, service->store, &preview, &request->problem) &&
              fbd_reply_spool(request, 200, "image/png", &preview.png);
    atomic_fetch_sub(&service->preview_count, 1);
    fbd_spool_release(&preview.png);
    if (!ok) return fbd_restore_atlas(request, queue_preview);
    char pen[64];
    snprintf(pen, sizeof pen, "%g, %g", preview.pen_x, preview.pen_y);
    return fbd_reply_add_header(request, "Fontbake-Pen", pen) &&
           (!preview.missing[0] || fbd_reply_add_header(request, "Fontbake-Missing", preview.missing));
}

static bool queue_preview(fbd_request *request) {
    if (atomic_fetch_add(&request->service->preview_count, 1) < MAX_PREVIEWS)
        return fbd_continue_on_pool(request, FBD_POOL_PREVIEW, draw_preview);
    atomic_fetch_sub(&request->service->preview_count, 1);
    return fbd_fail(&request->problem, FBD_BUSY, "too_many_previews", "", "%d previews are in progress; try again",
                    MAX_PREVIEWS);
}

bool fbd_get_preview(fbd_request *request) {
    fbd_problem *problem = &request->problem;
    const char *text = request->query.text;
    if (!text) return fbd_fail(problem, FBD_MALFORMED, "bad_query", "", "a preview needs ?text= or ?string=");
    if (request->query.given & FBD_QUERY_STRING && (request->query.given & FBD_QUERY_TEXT || request->query.width > 0))
        return fbd_fail(problem, FBD_MALFORMED, "bad_query", "",
                        "?string is drawn as it was baked, so without ?text or ?width");
    if (strlen(text) > MAX_TEXT_BYTES)
        return fbd_fail(problem, FBD_TOO_LARGE, fb_code_name(FB_TOO_LARGE), "",
                        "?%s has %zu bytes; a preview takes up to %d",
                        request->query.given & FBD_QUERY_STRING ? "string" : "text", strlen(text), MAX_TEXT_BYTES);
    return queue_preview(request);
}
