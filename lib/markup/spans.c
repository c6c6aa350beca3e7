/* Inserts placeholders and tags among a string's shaped glyphs. If the glyphs are in logical order, every tag keeps its
 * position. Otherwise tags are closed and opened wherever the enclosing tags change from one glyph to the next. So an
 * opening tag is always on the left, and a pair is repeated if direction or wrapping has split its text. */
#include "base/utf8.h"
#include "markup/markup.h"
#include "unicode/invisible.h"

/* Repeated tags may take this many times the string's size. */
enum { MAX_GROWTH = 64 };

typedef struct span_inserter {
    fb_markup *markup;
    fb_shaped *shaped;
    fb_token *tokens;
    fb_shaped_span cursor;   /* The position of the next span. */
    uint32_t open_tag;       /* The innermost tag that is open at that position. */
    uint32_t next_token;     /* The first token, in logical order, that is not yet emitted. */
    uint32_t counted_offset; /* The offset in the plain text up to which line ends have been counted. */
    uint32_t line_break;     /* The <br> that ends the current line, or FB_NO_TOKEN. */
    size_t emitted_bytes;
    fb_markup_error error;
} span_inserter;

static void emit_token(span_inserter *self, uint32_t index, double width) {
    fb_token *token = &self->tokens[index];
    fb_shaped_span span = self->cursor;
    span.width = width;
    span.start = token->start;
    span.size = token->end - token->start;
    token->is_emitted = true;
    if (token->member) return;
    self->emitted_bytes += span.size;
    if (self->emitted_bytes > MAX_GROWTH * self->markup->scanner.size) self->error = FB_MARKUP_TOO_MANY_TAGS;
    if (self->error == FB_MARKUP_OK && !FB_PUSH(&self->shaped->spans, span)) self->error = FB_MARKUP_NO_MEMORY;
}

/* Marks the last span to be written as another token. */
static void replace_last_span(span_inserter *self) {
    if (self->error == FB_MARKUP_OK) self->shaped->spans.items[self->shaped->spans.count - 1].size = 0;
}

static void emit_closing_tag(span_inserter *self, uint32_t opening) {
    uint32_t partner = self->tokens[opening].partner;
    emit_token(self, partner == FB_NO_TOKEN ? opening : partner, 0);
    if (partner == FB_NO_TOKEN) replace_last_span(self);
}

static uint32_t get_depth(const span_inserter *self, uint32_t tag) {
    return tag == FB_NO_TOKEN ? 0 : self->tokens[tag].depth;
}

static uint32_t get_ancestor(const span_inserter *self, uint32_t tag, uint32_t depth) {
    while (get_depth(self, tag) > depth) tag = self->tokens[tag].parent;
    return tag;
}

/* Closes the open tags that are not around `innermost`. */
static void close_tags(span_inserter *self, uint32_t innermost) {
    for (; self->open_tag != get_ancestor(self, innermost, get_depth(self, self->open_tag));
         self->open_tag = self->tokens[self->open_tag].parent)
        emit_closing_tag(self, self->open_tag);
}

static void open_tags(span_inserter *self, uint32_t innermost) {
    while (self->open_tag != innermost) {
        self->open_tag = get_ancestor(self, innermost, get_depth(self, self->open_tag) + 1);
        emit_token(self, self->open_tag, 0);
    }
}

static void move_to_line_end(span_inserter *self, uint32_t line, uint32_t before) {
    const fb_shaped_line *ended = &self->shaped->lines.items[line];
    self->cursor = (fb_shaped_span){
        .x = ended->width, .line = line, .before = before, .bold_steps = ended->bold_steps, .gaps = ended->gaps};
}

/* Advances one line for each line end of the plain text before `end`, but not past last_line. */
static void skip_line_ends(span_inserter *self, uint32_t end, uint32_t last_line) {
    const char *plain = self->markup->plain.items;
    while (self->counted_offset < end) {
        uint32_t codepoint = 0;
        self->counted_offset += (uint32_t)fb_utf8_decode(plain + self->counted_offset,
                                                         self->markup->plain.count - self->counted_offset, &codepoint);
        if (fb_is_line_end(codepoint) && !(codepoint == '\r' && plain[self->counted_offset] == '\n') &&
            self->cursor.line < last_line)
            self->cursor = (fb_shaped_span){.line = self->cursor.line + 1, .before = self->cursor.before};
    }
}

/* Emits the tags that precede byte `end` of the plain text, which is on `line`. */
static void emit_tags_in_order(span_inserter *self, uint32_t end, uint32_t line) {
    for (; self->next_token < self->markup->scanner.tokens.count; self->next_token++) {
        const fb_token *token = &self->tokens[self->next_token];
        if (token->plain > end || (token->plain == end && !fb_is_tag(token))) break;
        if (!fb_is_tag(token)) continue;
        skip_line_ends(self, token->plain, line);
        if (token->plain == end && token->kind == FB_TOKEN_OPENING && self->cursor.line < line)
            self->cursor = (fb_shaped_span){.line = line, .before = self->cursor.before};
        emit_token(self, self->next_token, 0);
    }
    self->counted_offset = FB_MAX(self->counted_offset, end);
}

static bool is_reordered(const span_inserter *self, uint32_t first_glyph) {
    for (size_t i = first_glyph + 1; i < self->shaped->glyphs.count; i++)
        if (self->shaped->glyphs.items[i].offset < self->shaped->glyphs.items[i - 1].offset) return true;
    return false;
}

/* In a reordered string, a switch can only apply to the entire text. */
static void emit_leading_switches(span_inserter *self) {
    for (uint32_t i = 0; i < self->markup->scanner.tokens.count; i++) {
        if (self->tokens[i].kind != FB_TOKEN_SWITCH) continue;
        if (self->tokens[i].plain == 0)
            emit_token(self, i, 0);
        else if (self->tokens[i].plain + 1 < self->markup->plain.count)
            self->error = FB_MARKUP_UNPAIRED;
    }
}

/* Emits the trailing switches, and the pairs that enclose no glyph. */
static void emit_remaining_tags(span_inserter *self) {
    for (uint32_t i = 0; i < self->markup->scanner.tokens.count; i++)
        if (fb_is_tag(&self->tokens[i]) && !self->tokens[i].is_emitted) emit_token(self, i, 0);
}

const char *fb_get_mirrored_escape(const char *text, size_t size) {
    static const char *const escapes[][2] = {{"{{", "}}"},     {"}}", "{{"},     {"&lt;", "&gt;"}, {"&gt;", "&lt;"},
                                             {"[lb]", "[rb]"}, {"[rb]", "[lb]"}, {"[[", "]"}};
    for (size_t i = 0; i < FB_COUNT_OF(escapes); i++) {
        size_t length = strlen(escapes[i][0]);
        if ((size == 0 || size == length) && strncmp(text, escapes[i][0], length) == 0) return escapes[i][1];
    }
    return NULL;
}

static void emit_marker(span_inserter *self, const fb_shaped_glyph *glyph, uint32_t token) {
    if (self->tokens[token].kind == FB_TOKEN_LINE_BREAK) {
        self->line_break = token;
        return;
    }
    emit_token(self, token, glyph->y);
    const char *text = self->markup->scanner.text + self->tokens[token].start;
    size_t size = self->tokens[token].end - self->tokens[token].start;
    if (glyph->glyph == FB_MIRRORED_MARKER_GLYPH && fb_get_mirrored_escape(text, size)) replace_last_span(self);
}

/* Moves a glyph to cursor.before, or converts a marker to a span. Closing tags stay on the line that they end. */
static void process_glyph(span_inserter *self, fb_shaped_glyph glyph, uint32_t line, bool reordered) {
    fb_origin origin = self->markup->origins.items[glyph.offset];
    fb_shaped_span position = {
        .x = glyph.x, .line = line, .before = self->cursor.before, .bold_steps = glyph.bold_steps, .gaps = glyph.gaps};
    if (self->cursor.line == line) self->cursor = position;
    if (reordered)
        close_tags(self, origin.open_tag);
    else
        emit_tags_in_order(self, glyph.offset, line);
    self->cursor = position;
    if (reordered) open_tags(self, origin.open_tag);
    if (glyph.glyph >= FB_MIRRORED_MARKER_GLYPH) {
        emit_marker(self, &glyph, origin.token);
        return;
    }
    glyph.offset = origin.offset;
    self->shaped->glyphs.items[self->cursor.before++] = glyph;
}

fb_markup_error fb_markup_insert_spans(fb_markup *markup) {
    fb_shaped *shaped = &markup->selection->repertoire->shaped;
    uint32_t line = (uint32_t)markup->first_line, at = line > 0 ? shaped->lines.items[line - 1].glyphs_end : 0;
    span_inserter self = {markup,
                          shaped,
                          markup->scanner.tokens.items,
                          .cursor = {.line = line, .before = at},
                          .open_tag = FB_NO_TOKEN,
                          .line_break = FB_NO_TOKEN};
    bool reordered = is_reordered(&self, at);
    if (reordered) emit_leading_switches(&self);
    for (; line < shaped->lines.count; line++) {
        uint32_t start = at, end = shaped->lines.items[line].glyphs_end;
        for (; at < end; at++) process_glyph(&self, shaped->glyphs.items[at], line, reordered);
        shaped->lines.items[line].glyphs_end = self.cursor.before;
        if (end > start) move_to_line_end(&self, line, self.cursor.before);
        if (self.line_break == FB_NO_TOKEN) continue;
        emit_token(&self, self.line_break, 0);
        shaped->lines.items[line].has_separator = true;
        self.line_break = FB_NO_TOKEN;
    }
    shaped->glyphs.count = self.cursor.before;
    if (reordered) {
        close_tags(&self, FB_NO_TOKEN);
        emit_remaining_tags(&self);
    } else {
        emit_tags_in_order(&self, (uint32_t)markup->plain.count - 1, line - 1);
    }
    return self.error;
}
