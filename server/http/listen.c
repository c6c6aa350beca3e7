#include "http/http.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

enum { HOST_SIZE = 64 };

static bool resolve_address(const char *address, struct addrinfo **found, fbd_problem *problem) {
    const char *colon = strrchr(address, ':');
    uint64_t port;
    if (colon && fbd_parse_count(colon + 1, UINT16_MAX, &port)) {
        int length = (int)(colon - address), bracket = length > 2 && address[0] == '[' && colon[-1] == ']';
        char host[HOST_SIZE];
        snprintf(host, sizeof host, "%.*s", length - 2 * bracket, address + bracket);
        struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV};
        if (getaddrinfo(strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host, colon + 1, &hints, found) == 0)
            return true;
    }
    return fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                    "--listen: expected an IP address and a port, such as 127.0.0.1:8080 or [::1]:8080, got \"%s\"",
                    address);
}

static bool is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET6) return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static bool set_listener_url(fbd_listener *listener) {
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    char host[HOST_SIZE], port[8];
    if (getsockname(listener->fd, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(listener->url, sizeof listener->url, bound.ss_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host,
             port);
    return true;
}

/* Accepted connections inherit these options. A dead peer is detected after a minute. */
static bool enable_keepalive(int fd) {
    return setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int)) == 0 &&
           setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){30}, sizeof(int)) == 0 &&
           setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){10}, sizeof(int)) == 0 &&
           setsockopt(fd, IPPROTO_TCP, TCP_KEEPCNT, &(int){3}, sizeof(int)) == 0;
}

static bool bind_socket(const struct addrinfo *found, const fbd_config *config, fbd_listener *listener,
                        fbd_problem *problem) {
    const char *address = config->listen;
    listener->on_loopback = is_loopback(found->ai_addr);
    if (!listener->on_loopback && !config->tokens && !config->no_auth)
        return fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                        "--listen: %s is not a loopback address, so give --tokens FILE, or --no-auth to let in anyone "
                        "who can reach it",
                        address);
    listener->fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* SO_REUSEADDR lets a restart take the port at once, but never lets two daemons share it. */
    if (listener->fd >= 0 && setsockopt(listener->fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        enable_keepalive(listener->fd) && bind(listener->fd, found->ai_addr, found->ai_addrlen) == 0 &&
        listen(listener->fd, SOMAXCONN) == 0 && set_listener_url(listener))
        return true;
    return fbd_fail(problem, FBD_INTERNAL, "internal", "", "cannot listen on %s: %s", address,
                    errno == EADDRINUSE ? "the port is taken; stop the program that has it, or choose another with "
                                          "--listen or FONTBAKE_LISTEN"
                                        : strerror(errno));
}

bool fbd_open_listener(const fbd_config *config, fbd_listener *listener, fbd_problem *problem) {
    struct addrinfo *found = NULL;
    if (!resolve_address(config->listen, &found, problem)) return false;
    bool ok = bind_socket(found, config, listener, problem);
    freeaddrinfo(found);
    return ok;
}
