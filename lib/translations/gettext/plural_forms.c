#include "translations/gettext/plural_forms.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 128, MAX_DIGITS = 9, UNARY_PRECEDENCE = 7 };

typedef struct parser {
    const char *cursor;
    fb_plural_forms *out;
} parser;

/* An operator precedes any other that is its prefix. */
static const struct {
    const char *symbol;
    int precedence;
} binary_operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 4}, {">=", 4}, {"<", 4},
                        {">", 4},  {"+", 5},  {"-", 5},  {"*", 6},  {"/", 6},  {"%", 6}};

static bool accept_symbol(parser *self, const char *symbol) {
    self->cursor += strspn(self->cursor, " \t");
    if (strncmp(self->cursor, symbol, strlen(symbol)) != 0) return false;
    self->cursor += strlen(symbol);
    return true;
}

static bool parse_number(parser *self, uint32_t *number) {
    self->cursor += strspn(self->cursor, " \t");
    size_t digit_count = strspn(self->cursor, "0123456789");
    if (digit_count == 0 || digit_count > MAX_DIGITS) return false;
    *number = (uint32_t)strtoul(self->cursor, NULL, 10);
    self->cursor += digit_count;
    return true;
}

static bool emit_token(parser *self, const char *symbol, uint32_t number) {
    if (self->out->token_count == FB_MAX_PLURAL_TOKENS) return false;
    self->out->tokens[self->out->token_count++] = (fb_plural_token){symbol, number};
    return true;
}

/* Precedence climbing. The conditional operator has precedence 0. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static bool parse_expression(parser *self, int min_precedence, int depth) {
    if (++depth > MAX_DEPTH) return false;
    uint32_t number = 0;
    bool ok = false;
    if (accept_symbol(self, "("))
        ok = parse_expression(self, 0, depth) && accept_symbol(self, ")");
    else if (accept_symbol(self, "!"))
        ok = parse_expression(self, UNARY_PRECEDENCE, depth) && emit_token(self, "!", 0);
    else if (accept_symbol(self, "n"))
        ok = emit_token(self, "n", 0);
    else
        ok = parse_number(self, &number) && emit_token(self, NULL, number);
    for (size_t i = 0; ok && i < FB_COUNT_OF(binary_operators);) {
        const char *symbol = binary_operators[i].symbol;
        int precedence = binary_operators[i++].precedence;
        if (precedence < min_precedence || !accept_symbol(self, symbol)) continue;
        ok = parse_expression(self, precedence + 1, depth) && emit_token(self, symbol, 0);
        i = 0;
    }
    if (!ok || min_precedence > 0 || !accept_symbol(self, "?")) return ok;
    return parse_expression(self, 0, depth) && accept_symbol(self, ":") && parse_expression(self, 0, depth) &&
           emit_token(self, "?", 0);
}

/* Like gettext, searches for the two names, and ignores all that follows the expression's semicolon. */
bool fb_parse_plural_forms(const char *text, fb_plural_forms *out) {
    const char *count = strstr(text, "nplurals="), *expression = strstr(text, "plural=");
    uint32_t form_count = 0;
    if (!count || !expression || strchr(text, '\n') ||
        !parse_number(&(parser){count + strlen("nplurals="), out}, &form_count))
        return false;
    parser self = {expression + strlen("plural="), out};
    out->form_count = form_count;
    out->token_count = 0;
    return form_count > 0 && form_count <= FB_MAX_PLURAL_FORMS && parse_expression(&self, 0, 0) &&
           (accept_symbol(&self, ";") || !*self.cursor);
}

static uint32_t apply_operator(const char *symbol, uint32_t left, uint32_t right) {
    bool or_equal = symbol[1] == '=' && left == right;
    switch (symbol[0]) {
    case '|': return left || right;
    case '&': return left && right;
    case '=': return left == right;
    case '!': return left != right;
    case '<': return left < right || or_equal;
    case '>': return left > right || or_equal;
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return right ? left / right : 0;
    default: return right ? left % right : 0;
    }
}

static uint32_t evaluate_rule(const fb_plural_forms *rule, uint32_t n) {
    uint32_t stack[FB_MAX_PLURAL_TOKENS] = {0};
    size_t count = 0;
    for (const fb_plural_token *token = rule->tokens; token < rule->tokens + rule->token_count; token++) {
        if (!token->symbol || *token->symbol == 'n') {
            stack[count++] = token->symbol ? n : token->number;
        } else if (count >= 1 && strcmp(token->symbol, "!") == 0) {
            stack[count - 1] = !stack[count - 1];
        } else if (count >= 3 && *token->symbol == '?') {
            count -= 2;
            stack[count - 1] = stack[count - 1] ? stack[count] : stack[count + 1];
        } else if (count >= 2) {
            count--;
            stack[count - 1] = apply_operator(token->symbol, stack[count - 1], stack[count]);
        }
    }
    return stack[0];
}

size_t fb_find_singular_form(const fb_plural_forms *rule) {
    enum { LAST_SAMPLE = 101 }; /* Rules depend on n modulo 10 and 100. */
    uint32_t form = evaluate_rule(rule, 1);
    for (uint32_t n = 2; n <= LAST_SAMPLE; n++)
        if (evaluate_rule(rule, n) == form) return SIZE_MAX;
    return form < rule->form_count ? form : SIZE_MAX;
}
