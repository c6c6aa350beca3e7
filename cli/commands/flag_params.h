/* The parameters that a command line gives. */
#ifndef FB_CLI_COMMANDS_FLAG_PARAMS_H
#define FB_CLI_COMMANDS_FLAG_PARAMS_H

#include "bake_flags.h"
#include "io/file_cache.h"

/* Merges each --params over those before it, and then --type, --size, --charset and --target. The files that they name
 * by path are read into the cache. */
fb_code fb_parse_flag_params(const fb_bake_flags *flags, const fb_texts *texts, fb_file_cache *cache,
                             fb_params **params, fb_error *err);

#endif
