/* The names of atlases, in this node's database. The conventions of store.h apply. */
#ifndef FBD_STORE_NAMES_H
#define FBD_STORE_NAMES_H

#include "store/store.h"

enum { FBD_MAX_NAME_LENGTH = 100 };

typedef struct fbd_name {
    char text[FBD_MAX_NAME_LENGTH + 1];
    char key[FB_HASH_SIZE]; /* Empty if the name does not exist. */
    int64_t updated_at;     /* Unix seconds. */
} fbd_name;

/* Valid names need no escaping in a URL, in JSON or in XML. */
bool fbd_name_is_valid(const char *text);

/* Assigns a name to a key, or deletes it if the key is empty. The check and the change are atomic. */
typedef struct fbd_name_change {
    fbd_name name;
    /* Returns false to reject the change. key is the name's current key, or empty. It may be called more than once. */
    bool (*check)(void *user, const char *key, fbd_problem *problem);
    void *user;
    bool created; /* Out. */
} fbd_name_change;

/* Runs the check, and sets created. Deleting a missing name fails with FBD_NOT_FOUND. */
bool fbd_check_name_change(fbd_name_change *change, const char *current_key, fbd_problem *problem);

/* One page of names, in byte order. */
typedef struct fbd_name_page {
    const char *after; /* Empty for the first page. */
    size_t limit, count;
    fbd_name *items; /* The caller's array, of capacity limit. */
    bool more;
} fbd_name_page;

/* Each returns false. */
bool fbd_fail_unknown_name(fbd_problem *problem, const char *name);
bool fbd_fail_named_atlas(fbd_problem *problem, const char *name, const char *key);

/* Takes name->text, and fills the rest. */
bool fbd_store_find_name(fbd_store *store, fbd_name *name, fbd_problem *problem);
/* Fails with FBD_GONE if the atlas is evicted. */
bool fbd_store_change_name(fbd_store *store, fbd_name_change *change, fbd_problem *problem);
bool fbd_store_list_names(fbd_store *store, fbd_name_page *page, fbd_problem *problem);
/* Fails with FBD_CONFLICT if that is the key of a named atlas, or the id of a font that one uses. */
bool fbd_store_check_unnamed(fbd_store *store, const char *hash, fbd_problem *problem);

/* Caches a name of the shared bucket, for searches. A local name, which predates the bucket and protects its atlas on
 * this node, is overwritten only if replace is true. */
void fbd_store_cache_shared_name(fbd_store *store, const fbd_name *name, bool replace);

/* Writes a stored atlas in the format of the worker's reply, and finishes the spool. */
bool fbd_store_serialize_atlas(fbd_store *store, const char *key, const char *fingerprint, fbd_spool *reply,
                               fbd_problem *problem);

#endif
