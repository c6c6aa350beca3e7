/* A request's text parts, read with their options. */
#ifndef FB_WORKER_TEXT_PARTS_H
#define FB_WORKER_TEXT_PARTS_H

#include "worker/task.h"

typedef struct fb_text_parts {
    fb_translation **items; /* One for each pair of a part and an options entry that applies to it. */
    size_t count, capacity;
} fb_text_parts;

/* From the inputs that protocol.h describes. *parts starts zeroed; release it also after a failure. */
bool fb_text_parts_read(const worker_task *task, fb_text_parts *parts, fb_error *err);
void fb_text_parts_release(fb_text_parts *parts);

#endif
