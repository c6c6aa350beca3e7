/* Building the selected atlases of a project. */
#ifndef FB_CLI_BUILD_RUN_H
#define FB_CLI_BUILD_RUN_H

#include "task.h"

/* Runs every task, even after a failure. Returns true if none failed and, with build->check, none would change. */
bool fb_build_run(fb_build *build, unsigned threads);

#endif
