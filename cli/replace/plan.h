/* Planning the changes that replace an atlas. Writes nothing. */
#ifndef FB_CLI_REPLACE_PLAN_H
#define FB_CLI_REPLACE_PLAN_H

#include "manifest_index.h"
#include "replace.h"

typedef struct fb_change {
    const char *name;
    const fb_file *file; /* NULL if only the previous bake has the file. */
    fb_file_status status;
} fb_change;

typedef struct fb_replace_plan {
    fb_change *changes; /* The new files, then the previous bake's, then the manifest. */
    size_t count;
    fb_manifest_index previous; /* Holds the previous bake's names. */
} fb_replace_plan;

/* directory is open, or -1 if it is absent. Fails if a file would replace an input or, without replacement->force, a
 * file that the previous manifest does not list. Release the plan even if this fails. */
fb_code fb_replace_plan_create(const fb_replacement *replacement, int directory, fb_replace_plan *plan, fb_error *err);
void fb_replace_plan_release(fb_replace_plan *plan);

/* Whether a file of this name is written only if it is absent. Godot's editor rewrites a page's import settings, and
 * adds the uid by which scenes refer to the page. Unity's scenes refer to an asset by the GUID in its .meta. */
bool fb_is_written_once(const char *name);

/* What to do with a file that a bake wrote with baked_hash and that is no longer needed. FB_FILE_UNCHANGED, to leave it
 * unreported, if it is absent, not a regular file, or an input of this command. */
fb_file_status fb_classify_obsolete_file(const fb_replacement *replacement, int directory, const char *name,
                                         const char *baked_hash);

static inline bool fb_change_modifies_directory(const fb_change *change) {
    return change->status == FB_FILE_WRITTEN || change->status == FB_FILE_REMOVED;
}

#endif
