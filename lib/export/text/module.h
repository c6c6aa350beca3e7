/* NAME.text.lua and NAME.text.mjs: a runtime from runtime/, followed by the data of one atlas. */
#ifndef FB_EXPORT_TEXT_MODULE_H
#define FB_EXPORT_TEXT_MODULE_H

#include "atlas_data/atlas_data.h"
#include "base/json.h"

/* {id: text} of the preshaped strings, and the same followed by the messages. NULL when memory runs out. */
json_t *fb_collect_preshaped_texts(const fb_baked_font *font);
json_t *fb_collect_texts(const fb_baked_font *font);

/* The TextData of runtime/text.mjs. NULL when memory runs out. */
json_t *fb_build_text_module_data(const fb_baked_font *font);

#endif
