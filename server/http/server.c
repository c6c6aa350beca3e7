/* libmicrohttpd's callbacks, and the dispatcher that takes a request through its steps. */
#include "common/clock.h"
#include "common/pool.h"
#include "http/access.h"
#include "http/http.h"
#include "http/origins.h"
#include "http/request/preconditions.h"
#include "http/request_log.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>

enum { THREADS_PER_POOL = 4, BUCKET_THREADS = 16, MAX_HTTP_THREADS = 16, MAX_CONNECTIONS = 4096, DRAIN_SECONDS = 5 };

/* Most clients send their whole body before they read a reply, so a rejected body is read and discarded, up to this
 * size. */
static const uint64_t max_discarded_bytes = 2 * (uint64_t)FBD_MAX_REQUEST_BYTES;

struct fbd_http {
    fbd_service *service;
    struct MHD_Daemon *daemon;
    fbd_pool *pools[FBD_POOL_COUNT];
    size_t max_connections;
    atomic_size_t open_requests;
    pthread_mutex_t mutex; /* Guards the rest. */
    pthread_cond_t resumed;
    size_t suspended_count, waiting_count; /* waiting_count counts the suspended requests that may wait for a job. */
    bool stopping;
};

/* A request and the dispatcher's private state for it. */
typedef struct exchange {
    fbd_request request;
    fbd_request_record record;
    fbd_http *http;
    fbd_task task;
    bool is_rejected;
} exchange;

static void run_step(fbd_request *request, fbd_step_fn *step) {
    request->next = NULL;
    request->waits_for_job = false;
    request->on_suspend = NULL;
    if (!step(request) || !fbd_check_reply_precondition(request)) fbd_reply_problem(request);
}

static void submit_to_pool(void *user) {
    exchange *self = user;
    fbd_pool_submit(self->http->pools[self->request.pool_id], &self->task);
}

static bool may_wait(const fbd_request *request) { return request->route->query & FBD_QUERY_WAIT; }

/* Schedules the next step of a suspended request, or resumes its connection. Another thread may free it before this
 * returns. */
static void dispatch_next_step(exchange *self) {
    fbd_request *request = &self->request;
    fbd_http *http = self->http;
    if (request->waits_for_job) {
        /* Any read may wait for an evicted atlas, which suspend_connection cannot predict. */
        if (!may_wait(request) && fbd_jobs_get_stats(http->service->jobs).waiting > http->max_connections / 2)
            request->waiter.deadline = 0;
        fbd_jobs_start_wait(http->service->jobs, &request->waiter);
    } else if (request->on_suspend) {
        request->on_suspend(request);
    } else if (request->next) {
        submit_to_pool(self);
    } else {
        pthread_mutex_lock(&http->mutex);
        http->waiting_count -= may_wait(request);
        pthread_mutex_unlock(&http->mutex);
        MHD_resume_connection(request->connection);
        pthread_mutex_lock(&http->mutex);
        http->suspended_count--;
        pthread_cond_signal(&http->resumed);
        pthread_mutex_unlock(&http->mutex);
    }
}

static void run_pool_task(void *user) {
    exchange *self = user;
    run_step(&self->request, self->request.next);
    dispatch_next_step(self);
}

/* Fails once the service is stopping, because libmicrohttpd cannot stop with a suspended connection. Requests that may
 * wait for a job are never timed out as slow clients, so they get only half of the connections. */
static bool suspend_connection(exchange *self) {
    fbd_request *request = &self->request;
    fbd_http *http = self->http;
    pthread_mutex_lock(&http->mutex);
    bool stopping = http->stopping, is_at_limit = may_wait(request) && http->waiting_count >= http->max_connections / 2;
    if (!stopping && !is_at_limit) {
        http->suspended_count++;
        http->waiting_count += may_wait(request);
    }
    pthread_mutex_unlock(&http->mutex);
    if (stopping) return fbd_fail_stopping(&request->problem);
    if (is_at_limit)
        return fbd_fail(&request->problem, FBD_BUSY, "too_many_waiters", "",
                        "%zu requests are waiting; try again shortly", http->max_connections / 2);
    fbd_client_set_phase(self->record.client, FBD_CLIENT_WAITING, &request->waiter);
    self->task = (fbd_task){.run = run_pool_task, .user = self};
    request->waiter.wake = submit_to_pool;
    request->waiter.user = self;
    MHD_suspend_connection(request->connection);
    dispatch_next_step(self);
    return true;
}

/* Closes the connection if no reply could be allocated. */
static enum MHD_Result send_reply(exchange *self) {
    fbd_request *request = &self->request;
    fbd_budget *budget = &request->service->budget;
    fbd_body_release(&request->body);
    fbd_request_release_states(request);
    fbd_budget_release(budget, &request->reservation);
    if (!fbd_budget_reserve_reply(budget, &request->reservation, request->reply.data, request->reply.size,
                                  request->reply.on_disk, &request->problem))
        fbd_reply_problem(request);
    fbd_client_set_phase(self->record.client, FBD_CLIENT_DOWNLOADING, NULL);
    if (!request->reply.response || !fbd_reply_add_cors_headers(request)) return MHD_NO;
    return MHD_queue_response(request->connection, request->reply.status, request->reply.response);
}

static enum MHD_Result send_problem(exchange *self) {
    fbd_reply_problem(&self->request);
    return send_reply(self);
}

static bool check_no_nul(fbd_request *request, bool found, const char *code) {
    return !found || fbd_fail(&request->problem, FBD_MALFORMED, code, "", "the URL contains a NUL character (%%00)");
}

static bool validate_headers(exchange *self, const char *method, const char *path, uint64_t size) {
    fbd_request *request = &self->request;
    fbd_problem *problem = &request->problem;
    return check_no_nul(request, self->record.client->nul_in_path, "unreadable") &&
           fbd_authorize_request(request, method, path) &&
           fbd_query_read(request->connection, request->route->query, &request->query, problem) &&
           check_no_nul(request, self->record.client->nul_in_url, "bad_query") &&
           fbd_check_change_precondition(request) &&
           fbd_body_begin(&request->body, request->connection, request->route->body, size, request->service->config,
                          problem) &&
           fbd_budget_check_upload(&request->service->budget, size, problem);
}

/* A reply at this stage closes the connection. So one is sent only if the message framing is ambiguous, if the client
 * sent Expect, or if the body is too large to discard. */
static enum MHD_Result on_headers(exchange *self, const char *method, const char *target) {
    const char *path = fbd_get_target_path(target);
    fbd_request *request = &self->request;
    const fbd_headers *headers = &request->headers;
    memcpy(self->record.method, method, strnlen(method, sizeof self->record.method - 1));
    memcpy(self->record.path, path, strnlen(path, sizeof self->record.path - 1));
    if (!fbd_headers_read(request->connection, &request->headers, &request->problem) ||
        !fbd_headers_apply_target_host(&request->headers, target, &request->problem))
        return send_problem(self);
    uint64_t size = headers->content_length ? strtoull(headers->content_length, NULL, 10) : 0;
    if (size || headers->transfer_encoding) fbd_client_set_phase(self->record.client, FBD_CLIENT_UPLOADING, NULL);
    self->is_rejected = !validate_headers(self, method, path, size);
    if (self->is_rejected && (headers->expect || size > max_discarded_bytes)) return send_problem(self);
    return MHD_YES;
}

static enum MHD_Result on_data(exchange *self, const char *data, size_t size) {
    fbd_request *request = &self->request;
    fbd_budget *budget = &request->service->budget;
    fbd_body *body = &request->body;
    self->record.received += size;
    if (self->is_rejected) return self->record.received <= max_discarded_bytes ? MHD_YES : MHD_NO;
    if (!fbd_body_append(body, data, size) ||
        !fbd_budget_reserve_upload(budget, &request->reservation, body->size, fbd_body_count_open_files(body),
                                   &request->problem)) {
        self->is_rejected = true;
        fbd_body_release(body);
        fbd_budget_release(budget, &request->reservation);
    }
    return MHD_YES;
}

static enum MHD_Result on_complete(exchange *self) {
    fbd_request *request = &self->request;
    if (request->reply.status) return send_reply(self); /* Resumed. */
    if (self->is_rejected || !fbd_body_end(&request->body)) return send_problem(self);
    run_step(request, request->route->first_step);
    if (!request->next) return send_reply(self);
    return suspend_connection(self) ? MHD_YES : send_problem(self);
}

static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *data, size_t *data_size, void **state) {
    (void)version;
    fbd_http *http = user;
    exchange *self = *state;
    if (!self) {
        fbd_client *client = fbd_get_client(connection);
        *state = self = client ? malloc(sizeof *self) : NULL;
        if (!self) return MHD_NO;
        *self = (exchange){.request = {.service = http->service, .connection = connection},
                           .record = {.client = client, .started_at = fbd_get_monotonic_time()},
                           .http = http};
        atomic_fetch_add(&http->open_requests, 1);
        return on_headers(self, method, path);
    }
    size_t size = *data_size;
    *data_size = 0;
    return size ? on_data(self, data, size) : on_complete(self);
}

static void on_request_ended(void *user, struct MHD_Connection *connection, void **state,
                             enum MHD_RequestTerminationCode reason) {
    (void)connection;
    fbd_http *http = user;
    exchange *self = *state;
    if (!self) return;
    fbd_request *request = &self->request;
    fbd_client_set_phase(self->record.client, FBD_CLIENT_IDLE, NULL);
    fbd_log_request(request, &self->record, reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    fbd_budget_release(&http->service->budget, &request->reservation);
    if (request->reply.response) MHD_destroy_response(request->reply.response);
    fbd_body_release(&request->body);
    fbd_request_release_states(request);
    fbd_entry_release(request->reply.sent_entry);
    free(self);
    *state = NULL;
    atomic_fetch_sub(&http->open_requests, 1);
}

static bool start_daemon(fbd_http *http, const fbd_listener *listener, fbd_problem *problem) {
    unsigned cores = http->service->config->cores;
    unsigned threads = cores < 2 ? 2 : cores > MAX_HTTP_THREADS ? MAX_HTTP_THREADS : cores;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener->fd, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, threads, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)http->max_connections, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)fbd_clients_on_connection, http->service->clients},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)fbd_clients_on_url, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_ended, http},
        {MHD_OPTION_END, 0, NULL},
    };
    /* Not epoll: in 0.9.75 that loop stalls when exactly 128 events are ready. */
    http->daemon = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request,
                                    http, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return http->daemon || fbd_fail_errno(problem, "start the HTTP server");
}

/* A quarter of the descriptors each goes to sockets, reply files, upload files, and the store and jobs. */
static bool set_connection_limits(fbd_http *http, fbd_problem *problem) {
    fbd_service *service = http->service;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return fbd_fail_errno(problem, "read the limit on open files");
    rlim_t quarter = files.rlim_cur / 4;
    http->max_connections = quarter < MAX_CONNECTIONS ? quarter : MAX_CONNECTIONS;
    fbd_budget_init(&service->budget, service->config->max_in_flight, quarter);
    return fbd_clients_create(service->jobs, service->config->client_timeout, http->max_connections, &service->clients,
                              problem);
}

bool fbd_http_start(fbd_service *service, const fbd_listener *listener, fbd_http **out, fbd_problem *problem) {
    fbd_http *http = calloc(1, sizeof *http);
    if (!http) return fbd_fail_memory(problem);
    http->service = service;
    pthread_mutex_init(&http->mutex, NULL);
    pthread_cond_init(&http->resumed, NULL);
    service->on_loopback = listener->on_loopback;
    bool ok = set_connection_limits(http, problem);
    for (size_t i = 0; ok && i < FBD_POOL_BUCKET; i++) ok = fbd_pool_create(THREADS_PER_POOL, &http->pools[i], problem);
    if (ok && service->cluster) ok = fbd_pool_create(BUCKET_THREADS, &http->pools[FBD_POOL_BUCKET], problem);
    if (!ok || !start_daemon(http, listener, problem)) {
        fbd_http_stop(http);
        return false;
    }
    *out = http;
    return true;
}

static void drain_requests(fbd_http *http) {
    shutdown(MHD_quiesce_daemon(http->daemon), SHUT_RDWR);
    fbd_jobs_stop(http->service->jobs);
    fbd_cluster_stop(http->service->cluster);
    pthread_mutex_lock(&http->mutex);
    http->stopping = true;
    while (http->suspended_count > 0) pthread_cond_wait(&http->resumed, &http->mutex);
    pthread_mutex_unlock(&http->mutex);
    for (double deadline = fbd_get_monotonic_time() + DRAIN_SECONDS;
         atomic_load(&http->open_requests) > 0 && fbd_get_monotonic_time() < deadline;)
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

void fbd_http_stop(fbd_http *http) {
    if (!http) return;
    if (http->daemon) {
        drain_requests(http);
        MHD_stop_daemon(http->daemon);
    }
    for (size_t i = 0; i < FBD_POOL_COUNT; i++) fbd_pool_destroy(http->pools[i]);
    fbd_clients_destroy(http->service->clients);
    free(http);
}
