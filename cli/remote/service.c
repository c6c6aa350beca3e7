/* Requests an atlas by its parameters, and uploads inputs only when the service reports one as unknown. */
#include "service.h"

#include "io/log.h"
#include "remote_job.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* An input can be evicted, or a job lost, between two requests. */
enum { MAX_ROUNDS = 6, POLL_INTERVAL_NS = 50000000, LAST_CODEPOINT = 0x10ffff };

typedef struct service {
    fb_http *http;
    char fingerprint[FB_HASH_SIZE];
    pthread_mutex_t upload_mutex; /* Serializes uploads, since atlases share fonts. */
} service;

static void copy_details(const json_t *diagnostic, fb_error *err) {
    json_t *details = json_deep_copy(diagnostic);
    json_object_del(details, "message");
    json_object_del(details, "field");
    size_t size = json_dumpb(details, err->details, sizeof err->details, JSON_COMPACT | JSON_REAL_PRECISION(15));
    err->details[size < sizeof err->details ? size : 0] = '\0';
    json_decref(details);
}

fb_code fb_convert_http_error(long status, const json_t *problem, fb_error *err) {
    const char *name = fb_json_get_string(problem, "code"), *detail = fb_json_get_string(problem, "detail");
    int summary_size = (int)strcspn(detail, "\n"); /* The lines of items are formatted again from the diagnostic. */
    if (status == 422 && *detail)
        fb_cli_fail(err, strcmp(name, fb_code_name(FB_MISSING)) == 0 ? FB_MISSING : FB_INVALID, "%.*s", summary_size,
                    detail);
    else if (*detail)
        fb_cli_fail(err, FB_INTERNAL, "the service returned HTTP %ld %s: %s%s", status, name, detail,
                    status == 401 ? " (see FONTBAKE_TOKEN)" : "");
    else
        fb_cli_fail(err, FB_INTERNAL, "the service returned HTTP %ld, and not a fontbaked response; check --server%s",
                    status, status / 100 == 3 ? ", since redirects are not followed" : "");
    snprintf(err->field, sizeof err->field, "%s", fb_json_get_string(problem, "field"));
    fb_utf8_make_printable(err->message);
    fb_utf8_make_printable(err->field);
    copy_details(json_object_get(problem, "diagnostic"), err);
    return err->code;
}

static fb_code upload_input_if_unknown(const fb_remote_job *job, size_t index, fb_error *err) {
    const fb_input_data *input = &job->bake_request->inputs[index];
    char path[FB_URL_PATH_SIZE];
    int length = snprintf(path, sizeof path, "/v1/inputs/%s", input->id);
    fb_http_request request = fb_create_job_request(job, "GET", path);
    long status = 0;
    json_t *response = NULL;
    fb_code code = fb_http_send_for_json(job->http, &request, &status, &response, err);
    if (code == FB_OK && status == 404) {
        json_decref(response);
        snprintf(path + length, sizeof path - (size_t)length, "?kind=%s",
                 fb_input_kind_name(job->bake_request->input_refs[index].kind));
        request.method = "PUT";
        request.body = input->size ? input->data : "";
        request.size = input->size;
        code = fb_http_send_for_json(job->http, &request, &status, &response, err);
    }
    if (code == FB_OK && status != 200 && status != 201) {
        code = fb_convert_http_error(status, response, err);
        snprintf(err->field, sizeof err->field, "%s", job->bake_request->input_refs[index].pointer);
    }
    json_decref(response);
    return code;
}

static fb_code upload_inputs(service *self, const fb_remote_job *job, fb_error *err) {
    fb_code code = FB_OK;
    pthread_mutex_lock(&self->upload_mutex);
    for (size_t i = 0; code == FB_OK && i < job->bake_request->input_count; i++)
        code = upload_input_if_unknown(job, i, err);
    pthread_mutex_unlock(&self->upload_mutex);
    return code;
}

/* Polls until the job ends. On FB_OK the caller repeats the bake request, because the job state has neither the
 * manifest nor the missing characters. */
static fb_code await_job(fb_remote_job *job, fb_error *err) {
    char path[FB_URL_PATH_SIZE];
    snprintf(path, sizeof path, "/v1/jobs/%s?wait=1", job->key);
    fb_code code = FB_OK;
    for (bool is_pending = true; is_pending;) {
        fb_http_request request = fb_create_job_request(job, "GET", path);
        long status = 0;
        json_t *job_state = NULL;
        code = fb_http_send_for_json(job->http, &request, &status, &job_state, err);
        const json_t *problem = json_object_get(job_state, "error");
        const char *state = fb_json_get_string(job_state, "state");
        double done = json_number_value(json_object_get(job_state, "progress"));
        if (done > job->done && done <= 1) job->done = done;
        is_pending = strcmp(state, "queued") == 0 || strcmp(state, "running") == 0;
        if (json_is_object(problem) && strcmp(fb_json_get_string(problem, "code"), fb_code_name(FB_MISSING)) != 0)
            code = fb_convert_http_error((long)json_integer_value(json_object_get(problem, "status")), problem, err);
        else if (strcmp(state, "cancelled") == 0)
            code = fb_cli_fail(err, FB_INTERNAL, "the job was cancelled on the service");
        json_decref(job_state);
        if (is_pending)
            nanosleep(&(struct timespec){0, POLL_INTERVAL_NS}, NULL); /* In case the service does not wait. */
    }
    return code;
}

static void store_missing(const json_t *problem, fb_codepoint_list *missing) {
    const json_t *list = json_object_get(problem, "missing");
    uint32_t *items = json_array_size(list) ? calloc(json_array_size(list), sizeof *items) : NULL;
    if (!items) return;
    free(missing->items);
    *missing = (fb_codepoint_list){items, 0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_int_t codepoint = json_integer_value(json_array_get(list, i));
        if (codepoint > (missing->count ? items[missing->count - 1] : 0) && codepoint <= LAST_CODEPOINT)
            items[missing->count++] = (uint32_t)codepoint;
    }
}

/* Returns FB_OK if the request can be retried, after uploading the unknown inputs. */
static fb_code handle_error_response(service *self, const fb_remote_job *job, const fb_http_reply *reply,
                                     fb_error *err) {
    json_t *problem = json_loadb(reply->body, reply->size, 0, NULL);
    const char *name = fb_json_get_string(problem, "code"), *prefix = "unknown_";
    fb_input_kind kind;
    bool lacks_input = strncmp(name, prefix, strlen(prefix)) == 0 && fb_input_kind_find(name + strlen(prefix), &kind);
    store_missing(problem, job->bake_request->missing);
    fb_code code = lacks_input ? upload_inputs(self, job, err) : fb_convert_http_error(reply->status, problem, err);
    json_decref(problem);
    return code;
}

static fb_code bake_remotely(void *state, const fb_bake_request *bake_request, fb_bake_result *result, fb_error *err) {
    service *self = state;
    fb_remote_job job = {.http = self->http, .bake_request = bake_request};
    fb_bake_key(bake_request->canonical, self->fingerprint, job.key);
    bool job_has_ended = false;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        fb_http_request request =
            fb_create_job_request(&job, "POST", job_has_ended ? "/v1/atlases" : "/v1/atlases?wait=2");
        request.body = bake_request->canonical;
        request.size = strlen(bake_request->canonical);
        fb_http_reply reply = {0};
        fb_code code = fb_http_send(self->http, &request, &reply, err);
        if (code != FB_OK) return code;
        if (reply.status == 200 || reply.status == 201) return fb_download_atlas(&job, reply, result, err);
        job_has_ended = reply.status == 202;
        code = job_has_ended ? await_job(&job, err) : handle_error_response(self, &job, &reply, err);
        free(reply.body);
        if (code != FB_OK) return code;
    }
    return fb_cli_fail(err, FB_INTERNAL,
                       "the service keeps losing the inputs or the job; nodes behind one address need a shared bucket");
}

static fb_code read_fingerprint(service *self, fb_error *err) {
    char local_fingerprint[FB_HASH_SIZE];
    long status = 0;
    json_t *response = NULL;
    fb_code code = fb_engine_fingerprint(local_fingerprint, err);
    if (code == FB_OK)
        code = fb_http_send_for_json(self->http, &(fb_http_request){.method = "GET", .path = "/v1/status"}, &status,
                                     &response, err);
    const char *engine = fb_json_get_string(response, "engine");
    if (code == FB_OK && (status != 200 || strspn(engine, "0123456789abcdef") != FB_HASH_SIZE - 1))
        code = fb_convert_http_error(status, response, err);
    snprintf(self->fingerprint, FB_HASH_SIZE, "%s", engine);
    json_decref(response);
    if (code == FB_OK && strcmp(local_fingerprint, self->fingerprint) != 0)
        fb_cli_notice("warning: the service's fingerprint is %.12s and this program's %.12s, so its files may differ "
                      "from those of an offline build",
                      self->fingerprint, local_fingerprint);
    return code;
}

static void close_service(void *state) {
    service *self = state;
    if (self->http) fb_http_close(self->http);
    pthread_mutex_destroy(&self->upload_mutex);
    free(self);
}

fb_code fb_open_remote_backend(const char *url, fb_build_backend *backend, fb_error *err) {
    service *self = calloc(1, sizeof *self);
    if (!self) return fb_cli_fail_memory(err);
    pthread_mutex_init(&self->upload_mutex, NULL);
    fb_code code = fb_http_open(url, getenv("FONTBAKE_TOKEN"), &self->http, err);
    if (code == FB_OK) code = read_fingerprint(self, err);
    if (code != FB_OK) {
        close_service(self);
        return code;
    }
    *backend = (fb_build_backend){.bake = bake_remotely, .close = close_service, .state = self};
    memcpy(backend->fingerprint, self->fingerprint, FB_HASH_SIZE);
    return FB_OK;
}
