#include "export/record.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>

static void format_owner_name(const fb_baked_font *font, const fb_character *owner, char *text, size_t size) {
    if (!owner)
        snprintf(text, size, "the font");
    else if (owner->codepoint == FB_NO_CODEPOINT)
        snprintf(text, size, "glyph %u", font->repertoire.glyphs.items[owner->glyph].index);
    else if (owner->codepoint > ' ' && owner->codepoint <= '~')
        snprintf(text, size, "U+%04X (%c)", owner->codepoint, (char)owner->codepoint);
    else
        snprintf(text, size, "U+%04X", owner->codepoint);
}

fb_code fb_check_record_fields(const fb_baked_font *font, const fb_strike *strike, fb_format format,
                               const fb_character *owner, const fb_record_field *fields, size_t count, fb_error *err) {
    for (const fb_record_field *field = fields; field < fields + count; field++) {
        double value = round(field->value);
        if (value >= field->min && value <= field->max) continue;
        char name[32];
        format_owner_name(font, owner, name, sizeof name);
        return fb_fail(err, FB_LIMIT, field->pointer, "%s has %s %.0f at size %g, but the %s format holds %d to %d; %s",
                       name, field->name, value, strike->size_px, fb_get_format_name(format), field->min, field->max,
                       field->suggestion);
    }
    return FB_OK;
}

int32_t fb_get_record_code(const fb_baked_font *font, fb_character record) {
    if (record.codepoint != FB_NO_CODEPOINT) return (int32_t)record.codepoint;
    fb_glyph_id glyph = font->repertoire.glyphs.items[record.glyph];
    return -1 - (int32_t)(fb_get_listed_index(glyph) + (glyph.font << 16));
}

void fb_put_little_endian(fb_buffer *out, int64_t value, int size) {
    uint8_t *bytes = fb_buffer_extend(out, (size_t)size);
    for (int i = 0; bytes && i < size; i++) bytes[i] = (uint8_t)((uint64_t)value >> 8 * i);
}

void fb_put_big_endian(fb_buffer *out, int64_t value, int size) {
    uint8_t *bytes = fb_buffer_extend(out, (size_t)size);
    for (int i = 0; bytes && i < size; i++) bytes[size - 1 - i] = (uint8_t)((uint64_t)value >> 8 * i);
}
