#include "http/routes/archive_reply.h"

#include "archive/archive.h"
#include "common/clock.h"

#include <string.h>

/* How often a build checks that a client is still connected. A half-closed connection cannot be distinguished from a
 * closed one, so such a client gets only archives that are ready before the first check. */
static const double check_interval_seconds = 0.25;

/* Requests with the same key and format are coalesced: the first, the leader, builds the archive for all waiters. */
typedef struct archive_request {
    fbd_request *request;
    fbd_step_fn *next;
    fbd_entry *archive; /* The result, or NULL if problem is set. */
    fbd_problem problem;
    SLIST_ENTRY(archive_request) waiter_link;

    /* Used only by a leader. */
    SLIST_HEAD(, archive_request) waiters; /* Includes the leader. */
    LIST_ENTRY(archive_request) leader_link;
    bool accepts_waiters;
    uint64_t epoch;
    double next_check_at;
} archive_request;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* Guards leaders and their waiter lists. */
static LIST_HEAD(, archive_request) leaders;

static void release_archive_request(fbd_request *request, void *state) {
    (void)request;
    fbd_entry_release(((archive_request *)state)->archive);
}

static archive_request *get_archive_request(fbd_request *request) {
    static const fbd_state_type type = {sizeof(archive_request), release_archive_request};
    return fbd_request_get_state(request, &type);
}

static fbd_entry *find_cached_archive(const fbd_request *request) {
    return fbd_store_get_file_if_cached(request->service->store, request->hash, request->query.archive->entry_name);
}

static void stop_accepting_waiters(archive_request *leader) {
    if (leader->accepts_waiters) LIST_REMOVE(leader, leader_link);
    leader->accepts_waiters = false;
}

static bool has_connected_waiter(void *user, fbd_problem *problem) {
    archive_request *leader = user;
    if (fbd_get_monotonic_time() < leader->next_check_at) return true;
    leader->next_check_at = fbd_get_monotonic_time() + check_interval_seconds;
    pthread_mutex_lock(&mutex);
    const archive_request *waiter = SLIST_FIRST(&leader->waiters);
    while (waiter && fbd_client_is_disconnected(fbd_get_client(waiter->request->connection)))
        waiter = SLIST_NEXT(waiter, waiter_link);
    if (!waiter) stop_accepting_waiters(leader);
    pthread_mutex_unlock(&mutex);
    if (waiter) return true;
    for (waiter = SLIST_FIRST(&leader->waiters); waiter; waiter = SLIST_NEXT(waiter, waiter_link))
        atomic_store(&fbd_get_client(waiter->request->connection)->error, "client_gone");
    return fbd_fail(problem, FBD_UNAVAILABLE, "not_ready", "",
                    "the archive build was aborted because the client closed its side of the connection");
}

static void publish_result(archive_request *leader) {
    pthread_mutex_lock(&mutex);
    stop_accepting_waiters(leader);
    pthread_mutex_unlock(&mutex);
    for (archive_request *waiter = SLIST_FIRST(&leader->waiters), *next; waiter != leader; waiter = next) {
        next = SLIST_NEXT(waiter, waiter_link); /* The leader is last. */
        waiter->archive = leader->archive ? fbd_entry_retain(leader->archive) : NULL;
        waiter->problem = leader->problem;
        fbd_resume_request(waiter->request);
    }
}

static bool build_archive(fbd_request *request) {
    archive_request *self = get_archive_request(request);
    fbd_store *store = request->service->store;
    fbd_archive_options options = {request->hash, request->query.archive, has_connected_waiter, self};
    if (fbd_archive_build(store, &options, &self->archive, &self->problem))
        fbd_store_cache_entry(store, self->archive, self->epoch);
    publish_result(self);
    return fbd_continue_on_pool(request, FBD_POOL_READ, self->next);
}

/* A build from another epoch may be reading an atlas that has been deleted or replaced since. */
static archive_request *find_leader(const fbd_request *request, uint64_t epoch) {
    archive_request *leader = LIST_FIRST(&leaders);
    while (leader && (leader->epoch != epoch || leader->request->query.archive != request->query.archive ||
                      strcmp(leader->request->hash, request->hash) != 0))
        leader = LIST_NEXT(leader, leader_link);
    return leader;
}

static void start_build(archive_request *self) {
    SLIST_INIT(&self->waiters);
    SLIST_INSERT_HEAD(&self->waiters, self, waiter_link);
    LIST_INSERT_HEAD(&leaders, self, leader_link);
    self->accepts_waiters = true;
    self->next_check_at = fbd_get_monotonic_time() + check_interval_seconds;
    fbd_continue_on_pool(self->request, FBD_POOL_ARCHIVE, build_archive);
}

static void join_or_start_build(fbd_request *request) {
    archive_request *self = get_archive_request(request);
    pthread_mutex_lock(&mutex);
    self->epoch = fbd_store_get_cache_epoch(request->service->store, request->hash);
    self->archive = find_cached_archive(request); /* A build may just have ended. */
    archive_request *leader = self->archive ? NULL : find_leader(request, self->epoch);
    if (leader)
        SLIST_INSERT_HEAD(&leader->waiters, self, waiter_link);
    else if (!self->archive)
        start_build(self);
    pthread_mutex_unlock(&mutex);
    if (!leader) fbd_resume_request(request);
}

bool fbd_archive_is_pending(fbd_request *request) {
    archive_request *self = request->query.archive ? get_archive_request(request) : NULL;
    if (!self || self->archive || self->problem.kind) return false;
    self->archive = find_cached_archive(request);
    return !self->archive && fbd_store_check_atlas(request->service->store, request->hash, &self->problem);
}

bool fbd_wait_for_archive(fbd_request *request, fbd_step_fn *next) {
    *get_archive_request(request) = (archive_request){.request = request, .next = next};
    return fbd_suspend_request(request, join_or_start_build, FBD_POOL_READ, next);
}

bool fbd_reply_archive(fbd_request *request, unsigned status) {
    archive_request *self = get_archive_request(request);
    if (!self) return false;
    fbd_entry *archive = self->archive;
    request->problem = self->problem;
    *self = (archive_request){0}; /* The request may retry once the atlas is restored. */
    if (!archive) return false;
    char disposition[sizeof archive->download_name + 32];
    snprintf(disposition, sizeof disposition, "attachment; filename=\"%s\"", archive->download_name);
    return fbd_reply_entry(request, status, archive) &&
           fbd_reply_add_header(request, "Content-Disposition", disposition);
}
