#include "png/deflate.h"

#include "base/array.h"

#include <endian.h>
#include <stdlib.h>

enum {
    END_OF_BLOCK = 256,
    SYMBOL_COUNT = 286,
    DISTANCE_SYMBOLS = 24, /* Those up to FB_MAX_MATCH_DISTANCE. */
    MAX_CODE_BITS = 14,    /* Bits; four such codes fit the bit buffer beside an unfinished byte. */
    MAX_BITS_PER_FLUSH = 4 * MAX_CODE_BITS,
    HEADER_BYTES = 200
};

typedef struct code {
    uint64_t bits; /* The first bit sent is the lowest. */
    unsigned length;
} code;

/* A block has one of these for bytes and lengths, and one for distances. */
typedef struct alphabet {
    uint32_t counts[SYMBOL_COUNT];
    code codes[SYMBOL_COUNT];
} alphabet;

typedef struct block {
    size_t token_limit;                 /* Tokens from this number up do not occur. */
    uint32_t counts[2][FB_TOKEN_COUNT]; /* Two tables, so that equal adjacent tokens do not stall on one counter. */
    uint64_t bits[FB_TOKEN_COUNT];
    uint8_t lengths[FB_TOKEN_COUNT];
    alphabet symbols, distances;
} block;

typedef struct bit_writer {
    uint8_t *next;
    uint64_t pending;
    unsigned count;
} bit_writer;

static inline void put_bits(bit_writer *writer, uint64_t bits, unsigned length) {
    writer->pending |= bits << writer->count;
    writer->count += length;
}

/* Always stores 8 bytes, of which the finished ones count. */
static inline void flush_bits(bit_writer *writer) {
    uint64_t stored = htole64(writer->pending);
    memcpy(writer->next, &stored, sizeof stored);
    writer->next += writer->count / 8;
    writer->pending >>= writer->count & ~7U;
    writer->count %= 8;
}

/* The symbol of a match's length, and the extra bits that follow it (section 3.2.5). */
static unsigned get_length_symbol(uint32_t length, code *extra) {
    uint32_t above = length - FB_MIN_RUN_LENGTH;
    unsigned shift = above < 8 || length == FB_MAX_RUN_LENGTH ? 0 : 29 - (unsigned)__builtin_clz(above);
    *extra = (code){above & ((1U << shift) - 1), shift};
    return length == FB_MAX_RUN_LENGTH ? SYMBOL_COUNT - 1 : END_OF_BLOCK + 1 + 4 * shift + (above >> shift);
}

/* The same for a distance of gap + 1. */
static unsigned get_distance_symbol(uint32_t gap, code *extra) {
    unsigned shift = gap < 4 ? 0 : 30 - (unsigned)__builtin_clz(gap);
    *extra = (code){gap & ((1U << shift) - 1), shift};
    return 2 * shift + (gap >> shift);
}

static void count_tokens(block *self, const fb_deflate_token *tokens, size_t count) {
    for (size_t i = 0; i + 2 <= count; i += 2) self->counts[0][tokens[i]]++, self->counts[1][tokens[i + 1]]++;
    if (count % 2) self->counts[0][tokens[count - 1]]++;
    for (size_t i = 0; i < self->token_limit; i++) self->counts[0][i] += self->counts[1][i];
}

static void count_symbols(block *self) {
    const uint32_t *counts = self->counts[0];
    uint32_t *symbols = self->symbols.counts, *distances = self->distances.counts;
    code extra;
    for (size_t byte = 0; byte < 256; byte++) {
        symbols[byte] += counts[byte] + counts[FB_TOKEN_ALPHA + byte];
        symbols[0] += 3 * counts[FB_TOKEN_ALPHA + byte];
    }
    for (uint32_t length = FB_MIN_RUN_LENGTH; length <= FB_MAX_RUN_LENGTH; length++) {
        symbols[get_length_symbol(length, &extra)] += counts[FB_TOKEN_RUN + length];
        distances[0] += counts[FB_TOKEN_RUN + length];
    }
    for (uint32_t gap = 0; FB_TOKEN_MATCH + gap < self->token_limit; gap++) {
        symbols[get_length_symbol(3, &extra)] += counts[FB_TOKEN_MATCH + gap];
        distances[get_distance_symbol(gap, &extra)] += counts[FB_TOKEN_MATCH + gap];
    }
    symbols[END_OF_BLOCK] = 1;
    distances[0]++, distances[1]++; /* Strict decoders need a complete code, so at least two symbols. */
}

/* Merges without branches. qsort would take a tenth of a bitmap page's time, since each strip sorts its symbols. */
static void sort_keys(uint64_t *keys, size_t count) {
    if (count < 2) return;
    const size_t half = count / 2;
    sort_keys(keys, half);
    sort_keys(keys + half, count - half);
    uint64_t low[SYMBOL_COUNT / 2];
    memcpy(low, keys, half * sizeof *keys);
    size_t left = 0, right = half, out = 0;
    while (left < half && right < count) {
        const bool takes_left = low[left] < keys[right];
        keys[out++] = FB_MIN(low[left], keys[right]);
        left += takes_left;
        right += !takes_left;
    }
    memcpy(keys + out, low + left, (half - left) * sizeof *keys);
}

/* Huffman's tree by two queues, for two or more leaves in rising order of weight. Returns the greatest depth. */
static unsigned measure_depths(uint32_t *weights, size_t leaves, uint16_t *depths) {
    uint16_t parents[2 * SYMBOL_COUNT] = {0};
    size_t leaf = 0, branch = leaves, root = 2 * leaves - 2;
    for (size_t node = leaves; node <= root; node++) {
        weights[node] = 0;
        for (int child = 0; child < 2; child++) {
            size_t lightest = leaf < leaves && (branch == node || weights[leaf] <= weights[branch]) ? leaf++ : branch++;
            weights[node] += weights[lightest];
            parents[lightest] = (uint16_t)node;
        }
    }
    unsigned deepest = depths[root] = 0;
    for (size_t node = root; node-- > 0;) {
        depths[node] = depths[parents[node]] + 1;
        deepest = FB_MAX(deepest, depths[node]);
    }
    return deepest;
}

/* While the longest code exceeds MAX_CODE_BITS, the minimum symbol weight is doubled. */
static void choose_lengths(const uint32_t counts[SYMBOL_COUNT], code codes[SYMBOL_COUNT]) {
    uint64_t keys[SYMBOL_COUNT];
    size_t leaves = 0;
    for (size_t symbol = 0; symbol < SYMBOL_COUNT; symbol++)
        if (counts[symbol]) keys[leaves++] = (uint64_t)counts[symbol] << 16 | symbol;
    sort_keys(keys, leaves);
    uint32_t weights[2 * SYMBOL_COUNT] = {0}, min_weight = 1;
    uint16_t depths[2 * SYMBOL_COUNT] = {0};
    do {
        for (size_t i = 0; i < leaves; i++) weights[i] = FB_MAX((uint32_t)(keys[i] >> 16), min_weight);
        min_weight *= 2;
    } while (leaves >= 2 && measure_depths(weights, leaves, depths) > MAX_CODE_BITS);
    for (size_t i = 0; i < leaves; i++) codes[keys[i] & 0xffff].length = depths[i];
}

static uint16_t reverse_bits(unsigned bits, unsigned length) {
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    return (uint16_t)(__builtin_bswap16((uint16_t)bits) >> (16 - length));
}

/* The canonical code for these lengths (section 3.2.2). */
static void assign_bits(code codes[SYMBOL_COUNT]) {
    unsigned counts[MAX_CODE_BITS + 1] = {0}, next[MAX_CODE_BITS + 1] = {0};
    for (size_t symbol = 0; symbol < SYMBOL_COUNT; symbol++) counts[codes[symbol].length]++;
    for (unsigned length = 1; length < MAX_CODE_BITS; length++) next[length + 1] = (next[length] + counts[length]) << 1;
    for (code *entry = codes; entry < codes + SYMBOL_COUNT; entry++)
        entry->bits = reverse_bits(next[entry->length]++, entry->length);
}

static code concatenate_codes(code first, code second) {
    return (code){first.bits | second.bits << first.length, first.length + second.length};
}

static code get_match_code(const block *self, uint32_t length, uint32_t gap) {
    code length_extra, distance_extra;
    code length_code = self->symbols.codes[get_length_symbol(length, &length_extra)];
    code distance_code = self->distances.codes[get_distance_symbol(gap, &distance_extra)];
    return concatenate_codes(concatenate_codes(length_code, length_extra),
                             concatenate_codes(distance_code, distance_extra));
}

static code get_token_code(const block *self, uint32_t token) {
    const code *bytes = self->symbols.codes;
    if (token >= FB_TOKEN_MATCH) return get_match_code(self, 3, token - FB_TOKEN_MATCH);
    if (token >= FB_TOKEN_RUN) return get_match_code(self, token - FB_TOKEN_RUN, 0);
    if (token < FB_TOKEN_ALPHA) return bytes[token];
    return concatenate_codes(concatenate_codes(bytes[0], bytes[0]),
                             concatenate_codes(bytes[0], bytes[token - FB_TOKEN_ALPHA]));
}

/* Returns the bits that all the tokens will take. */
static size_t choose_codes(block *self) {
    choose_lengths(self->symbols.counts, self->symbols.codes);
    choose_lengths(self->distances.counts, self->distances.codes);
    assign_bits(self->symbols.codes);
    assign_bits(self->distances.codes);
    size_t total = 0;
    for (uint32_t token = 0; token < self->token_limit; token++) {
        if (self->counts[0][token] == 0) continue;
        code token_code = get_token_code(self, token);
        self->bits[token] = token_code.bits;
        self->lengths[token] = (uint8_t)token_code.length;
        total += (size_t)self->counts[0][token] * token_code.length;
    }
    return total;
}

static void write_lengths(bit_writer *writer, const code *codes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_bits(writer, reverse_bits(codes[i].length, 4), 4);
        flush_bits(writer);
    }
}

/* A dynamic block's header (section 3.2.7), with every code length sent in four bits. */
static void write_header(bit_writer *writer, const block *self) {
    size_t distances = DISTANCE_SYMBOLS;
    while (self->distances.counts[distances - 1] == 0) distances--;
    put_bits(writer, 2 << 1, 3);
    put_bits(writer, SYMBOL_COUNT - 257, 5);
    put_bits(writer, distances - 1, 5);
    put_bits(writer, 19 - 4, 4);
    for (int i = 0; i < 19; i++) {
        put_bits(writer, i < 3 ? 0 : 4, 3); /* The three repeat codes come first. */
        flush_bits(writer);
    }
    write_lengths(writer, self->symbols.codes, SYMBOL_COUNT);
    write_lengths(writer, self->distances.codes, distances);
}

/* Takes and returns the writer by value, which keeps it in registers. Four tokens nearly always go at once. */
static bit_writer write_tokens(bit_writer writer, const block *self, const fb_deflate_token *next,
                               const fb_deflate_token *end) {
    const uint64_t *bits = self->bits;
    const uint8_t *lengths = self->lengths;
    while (next < end) {
        for (; end - next >= 4; next += 4) {
            unsigned one = lengths[next[0]], two = one + lengths[next[1]], three = two + lengths[next[2]];
            unsigned four = three + lengths[next[3]];
            if (four > MAX_BITS_PER_FLUSH) break;
            put_bits(&writer, bits[next[0]] | bits[next[1]] << one | bits[next[2]] << two | bits[next[3]] << three,
                     four);
            flush_bits(&writer);
        }
        if (next == end) break;
        put_bits(&writer, bits[*next], lengths[*next]);
        flush_bits(&writer);
        next++;
    }
    return writer;
}

/* Writes the end-of-block symbol and an empty stored block, which aligns the stream to a byte. */
static void write_ending(bit_writer *writer, const block *self, bool last) {
    put_bits(writer, self->symbols.codes[END_OF_BLOCK].bits, self->symbols.codes[END_OF_BLOCK].length);
    put_bits(writer, last, 3);
    put_bits(writer, 0, -writer->count % 8);
    put_bits(writer, 0xffff0000, 32);
    flush_bits(writer);
}

void fb_deflate_strip(fb_deflate_tokens tokens, bool last, fb_buffer *out) {
    block *self = fb_allocate(1, sizeof *self);
    out->failed |= !self;
    if (!self) return;
    self->token_limit = tokens.use_matches ? FB_TOKEN_COUNT : FB_TOKEN_MATCH;
    count_tokens(self, tokens.items, tokens.count);
    count_symbols(self);
    bit_writer writer = {.next = fb_buffer_extend(out, HEADER_BYTES + choose_codes(self) / 8)};
    if (writer.next) {
        write_header(&writer, self);
        writer = write_tokens(writer, self, tokens.items, tokens.items + tokens.count);
        write_ending(&writer, self, last);
        out->size = (size_t)(writer.next - out->data);
    }
    free(self);
}
