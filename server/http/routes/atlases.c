/* Reading and deleting stored atlases. */
#include "http/routes/archive_reply.h"
#include "http/routes/handlers.h"
#include "http/routes/restore.h"
#include "jobs/names.h"

#include <string.h>

static bool reply_atlas(fbd_request *request, unsigned status) {
    if (request->query.archive) return fbd_reply_archive(request, status);
    fbd_entry *manifest = NULL;
    return fbd_store_load_file(request->service->store, request->hash, "", &manifest, &request->problem) &&
           fbd_reply_entry(request, status, manifest);
}

static bool load_atlas(fbd_request *request) {
    if (fbd_archive_is_pending(request)) return fbd_wait_for_archive(request, load_atlas);
    return reply_atlas(request, 200) || fbd_restore_atlas(request, load_atlas);
}

bool fbd_get_atlas(fbd_request *request) {
    fbd_entry *manifest =
        request->query.archive ? NULL : fbd_store_get_file_if_cached(request->service->store, request->hash, "");
    return manifest ? fbd_reply_entry(request, 200, manifest)
                    : fbd_continue_on_pool(request, FBD_POOL_READ, load_atlas);
}

/* libmicrohttpd sends no body with a 304. */
static bool reply_file(fbd_request *request, fbd_entry *file) {
    bool unchanged = fbd_request_has_etag(request, file->etag);
    return fbd_reply_entry(request, unchanged ? 304 : 200, file) && fbd_reply_add_header(request, "ETag", file->etag) &&
           fbd_reply_add_header(request, "Cache-Control",
                                fbd_reads_need_token(request->service) ? "private, max-age=31536000, immutable"
                                                                       : "max-age=31536000, immutable");
}

static bool load_file(fbd_request *request) {
    fbd_entry *file = NULL;
    if (!fbd_store_load_file(request->service->store, request->hash, request->file, &file, &request->problem))
        return fbd_restore_atlas(request, load_file);
    return reply_file(request, file);
}

static bool load_file_if_stored(fbd_request *request) {
    fbd_entry *file = NULL;
    if (fbd_store_load_file_without_use(request->service->store, request->hash, request->file, &file,
                                        &request->problem))
        return reply_file(request, file);
    if (request->problem.kind != FBD_GONE) return false;
    return fbd_fail(&request->problem, FBD_NOT_FOUND, "not_found", "",
                    "atlas %s was evicted; request it without ?peek=true to bake it again", request->hash);
}

/* ?peek is not in the table of query arguments, because a file's URL may have any argument with any value. */
static bool is_peek_request(const fbd_request *request) {
    const char *value = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "peek");
    return value && strcmp(value, "true") == 0;
}

bool fbd_get_atlas_file(fbd_request *request) {
    if (is_peek_request(request)) return fbd_continue_on_pool(request, FBD_POOL_READ, load_file_if_stored);
    fbd_entry *file = fbd_store_get_file_if_cached(request->service->store, request->hash, request->file);
    return file ? reply_file(request, file) : fbd_continue_on_pool(request, FBD_POOL_READ, load_file);
}

static bool delete_atlas(fbd_request *request) {
    fbd_service *service = request->service;
    fbd_problem *problem = &request->problem;
    const char *names = request->query.text ? request->query.text : "";
    bool was_in_bucket = false;
    if (service->cluster &&
        (!fbd_names_delete_shared(service->store, service->cluster, request->hash, names, problem) ||
         !fbd_cluster_delete_atlas(service->cluster, request->hash, &was_in_bucket, problem)))
        return false;
    return (FBD_RETRY_AFTER_REPAIR(fbd_store_delete_atlas(service->store, request->hash, names, problem), problem) ||
            (was_in_bucket && problem->kind == FBD_NOT_FOUND)) &&
           fbd_reply_no_content(request);
}

bool fbd_delete_atlas(fbd_request *request) {
    return fbd_continue_on_pool(request, fbd_get_delete_pool(request), delete_atlas);
}
