/* The import settings of a distance field's page in Godot 4. Without them the editor imports a texture, whose Fix Alpha
 * Border changes the distances. The editor reimports a file that has no uid, and adds the remaining keys itself. */
#include "export/export.h"

fb_code fb_encode_godot_import(const fb_page_part *part, fb_buffer *out, fb_error *err) {
    fb_buffer_append_text(out, "[remap]\n\nimporter=\"image\"\ntype=\"Image\"\n");
    return FB_OK;
}
