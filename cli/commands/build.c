/* fontbake build */
#include "build/run.h"
#include "commands.h"
#include "io/diagnostics.h"
#include "io/watch.h"
#include "options.h"
#include "remote/service.h"

#include <stdlib.h>

typedef struct build_flags {
    const char *path;
    const char *server; /* NULL to bake in this process. */
    const char **only;  /* Its capacity is argc. */
    size_t only_count;
    unsigned threads;
    bool check, repack, force, watch, fail_on_warning;
} build_flags;

static int read_flags(int argc, char **argv, build_flags *flags) {
    static const struct option options[] = {
        {"check", no_argument, NULL, 'c'},
        {"only", required_argument, NULL, 'o'},
        {"repack", no_argument, NULL, 'r'},
        {"server", required_argument, NULL, 's'},
        {"threads", required_argument, NULL, 'j'},
        {"force", no_argument, NULL, 'f'},
        {"watch", no_argument, NULL, 'w'},
        {"fail-on-warning", no_argument, NULL, 'W'},
        {0},
    };
    const char *argument = NULL;
    for (int option; (option = fb_read_next_option(argc, argv, options, &argument)) != -1;) {
        switch (option) {
        case 'c': flags->check = true; break;
        case 'f': flags->force = true; break;
        case 'w': flags->watch = true; break;
        case 'W': flags->fail_on_warning = true; break;
        case 'o': flags->only[flags->only_count++] = optarg; break;
        case 'r': flags->repack = true; break;
        case 's': flags->server = optarg; break;
        case 'j':
            if (fb_parse_thread_count(optarg, &flags->threads) != 0) return FB_EXIT_USAGE;
            break;
        default: return fb_reject_option(option, argument);
        }
    }
    if (argc - optind > 1) return fb_cli_usage_error("build takes one project file; put a pattern of --only in quotes");
    if (optind < argc) flags->path = argv[optind];
    return 0;
}

static bool open_backend(const build_flags *flags, fb_build_backend *backend) {
    fb_error err;
    return fb_cli_check(flags->server ? fb_open_remote_backend(flags->server, backend, &err)
                                      : fb_open_local_backend(backend, &err),
                        &err);
}

static bool build_project(const build_flags *flags) {
    fb_build build = {.check = flags->check, .repack = flags->repack, .force = flags->force};
    bool ok = fb_build_open(&build, flags->path, flags->only, flags->only_count) &&
              open_backend(flags, &build.backend) && fb_build_run(&build, flags->threads);
    fb_build_close(&build);
    size_t warning_count = fb_take_warning_count();
    if (!flags->fail_on_warning || warning_count == 0) return ok;
    return fb_cli_error("%zu warning%s, and --fail-on-warning is set", warning_count, warning_count == 1 ? "" : "s");
}

/* Returns only if memory runs out. */
static bool watch_project(build_flags flags) {
    for (; fb_watch_reset(); flags.repack = false) {
        build_project(&flags);
        fb_cli_notice("watching for changes; press Ctrl-C to stop");
        fb_wait_for_change();
        fb_clear_input_registry();
    }
    return fb_cli_error("out of memory");
}

static int run_build_command(int argc, char **argv) {
    build_flags flags = {.only = (const char **)calloc((size_t)argc, sizeof(char *))};
    if (!flags.only) {
        fb_cli_error("out of memory");
        return FB_EXIT_FAILED;
    }
    int status = read_flags(argc, argv, &flags);
    if (status == 0 && !(flags.watch ? watch_project(flags) : build_project(&flags))) status = FB_EXIT_FAILED;
    free((void *)flags.only);
    return status;
}

static const char help[] =
    "usage: fontbake build [FILE] [OPTION...]\n"
    "\n"
    "Bakes the out-of-date atlases of a project file (default: fontbake.json).\n"
    "\n"
    "Options:\n"
    "  --only GLOB          build the atlases whose style/language matches, such as '*/ja'; repeatable\n"
    "  --check              write nothing, and exit with 1 if anything would change\n"
    "  --watch              build again whenever the project file, a font, an image or a text changes\n"
    "  --fail-on-warning    exit with 1 if there is a warning; the files are still written\n"
    "  --force              also replace files that no earlier bake of the atlas wrote, but never an input\n"
    "  --repack             ignore the locks in fontbake.lock/, and pack every glyph again\n"
    "  --server URL         bake on the service, with the token in FONTBAKE_TOKEN\n"
    "  --threads N          default: every core\n";

const fb_command fb_build_command = {"build", run_build_command, "bake every style and language of a project file",
                                     help};
