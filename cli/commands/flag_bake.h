/* Running the bake that the flags of `bake` and `preview` describe. */
#ifndef FB_CLI_COMMANDS_FLAG_BAKE_H
#define FB_CLI_COMMANDS_FLAG_BAKE_H

#include "bake_flags.h"
#include "fontbake.h"

/* Shows the progress, and prints the warnings. Returns the exit status, and sets *atlas if that is 0. */
int fb_bake_from_flags(const fb_bake_flags *flags, fb_atlas **atlas);

#endif
