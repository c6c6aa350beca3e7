/* The rules for names that the database and the bucket share. */
#include "store/names.h"

#include <string.h>

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

bool fbd_name_is_valid(const char *text) {
    size_t length = strspn(text, LETTERS_AND_DIGITS "-_.");
    return strspn(text, LETTERS_AND_DIGITS) > 0 && length <= FBD_MAX_NAME_LENGTH && !text[length];
}

bool fbd_fail_unknown_name(fbd_problem *problem, const char *name) {
    return fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "no atlas has the name \"%s\"; /v1/names lists them",
                    name);
}

bool fbd_fail_named_atlas(fbd_problem *problem, const char *name, const char *key) {
    return fbd_fail(problem, FBD_CONFLICT, "named", "",
                    "the name \"%s\" protects atlas %s and its fonts from deletion; first move or delete /v1/names/%s",
                    name, key, name);
}

bool fbd_check_name_change(fbd_name_change *change, const char *current_key, fbd_problem *problem) {
    change->created = !*current_key;
    if (!*current_key && !*change->name.key) return fbd_fail_unknown_name(problem, change->name.text);
    return change->check(change->user, current_key, problem);
}
