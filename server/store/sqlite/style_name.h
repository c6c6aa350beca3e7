/* The display name of a face's style at a variation. */
#ifndef FBD_STORE_SQLITE_STYLE_NAME_H
#define FBD_STORE_SQLITE_STYLE_NAME_H

#include <jansson.h>

/* face is one of a font description's, and variation the parameter or NULL. Returns a new string: the name of the
 * instance at those coordinates, such as "Bold", or else the axes that differ from their defaults, as in "Weight 650".
 */
json_t *fbd_get_style_name(const json_t *face, json_t *variation);

#endif
