/* XLIFF 1.2 and 2. A unit is one entry: the target of each of its segments, or the source where there is none. A
 * trans-unit of 1.2 is a unit of one segment. Inline codes are put back as the game's own string has them. */
#include "base/array.h"
#include "base/utf8.h"
#include "translations/xml/document.h"

#include <jansson.h>
#include <stdlib.h>

/* Those from CODE on hold text and inline codes. */
enum {
    GROUP = FB_XML_FIRST_OWN_ROLE,
    TRANS_UNIT,
    UNIT,
    SEGMENT,
    CODE_LIST,
    CODE,
    TEXT,
    INLINE,
    PAIRED_CODE,
    BARE_CODE
};
enum { MAX_CODE_GROWTH = 4, FREE_CODE_BYTES = 1 << 20 };

typedef struct segment {
    size_t order, start, size; /* start is an offset into the unit's pieces. */
} segment;

typedef struct xliff {
    fb_buffer key, source, target, segment_text, text;
    bool has_target;       /* A segment of the unit is translated. */
    fb_buffer unit_source; /* The sources of the unit's segments, joined. */
    size_t source_line, target_line, line, order;
    FB_ARRAY(segment) segments;
    json_t *codes; /* The unit's original data, by id. */
    fb_buffer code_id, code;
    FB_ARRAY(const char *) closing_codes; /* Of the open <pc> elements. They belong to `codes`. */
    fb_buffer bare_tag;                   /* Stands for the open BARE_CODE, if that turns out to hold no text. */
    size_t bare_start;                    /* The size of the text at that code's start. */
    size_t copied_bytes;                  /* Of codes, which one file can refer to any number of times. */
} xliff;

static int get_structure_role(int parent_role, const fb_xml_element *element) {
    if (parent_role == FB_XML_ROOT || parent_role == GROUP) {
        if (fb_xml_has_name(element, "file body group")) return GROUP;
        if (fb_xml_has_name(element, "trans-unit")) return TRANS_UNIT;
        if (fb_xml_has_name(element, "unit")) return UNIT;
    }
    if (parent_role == UNIT && fb_xml_has_name(element, "segment ignorable")) return SEGMENT;
    if (parent_role == UNIT && fb_xml_has_name(element, "originalData")) return CODE_LIST;
    if (parent_role == CODE_LIST && fb_xml_has_name(element, "data")) return CODE;
    if (fb_xml_has_name(element, "source target"))
        return parent_role == TRANS_UNIT || parent_role == SEGMENT ? TEXT : FB_XML_UNKNOWN;
    return FB_XML_HIDDEN; /* Notes, suggested translations, skeletons, and tools' extensions. */
}

static void start_unit(xliff *self, const fb_xml_element *element) {
    const char *name = fb_xml_get_attribute(element, element->role == UNIT ? "name" : "resname");
    self->has_target = false;
    self->key.size = self->unit_source.size = self->segment_text.size = self->segments.count = self->line = 0;
    fb_buffer_append_text(&self->key, *name ? name : fb_xml_get_attribute(element, "id"));
    json_decref(self->codes);
    self->codes = NULL;
}

static void start_text(xliff *self, fb_xml_element *element) {
    bool is_target = fb_xml_has_name(element, "target");
    element->text = is_target ? &self->target : &self->source;
    *(is_target ? &self->target_line : &self->source_line) = element->line;
    if (is_target) self->order = strtoul(fb_xml_get_attribute(element, "order"), NULL, 10);
}

/* <cp hex="1B"/> is a character that XML cannot hold. */
static fb_code append_codepoint(fb_parser_context *context, const fb_xml_element *element) {
    const char *hex = fb_xml_get_attribute(element, "hex");
    char *rest = NULL, bytes[5];
    unsigned long codepoint = strtoul(hex, &rest, 16);
    if (rest == hex || *rest || codepoint > FB_MAX_CODEPOINT || (codepoint >= 0xd800 && codepoint <= 0xdfff))
        return fb_parser_fail(context, FB_UNREADABLE, element->line, "<cp hex=\"%.20s\"> names no character", hex);
    fb_buffer_append(element->text, bytes, fb_utf8_encode((uint32_t)codepoint, bytes));
    return FB_OK;
}

static const char *get_inline_code(const xliff *self, const fb_xml_element *element, const char *attribute) {
    return json_string_value(json_object_get(self->codes, fb_xml_get_attribute(element, attribute)));
}

static fb_code append_code(fb_parser_context *context, xliff *self, const fb_xml_element *element, const char *code) {
    if (!code) return FB_OK;
    self->copied_bytes += strlen(code);
    if (self->copied_bytes > context->text.size * MAX_CODE_GROWTH + FREE_CODE_BYTES)
        return fb_parser_fail(context, FB_TOO_LARGE, element->line,
                              "the inline codes expand past the limit of %d times the file's size", MAX_CODE_GROWTH);
    fb_buffer_append_text(element->text, code);
    return FB_OK;
}

static void begin_tag(fb_buffer *out, const fb_xml_element *element) {
    fb_buffer_format(out, "<%s", element->name);
    const char *name = *fb_xml_get_attribute(element, "startRef") ? "startRef" : "id";
    fb_xml_append_attribute(out, name, fb_xml_get_attribute(element, name));
}

/* A shaped entry is what the game prints, so a code whose original the file lacks stays, as a tag with its id. */
static fb_code start_unknown_pair(fb_parser_context *context, xliff *self, fb_xml_element *element) {
    element->role = PAIRED_CODE;
    begin_tag(element->text, element);
    fb_buffer_append_text(element->text, ">");
    return FB_PUSH(&self->closing_codes, fb_xml_has_name(element, "g") ? "</g>" : "</pc>")
               ? FB_OK
               : fb_fail_memory(context->err);
}

static void start_bare_code(xliff *self, fb_xml_element *element) {
    element->role = BARE_CODE;
    self->bare_start = element->text->size;
    self->bare_tag.size = 0;
    begin_tag(&self->bare_tag, element);
    fb_buffer_append_text(&self->bare_tag, "/>");
}

static fb_code start_inline(fb_parser_context *context, xliff *self, fb_xml_element *element) {
    element->role = fb_xml_has_name(element, "pc") ? PAIRED_CODE : INLINE;
    if (fb_xml_has_name(element, "cp")) return append_codepoint(context, element);
    if (context->is_shaped && fb_xml_has_name(element, "g pc") && !get_inline_code(self, element, "dataRefStart"))
        return start_unknown_pair(context, self, element);
    if (context->is_shaped && fb_xml_has_name(element, "x bx ex ph bpt ept it sc ec")) start_bare_code(self, element);
    if (element->role == PAIRED_CODE) {
        if (!FB_PUSH(&self->closing_codes, get_inline_code(self, element, "dataRefEnd")))
            return fb_fail_memory(context->err);
        return append_code(context, self, element, get_inline_code(self, element, "dataRefStart"));
    }
    const char *code = get_inline_code(self, element, "dataRef");
    if (!code) code = fb_xml_get_attribute(element, fb_xml_has_name(element, "x bx ex") ? "equiv-text" : "equiv");
    return append_code(context, self, element, code);
}

static fb_code start_element(fb_parser_context *context, void *state, int parent_role, fb_xml_element *element) {
    xliff *self = state;
    if (parent_role >= CODE) return start_inline(context, self, element);
    element->role = get_structure_role(parent_role, element);
    if (fb_xml_has_name(element, "file"))
        fb_parser_set_language(context, fb_span_from_string(fb_xml_get_attribute(element, "target-language")));
    if (context->is_shaped && fb_xml_has_name(element, "file")) {
        const char *original = fb_xml_get_attribute(element, "original");
        return fb_parser_begin_scope(context, *original ? original : fb_xml_get_attribute(element, "id"));
    }
    if (element->role == UNIT || element->role == TRANS_UNIT) start_unit(self, element);
    if (element->role == TEXT) start_text(self, element);
    if (element->role == CODE) {
        element->text = &self->code;
        self->code.size = self->code_id.size = 0;
        fb_buffer_append_text(&self->code_id, fb_xml_get_attribute(element, "id"));
    }
    return FB_OK;
}

static bool store_inline_code(xliff *self) {
    if (!self->codes) self->codes = json_object();
    fb_span id = fb_span_from_buffer(&self->code_id), code = fb_span_from_buffer(&self->code);
    return !self->code_id.failed && !self->code.failed &&
           json_object_setn_new_nocheck(self->codes, id.data, id.size, json_stringn_nocheck(code.data, code.size)) == 0;
}

static bool store_segment(xliff *self) {
    bool is_translated = fb_span_trim(fb_span_from_buffer(&self->target)).size > 0 ||
                         (self->target.size > 0 && fb_span_trim(fb_span_from_buffer(&self->source)).size == 0);
    fb_span text = fb_span_from_buffer(is_translated ? &self->target : &self->source);
    segment kept = {self->order ? self->order : self->segments.count + 1, self->segment_text.size, text.size};
    fb_buffer_append(&self->segment_text, text.data, text.size);
    fb_buffer_append(&self->unit_source, self->source.data, self->source.size);
    self->has_target |= is_translated && fb_span_trim(text).size > 0;
    if (self->line == 0) self->line = is_translated ? self->target_line : self->source_line;
    self->source.size = self->target.size = self->order = 0;
    return !self->source.failed && !self->unit_source.failed && !self->target.failed && !self->segment_text.failed &&
           FB_PUSH(&self->segments, kept);
}

static int compare_segments(const void *a, const void *b) {
    const segment *first = a, *second = b;
    if (first->order != second->order) return FB_COMPARE(first->order, second->order);
    return FB_COMPARE(first->start, second->start);
}

static fb_code add_unit(fb_parser_context *context, xliff *self) {
    if (self->segment_text.size == 0) return FB_OK;
    qsort(self->segments.items, self->segments.count, sizeof(segment), compare_segments);
    self->text.size = 0;
    for (size_t i = 0; i < self->segments.count; i++)
        fb_buffer_append(&self->text, self->segment_text.data + self->segments.items[i].start,
                         self->segments.items[i].size);
    context->source = fb_span_from_buffer(&self->unit_source);
    context->is_untranslated = !self->has_target;
    return fb_xml_add_entry(context, &self->key, &self->text, self->line);
}

static fb_code end_element(fb_parser_context *context, void *state, const fb_xml_element *element) {
    xliff *self = state;
    int role = element->role;
    if (role == PAIRED_CODE)
        return append_code(context, self, element, self->closing_codes.items[--self->closing_codes.count]);
    if (self->bare_tag.failed) return fb_fail_memory(context->err);
    if (role == BARE_CODE && element->text->size == self->bare_start)
        fb_buffer_append(element->text, self->bare_tag.data, self->bare_tag.size);
    if (role == CODE && !store_inline_code(self)) return fb_fail_memory(context->err);
    if ((role == SEGMENT || role == TRANS_UNIT) && !store_segment(self)) return fb_fail_memory(context->err);
    return role == UNIT || role == TRANS_UNIT ? add_unit(context, self) : FB_OK;
}

static void free_state(void *state) {
    xliff *self = state;
    free(self->key.data);
    free(self->source.data);
    free(self->unit_source.data);
    free(self->target.data);
    free(self->segment_text.data);
    free(self->text.data);
    free(self->code_id.data);
    free(self->code.data);
    free(self->bare_tag.data);
    free(self->segments.items);
    free((void *)self->closing_codes.items);
    json_decref(self->codes);
}

const fb_xml_dialect fb_xliff_dialect = {"xliff",     sizeof(xliff), start_element,
                                         end_element, free_state,    .language_attribute = "trgLang"};
