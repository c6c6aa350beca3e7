/* Bounds the memory that parsing a client's JSON takes. A tree can be 80 times the size of its text. */
#ifndef FBD_HTTP_REQUEST_JSON_LIMIT_H
#define FBD_HTTP_REQUEST_JSON_LIMIT_H

#include "common/spool.h"

/* Finishes the spool, and fails with FBD_TOO_LARGE if its text has too many values for its size. Call it before the
 * daemon parses the text. It allocates nothing and does not validate the syntax. */
bool fbd_check_json_tree_size(fbd_spool *json, fbd_problem *problem);

#endif
