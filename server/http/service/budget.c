#include "http/service/budget.h"

enum {
    UNCOUNTED_BYTES = 64 << 10,
    MEMORY_WEIGHT = 4 /* Memory is scarcer than disk, so the size of a reply in memory is multiplied by this. */
};

void fbd_budget_init(fbd_budget *budget, uint64_t max_bytes, uint64_t max_files) {
    *budget = (fbd_budget){.max_bytes = max_bytes, .max_files = max_files};
    pthread_mutex_init(&budget->mutex, NULL);
}

static bool is_within_limit(uint64_t used, uint64_t requested, uint64_t max) {
    return used == 0 || used + requested <= max;
}

static bool fail_uploads(fbd_problem *problem) {
    return fbd_fail(problem, FBD_BUSY, "too_many_uploads", "",
                    "too many large uploads are in progress (--max-in-flight); try again shortly");
}

bool fbd_budget_check_upload(fbd_budget *budget, uint64_t declared_bytes, fbd_problem *problem) {
    if (declared_bytes <= UNCOUNTED_BYTES) return true;
    pthread_mutex_lock(&budget->mutex);
    bool ok = is_within_limit(budget->upload_bytes, declared_bytes, budget->max_bytes);
    pthread_mutex_unlock(&budget->mutex);
    return ok || fail_uploads(problem);
}

bool fbd_budget_reserve_upload(fbd_budget *budget, fbd_reservation *reservation, uint64_t bytes, uint64_t files,
                               fbd_problem *problem) {
    if (bytes <= UNCOUNTED_BYTES) return true;
    pthread_mutex_lock(&budget->mutex);
    budget->upload_bytes -= reservation->upload_bytes;
    budget->upload_files -= reservation->upload_files;
    bool ok = is_within_limit(budget->upload_bytes, bytes, budget->max_bytes) &&
              is_within_limit(budget->upload_files, files, budget->max_files);
    /* A rejected upload releases its reservation under the same lock, so the last remaining one always succeeds. */
    budget->upload_bytes += reservation->upload_bytes = ok ? bytes : 0;
    budget->upload_files += reservation->upload_files = ok ? files : 0;
    pthread_mutex_unlock(&budget->mutex);
    return ok || fail_uploads(problem);
}

static bool is_being_sent(const fbd_budget *budget, const void *data) {
    const fbd_reservation *reservation = LIST_FIRST(&budget->replies);
    while (reservation && reservation->reply != data) reservation = LIST_NEXT(reservation, link);
    return reservation;
}

bool fbd_budget_reserve_reply(fbd_budget *budget, fbd_reservation *reservation, const void *data, uint64_t size,
                              bool on_disk, fbd_problem *problem) {
    if (size <= UNCOUNTED_BYTES) return true;
    uint64_t bytes = on_disk ? size : size * MEMORY_WEIGHT;
    pthread_mutex_lock(&budget->mutex);
    bool counted = is_being_sent(budget, data),
         ok = counted || is_within_limit(budget->reply_bytes, bytes, budget->max_bytes);
    if (ok) {
        budget->reply_bytes += counted ? 0 : bytes;
        reservation->reply = data;
        reservation->reply_bytes = bytes;
        LIST_INSERT_HEAD(&budget->replies, reservation, link);
    }
    pthread_mutex_unlock(&budget->mutex);
    return ok || fbd_fail(problem, FBD_BUSY, "too_many_downloads", "",
                          "too many large downloads are in progress (--max-in-flight); try again shortly");
}

void fbd_budget_release(fbd_budget *budget, fbd_reservation *reservation) {
    if (!reservation->upload_bytes && !reservation->reply) return;
    pthread_mutex_lock(&budget->mutex);
    budget->upload_bytes -= reservation->upload_bytes;
    budget->upload_files -= reservation->upload_files;
    if (reservation->reply) {
        LIST_REMOVE(reservation, link);
        if (!is_being_sent(budget, reservation->reply)) budget->reply_bytes -= reservation->reply_bytes;
    }
    *reservation = (fbd_reservation){0};
    pthread_mutex_unlock(&budget->mutex);
}

void fbd_budget_get_usage(fbd_budget *budget, uint64_t *upload_bytes, uint64_t *reply_bytes) {
    pthread_mutex_lock(&budget->mutex);
    *upload_bytes = budget->upload_bytes;
    *reply_bytes = budget->reply_bytes;
    pthread_mutex_unlock(&budget->mutex);
}
