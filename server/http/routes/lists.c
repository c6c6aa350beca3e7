#include "store/lists.h"
#include "http/routes/handlers.h"

#include <stdlib.h>
#include <string.h>

enum { HEAP_BYTES = 1 << 20 };

typedef struct list_writer {
    fbd_jobs *jobs;
    fbd_spool json;
    size_t count;
} list_writer;

static bool append_text(list_writer *writer, const char *text, fbd_problem *problem) {
    return fbd_spool_write(&writer->json, text, strlen(text), problem);
}

static bool add_json(void *user, const void *json, size_t size, fbd_problem *problem) {
    list_writer *writer = user;
    return append_text(writer, writer->count++ ? ",\n" : "\n", problem) &&
           fbd_spool_write(&writer->json, json, size, problem);
}

/* Only the queue tracks a job's progress, not the store. */
static void update_job_progress(void *user, fbd_job_status *status) {
    const list_writer *writer = user;
    fbd_job_status live;
    if (fbd_jobs_get_active_status(writer->jobs, status->key, &live)) *status = live;
}

static bool add_job(void *user, const void *item, size_t size, fbd_problem *problem) {
    (void)size;
    list_writer *writer = user;
    const fbd_listed_job *job = item;
    json_t *json = fbd_job_to_json(&job->status);
    json_object_update_new(json, json_loads(job->label, 0, NULL));
    char *text = json_dumps(json, JSON_REAL_PRECISION(7));
    bool ok = text ? add_json(writer, text, strlen(text), problem) : fbd_fail_memory(problem);
    free(text);
    json_decref(json);
    return ok;
}

static bool send_page(fbd_request *request, fbd_list_fn *list, fbd_sink_fn *add) {
    fbd_problem *problem = &request->problem;
    list_writer writer = {.jobs = request->service->jobs, .json.heap_limit = HEAP_BYTES};
    fbd_page page = {(int64_t)request->query.cursor, request->query.limit, add, &writer};
    const fbd_query *query = &request->query;
    fbd_filter filter = {query->search ? query->search : "", query->brief, query->states ? query->states : ~0u,
                         update_job_progress};
    bool ok = append_text(&writer, "{\"items\": [", problem) && list(request->service->store, &filter, &page, problem);
    char end[64] = "], \"next\": null}\n";
    if (page.before) snprintf(end, sizeof end, "], \"next\": \"%lld\"}\n", (long long)page.before);
    ok = ok && append_text(&writer, end, problem) && fbd_reply_spool(request, 200, "application/json", &writer.json);
    fbd_spool_release(&writer.json);
    return ok;
}

static bool send_fonts(fbd_request *request) { return send_page(request, fbd_store_list_fonts, add_json); }
static bool send_atlases(fbd_request *request) { return send_page(request, fbd_store_list_atlases, add_json); }
static bool send_jobs(fbd_request *request) { return send_page(request, fbd_store_list_jobs, add_job); }

bool fbd_list_fonts(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_READ, send_fonts); }
bool fbd_list_atlases(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_READ, send_atlases); }
bool fbd_list_jobs(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_READ, send_jobs); }
