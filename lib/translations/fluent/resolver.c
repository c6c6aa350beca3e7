/* Fluent: each text that a message can give is an entry, with a "[key]" after its id for each variant selected.
 * References to the file's own messages and terms are resolved, since shaping needs the complete text. */
#include "base/utf8.h"
#include "translations/fluent/parser.h"
#include "translations/translation.h"

#include <jansson.h>
#include <stdlib.h>

/* References and selects multiply, so the evaluation steps and the output of all messages share one budget. */
enum { MAX_DEPTH = 64, MAX_SELECTS = 16, MAX_COMBINATIONS = 4096, BUDGET_PER_BYTE = 64, BASE_BUDGET = 1 << 20 };

typedef struct fluent_resolver {
    fb_parser_context *context;
    const fb_fluent_node *nodes;
    json_t *entry_indices; /* By id. The last definition of an id wins. */
    fb_buffer key, text;
    size_t depth, budget;
    /* The variant taken at each select that depends on a run-time value, in order of evaluation. */
    const fb_fluent_node *variants[MAX_SELECTS], *variants_end[MAX_SELECTS];
    size_t variant_count, select_count;
    bool exceeds_limit;
} fluent_resolver;

static const fb_fluent_node *get_end(const fluent_resolver *self, const fb_fluent_node *node) {
    return self->nodes + node->end;
}

static bool consume_budget(fluent_resolver *self, size_t amount) {
    self->exceeds_limit |= amount > self->budget;
    self->budget -= FB_MIN(amount, self->budget);
    return !self->exceeds_limit;
}

static const fb_fluent_node *find_entry(const fluent_resolver *self, fb_span id) {
    const json_t *index = json_object_getn(self->entry_indices, id.data, id.size);
    return index ? self->nodes + json_integer_value(index) : NULL;
}

/* The value that a term reference passes for a variable, or NULL. */
static const fb_fluent_node *find_argument(fluent_resolver *self, const fb_fluent_node *call, fb_span name) {
    for (const fb_fluent_node *node = call + 1; node < get_end(self, call) && consume_budget(self, 1 + name.size);
         node = get_end(self, node))
        if (node->kind == FB_FLUENT_ARGUMENT && fb_span_equals(node->text, name)) return node + 1;
    return NULL;
}

/* Whether a selector's value is known without the game, as a term's argument or attribute is. call is the term
 * reference being evaluated, or NULL. */
static bool get_constant(fluent_resolver *self, const fb_fluent_node *selector, const fb_fluent_node *call,
                         fb_span *value) {
    const fb_fluent_node *node = selector;
    if (selector->kind == FB_FLUENT_VARIABLE && call) {
        node = find_argument(self, call, selector->text);
        if (!node) return true; /* The default variant applies. */
    } else if (selector->kind == FB_FLUENT_REFERENCE && (node = find_entry(self, selector->text))) {
        node = get_end(self, node) == node + 2 ? node + 1 : NULL;
    }
    if (!node || (node->kind != FB_FLUENT_STRING && node->kind != FB_FLUENT_TEXT)) return false;
    *value = node->text;
    return true;
}

static const fb_fluent_node *select_variant(fluent_resolver *self, const fb_fluent_node *select,
                                            const fb_fluent_node *call) {
    const fb_fluent_node *first = get_end(self, select + 1), *end = get_end(self, select), *variant = first;
    fb_span value = fb_span_from_string("");
    if (get_constant(self, select + 1, call, &value)) {
        for (const fb_fluent_node *node = first; node < end && consume_budget(self, 1 + value.size);
             node = get_end(self, node)) {
            if (fb_span_equals(node->text, value)) return node;
            if (node->is_default) variant = node;
        }
        return variant;
    }
    self->exceeds_limit |= self->select_count == MAX_SELECTS;
    if (self->exceeds_limit) return first;
    if (self->select_count == self->variant_count) {
        self->variants_end[self->variant_count] = end;
        self->variants[self->variant_count++] = first;
    }
    variant = self->variants[self->select_count++];
    /* A number is an exact match, which ICU's messages write as "=0". */
    bool is_number = *variant->text.data == '-' || (*variant->text.data >= '0' && *variant->text.data <= '9');
    consume_budget(self, variant->text.size);
    fb_buffer_format(&self->key, "[%s%.*s]", is_number ? "=" : "", (int)variant->text.size, variant->text.data);
    return variant;
}

static void append_string(fb_buffer *out, fb_span literal) {
    for (size_t offset = 0, size = 0; offset < literal.size; offset += size) {
        char bytes[5] = {literal.data[offset]};
        uint32_t codepoint = 0;
        size = *bytes == '\\' ? fb_decode_fluent_escape(literal.data + offset, &codepoint) : 1;
        fb_buffer_append(out, bytes, size > 1 ? fb_utf8_encode(codepoint, bytes) : 1);
    }
}

/* NOLINTBEGIN(misc-no-recursion): append_node limits the depth. */
static void append_node(fluent_resolver *self, const fb_fluent_node *node, const fb_fluent_node *call);

static void append_children(fluent_resolver *self, const fb_fluent_node *parent, const fb_fluent_node *call) {
    for (const fb_fluent_node *node = parent + 1; node < get_end(self, parent) && !self->exceeds_limit;
         node = get_end(self, node))
        append_node(self, node, call);
}

/* What only the game can evaluate becomes a placeholder: "{name}" for both $name and NUMBER($name). */
static void append_expression(fluent_resolver *self, const fb_fluent_node *node, const fb_fluent_node *call) {
    const fb_fluent_node *target = NULL;
    if (node->kind == FB_FLUENT_SELECT)
        append_children(self, select_variant(self, node, call), call);
    else if (node->kind == FB_FLUENT_REFERENCE && (target = find_entry(self, node->text)))
        append_children(self, target, *node->text.data == '-' ? node : NULL);
    else if (node->kind == FB_FLUENT_VARIABLE && call && (target = find_argument(self, call, node->text)))
        append_node(self, target, NULL);
    else if (node->kind == FB_FLUENT_FUNCTION && get_end(self, node) > node + 1 && node[1].kind != FB_FLUENT_ARGUMENT)
        append_node(self, node + 1, call);
    else
        fb_buffer_format(&self->text, "{%.*s}", (int)node->text.size, node->text.data);
}

static void append_node(fluent_resolver *self, const fb_fluent_node *node, const fb_fluent_node *call) {
    self->exceeds_limit |= self->depth == MAX_DEPTH;
    if (!consume_budget(self, 1 + node->text.size + node->line_break_count)) return;
    self->depth++;
    for (uint32_t i = 0; i < node->line_break_count; i++) fb_buffer_append_text(&self->text, "\n");
    if (node->kind == FB_FLUENT_TEXT || node->kind == FB_FLUENT_INDENT || node->kind == FB_FLUENT_NUMBER)
        fb_buffer_append(&self->text, node->text.data, node->text.size);
    else if (node->kind == FB_FLUENT_STRING)
        append_string(&self->text, node->text);
    else
        append_expression(self, node, call);
    self->depth--;
}
/* NOLINTEND(misc-no-recursion) */

/* Moves to the next combination of variants. False after the last. */
static bool advance_variants(fluent_resolver *self) {
    for (; self->variant_count > 0; self->variant_count--) {
        size_t last = self->variant_count - 1;
        self->variants[last] = get_end(self, self->variants[last]);
        if (self->variants[last] < self->variants_end[last]) return true;
    }
    return false;
}

/* self->key holds the entry's id. */
static fb_code add_combinations(fluent_resolver *self, const fb_fluent_node *entry) {
    size_t id_size = self->key.size, combination_count = 0;
    fb_code code = FB_OK;
    self->context->is_charset_only = find_entry(self, fb_span_from_buffer(&self->key)) != entry;
    do {
        self->text.size = self->select_count = 0;
        append_children(self, entry, NULL);
        if (self->key.failed || self->text.failed) return fb_fail_memory(self->context->err);
        if (self->exceeds_limit || ++combination_count > MAX_COMBINATIONS)
            return fb_parser_fail_entry(self->context, FB_TOO_LARGE, entry->line,
                                        ((fb_span){fb_span_from_buffer(&self->key).data, id_size}),
                                        "has a cyclic reference, or exceeds the limit of %d selects, %d combinations "
                                        "of variants or %d times the file's size",
                                        MAX_SELECTS, MAX_COMBINATIONS, BUDGET_PER_BYTE);
        code = fb_parser_add_entry(self->context, fb_span_from_buffer(&self->key), fb_span_from_buffer(&self->text),
                                   entry->line);
        self->key.size = id_size;
    } while (code == FB_OK && advance_variants(self));
    self->context->is_charset_only = false;
    return code;
}

static fb_code index_entry(fluent_resolver *self, const fb_fluent_node *entry) {
    fb_span id = fb_span_from_buffer(&self->key);
    if (!consume_budget(self, id.size))
        return fb_parser_fail(self->context, FB_TOO_LARGE, entry->line,
                              "the ids exceed the limit of %d times the file's size", BUDGET_PER_BYTE);
    json_t *index = json_integer(entry - self->nodes);
    return json_object_setn_new_nocheck(self->entry_indices, id.data, id.size, index) == 0
               ? FB_OK
               : fb_fail_memory(self->context->err);
}

/* A term's attributes are only selectors, which no player sees. */
static fb_code add_entry(fluent_resolver *self, const fb_fluent_node *entry) {
    return entry->is_attribute && self->key.data[0] == '-' ? FB_OK : add_combinations(self, entry);
}

/* Calls visit for each message, term and attribute, with its id in self->key. */
static fb_code visit_entries(fluent_resolver *self, size_t node_count,
                             fb_code (*visit)(fluent_resolver *, const fb_fluent_node *)) {
    fb_code code = FB_OK;
    for (size_t i = 0, message_id_size = 0; code == FB_OK && i < node_count; i = self->nodes[i].end) {
        const fb_fluent_node *entry = &self->nodes[i];
        self->key.size = entry->is_attribute ? message_id_size : 0;
        if (entry->is_attribute) fb_buffer_append_text(&self->key, ".");
        fb_buffer_append(&self->key, entry->text.data, entry->text.size);
        if (!entry->is_attribute) message_id_size = self->key.size;
        code = self->key.failed ? fb_fail_memory(self->context->err) : visit(self, entry);
    }
    return code;
}

fb_code fb_read_fluent(fb_parser_context *context) {
    fb_fluent_tree tree = {0};
    fb_code code = fb_parse_fluent(context, &tree);
    fluent_resolver self = {.context = context,
                            .nodes = tree.items,
                            .entry_indices = json_object(),
                            .budget = FB_MIN((uint64_t)context->text.size * BUDGET_PER_BYTE + BASE_BUDGET, 256u << 20)};
    if (code == FB_OK) code = visit_entries(&self, tree.count, index_entry);
    if (code == FB_OK) code = visit_entries(&self, tree.count, add_entry);
    json_decref(self.entry_indices);
    free(tree.items);
    free(self.key.data);
    free(self.text.data);
    return code;
}
