/* The YAML dialects that are recognised by their keys: Unity's string tables and Rails's locale files. */
#ifndef FB_TRANSLATIONS_YAML_DIALECTS_H
#define FB_TRANSLATIONS_YAML_DIALECTS_H

#include "translations/reader.h"

/* Rewrites the entries of a parsed file, whose keys are paths, and sets its language. */
void fb_apply_yaml_dialect(fb_parser_context *context);

#endif
