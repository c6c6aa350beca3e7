/* fontbake schema */
#include "commands.h"
#include "io/diagnostics.h"
#include "io/files.h"
#include "project/project.h"

#include <stdlib.h>
#include <string.h>

static bool print_params_schema(void) {
    char *schema = NULL;
    fb_error err;
    bool ok = fb_cli_check(fb_params_schema(&schema, &err), &err) && fb_output_print(schema);
    fb_free(schema);
    return ok;
}

static bool print_project_schema(void) {
    json_t *schema = fb_create_project_schema();
    if (!schema) return false;
    char *text = json_dumps(schema, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    bool ok = text ? fb_output_print(text) && fb_output_print("\n") : fb_cli_error("out of memory");
    free(text);
    json_decref(schema);
    return ok;
}

static int run_schema_command(int argc, char **argv) {
    bool is_project = argc == 2 && strcmp(argv[1], "project") == 0;
    if (argc > 1 && !is_project) return fb_cli_usage_error("schema takes \"project\" or nothing");
    return (is_project ? print_project_schema() : print_params_schema()) ? 0 : FB_EXIT_FAILED;
}

static const char help[] = "usage: fontbake schema [project]\n"
                           "\n"
                           "Prints the JSON Schema of the parameters or, with \"project\", of the project file.\n";

const fb_command fb_schema_command = {"schema", run_schema_command, "print a JSON Schema for editors", help};
