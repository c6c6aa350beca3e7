/* The tokens of --tokens. Only their hashes are kept, and no message quotes the file. All functions are thread-safe. */
#ifndef FBD_HTTP_SERVICE_TOKENS_H
#define FBD_HTTP_SERVICE_TOKENS_H

#include "common/problem.h"

/* The access that a route requires or a token grants. Each level includes the previous one. */
typedef enum fbd_access_level { FBD_ACCESS_PUBLIC, FBD_ACCESS_READ, FBD_ACCESS_WRITE } fbd_access_level;

typedef struct fbd_tokens fbd_tokens;

/* Borrows path. */
bool fbd_tokens_open(const char *path, fbd_tokens **out, fbd_problem *problem);
/* Accepts NULL. */
void fbd_tokens_close(fbd_tokens *tokens);
/* Reloads the file and logs the result. Keeps the old tokens if the file is invalid. Accepts NULL. */
void fbd_tokens_reload(fbd_tokens *tokens);

/* Returns FBD_ACCESS_PUBLIC for an unknown token. Its running time depends only on the number of known tokens. */
fbd_access_level fbd_tokens_get_access_level(fbd_tokens *tokens, const char *token, size_t length);

#endif
