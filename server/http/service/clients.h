/* The open connections, and the thread that closes slow ones. libmicrohttpd's own timeout measures only inactivity, so
 * an occasional byte would defeat it. */
#ifndef FBD_HTTP_SERVICE_CLIENTS_H
#define FBD_HTTP_SERVICE_CLIENTS_H

#include "jobs/jobs.h"

#include <microhttpd.h>
#include <netinet/in.h>

typedef enum fbd_client_phase {
    FBD_CLIENT_IDLE,      /* Until the request's headers are complete. */
    FBD_CLIENT_UPLOADING, /* Until its body is complete. */
    FBD_CLIENT_WAITING,   /* While the request is processed. */
    FBD_CLIENT_DOWNLOADING
} fbd_client_phase;

typedef struct fbd_client {
    char address[INET6_ADDRSTRLEN];
    bool nul_in_path, nul_in_url; /* The URL contains %00, at which libmicrohttpd truncates it. */
    _Atomic(const char *) error;  /* NULL, "client_too_slow" or "client_gone". */

    /* Private to clients.c. */
    int fd;
    LIST_ENTRY(fbd_client) link;
    pthread_mutex_t mutex; /* Guards what follows. */
    fbd_client_phase phase;
    fbd_waiter *waiter;
    double credit_time;         /* The time up to which its transferred bytes satisfy the minimum rate. */
    uint64_t transferred_bytes; /* In both directions, at the last check. */
} fbd_client;

typedef struct fbd_clients fbd_clients;

/* timeout is in seconds. A much shorter one applies when the connection count is near limit. */
bool fbd_clients_create(fbd_jobs *jobs, double timeout, size_t limit, fbd_clients **out, fbd_problem *problem);
/* Every connection must be closed. Accepts NULL. */
void fbd_clients_destroy(fbd_clients *clients);

/* libmicrohttpd's connection callback, whose user data is clients, and its URL callback. */
void fbd_clients_on_connection(void *clients, struct MHD_Connection *connection, void **context,
                               enum MHD_ConnectionNotificationCode code);
void *fbd_clients_on_url(void *unused, const char *url, struct MHD_Connection *connection);

/* Returns NULL if the allocation failed when the client connected. */
fbd_client *fbd_get_client(struct MHD_Connection *connection);
/* waiter may be NULL. It is woken early if the client disconnects, and must stay valid until the next phase. */
void fbd_client_set_phase(fbd_client *client, fbd_client_phase phase, fbd_waiter *waiter);
/* Whether the client has closed its side of the connection. The connection must be suspended. */
bool fbd_client_is_disconnected(const fbd_client *client);

typedef struct fbd_client_stats {
    uint64_t open, limit;
    uint64_t timed_out_count; /* Since the start. */
} fbd_client_stats;

fbd_client_stats fbd_clients_get_stats(fbd_clients *clients);

#endif
