/* One request, as handlers see it.
 *
 * A handler is a sequence of steps. The first runs on an HTTP thread and must not block. A step either sets a reply,
 * schedules the next step, or sets request->problem and returns false. Later steps run on a thread pool while the
 * connection is suspended, and may block. */
#ifndef FBD_HTTP_REQUEST_REQUEST_H
#define FBD_HTTP_REQUEST_REQUEST_H

#include "http/request/body.h"
#include "http/request/headers.h"
#include "http/request/query.h"
#include "http/service/service.h"

typedef struct fbd_request fbd_request;
typedef bool fbd_step_fn(fbd_request *request);

/* Separate thread pools, so that reads never queue behind uploads, and neither queues behind bakes. */
typedef enum fbd_pool_id {
    FBD_POOL_READ,    /* Reads from the store. */
    FBD_POOL_WRITE,   /* Hashing, inspecting, and writes to the store. */
    FBD_POOL_PREVIEW, /* Waiting for worker processes that draw previews. */
    FBD_POOL_ARCHIVE, /* Building archives. */
    FBD_POOL_BUCKET,  /* Requests to the shared bucket. The pool exists only with --s3-url. */
    FBD_POOL_COUNT
} fbd_pool_id;

typedef struct fbd_route {
    const char *method; /* GET also serves HEAD. */
    const char *path;   /* {id} and {key} match a SHA-256 in hex; {file} and {name} any one segment. */
    fbd_step_fn *first_step;
    fbd_access_level level; /* FBD_ACCESS_PUBLIC is for resources that contain no user data and start no work. */
    unsigned query;
    fbd_body_schema body;
} fbd_route;

typedef struct fbd_reply {
    unsigned status; /* 0 until there is a reply. */
    struct MHD_Response *response;
    const void *data; /* The response's body. */
    size_t size;
    bool on_disk;
    fbd_entry *sent_entry; /* A reference kept until the request ends, if the response is sent from the entry's file. */
    char allow[64];        /* For a 405: the methods that the path supports. */
    const char *allowed_origin; /* The value of Access-Control-Allow-Origin, or NULL. */
} fbd_reply;

/* The state common to all routes. For route-specific state, see fbd_request_get_state. */
struct fbd_request {
    fbd_service *service;
    struct MHD_Connection *connection;
    const fbd_route *route;
    char hash[FB_HASH_SIZE];        /* The path's {id} or {key}; for a bake, the atlas's key once it is known. */
    char file[FB_WORKER_NAME_SIZE]; /* The path's {file}. */
    char name[FB_WORKER_NAME_SIZE]; /* The path's {name}, unvalidated, and truncated if too long. */
    fbd_headers headers;
    fbd_query query;
    fbd_body body;
    fbd_reservation reservation; /* In the service's budget. */
    fbd_waiter waiter;
    struct fbd_state *states;

    /* The result of the last step. */
    fbd_problem problem;
    fbd_reply reply;
    fbd_step_fn *next;
    fbd_pool_id pool_id; /* The pool of the scheduled or running step. */
    bool waits_for_job;
    void (*on_suspend)(fbd_request *request);
};

/* Describes route-specific state that persists between steps. */
typedef struct fbd_state_type {
    size_t size;
    void (*release)(fbd_request *request, void *state); /* May run on an HTTP thread. */
} fbd_state_type;

/* Returns the request's state of that type, which is valid until the last step ends. The first call allocates it
 * zeroed. Only that call can fail: it then sets the problem and returns NULL. */
void *fbd_request_get_state(fbd_request *request, const fbd_state_type *type);
/* For the dispatcher. Idempotent. */
void fbd_request_release_states(fbd_request *request);

/* These three schedule the next step, and return true. */
bool fbd_continue_on_pool(fbd_request *request, fbd_pool_id pool_id, fbd_step_fn *next);
/* Continues when the waiter's job ends, after `seconds`, or when the service stops. next must detach the waiter. */
bool fbd_continue_after_job(fbd_request *request, double seconds, fbd_pool_id pool_id, fbd_step_fn *next);
/* Calls on_suspend after the step returns. The request occupies no thread until fbd_resume_request is called. */
bool fbd_suspend_request(fbd_request *request, void (*on_suspend)(fbd_request *request), fbd_pool_id pool_id,
                         fbd_step_fn *next);

/* Thread-safe. Another thread may free the request before this returns. */
void fbd_resume_request(fbd_request *request);

/* Whether If-None-Match matches etag, which includes its quotes. */
bool fbd_request_has_etag(const fbd_request *request, const char *etag);
/* Fails with FBD_PRECONDITION_FAILED unless If-Match is absent or matches. etag is the resource's ETag with its quotes,
 * "" if it has none, or NULL if the resource does not exist. */
bool fbd_request_check_if_match(fbd_request *request, const char *etag);

/* Each sets the reply, and fails only if out of memory. Each takes ownership of its non-const body argument. */
bool fbd_reply_static(fbd_request *request, unsigned status, const char *media_type, const void *data, size_t size);
bool fbd_reply_text(fbd_request *request, unsigned status, const char *media_type, char *text);
bool fbd_reply_json(fbd_request *request, unsigned status, json_t *json);
bool fbd_reply_json_text(fbd_request *request, unsigned status, const char *json);
bool fbd_reply_entry(fbd_request *request, unsigned status, fbd_entry *entry);
bool fbd_reply_spool(fbd_request *request, unsigned status, const char *media_type, fbd_spool *spool);
bool fbd_reply_no_content(fbd_request *request);
/* Replaces any reply with request->problem. */
bool fbd_reply_problem(fbd_request *request);

/* These require that a reply is set. */
bool fbd_reply_add_header(fbd_request *request, const char *name, const char *value);
bool fbd_reply_add_location(fbd_request *request, const char *collection, const char *hash);

#endif
