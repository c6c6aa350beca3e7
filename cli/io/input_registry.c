#include "input_registry.h"

#include "log.h"
#include "platform.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>

enum { KEY_SIZE = 2 * 16 + 2 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static json_t *roles; /* By "device:inode". */

static bool format_key(const char *path, char key[KEY_SIZE]) {
    fb_file_identity identity;
    if (!fb_platform_get_file_identity(path, &identity)) return false;
    snprintf(key, KEY_SIZE, "%" PRIx64 ":%" PRIx64, identity.device, identity.inode);
    return true;
}

bool fb_register_input(const char *path, fb_input_role role) {
    char key[KEY_SIZE];
    if (role == FB_ROLE_NONE) return true;
    if (!format_key(path, key)) return false;
    pthread_mutex_lock(&mutex);
    if (!roles) roles = json_object();
    bool ok = json_integer_value(json_object_get(roles, key)) >= role ||
              json_object_set_new_nocheck(roles, key, json_integer(role)) == 0;
    pthread_mutex_unlock(&mutex);
    if (!ok) errno = ENOMEM;
    return ok;
}

void fb_clear_input_registry(void) {
    pthread_mutex_lock(&mutex);
    json_object_clear(roles);
    pthread_mutex_unlock(&mutex);
}

fb_input_role fb_get_input_role(const char *path) {
    char key[KEY_SIZE];
    if (!format_key(path, key)) return FB_ROLE_NONE;
    pthread_mutex_lock(&mutex);
    fb_input_role role = (fb_input_role)json_integer_value(json_object_get(roles, key));
    pthread_mutex_unlock(&mutex);
    return role;
}

fb_code fb_check_not_input(const char *output_path, fb_error *err) {
    if (fb_get_input_role(output_path) == FB_ROLE_NONE) return FB_OK;
    return fb_cli_fail(err, FB_INVALID, "cannot replace %s: it is an input of this command; choose another output path",
                       output_path);
}
