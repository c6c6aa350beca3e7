/* A formatter assigns arguments to %s and {} in text order. Reordering for display can change that order, so the
 * placeholders are numbered. */
#include "markup/markup.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct span_writer {
    fb_markup *markup;
    fb_shaped *shaped;
    FB_ARRAY(uint32_t) numbers; /* The index of each argument, from 0. The * of %*d takes the index before it. */
    bool failed;
} span_writer;

#define CONVERSIONS "diouxXeEfFgGaAcCsSpnqrb@"

static bool is_printf(const char *text, size_t size) {
    return size > 1 && *text == '%' && strchr(CONVERSIONS, text[size - 1]) &&
           strspn(text + 1, FB_DIGITS "-+#',I_^*.hlLqjztEO") + 2 >= size;
}

/* %dfps and %score are either printf's conversion before a word or a name, so their order must not change. */
static bool is_ambiguous(const char *text, size_t size) {
    return size > 2 && strchr("dis", text[1]) && strspn(text + 1, FB_WORD_CHARACTERS) + 1 >= size;
}

static bool is_braced(const char *text, size_t size) { return size > 1 && *text == '{' && text[size - 1] == '}'; }

/* A placeholder of a user's pattern takes the next argument if it has no name or number. */
bool fb_takes_next_argument(const char *placeholder, size_t size) {
    if (size > 1 && *placeholder == '%') return is_printf(placeholder, size) || is_ambiguous(placeholder, size);
    if (is_braced(placeholder, size)) return strchr(":!}", placeholder[1]) != NULL;
    if (size == 2 && placeholder[0] == placeholder[1] && strchr("{}", *placeholder)) return false;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)placeholder[i];
        if (byte > 0x7f || strchr(FB_DIGITS, byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z')) return false;
    }
    return true;
}

/* The first argument that starts at `start` or later. */
static size_t find_argument_from(const fb_markup *markup, uint32_t start) {
    size_t low = 0;
    for (size_t high = markup->arguments.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (markup->arguments.items[middle].start < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool contains_argument(const fb_markup *markup, const fb_shaped_span *span, size_t argument) {
    return argument < markup->arguments.count && markup->arguments.items[argument].end <= span->start + span->size;
}

static bool keeps_order(const span_writer *self, size_t first_span) {
    size_t expected = 0;
    for (size_t i = first_span; i < self->shaped->spans.count; i++) {
        const fb_shaped_span *span = &self->shaped->spans.items[i];
        for (size_t argument = find_argument_from(self->markup, span->start);
             contains_argument(self->markup, span, argument);)
            if (argument++ != expected++) return false;
    }
    return expected == self->markup->arguments.count;
}

/* All arguments must have one syntax, printf's or braces, and none may have a number already. */
static fb_markup_error number_arguments(span_writer *self) {
    const fb_markup *markup = self->markup;
    const char *string = markup->scanner.text;
    char sigil = string[markup->arguments.items[0].start];
    for (size_t i = 0; i < markup->scanner.tokens.count; i++) {
        const char *text = string + markup->scanner.tokens.items[i].start;
        size_t digits = strspn(text + 1, FB_DIGITS);
        if (*text == sigil && digits > 0 && (sigil == '{' || text[1 + digits] == '$')) return FB_MARKUP_UNNUMBERABLE;
    }
    for (uint32_t i = 0, number = 0; i < markup->arguments.count; i++) {
        const char *text = string + markup->arguments.items[i].start;
        size_t size = markup->arguments.items[i].end - markup->arguments.items[i].start;
        if (*text != sigil || !(is_printf(text, size) || is_braced(text, size))) return FB_MARKUP_UNNUMBERABLE;
        for (size_t at = 0; sigil == '%' && at < size; at++) number += text[at] == '*';
        if (!FB_PUSH(&self->numbers, number++)) return FB_MARKUP_NO_MEMORY;
    }
    return markup->selection->font_set->params->style.number_placeholders ? FB_MARKUP_OK : FB_MARKUP_ORDER;
}

static void append_text(span_writer *self, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) self->failed |= !FB_PUSH(&self->shaped->verbatim, text[i]);
}

/* printf counts from 1, and braces from 0. */
static void append_number(span_writer *self, uint32_t number, bool for_printf) {
    char text[16];
    append_text(self, text, (size_t)snprintf(text, sizeof text, "%u%s", number + for_printf, for_printf ? "$" : ""));
}

static void append_argument(span_writer *self, size_t index) {
    fb_argument argument = self->markup->arguments.items[index];
    const char *string = self->markup->scanner.text;
    bool for_printf = string[argument.start] == '%';
    uint32_t next_star = index > 0 ? self->numbers.items[index - 1] + 1 : 0;
    for (uint32_t at = argument.start; at < argument.end; at++) {
        append_text(self, string + at, 1);
        if (at == argument.start) append_number(self, self->numbers.items[index], for_printf);
        if (for_printf && string[at] == '*') append_number(self, next_star++, true);
    }
}

static void write_span(span_writer *self, fb_shaped_span *span) {
    const fb_markup *markup = self->markup;
    const char *string = markup->scanner.text;
    uint32_t at = span->start, start = (uint32_t)self->shaped->verbatim.count;
    if (span->size == 0) {
        const char *mirrored = fb_get_mirrored_escape(string + at, 0), *replacement = mirrored ? mirrored : "[]";
        append_text(self, replacement, strlen(replacement));
    }
    for (size_t i = find_argument_from(markup, at); i < self->numbers.count && contains_argument(markup, span, i);
         i++) {
        append_text(self, string + at, markup->arguments.items[i].start - at);
        append_argument(self, i);
        at = markup->arguments.items[i].end;
    }
    append_text(self, string + at, span->start + span->size - at);
    span->start = start;
    span->size = (uint32_t)self->shaped->verbatim.count - start;
}

fb_markup_error fb_markup_write_spans(fb_markup *markup, size_t first_span) {
    span_writer self = {.markup = markup, .shaped = &markup->selection->repertoire->shaped};
    fb_markup_error error = keeps_order(&self, first_span) ? FB_MARKUP_OK : number_arguments(&self);
    for (size_t i = first_span; error == FB_MARKUP_OK && i < self.shaped->spans.count; i++)
        write_span(&self, &self.shaped->spans.items[i]);
    free(self.numbers.items);
    return self.failed ? FB_MARKUP_NO_MEMORY : error;
}
