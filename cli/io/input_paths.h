/* Parameters that name their inputs by path, and baking from the files read for them. Any thread may call these. */
#ifndef FB_CLI_IO_INPUT_PATHS_H
#define FB_CLI_IO_INPUT_PATHS_H

#include "file_cache.h"

#include <jansson.h>

/* Replaces each path in an input position of the JSON with the file's id, and reads the file into the cache. directory
 * is as for fb_file_cache_read. The JSON may be partial parameters. Release *out with fb_free. */
fb_code fb_resolve_paths_in_text(const char *json, size_t size, const char *directory, fb_file_cache *cache, char **out,
                                 fb_error *err);
/* The same for an object, in place. */
fb_code fb_resolve_paths(json_t *params, const char *directory, fb_file_cache *cache, fb_error *err);

/* Lists the inputs of params that are in the cache. Release *inputs with free. */
fb_code fb_list_cached_inputs(const fb_params *params, fb_file_cache *cache, fb_input_data **inputs, size_t *count,
                              fb_error *err);

/* Bakes with the inputs in the cache. An error about an input other than the main font is prefixed with its path. */
fb_code fb_bake_cached(const fb_params *params, fb_file_cache *cache, const fb_runner *runner, fb_atlas **atlas,
                       fb_error *err);

#endif
