/* A project file (docs/guides/projects.md), and the atlases that it describes. */
#ifndef FB_CLI_PROJECT_PROJECT_H
#define FB_CLI_PROJECT_PROJECT_H

#include "source.h"

#define FB_DEFAULT_OUT "build/fonts/{style}/{language}"
#define FB_LOCK_DIRECTORY "fontbake.lock"

enum { FB_MAX_ATLASES = 4096 };

/* The objects that supply an atlas's parameters. Each overrides those before it. */
enum { FB_LAYER_DEFAULTS, FB_LAYER_STYLE, FB_LAYER_LANGUAGE, FB_LAYER_OVERRIDE, FB_LAYER_COUNT };

typedef struct fb_layer {
    json_t *object; /* Borrowed from the source, or NULL. */
    char pointer[FB_POINTER_SIZE];
} fb_layer;

/* One style in one language. */
typedef struct fb_plan {
    const char *style, *language; /* Borrowed from the source. The language may be empty. */
    fb_layer layers[FB_LAYER_COUNT];
    json_t *params; /* The layers merged. Inputs are still named by their paths. */
    char *label;    /* style/language, or the style alone. */
    char *directory, *name, *lock_path;
} fb_plan;

typedef struct fb_project {
    fb_source source;
    const char *source_language; /* The key of the language that the others are translated from, or NULL. */
    fb_plan *plans;              /* By style and then language, in the file's order. */
    size_t count;
} fb_project;

/* Reads only the project file. Release the project even if this fails. */
bool fb_project_read(const char *path, fb_project *project);
void fb_project_release(fb_project *project);

/* Returns the last layer that has the parameter, or else the defaults. */
const fb_layer *fb_plan_find_layer(const fb_plan *plan, const char *key);

/* Expands {style} and {language}. Release the result, which is NULL if memory runs out, with free. */
char *fb_plan_expand(const char *pattern, const fb_plan *plan);

/* Reports every error in the file's structure. The library validates the parameter values.
 * A list of languages is replaced by the equivalent object. */
bool fb_project_validate(const fb_source *source);

/* Prints an error in a plan's parameters, at the layer that gave the value, and returns false. field is a JSON pointer
 * into them, or empty. */
bool fb_plan_error(const fb_source *source, const fb_plan *plan, const char *field, const char *message);

/* The project file's JSON Schema, or NULL. */
json_t *fb_create_project_schema(void);

#endif
