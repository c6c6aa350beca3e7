/* The routes that return a worker's JSON reply about a font: POST /v1/imports, which converts another tool's settings
 * to parameters, and GET /v1/fonts/{id}/coverage. Neither stores anything. */
#include "http/routes/handlers.h"
#include "jobs/launcher.h"

#include <string.h>

static bool add_part(fbd_child *child, const char *name, fbd_spool *part, fbd_problem *problem) {
    return fbd_spool_finish(part, problem) && fbd_child_add_bytes(child, name, part->data, part->size, problem);
}

static bool add_stored_font(fbd_request *request, fbd_child *child, const char *id) {
    fbd_service *service = request->service;
    fbd_problem *problem = &request->problem;
    fb_input_ref font = {.kind = FB_INPUT_FONT};
    memcpy(font.id, id, FB_HASH_SIZE);
    return (!service->cluster || fbd_cluster_fetch_input(service->cluster, FB_INPUT_FONT, id, problem)) &&
           fbd_store_find_input(service->store, FB_INPUT_FONT, id, NULL, problem) &&
           fbd_child_add_input(child, id, problem) &&
           fbd_store_read_input(service->store, &font, fbd_child_write_input, child, problem);
}

/* In the format that find_image in worker/worker.c reads. */
static bool add_images(fbd_request *request, fbd_child *child) {
    fbd_problem *problem = &request->problem;
    bool ok = fbd_child_add_input(child, "images", problem);
    for (fbd_part *part = request->body.parts; ok && part; part = part->next)
        ok = part->kind != FBD_PART_IMAGE ||
             (fbd_spool_finish(&part->bytes, problem) &&
              fbd_child_write_input(child, part->file_name, strlen(part->file_name) + 1, problem) &&
              fbd_child_write_input(child, &part->bytes.size, sizeof part->bytes.size, problem) &&
              fbd_child_write_input(child, part->bytes.data, part->bytes.size, problem));
    return ok;
}

static bool reply_task_result(fbd_request *request, fbd_child *child, const char *task) {
    if (!fbd_launcher_run_task(request->service->launcher, child, task, &request->problem)) return false;
    const fb_worker_file *file = child->reply.file_count == 1 ? child->reply.files : NULL;
    json_t *result = file ? json_loadb((const char *)file->data, file->size, 0, NULL) : NULL;
    if (json_is_object(result)) return fbd_reply_json(request, 200, result);
    json_decref(result);
    return fbd_fail(&request->problem, FBD_UNPROCESSABLE, "crashed", "", "the worker's %s reply is malformed", task);
}

static bool convert_settings(fbd_request *request) {
    fbd_problem *problem = &request->problem;
    fbd_spool *settings = fbd_body_find_part(&request->body, FBD_PART_SETTINGS);
    fbd_spool *font = fbd_body_find_part(&request->body, FBD_PART_FONT);
    const char *font_id = request->query.text;
    fbd_child child = {0};
    bool ok = add_part(&child, "settings", settings, problem) && add_images(request, &child) &&
              (!font || add_part(&child, "font", font, problem)) &&
              (!font_id || add_stored_font(request, &child, font_id)) && reply_task_result(request, &child, "import");
    fbd_child_release(&child);
    return ok;
}

bool fbd_post_import(fbd_request *request) {
    if (!fbd_body_find_part(&request->body, FBD_PART_SETTINGS))
        return fbd_fail(&request->problem, FBD_MALFORMED, fb_code_name(FB_UNREADABLE), "",
                        "send a .bmfc or .hiero file as the body, or as the part \"settings\"");
    if (request->query.text && fbd_body_find_part(&request->body, FBD_PART_FONT))
        return fbd_fail(&request->problem, FBD_MALFORMED, "bad_query", "", "give ?font or the part \"font\", not both");
    return fbd_continue_on_pool(request, FBD_POOL_WRITE, convert_settings);
}

static bool send_coverage(fbd_request *request) {
    const char *text = request->query.text;
    fbd_child child = {0};
    bool ok = add_stored_font(request, &child, request->hash) &&
              fbd_child_add_bytes(&child, "text", text, strlen(text), &request->problem) &&
              reply_task_result(request, &child, "coverage");
    fbd_child_release(&child);
    return ok;
}

bool fbd_get_font_coverage(fbd_request *request) {
    return fbd_check_query_text(request) && fbd_continue_on_pool(request, FBD_POOL_PREVIEW, send_coverage);
}
