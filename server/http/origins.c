#include "http/origins.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

/* [SCHEME://]NAME[:PORT], as slices of a longer string. */
typedef struct url_parts {
    const char *name, *rest;
    size_t scheme_length, name_length; /* The first is 0 without a scheme; the second leaves out a final dot. */
    long port;                         /* 0 if there is none, or it is the scheme's default. */
} url_parts;

static url_parts parse_url(const char *text) {
    url_parts parsed = {.name = text};
    size_t length = strcspn(text, ":/");
    if (strncmp(text + length, "://", 3) == 0) parsed = (url_parts){.name = text + length + 3, .scheme_length = length};
    const char *bracket = *parsed.name == '[' ? strchr(parsed.name, ']') : NULL;
    parsed.rest = bracket ? bracket + 1 : parsed.name + strcspn(parsed.name, ":/?#@*");
    parsed.name_length = (size_t)(parsed.rest - parsed.name);
    if (parsed.name_length > 0 && parsed.rest[-1] == '.') parsed.name_length--;
    if (*parsed.rest == ':') {
        char *end;
        parsed.port = strtol(parsed.rest + 1, &end, 10);
        parsed.rest = end;
    }
    if ((parsed.port == 80 && strncasecmp(text, "http://", 7) == 0) ||
        (parsed.port == 443 && strncasecmp(text, "https://", 8) == 0))
        parsed.port = 0;
    return parsed;
}

static bool has_same_host(url_parts a, url_parts b) {
    return a.name_length == b.name_length && strncasecmp(a.name, b.name, a.name_length) == 0;
}

static bool is_wildcard(const char *text) { return strcmp(text, "*") == 0; }

bool fbd_origins_check_config(const fbd_config *config, fbd_problem *problem) {
    for (size_t i = 0; i < config->origins.count; i++) {
        const char *text = config->origins.items[i];
        url_parts origin = parse_url(text);
        bool is_valid = origin.scheme_length && origin.name_length && (!*origin.rest || strcmp(origin.rest, "/") == 0);
        if (!is_valid && !is_wildcard(text))
            return fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                            "--allow-origin: expected a scheme, a host and no path, such as https://game.example or "
                            "http://localhost:5173, or * alone; got \"%s\"",
                            text);
    }
    for (size_t i = 0; i < config->hosts.count; i++) {
        const char *text = config->hosts.items[i];
        url_parts host = parse_url(text);
        if ((host.scheme_length || !host.name_length || *host.rest) && !is_wildcard(text))
            return fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                            "--allow-host: expected a name such as fonts.example, or * alone; got \"%s\"", text);
    }
    return true;
}

/* An IP address cannot be the target of DNS rebinding. But 0.0.0.0 also reaches a loopback socket, and browsers send no
 * Sec-Fetch-Site to it, so a loopback socket accepts only loopback addresses. */
static bool is_local_host(url_parts host, bool loopback_only) {
    char name[INET6_ADDRSTRLEN] = "";
    size_t bracket = host.name_length > 2 && *host.name == '[';
    if (host.name_length >= sizeof name) return false;
    memcpy(name, host.name + bracket, host.name_length - 2 * bracket);
    struct in6_addr v6;
    if (bracket) return inet_pton(AF_INET6, name, &v6) == 1 && (!loopback_only || IN6_IS_ADDR_LOOPBACK(&v6));
    uint8_t v4[4];
    if (inet_pton(AF_INET, name, v4) == 1) return !loopback_only || v4[0] == IN_LOOPBACKNET;
    return strcasecmp(name, "localhost") == 0;
}

bool fbd_check_host(fbd_request *request) {
    if (!request->headers.host) return true; /* Browsers always send one. */
    url_parts host = parse_url(request->headers.host);
    if (!*host.rest && is_local_host(host, request->service->on_loopback)) return true;
    const fbd_string_list *allowed = &request->service->config->hosts;
    for (size_t i = 0; i < allowed->count; i++)
        if (is_wildcard(allowed->items[i]) || (!*host.rest && has_same_host(host, parse_url(allowed->items[i]))))
            return true;
    return fbd_fail(&request->problem, FBD_FORBIDDEN, "foreign_host", "",
                    "the service does not answer to the name \"%.*s\"; start it with --allow-host for that name, or "
                    "with --tokens",
                    (int)(host.name_length < 255 ? host.name_length : 255), host.name);
}

/* url is an origin, or a URL within one. */
static bool is_allowed_origin(const fbd_string_list *allowed, const char *url) {
    url_parts page = parse_url(url);
    bool is_valid = !*page.rest || *page.rest == '/';
    for (size_t i = 0; i < allowed->count; i++) {
        url_parts origin = parse_url(allowed->items[i]);
        if (is_wildcard(allowed->items[i]) ||
            (is_valid && strncasecmp(url, allowed->items[i], origin.scheme_length + 3) == 0 &&
             has_same_host(page, origin) && page.port == origin.port))
            return true;
    }
    return false;
}

/* The scheme is not compared, because the daemon does not know it behind a proxy that terminates TLS. */
static bool is_same_origin(const fbd_headers *headers) {
    url_parts origin = parse_url(headers->origin), host = parse_url(headers->host ? headers->host : "");
    long default_port = strncasecmp(headers->origin, "https:", 6) == 0 ? 443 : 80;
    return origin.scheme_length && !*origin.rest && host.name_length && has_same_host(origin, host) &&
           origin.port == (host.port == default_port ? 0 : host.port);
}

/* Images, frames and no-cors fetches send no Origin, but Sec-Fetch-Site marks them as cross-site. Sec-Fetch-User marks
 * a link that the user followed. */
static bool is_cross_site_embed(const fbd_headers *headers) {
    return headers->fetch_site && strcmp(headers->fetch_site, "same-origin") != 0 &&
           strcmp(headers->fetch_site, "none") != 0 && !headers->fetch_user;
}

bool fbd_check_origin(fbd_request *request, bool is_public) {
    const fbd_headers *headers = &request->headers;
    const fbd_string_list *allowed = &request->service->config->origins;
    if (!headers->origin)
        return is_public || !is_cross_site_embed(headers) ||
               is_allowed_origin(allowed, headers->referer ? headers->referer : "") ||
               fbd_fail(&request->problem, FBD_FORBIDDEN, "foreign_origin", "",
                        "a page of another site may not load this; start the service with --allow-origin for it");
    if (*headers->origin && !strchr(headers->origin, '\r') && is_allowed_origin(allowed, headers->origin))
        request->reply.allowed_origin = headers->origin;
    return request->reply.allowed_origin || is_same_origin(headers) ||
           fbd_fail(&request->problem, FBD_FORBIDDEN, "foreign_origin", "",
                    "pages from \"%.200s\" may not use the service; start it with --allow-origin for that origin",
                    headers->origin);
}

bool fbd_reply_preflight(fbd_request *request) {
    return fbd_reply_no_content(request) &&
           fbd_reply_add_header(request, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, DELETE") &&
           fbd_reply_add_header(request, "Access-Control-Allow-Headers",
                                "Authorization, Content-Type, If-Match, If-None-Match, *") &&
           fbd_reply_add_header(request, "Access-Control-Allow-Private-Network", "true") &&
           fbd_reply_add_header(request, "Access-Control-Max-Age", "600");
}

bool fbd_reply_add_cors_headers(fbd_request *request) {
    static const char exposed[] = "Location, ETag, Cache-Status, Retry-After, Content-Disposition, WWW-Authenticate, "
                                  "Allow, Fontbake-Pen, Fontbake-Missing, Fontbake-Text-Warnings";
    /* Also for a request without Origin, or a cache could serve that reply to a cross-origin page, which could not read
     * it. */
    if (request->service->config->origins.count && !fbd_reply_add_header(request, "Vary", "Origin")) return false;
    return !request->reply.allowed_origin ||
           (fbd_reply_add_header(request, "Access-Control-Allow-Origin", request->reply.allowed_origin) &&
            fbd_reply_add_header(request, "Access-Control-Expose-Headers", exposed));
}
