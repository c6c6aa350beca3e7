#include "fontbake.h"

const char *fb_version(void) { return FB_VERSION; }
