/* The parameters' JSON Schema. It is apart from params/ because it reads the table of writers, which a program that
 * only parses parameters must not have to link. */
#include "export/export.h"
#include "params/rules/rules.h"

static json_t *list_suffixes(void) {
    json_t *suffixes = json_object();
    for (const fb_exporter *exporter = fb_exporters; exporter < fb_exporters + fb_exporter_count; exporter++)
        if (!exporter->is_implied)
            suffixes = fb_json_put(suffixes, fb_exporter_get_name(exporter), json_string(exporter->suffix));
    return suffixes;
}

fb_code fb_params_schema(char **json, fb_error *err) {
    static const fb_param root = {.members = fb_param_table};
    json_t *schema = json_pack("{ss ss ss}", "$schema", "https://json-schema.org/draft/2020-12/schema", "title",
                               "fontbake parameters", "description",
                               "Lengths are pixels. The service also takes the names of choices in any letter case.");
    if (json_object_update_new(schema, fb_kind_object.schema(&root, &fb_params_defaults)) != 0) {
        json_decref(schema);
        schema = NULL;
    }
    schema = fb_json_put(schema, "x-rules", fb_rules_to_json());
    schema = fb_json_put(schema, "x-defaults", fb_target_defaults_to_json());
    schema = fb_json_put(schema, "x-suffixes", list_suffixes());
    return fb_json_finish(schema, JSON_INDENT(2), json, err);
}
