/* Allocates private-use characters: first those of the BMP, then those of plane 15 if the engine can address them. */
#include "preshape/pua_table.h"

#include "base/error.h"
#include "diagnostics/diagnostic.h"
#include "targets/target.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BMP_FIRST = 0xe000, BMP_COUNT = 6400, PLANE_15_FIRST = 0xf0000, MAX_CODES = 32768 };
enum { BUCKET_BITS = 16, BUCKET_COUNT = 1 << BUCKET_BITS }; /* Twice MAX_CODES. */
enum { FREE, OWNED_BY_CHARSET, OWNED_BY_LOCK };
enum { DEFINITION_SIZE = 160, INDEX_BITS = 16, MEMBER_SHIFT = 24 };

static uint32_t get_code_at(uint32_t index) {
    return index < BMP_COUNT ? BMP_FIRST + index : PLANE_15_FIRST + index - BMP_COUNT;
}

/* Returns NULL for a character that cannot be allocated. */
static uint8_t *find_owner(const fb_pua_table *table, uint32_t code) {
    uint32_t index = code >= PLANE_15_FIRST ? code - PLANE_15_FIRST + BMP_COUNT : code - BMP_FIRST;
    return index < table->capacity && get_code_at(index) == code ? &table->owners[index] : NULL;
}

static void reserve_for_charset(fb_pua_table *table, uint32_t codepoint) {
    uint8_t *owner = find_owner(table, codepoint);
    if (owner) *owner = OWNED_BY_CHARSET;
}

static int compare_lock_codes(const void *left, const void *right) {
    const fb_lock_code *a = left, *b = right;
    int order = strcmp(a->meaning, b->meaning);
    return order ? order : FB_COMPARE(a->code, b->code);
}

/* PUA glyphs with the same pixel metrics at every size share a code. */
static bool are_equivalent(const fb_baked_font *font, const fb_pua_glyph *a, const fb_pua_glyph *b) {
    if (a->glyph != b->glyph) return false;
    if (memcmp(a, b, sizeof *a) == 0) return true;
    for (size_t size = 0; size < font->strike_count; size++) {
        fb_pua_metrics first = fb_get_pua_metrics(a, font->strikes[size].size_px, size),
                       second = fb_get_pua_metrics(b, font->strikes[size].size_px, size);
        if (first.x != second.x || first.y != second.y || first.advance != second.advance) return false;
    }
    return true;
}

/* Equivalent PUA glyphs have the same bucket. */
static uint32_t get_bucket(const fb_baked_font *font, const fb_pua_glyph *pua_glyph) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15U; /* 2^64 over the golden ratio. */
    uint64_t hash = pua_glyph->glyph * multiplier;
    for (size_t size = 0; size < font->strike_count; size++) {
        fb_pua_metrics pixels = fb_get_pua_metrics(pua_glyph, font->strikes[size].size_px, size);
        hash =
            (hash + (uint64_t)pixels.x * 1000003U + (uint64_t)pixels.y * 8191U + (uint64_t)pixels.advance) * multiplier;
    }
    return (uint32_t)(hash >> (64 - BUCKET_BITS));
}

static int compare_buckets(const void *left, const void *right) {
    const fb_locked_code *a = left, *b = right;
    return a->bucket != b->bucket ? FB_COMPARE(a->bucket, b->bucket) : FB_COMPARE(a->code, b->code);
}

/* A lock identifies a glyph by its font and glyph index, since its index in the repertoire changes between bakes. */
static fb_pua_glyph to_lock_form(const fb_pua_table *table, fb_pua_glyph pua_glyph) {
    if (pua_glyph.glyph == FB_NO_GLYPH) return pua_glyph;
    fb_glyph_id id = table->font->repertoire.glyphs.items[pua_glyph.glyph];
    pua_glyph.glyph = id.member << MEMBER_SHIFT | id.font << INDEX_BITS | id.index;
    return pua_glyph;
}

/* Formats a PUA glyph that to_lock_form has converted. That of a family member ends with ".MEMBER". */
static void format_pua_glyph(const fb_family *family, const fb_pua_glyph *pua_glyph, char text[DEFINITION_SIZE]) {
    char glyph[24] = "none";
    uint32_t member = pua_glyph->glyph == FB_NO_GLYPH ? 0 : pua_glyph->glyph >> MEMBER_SHIFT;
    if (pua_glyph->glyph != FB_NO_GLYPH)
        snprintf(glyph, sizeof glyph, "%u:%u", pua_glyph->glyph >> INDEX_BITS & UINT8_MAX,
                 pua_glyph->glyph & UINT16_MAX);
    snprintf(text, DEFINITION_SIZE, "%s,%" PRId64 ",%" PRId64 ",%" PRId64 ",%u,%d,%d%s%s", glyph, pua_glyph->x,
             pua_glyph->y, pua_glyph->advance, pua_glyph->rounded_up, pua_glyph->extra_px, pua_glyph->shift_px,
             member ? "." : "", member ? family->names[member - 1] : "");
}

/* Reads a number and skips the separator after it. A number that no bake would write is returned as 0. */
static int64_t read_number(const char **text) {
    char *end = NULL;
    long long number = strtoll(*text, &end, 10);
    *text = end + (*end != 0);
    return number >= INT32_MIN && number <= UINT32_MAX ? number : 0;
}

/* Returns false unless `text` is exactly what format_pua_glyph writes. */
static bool parse_pua_glyph(const fb_family *family, const char *text, fb_pua_glyph *pua_glyph) {
    const char *at = text;
    if (strncmp(at, "none,", strlen("none,")) == 0) {
        at += strlen("none,");
        pua_glyph->glyph = FB_NO_GLYPH;
    } else {
        pua_glyph->glyph = (uint32_t)(uint8_t)read_number(&at) << INDEX_BITS;
        pua_glyph->glyph |= (uint16_t)read_number(&at);
    }
    pua_glyph->x = read_number(&at);
    pua_glyph->y = read_number(&at);
    pua_glyph->advance = read_number(&at);
    pua_glyph->rounded_up = (uint32_t)read_number(&at);
    pua_glyph->extra_px = (int32_t)read_number(&at);
    pua_glyph->shift_px = (int32_t)read_number(&at);
    for (uint32_t i = 0; i < family->count; i++)
        if (strcmp(at, family->names[i]) == 0) pua_glyph->glyph |= (i + 1) << MEMBER_SHIFT;
    char formatted[DEFINITION_SIZE];
    format_pua_glyph(family, pua_glyph, formatted);
    return strcmp(text, formatted) == 0;
}

static void add_lock_line(fb_pua_table *table, uint32_t code, const char *definition) {
    const char *style = table->font->params->style.name;
    if (table->font->params->atlas.stable)
        fb_buffer_format(&table->font->preshaped.lock_lines, "code U+%04X %s%s%s\n", code, style, style[0] ? "/" : "",
                         definition);
}

static void reserve_locked_code(fb_pua_table *table, fb_lock_code line) {
    uint8_t *owner = find_owner(table, line.code);
    if (!owner || *owner != FREE) {
        table->displaced_count++;
        return;
    }
    *owner = OWNED_BY_LOCK;
    add_lock_line(table, line.code, line.meaning);
    fb_locked_code locked = {.code = line.code};
    if (!parse_pua_glyph(&table->font->params->style.family, line.meaning, &locked.pua_glyph)) return;
    locked.bucket = get_bucket(table->font, &locked.pua_glyph);
    table->failed |= !FB_PUSH(&table->locked, locked);
}

/* An unused code stays reserved, so that older text never draws another glyph. After a merge of two locks, a code may
 * have two definitions, and keeps the first. */
static bool apply_lock(fb_pua_table *table, const fb_lock *lock) {
    if (lock->codes.count == 0) return true;
    fb_lock_code *all = fb_allocate(lock->codes.count, sizeof *all);
    if (!all) return false;
    size_t count = 0;
    for (size_t i = 0; i < lock->codes.count; i++)
        if (strcmp(lock->codes.items[i].style, table->font->params->style.name) == 0)
            all[count++] = lock->codes.items[i];
    qsort(all, count, sizeof *all, compare_lock_codes);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || compare_lock_codes(&all[i - 1], &all[i]) != 0) reserve_locked_code(table, all[i]);
    free(all);
    if (table->locked.count > 0)
        qsort(table->locked.items, table->locked.count, sizeof *table->locked.items, compare_buckets);
    return !table->failed;
}

bool fb_pua_table_open(fb_pua_table *table, const fb_lock *lock) {
    const fb_params *params = table->font->params;
    const fb_repertoire *repertoire = &table->font->repertoire;
    bool is_bmp_only = fb_is_limited_to_bmp(params);
    table->capacity = is_bmp_only ? BMP_COUNT : MAX_CODES;
    table->owners = fb_allocate(table->capacity, sizeof *table->owners);
    table->buckets = fb_allocate(BUCKET_COUNT, sizeof *table->buckets);
    if (!table->owners || !table->buckets) return false;
    for (size_t i = 0; i < repertoire->characters.count; i++)
        reserve_for_charset(table, repertoire->characters.items[i].codepoint);
    for (size_t i = 0; i < repertoire->missing.count; i++) reserve_for_charset(table, repertoire->missing.items[i]);
    return apply_lock(table, lock);
}

void fb_pua_table_close(fb_pua_table *table) {
    free(table->used.items);
    free(table->buckets);
    free(table->owners);
    free(table->locked.items);
}

/* Returns the lowest unused code of the lock that is equivalent to pua_glyph, or 0. */
static uint32_t find_in_lock(const fb_pua_table *table, const fb_pua_glyph *pua_glyph) {
    const fb_locked_code *all = table->locked.items;
    uint32_t bucket = get_bucket(table->font, pua_glyph);
    size_t low = 0;
    for (size_t high = table->locked.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (all[middle].bucket < bucket)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < table->locked.count && all[low].bucket == bucket; low++)
        if (*find_owner(table, all[low].code) == OWNED_BY_LOCK &&
            are_equivalent(table->font, &all[low].pua_glyph, pua_glyph))
            return all[low].code;
    return 0;
}

/* Returns 0 if no code is free. */
static uint32_t allocate_code(fb_pua_table *table, const fb_pua_glyph *pua_glyph) {
    const fb_pua_glyph lock_form = to_lock_form(table, *pua_glyph);
    uint32_t locked_code = find_in_lock(table, &lock_form);
    if (locked_code) {
        *find_owner(table, locked_code) = OWNED_BY_CHARSET; /* It is now a character of the baked font. */
        return locked_code;
    }
    char text[DEFINITION_SIZE];
    format_pua_glyph(&table->font->params->style.family, &lock_form, text);
    while (table->next_free < table->capacity && table->owners[table->next_free] != FREE) table->next_free++;
    if (table->next_free == table->capacity) return 0;
    add_lock_line(table, get_code_at(table->next_free), text);
    return get_code_at(table->next_free++);
}

uint32_t fb_get_pua_code(fb_pua_table *table, const fb_pua_glyph *pua_glyph) {
    size_t bucket = get_bucket(table->font, pua_glyph);
    for (; table->buckets[bucket]; bucket = (bucket + 1) % BUCKET_COUNT) {
        const fb_pua_entry *known = &table->used.items[table->buckets[bucket] - 1];
        if (are_equivalent(table->font, &known->pua_glyph, pua_glyph)) return known->code;
    }
    uint32_t code = table->is_full ? 0 : allocate_code(table, pua_glyph);
    if (code == 0)
        table->is_full = true;
    else if (FB_PUSH(&table->used, (fb_pua_entry){*pua_glyph, code}))
        table->buckets[bucket] = (uint32_t)table->used.count;
    else
        table->failed = true;
    return code;
}

fb_code fb_report_pua_exhausted(const fb_pua_table *table, const char *id, fb_error *err) {
    const fb_params *params = table->font->params;
    const fb_engine *engine = fb_get_engine(params->atlas.target);
    const char *holder = engine->is_bmp_only            ? engine->name
                         : table->capacity == BMP_COUNT ? "the n64 format"
                                                        : "an atlas";
    fb_diagnostic_items items = {0};
    fb_add_item(&items, (fb_diagnostic_item){.id = id});
    return fb_report_error(
        err, FB_LIMIT,
        (fb_diagnostic){
            .code = "private_use_exhausted",
            .field = "/strings",
            .message =
                "preshaping runs out of private-use characters: {holder} holds {capacity}, and the charset, icons "
                "and lock have {reserved}; split the strings among atlases, bake fewer sizes{has_lock?, or drop the "
                "lock|}",
            .values =
                FB_JSON("{ss sI sI sb}", "holder", holder, "capacity", (json_int_t)table->capacity, "reserved",
                        (json_int_t)(table->capacity - table->used.count), "has_lock", params->atlas.lock[0] != 0),
            .items = &items});
}
