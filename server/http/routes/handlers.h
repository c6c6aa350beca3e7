/* The first step of each route, for table.c, and helpers that the routes share. */
#ifndef FBD_HTTP_ROUTES_HANDLERS_H
#define FBD_HTTP_ROUTES_HANDLERS_H

#include "http/request/request.h"

fbd_step_fn fbd_post_font, fbd_get_font, fbd_get_font_coverage, fbd_delete_font;
fbd_step_fn fbd_put_input, fbd_get_input, fbd_get_input_content, fbd_delete_input;
fbd_step_fn fbd_post_atlas, fbd_get_atlas, fbd_get_atlas_file, fbd_get_preview, fbd_delete_atlas;
fbd_step_fn fbd_put_name, fbd_get_name, fbd_delete_name, fbd_list_names;
fbd_step_fn fbd_post_import, fbd_get_line_breaks;
fbd_step_fn fbd_get_job, fbd_delete_job;
fbd_step_fn fbd_list_fonts, fbd_list_atlases, fbd_list_jobs;
fbd_step_fn fbd_get_health, fbd_get_readiness, fbd_get_node_readiness, fbd_get_status, fbd_get_metrics, fbd_get_schema;
fbd_step_fn fbd_get_dashboard, fbd_get_dashboard_file, fbd_get_dashboard_style;

/* Fails unless ?text is given, with at most FB_MAX_PREVIEW_BYTES. */
bool fbd_check_query_text(fbd_request *request);

/* NULL if out of memory. */
json_t *fbd_job_to_json(const fbd_job_status *status);

/* Ends a failed step. If the resource is not on this node and there is a bucket, continues with bucket_step. */
static inline bool fbd_fall_back_to_bucket(fbd_request *request, fbd_step_fn *bucket_step) {
    return request->service->cluster && request->problem.kind == FBD_NOT_FOUND &&
           fbd_continue_on_pool(request, FBD_POOL_BUCKET, bucket_step);
}

static inline fbd_pool_id fbd_get_delete_pool(const fbd_request *request) {
    return request->service->cluster ? FBD_POOL_BUCKET : FBD_POOL_WRITE;
}

#endif
