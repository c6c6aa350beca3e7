/* Which lookups and tables kern each script. The choices are those of HarfBuzz. */
#include "kerning/search.h"

#include <hb-ot.h>
#include <stdlib.h>
#include <string.h>

enum { TAG_RECORD_SIZE = 6 }; /* A tag and an offset. */

/* What the record with this tag points to, in the list whose count is at `at`. */
static fb_table find_tagged(fb_kern_search *search, fb_table table, size_t at, hb_tag_t tag) {
    uint32_t count = fb_table_count(table, at, TAG_RECORD_SIZE);
    for (size_t i = 0; i < count && fb_kern_consume_budget(search, 1); i++) {
        size_t record = at + 2 + i * TAG_RECORD_SIZE;
        if (fb_table_u32(table, record) == tag) return fb_table_follow(table, record + 4);
    }
    return (fb_table){0};
}

/* The script's LangSys table for the language, or else its default one; empty if GPOS has none or does not apply to the
 * script. */
static fb_table find_language_system(fb_kern_search *search, hb_script_t script) {
    hb_tag_t tags[HB_OT_MAX_TAGS_PER_SCRIPT + 3];
    hb_tag_t languages[HB_OT_MAX_TAGS_PER_LANGUAGE + 1];
    unsigned count = HB_OT_MAX_TAGS_PER_SCRIPT, language_count = HB_OT_MAX_TAGS_PER_LANGUAGE;
    hb_ot_tags_from_script_and_language(script, search->language, &count, tags, &language_count, languages);
    languages[language_count++] = HB_OT_TAG_DEFAULT_LANGUAGE;
    if (script != HB_SCRIPT_HEBREW) { /* The Hebrew shaper trusts only lookups written for Hebrew. */
        tags[count++] = HB_OT_TAG_DEFAULT_SCRIPT;
        tags[count++] = HB_OT_TAG_DEFAULT_LANGUAGE;
        tags[count++] = HB_TAG('l', 'a', 't', 'n');
    }
    for (unsigned i = 0; i < count; i++) {
        fb_table table = find_tagged(search, fb_table_follow(search->gpos, 4), 0, tags[i]);
        if (!table.size) continue;
        for (unsigned j = 0; j < language_count; j++) {
            fb_table tagged = find_tagged(search, table, 2, languages[j]);
            if (tagged.size) return tagged;
        }
        return fb_table_follow(table, 0);
    }
    return (fb_table){0};
}

/* The index of the language system's first feature with this tag, or HB_OT_LAYOUT_NO_FEATURE_INDEX. */
static uint32_t find_feature(fb_kern_search *search, fb_table language_system, hb_tag_t tag) {
    fb_table features = fb_table_follow(search->gpos, 6);
    uint32_t count = fb_table_count(language_system, 4, 2);
    for (size_t i = 0; i < count && fb_kern_consume_budget(search, 1); i++) {
        uint32_t index = fb_table_u16(language_system, 6 + 2 * i);
        if (index < fb_table_u16(features, 0) && fb_table_u32(features, 2 + index * TAG_RECORD_SIZE) == tag)
            return index;
    }
    return HB_OT_LAYOUT_NO_FEATURE_INDEX;
}

static void add_feature_lookups(fb_kern_search *search, uint32_t index, hb_set_t *lookups) {
    fb_table features = fb_table_follow(search->gpos, 6);
    if (index >= fb_table_count(features, 0, TAG_RECORD_SIZE)) return;
    fb_table feature = fb_table_follow(features, 6 + index * TAG_RECORD_SIZE);
    fb_table substitutions = fb_kern_find_feature_substitutions(search);
    uint32_t count = fb_table_count(substitutions, 4, 6);
    for (size_t i = 0; i < count && fb_kern_consume_budget(search, 1); i++) {
        if (fb_table_u16(substitutions, 6 + 6 * i) != index) continue;
        feature = fb_table_follow32(substitutions, 8 + 6 * i);
        break;
    }
    count = fb_table_count(feature, 2, 2);
    for (size_t i = 0; i < count && fb_kern_consume_budget(search, 1); i++) {
        uint32_t lookup = fb_table_u16(feature, 4 + 2 * i);
        if (lookup < search->lookup_count) hb_set_add(lookups, lookup);
    }
}

static void choose_tables(fb_kern_search *search, fb_kerning_run *run) {
    fb_table language_system = find_language_system(search, run->script);
    uint32_t kern = find_feature(search, language_system, HB_TAG('k', 'e', 'r', 'n'));
    bool gpos_kerns = kern != HB_OT_LAYOUT_NO_FEATURE_INDEX;
    run->uses_kerx = search->has_kerx && (search->prefers_kerx || !gpos_kerns);
    run->uses_kern = search->kern.size && !gpos_kerns && !run->uses_kerx;
    if (run->uses_kerx || !language_system.size) return;

    hb_set_t *lookups = hb_set_create();
    add_feature_lookups(search, kern, lookups);
    add_feature_lookups(search, find_feature(search, language_system, HB_TAG('d', 'i', 's', 't')), lookups);
    add_feature_lookups(search, fb_table_u16(language_system, 2), lookups); /* The required feature. */
    fb_kern_check_allocation(search, hb_set_allocation_successful(lookups));
    for (hb_codepoint_t lookup = HB_SET_VALUE_INVALID; hb_set_next(lookups, &lookup);)
        fb_kern_check_allocation(search, FB_PUSH(&run->lookups, lookup));
    hb_set_destroy(lookups);
}

static bool has_same_kerning(const fb_kerning_run *a, const fb_kerning_run *b) {
    return a->right_to_left == b->right_to_left && a->uses_kern == b->uses_kern && a->uses_kerx == b->uses_kerx &&
           a->lookups.count == b->lookups.count &&
           (!a->lookups.count ||
            memcmp(a->lookups.items, b->lookups.items, a->lookups.count * sizeof *a->lookups.items) == 0);
}

static uint16_t add_run(fb_kern_search *search, hb_script_t script, bool right_to_left) {
    fb_kerning_run run = {.script = script, .language = search->language, .right_to_left = right_to_left};
    choose_tables(search, &run);
    while (run.same_as < search->runs.count && !has_same_kerning(&run, &search->runs.items[run.same_as])) run.same_as++;
    if (fb_kern_check_allocation(search, FB_PUSH(&search->runs, run))) return search->runs.count - 1;
    free(run.lookups.items);
    return FB_NEUTRAL_RUN;
}

uint16_t fb_kern_get_run(fb_kern_search *search, uint32_t codepoint) {
    /* Two neutral characters are kerned as in Latin text: many fonts leave their default script without kerning. */
    if (!search->runs.count) add_run(search, HB_SCRIPT_LATIN, false);
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    hb_script_t script = hb_unicode_script(unicode, codepoint);
    if (script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN)
        return FB_NEUTRAL_RUN;
    bool arabic_digit = script == HB_SCRIPT_ARABIC &&
                        hb_unicode_general_category(unicode, codepoint) == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER;
    bool right_to_left = !arabic_digit && hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL;
    for (size_t i = search->runs.count; i-- > FB_NEUTRAL_RUN + 1;)
        if (search->runs.items[i].script == script && search->runs.items[i].right_to_left == right_to_left) return i;
    return add_run(search, script, right_to_left);
}
