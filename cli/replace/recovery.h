/* Rolling back a replacement that SIGKILL interrupted between two renames. */
#ifndef FB_CLI_REPLACE_RECOVERY_H
#define FB_CLI_REPLACE_RECOVERY_H

#include "replace.h"

/* Restores the previous atlas from `backups`, with its manifest last, so a rollback that is interrupted can run again.
 * The arguments are open directories; `drafts` may be -1. Returns false, with errno set, if a rename fails. */
bool fb_roll_back_replacement(const fb_replacement *replacement, int directory, int staging, int backups);

#endif
