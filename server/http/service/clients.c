#include "http/service/clients.h"

#include "common/clock.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/tcp.h> /* glibc's tcp_info lacks the byte counts. */
#include <stdlib.h>
#include <string.h>

enum {
    MIN_BYTES_PER_SECOND = 16 << 10,
    NEAR_LIMIT_TIMEOUT_SECONDS = 2,
    STATE_ESTABLISHED = 1 /* TCP_ESTABLISHED, whose header clashes with the kernel's. */
};
static const double check_interval_seconds = 0.2;

struct fbd_clients {
    fbd_jobs *jobs;
    double timeout;
    pthread_t thread;
    pthread_mutex_t mutex; /* Guards the rest. Lock it before a client's mutex. */
    pthread_cond_t stop_requested;
    LIST_HEAD(, fbd_client) list;
    fbd_client_stats stats;
    bool stopping;
};

static void close_slow_client(fbd_clients *clients, fbd_client *client) {
    atomic_store(&client->error, "client_too_slow");
    clients->stats.timed_out_count++;
    /* Otherwise the kernel would keep the unsent reply and continue to retransmit it. */
    if (client->phase == FBD_CLIENT_DOWNLOADING)
        setsockopt(client->fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    shutdown(client->fd, SHUT_RDWR); /* libmicrohttpd sees that, and closes the connection. */
}

/* Enforces a minimum transfer rate. Transferred bytes advance credit_time, but never past now, so a fast start does not
 * excuse a later stall. It uses the kernel's counters, because socket buffers hide megabytes of progress. */
static void check_client(fbd_clients *clients, fbd_client *client, double now, double timeout) {
    struct tcp_info tcp = {0};
    if (client->phase != FBD_CLIENT_IDLE &&
        getsockopt(client->fd, IPPROTO_TCP, TCP_INFO, &tcp, &(socklen_t){sizeof tcp}) == 0) {
        uint64_t transferred_bytes = tcp.tcpi_bytes_received + tcp.tcpi_bytes_acked;
        client->credit_time += (double)(transferred_bytes - client->transferred_bytes) / MIN_BYTES_PER_SECOND;
        if (client->credit_time > now) client->credit_time = now;
        client->transferred_bytes = transferred_bytes;
    }
    if (client->phase != FBD_CLIENT_WAITING) {
        if (now - client->credit_time > timeout && !atomic_load(&client->error)) close_slow_client(clients, client);
    } else if (client->waiter && tcp.tcpi_state > STATE_ESTABLISHED &&
               fbd_jobs_expire_wait(clients->jobs, client->waiter)) {
        atomic_store(&client->error, "client_gone");
    }
}

static void *run_monitor(void *user) {
    fbd_clients *clients = user;
    pthread_mutex_lock(&clients->mutex);
    while (!clients->stopping) {
        bool is_near_limit = clients->stats.open > clients->stats.limit / 4 * 3;
        double now = fbd_get_monotonic_time(), timeout = clients->timeout;
        if (is_near_limit && timeout > NEAR_LIMIT_TIMEOUT_SECONDS) timeout = NEAR_LIMIT_TIMEOUT_SECONDS;
        for (fbd_client *client = LIST_FIRST(&clients->list); client; client = LIST_NEXT(client, link)) {
            pthread_mutex_lock(&client->mutex);
            if (now - client->credit_time > check_interval_seconds / 2) check_client(clients, client, now, timeout);
            pthread_mutex_unlock(&client->mutex);
        }
        fbd_wait_until(&clients->stop_requested, &clients->mutex, fbd_get_monotonic_time() + check_interval_seconds);
    }
    pthread_mutex_unlock(&clients->mutex);
    return NULL;
}

bool fbd_clients_create(fbd_jobs *jobs, double timeout, size_t limit, fbd_clients **out, fbd_problem *problem) {
    fbd_clients *clients = malloc(sizeof *clients);
    if (!clients) return fbd_fail_memory(problem);
    *clients = (fbd_clients){.jobs = jobs, .timeout = timeout, .stats.limit = limit};
    pthread_mutex_init(&clients->mutex, NULL);
    pthread_cond_init(&clients->stop_requested, NULL);
    int error = pthread_create(&clients->thread, NULL, run_monitor, clients);
    if (error) {
        free(clients);
        errno = error;
        return fbd_fail_errno(problem, "start a thread");
    }
    *out = clients;
    return true;
}

void fbd_clients_destroy(fbd_clients *clients) {
    if (!clients) return;
    pthread_mutex_lock(&clients->mutex);
    clients->stopping = true;
    pthread_cond_signal(&clients->stop_requested);
    pthread_mutex_unlock(&clients->mutex);
    pthread_join(clients->thread, NULL);
    free(clients);
}

static fbd_client *add_client(fbd_clients *clients, struct MHD_Connection *connection) {
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    fbd_client *client = malloc(sizeof *client);
    if (!client) {
        shutdown(fd, SHUT_RDWR);
        return NULL;
    }
    *client = (fbd_client){.fd = fd, .credit_time = fbd_get_monotonic_time()};
    pthread_mutex_init(&client->mutex, NULL);
    const struct sockaddr *peer = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    const void *address = &((const struct sockaddr_in *)peer)->sin_addr;
    if (peer->sa_family == AF_INET6) address = &((const struct sockaddr_in6 *)peer)->sin6_addr;
    inet_ntop(peer->sa_family, address, client->address, sizeof client->address);
    pthread_mutex_lock(&clients->mutex);
    LIST_INSERT_HEAD(&clients->list, client, link);
    clients->stats.open++;
    pthread_mutex_unlock(&clients->mutex);
    return client;
}

/* libmicrohttpd closes the socket only after this call, so a listed descriptor is never reused. */
static void remove_client(fbd_clients *clients, fbd_client *client) {
    pthread_mutex_lock(&clients->mutex);
    LIST_REMOVE(client, link);
    clients->stats.open--;
    pthread_mutex_unlock(&clients->mutex);
    pthread_mutex_destroy(&client->mutex);
    free(client);
}

void fbd_clients_on_connection(void *clients, struct MHD_Connection *connection, void **context,
                               enum MHD_ConnectionNotificationCode code) {
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *context = add_client(clients, connection);
    else if (*context)
        remove_client(clients, *context);
}

void *fbd_clients_on_url(void *unused, const char *url, struct MHD_Connection *connection) {
    (void)unused;
    fbd_client *client = fbd_get_client(connection);
    if (!client) return NULL;
    const char *nul = url ? strstr(url, "%00") : NULL;
    client->nul_in_url = nul;
    client->nul_in_path = nul && nul < url + strcspn(url, "?");
    return NULL;
}

fbd_client *fbd_get_client(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void fbd_client_set_phase(fbd_client *client, fbd_client_phase phase, fbd_waiter *waiter) {
    pthread_mutex_lock(&client->mutex);
    client->phase = phase;
    client->waiter = waiter;
    client->credit_time = fbd_get_monotonic_time();
    pthread_mutex_unlock(&client->mutex);
}

bool fbd_client_is_disconnected(const fbd_client *client) {
    struct tcp_info tcp = {0};
    return getsockopt(client->fd, IPPROTO_TCP, TCP_INFO, &tcp, &(socklen_t){sizeof tcp}) == 0 &&
           tcp.tcpi_state > STATE_ESTABLISHED;
}

fbd_client_stats fbd_clients_get_stats(fbd_clients *clients) {
    pthread_mutex_lock(&clients->mutex);
    fbd_client_stats stats = clients->stats;
    pthread_mutex_unlock(&clients->mutex);
    return stats;
}
