#include "translations/fluent/parser.h"

#include "base/utf8.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { MAX_DEPTH = 32 };

/* The first failure is kept, and every function returns false from there on. */
typedef struct fluent_parser {
    const fb_parser_context *context;
    fb_fluent_tree *tree;
    const char *at, *line_counted_to;
    size_t line, depth;
    fb_code code;
} fluent_parser;

static bool report_syntax_error(fluent_parser *self, const char *cause) {
    const char *text = self->context->text.data;
    fb_text_position position = fb_get_text_position(text, (size_t)(self->at - text));
    self->code = fb_parser_fail_at(self->context, FB_UNREADABLE, position, "not valid Fluent: %s", cause);
    return false;
}

static bool add_node(fluent_parser *self, fb_fluent_kind kind, fb_span text) {
    fb_fluent_node node = {.text = text, .end = (uint32_t)self->tree->count + 1, .kind = (uint8_t)kind};
    if (FB_PUSH(self->tree, node)) return true;
    self->code = fb_fail_memory(self->context->err);
    return false;
}

/* Makes the nodes after `index` its descendants. */
static bool close_node(fluent_parser *self, size_t index) {
    self->tree->items[index].end = (uint32_t)self->tree->count;
    return true;
}

static bool is_line_end(const char *at) { return *at == '\n' || *at == '\r' || *at == '\0'; }
static void skip_spaces(fluent_parser *self) { self->at += strspn(self->at, " "); }
static void skip_whitespace(fluent_parser *self) { self->at += strspn(self->at, " \r\n"); }

static bool consume_token(fluent_parser *self, const char *token) {
    bool is_present = strncmp(self->at, token, strlen(token)) == 0;
    if (is_present) self->at += strlen(token);
    return is_present;
}

static bool consume_identifier(fluent_parser *self) {
    if (!*self->at || !strchr(LETTERS, *self->at)) return report_syntax_error(self, "expected an identifier");
    self->at += strspn(self->at, LETTERS DIGITS "_-");
    return true;
}

static bool consume_number(fluent_parser *self) {
    const char *digits = self->at + (*self->at == '-'), *end = digits + strspn(digits, DIGITS);
    if (end == digits) return false;
    self->at = *end == '.' && strspn(end + 1, DIGITS) ? end + 1 + strspn(end + 1, DIGITS) : end;
    return true;
}

static fb_span get_span_from(const fluent_parser *self, const char *start) {
    return (fb_span){start, (size_t)(self->at - start)};
}

size_t fb_decode_fluent_escape(const char *text, uint32_t *codepoint) {
    *codepoint = (uint8_t)text[1];
    if (text[1] == '"' || text[1] == '\\') return 2;
    if (text[1] != 'u' && text[1] != 'U') return 0;
    size_t size = text[1] == 'u' ? 6 : 8;
    *codepoint = 0;
    for (size_t i = 2; i < size; i++) {
        if (fb_parse_hex_digit(text[i]) < 0) return 0;
        *codepoint = *codepoint * 16 + (uint32_t)fb_parse_hex_digit(text[i]);
    }
    /* The specification replaces an escape that is no Unicode scalar value. */
    if (*codepoint > FB_MAX_CODEPOINT || *codepoint >> 11 == 0xd800 >> 11) *codepoint = 0xfffd;
    return size;
}

static bool parse_string(fluent_parser *self) {
    const char *start = self->at;
    while (*(self->at += strcspn(self->at, "\"\\\r\n")) == '\\') {
        uint32_t codepoint = 0;
        size_t size = fb_decode_fluent_escape(self->at, &codepoint);
        if (size == 0) return report_syntax_error(self, "expected \\\", \\\\, \\uXXXX or \\UXXXXXX");
        self->at += size;
    }
    fb_span text = get_span_from(self, start);
    if (!consume_token(self, "\"")) return report_syntax_error(self, "a string literal has no closing quote");
    return add_node(self, FB_FLUENT_STRING, text);
}

/* NOLINTBEGIN(misc-no-recursion): parse_expression limits the depth. */
static bool parse_expression(fluent_parser *self);
static bool parse_pattern(fluent_parser *self);

static bool parse_arguments(fluent_parser *self) {
    for (skip_whitespace(self); !consume_token(self, ")"); skip_whitespace(self)) {
        size_t index = self->tree->count;
        if (!parse_expression(self)) return false;
        skip_whitespace(self);
        if (self->tree->items[index].kind == FB_FLUENT_REFERENCE && self->tree->count == index + 1 &&
            consume_token(self, ":")) {
            self->tree->items[index].kind = FB_FLUENT_ARGUMENT;
            skip_whitespace(self);
            if (!parse_expression(self)) return false;
            close_node(self, index);
            skip_whitespace(self);
        }
        if (!consume_token(self, ",") && *self->at != ')') return report_syntax_error(self, "expected ',' or ')'");
    }
    return true;
}

static bool parse_reference(fluent_parser *self) {
    const char *start = self->at;
    size_t index = self->tree->count;
    bool is_term = consume_token(self, "-");
    if (!consume_identifier(self) || (consume_token(self, ".") && !consume_identifier(self))) return false;
    fb_span name = get_span_from(self, start);
    skip_whitespace(self);
    bool is_call = consume_token(self, "(");
    return add_node(self, is_call && !is_term ? FB_FLUENT_FUNCTION : FB_FLUENT_REFERENCE, name) &&
           (!is_call || parse_arguments(self)) && close_node(self, index);
}

static bool parse_variant(fluent_parser *self, bool is_default) {
    skip_whitespace(self);
    const char *start = self->at;
    size_t index = self->tree->count;
    if (!consume_number(self) && !consume_identifier(self)) return false;
    if (!add_node(self, FB_FLUENT_VARIANT, get_span_from(self, start))) return false;
    self->tree->items[index].is_default = is_default;
    skip_whitespace(self);
    if (!consume_token(self, "]")) return report_syntax_error(self, "expected ']' after a variant's key");
    return parse_pattern(self) && close_node(self, index);
}

/* The selector is the subtree at `index`, and moves up by one to become the select node's first child. */
static bool parse_select(fluent_parser *self, size_t index) {
    if (!add_node(self, FB_FLUENT_SELECT, fb_span_from_string(""))) return false;
    fb_fluent_node *nodes = self->tree->items, select = nodes[self->tree->count - 1];
    for (size_t i = self->tree->count - 1; i > index; i--) {
        nodes[i] = nodes[i - 1];
        nodes[i].end++;
    }
    nodes[index] = select;
    size_t default_count = 0;
    for (skip_whitespace(self); *self->at != '}'; skip_whitespace(self)) {
        bool is_default = consume_token(self, "*");
        default_count += is_default;
        if (!consume_token(self, "[")) return report_syntax_error(self, "expected a variant or '}'");
        if (!parse_variant(self, is_default)) return false;
    }
    if (default_count != 1) return report_syntax_error(self, "exactly one variant must be marked with '*'");
    return close_node(self, index);
}

static bool parse_placeable(fluent_parser *self) {
    size_t index = self->tree->count;
    skip_whitespace(self);
    if (!parse_expression(self)) return false;
    skip_whitespace(self);
    if (consume_token(self, "->") && !parse_select(self, index)) return false;
    return consume_token(self, "}") || report_syntax_error(self, "expected '}'");
}

static bool parse_expression(fluent_parser *self) {
    const char *start = self->at;
    if (consume_token(self, "\"")) return parse_string(self);
    if (consume_number(self)) return add_node(self, FB_FLUENT_NUMBER, get_span_from(self, start));
    if (consume_token(self, "$"))
        return consume_identifier(self) && add_node(self, FB_FLUENT_VARIABLE, get_span_from(self, start + 1));
    if (self->depth == MAX_DEPTH) return report_syntax_error(self, "placeables are nested more than 32 levels deep");
    self->depth++;
    bool ok = consume_token(self, "{") ? parse_placeable(self) : parse_reference(self);
    self->depth--;
    return ok;
}

/* At a line's end, adds an indent node and moves past it if the next line that is not blank continues the pattern. */
static bool parse_continuation(fluent_parser *self, size_t *common_indent) {
    const char *next = self->at + strspn(self->at, " \r\n"), *line_start = next;
    while (line_start > self->at && line_start[-1] == ' ') line_start--;
    if (!*next || (*next != '{' && (next == line_start || strchr("[*.}", *next)))) return false;
    fb_span indent = {line_start, (size_t)(next - line_start)};
    if (!add_node(self, FB_FLUENT_INDENT, indent)) return false;
    *common_indent = FB_MIN(*common_indent, indent.size);
    for (; self->at < next; self->at++)
        self->tree->items[self->tree->count - 1].line_break_count +=
            *self->at == '\n' || (*self->at == '\r' && self->at[1] != '\n');
    return true;
}

/* Removes the common indentation, the leading line breaks and the trailing spaces. */
static void trim_pattern(fb_fluent_tree *tree, size_t first, size_t common_indent) {
    for (size_t i = first; i < tree->count; i = tree->items[i].end) {
        fb_fluent_node *node = &tree->items[i];
        if (node->kind == FB_FLUENT_INDENT) node->text.size -= common_indent;
        if (i == first) node->line_break_count = 0;
        while (node->kind == FB_FLUENT_TEXT && node->end == tree->count && node->text.size > 0 &&
               node->text.data[node->text.size - 1] == ' ')
            node->text.size--;
    }
}

static bool parse_pattern(fluent_parser *self) {
    size_t first = self->tree->count, common_indent = SIZE_MAX;
    skip_spaces(self);
    for (bool ok = true; ok;) {
        const char *start = self->at;
        self->at += strcspn(self->at, "{}\r\n");
        if (self->at > start)
            ok = add_node(self, FB_FLUENT_TEXT, get_span_from(self, start));
        else if (*self->at == '{')
            ok = parse_expression(self);
        else if (is_line_end(self->at))
            ok = parse_continuation(self, &common_indent);
        else
            ok = report_syntax_error(self, "unbalanced '}'; write a literal brace as {\"}\"}");
    }
    trim_pattern(self->tree, first, common_indent);
    return self->code == FB_OK;
}
/* NOLINTEND(misc-no-recursion) */

static bool parse_entry(fluent_parser *self, bool is_attribute) {
    const char *start = self->at;
    size_t index = self->tree->count;
    for (const char *at = self->line_counted_to; at < start; at++)
        self->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    self->line_counted_to = start;
    if (!is_attribute) consume_token(self, "-");
    if (!consume_identifier(self) || !add_node(self, FB_FLUENT_ENTRY, get_span_from(self, start))) return false;
    self->tree->items[index].line = (uint32_t)self->line;
    self->tree->items[index].is_attribute = is_attribute;
    skip_spaces(self);
    if (!consume_token(self, "="))
        return report_syntax_error(self, "expected '='; indent a continuation line with spaces");
    return parse_pattern(self) && close_node(self, index);
}

fb_code fb_parse_fluent(const fb_parser_context *context, fb_fluent_tree *tree) {
    fluent_parser self = {context, tree, .at = context->text.data, .line_counted_to = context->text.data, .line = 1};
    for (skip_whitespace(&self); self.code == FB_OK && *self.at; skip_whitespace(&self)) {
        const char *after_tabs = self.at + strspn(self.at, " \t");
        if (*self.at == '#' || is_line_end(after_tabs))
            self.at += strcspn(self.at, "\r\n");
        else if (*self.at == '\t')
            report_syntax_error(&self, "a line is indented with a tab; use spaces");
        else
            parse_entry(&self, tree->count > 0 && consume_token(&self, "."));
    }
    return self.code;
}
