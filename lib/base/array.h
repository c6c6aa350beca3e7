#ifndef FB_BASE_ARRAY_H
#define FB_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define FB_COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define FB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FB_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort. */
#define FB_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A growable array. Zero-initialise it, and free(array.items) at the end. */
#define FB_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Ensures a capacity of `needed` items. False when memory runs out; the array is then unchanged. */
#define FB_RESERVE(array, needed)                                                                                      \
    ((needed) <= (array)->capacity ||                                                                                  \
     fb_array_grow(&(array)->items, &(array)->capacity, (needed), sizeof *(array)->items))

/* Appends a value. False when memory runs out. */
#define FB_PUSH(array, ...)                                                                                            \
    (FB_RESERVE((array), (array)->count + 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

bool fb_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

/* calloc whose NULL always means that memory ran out, also for a count of 0. */
void *fb_allocate(size_t count, size_t item_size);

#endif
