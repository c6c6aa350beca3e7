#include "export/text/module.h"

#include "export/export.h"

/* mk/build.mk converts the files of runtime/ to these lists of bytes. */
static const uint8_t lua_runtime[] = {
#include <text.lua.inc>
};
static const uint8_t javascript_runtime[] = {
#include <text.mjs.inc>
};

typedef struct syntax {
    const char *array_start, *array_end, *key_end, *byte_escape;
} syntax;

/* Keys are computed, as ["key"], so that "__proto__" is an ordinary one in JavaScript. */
static const syntax lua = {"{", "}", "]=", "\\%03u"}, javascript = {"[", "]", "]:", "\\x%02x"};

/* "<" is escaped so that the module can stand inside an HTML script element. */
static void write_string(const syntax *language, const char *text, fb_buffer *out) {
    fb_buffer_append_text(out, "\"");
    while (*text) {
        size_t size = 0;
        while ((uint8_t)text[size] >= ' ' && text[size] != '"' && text[size] != '\\' && text[size] != '<') size++;
        fb_buffer_append(out, text, size);
        text += size;
        if (*text) fb_buffer_format(out, language->byte_escape, (unsigned)*text++);
    }
    fb_buffer_append_text(out, "\"");
}

/* NOLINTNEXTLINE(misc-no-recursion): the data's depth is fixed. */
static void write_value(const syntax *language, json_t *value, fb_buffer *out) {
    const char *key = NULL;
    json_t *item = NULL;
    size_t index = 0;
    if (json_is_object(value)) {
        fb_buffer_append_text(out, "{\n");
        json_object_foreach(value, key, item) {
            fb_buffer_append_text(out, "[");
            write_string(language, key, out);
            fb_buffer_append_text(out, language->key_end);
            write_value(language, item, out);
            fb_buffer_append_text(out, ",\n");
        }
        fb_buffer_append_text(out, "}");
    } else if (json_is_array(value)) {
        fb_buffer_append_text(out, language->array_start);
        json_array_foreach(value, index, item) {
            if (index > 0) fb_buffer_append_text(out, ",");
            write_value(language, item, out);
        }
        fb_buffer_append_text(out, language->array_end);
    } else if (json_is_string(value)) {
        write_string(language, json_string_value(value), out);
    } else if (json_is_boolean(value)) {
        fb_buffer_append_text(out, json_is_true(value) ? "true" : "false");
    } else {
        fb_buffer_append_number(out, json_number_value(value));
    }
}

static void write_data(const syntax *language, const fb_baked_font *font, fb_buffer *out) {
    json_t *data = fb_build_text_module_data(font);
    if (data)
        write_value(language, data, out);
    else
        out->failed = true;
    json_decref(data);
}

void fb_write_text_lua(const fb_baked_font *font, fb_buffer *out) {
    fb_buffer_append(out, lua_runtime, sizeof lua_runtime);
    fb_buffer_append_text(out, "\nreturn create_module(");
    write_data(&lua, font, out);
    fb_buffer_append_text(out, ")\n");
}

void fb_write_text_mjs(const fb_baked_font *font, fb_buffer *out) {
    fb_buffer_append(out, javascript_runtime, sizeof javascript_runtime);
    fb_buffer_append_text(out, "\nexport default createModule(");
    write_data(&javascript, font, out);
    fb_buffer_append_text(out, ");\n");
}
