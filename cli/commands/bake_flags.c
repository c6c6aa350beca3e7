#include "bake_flags.h"

#include "io/log.h"
#include "options.h"

#include <stdlib.h>

enum { PREVIEW_OPTION_COUNT = 4 };

/* The first PREVIEW_OPTION_COUNT options are only for preview. */
static const struct option options[] = {
    {"text", required_argument, NULL, 'X'},      {"string", required_argument, NULL, 'S'},
    {"width", required_argument, NULL, 'W'},     {"only", required_argument, NULL, 'O'},
    {"params", required_argument, NULL, 'p'},    {"out", required_argument, NULL, 'o'},
    {"type", required_argument, NULL, 't'},      {"size", required_argument, NULL, 's'},
    {"target", required_argument, NULL, 'g'},    {"charset", required_argument, NULL, 'C'},
    {"text-file", required_argument, NULL, 'x'}, {"fallback", required_argument, NULL, 'f'},
    {"lock", required_argument, NULL, 'l'},      {"threads", required_argument, NULL, 'j'},
    {"timings", no_argument, NULL, 'T'},         {"force", no_argument, NULL, 'F'},
    {"column", required_argument, NULL, 'c'},    {"width-column", required_argument, NULL, 'w'},
    {"encoding", required_argument, NULL, 'e'},  {"shape", no_argument, NULL, 'h'},
    {"no-shape", no_argument, NULL, 'H'},        {0},
};

static int read_text_option(int option, fb_bake_flags *flags) {
    const char *name = option == 'c'   ? "--column"
                       : option == 'w' ? "--width-column"
                       : option == 'e' ? "--encoding"
                       : option == 'h' ? "--shape"
                                       : "--no-shape";
    if (flags->text_count == 0) return fb_cli_usage_error("%s belongs after the --text-file that it is for", name);
    fb_text_file *file = &flags->texts[flags->text_count - 1];
    if (option == 'h' || option == 'H') {
        file->shape = option == 'h' ? "true" : "false";
        return 0;
    }
    const char **value = option == 'c' ? &file->column : option == 'w' ? &file->width_column : &file->encoding;
    if (*value) return fb_cli_usage_error("each --text-file takes one %s, after it; name a file again for more", name);
    *value = optarg;
    return 0;
}

static int read_option(int option, const char *argument, fb_bake_flags *flags) {
    switch (option) {
    case 'X': flags->text = optarg; break;
    case 'S': flags->string = optarg; break;
    case 'W': flags->width = optarg; break;
    case 'O': flags->only = optarg; break;
    case 'p': flags->params.items[flags->params.count++] = optarg; break;
    case 'o': flags->out = optarg; break;
    case 't': flags->type = optarg; break;
    case 's': flags->size = optarg; break;
    case 'g': flags->target = optarg; break;
    case 'C':
        if (flags->charset) return fb_cli_usage_error("--charset is given twice; list the presets with commas");
        flags->charset = optarg;
        break;
    case 'x':
        flags->texts[flags->text_count++] =
            (fb_text_file){.path = optarg, .how_to_shape = "put --shape after its --text-file"};
        break;
    case 'c':
    case 'w':
    case 'h':
    case 'H':
    case 'e': return read_text_option(option, flags);
    case 'f': flags->fallbacks.items[flags->fallbacks.count++] = optarg; break;
    case 'l':
        if (flags->lock) return fb_cli_usage_error("a bake takes one --lock");
        flags->lock = optarg;
        break;
    case 'F': flags->force = true; break;
    case 'T': flags->timings = true; break;
    case 'j': return fb_parse_thread_count(optarg, &flags->threads);
    default: return fb_reject_option(option, argument);
    }
    return 0;
}

static int read_flags(int argc, char **argv, bool is_preview, fb_bake_flags *flags) {
    const struct option *accepted_options = is_preview ? options : options + PREVIEW_OPTION_COUNT;
    const char *argument = NULL;
    for (int option; (option = fb_read_next_option(argc, argv, accepted_options, &argument)) != -1;) {
        int status = read_option(option, argument, flags);
        if (status != 0) return status;
    }
    if (flags->only && (flags->params.count + flags->fallbacks.count + flags->text_count > 0 || flags->type ||
                        flags->charset || flags->target || flags->lock || argc - optind > 1))
        return fb_cli_usage_error("--only takes one project file, which supplies the fonts, texts and parameters");
    if (argc - optind > 1 && (flags->text_count > 0 || flags->fallbacks.count > 0))
        return fb_cli_usage_error("%s takes one font file; give --text-file or --fallback before each other file",
                                  argv[0]);
    if (argc - optind > 1 || (argc == optind && flags->params.count == 0 && !flags->only))
        return fb_cli_usage_error("%s takes one font file", argv[0]);
    if (flags->out && !flags->out[0]) return fb_cli_usage_error("--out needs a %s", is_preview ? "file" : "directory");
    flags->font = argv[optind];
    return 0;
}

int fb_run_with_bake_flags(int argc, char **argv, bool is_preview, int (*run)(const fb_bake_flags *flags)) {
    size_t capacity = (size_t)argc;
    const char **items = calloc(2 * capacity, sizeof *items);
    fb_text_file *texts = calloc(capacity, sizeof *texts);
    int status = FB_EXIT_FAILED;
    if (items && texts) {
        fb_bake_flags flags = {.params = {items, 0}, .fallbacks = {items + capacity, 0}, .texts = texts};
        status = read_flags(argc, argv, is_preview, &flags);
        if (status == 0) status = run(&flags);
    } else {
        fb_cli_error("out of memory");
    }
    free(texts);
    free(items);
    return status;
}
