/* fontbaked: starts the service's components in order, waits for a signal, and stops them in reverse order. */
#include "common/clock.h"
#include "http/access.h"
#include "http/http.h"
#include "jobs/names.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Call it before any thread starts, because threads inherit the signal mask. */
static void prepare_process(sigset_t *signals) {
    sigemptyset(signals);
    sigaddset(signals, SIGINT);
    sigaddset(signals, SIGTERM);
    sigaddset(signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* The parent may have left it ignored, which would discard the workers' exit statuses. */

    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static bool open_stores(fbd_service *service, fbd_problem *problem) {
    const fbd_config *config = service->config;
    fbd_spool_set_directory(config->data);
    return fbd_store_open(config->data, config->cache_size, config->history_size, &service->store, problem) &&
           fbd_launcher_create(config, service->store, &service->launcher, problem) &&
           fbd_cluster_join(config, service->store, service->launcher, &service->cluster, problem);
}

static void close_stores(fbd_service *service) {
    fbd_cluster_leave(service->cluster);
    fbd_launcher_destroy(service->launcher);
    fbd_store_close(service->store);
    fbd_log_flush();
}

static bool import_to_bucket(fbd_config config, fbd_problem *problem) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" FBD_DATABASE_NAME, config.data);
    if (access(path, F_OK) != 0)
        return fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "there is no database at %s", path);
    if (!fbd_log_start()) return fbd_fail_errno(problem, "start the log");
    /* The daemon may run with limits above the defaults, so the import must not evict or purge anything. */
    config.cache_size = config.history_size = INT64_MAX / 2;
    fbd_service service = {.config = &config};
    bool ok = open_stores(&service, problem) && fbd_cluster_import(service.cluster, stdout, problem) &&
              fbd_names_import(service.store, service.cluster, stdout, problem);
    close_stores(&service);
    return ok;
}

static bool run_server(const fbd_config *config, fbd_problem *problem) {
    sigset_t signals;
    prepare_process(&signals);
    if (!fbd_log_start()) return fbd_fail_errno(problem, "start the log");
    fbd_service service = {.config = config, .started_at = fbd_get_monotonic_time()};
    fbd_listener listener = {.fd = -1};
    fbd_http *http = NULL;
    bool ok = fbd_access_init(&service, problem) && fbd_open_listener(config, &listener, problem) &&
              open_stores(&service, problem) &&
              fbd_jobs_create(config, service.store, service.launcher, service.cluster, &service.jobs, problem) &&
              fbd_http_start(&service, &listener, &http, problem);
    if (ok) {
        printf("fontbaked %s listening on %s\n", FB_VERSION, listener.url);
        fflush(stdout);
        int received;
        while (sigwait(&signals, &received) == 0 && received == SIGHUP) fbd_tokens_reload(service.tokens);
    }
    fbd_http_stop(http);
    fbd_jobs_destroy(service.jobs);
    close_stores(&service);
    fbd_tokens_close(service.tokens);
    if (listener.fd >= 0) close(listener.fd);
    return ok;
}

static bool run_command(const fbd_config *config, fbd_problem *problem) {
    if (config->backup) return fbd_store_back_up(config->data, config->backup, problem);
    if (config->repair) return fbd_store_repair(config->data, stdout, problem);
    return config->s3_import ? import_to_bucket(*config, problem) : run_server(config, problem);
}

int main(int argc, char **argv) {
    fbd_config config;
    fbd_problem problem = {0};
    if (!fbd_config_read(argc, argv, &config, &problem)) {
        fprintf(stderr, "fontbaked: error: %s\n", problem.detail);
        return 2;
    }
    if (config.help) {
        fbd_config_print_help(stdout);
    } else if (config.version) {
        puts("fontbaked " FB_VERSION);
    } else if (!run_command(&config, &problem)) {
        fprintf(stderr, "fontbaked: error: %s\n", problem.detail);
        return 1;
    }
    return 0;
}
