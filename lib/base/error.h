/* How the library reports a failure.
 *
 * A function that returns an fb_code takes an fb_error *err, which may be NULL. The code and the error are made
 * together, by fb_fail, and callers propagate both; a caller with more context may call fb_fail again. `make lint`
 * rejects a code that is returned without fb_fail. The code alone says whether a call failed: after FB_OK, *err may
 * hold anything.
 *
 * Code that has no message to give does not return an fb_code. If it can only run out of memory it says so with false,
 * NULL or an fb_buffer's `failed`; otherwise it has an enum of its own, which the compiler keeps apart from fb_code. */
#ifndef FB_BASE_ERROR_H
#define FB_BASE_ERROR_H

#include "fontbake_internal.h"

/* Fills *err, if not NULL. Never allocates. Control characters and broken UTF-8 in the text become '?'. */
void fb_error_set(fb_error *err, fb_code code, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* fb_error_set as an expression whose value is code. A macro, so that analysers see that value. */
#define fb_fail(err, code, ...) (fb_error_set((err), (code), __VA_ARGS__), (code))
#define fb_fail_memory(err) fb_fail((err), FB_NO_MEMORY, "", "out of memory")

#endif
