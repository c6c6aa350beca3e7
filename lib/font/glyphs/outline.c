/* A glyph's unhinted outline, in em. */
#include "base/error.h"
#include "font/glyph_images.h"

#include FT_BBOX_H
#include FT_OUTLINE_H
#include <stdlib.h>
#include <string.h>

/* FreeType finds implied points and curves' extremes in integers, so it gets this many steps to a font unit. */
enum { STEPS_PER_UNIT = 64, MAX_EXTENT_EM = 256 };

typedef struct tracer {
    fb_outline *outline;
    double em_per_step;
} tracer;

static fb_point convert_to_em(const tracer *self, FT_Pos x, FT_Pos y) {
    return (fb_point){(float)((double)x * self->em_per_step), (float)((double)y * self->em_per_step)};
}

static int append_verb(tracer *self, fb_verb verb, const FT_Vector *const *points, size_t count) {
    fb_outline *outline = self->outline;
    outline->verbs[outline->verb_count++] = (uint8_t)verb;
    for (size_t i = 0; i < count; i++)
        outline->points[outline->point_count++] = convert_to_em(self, points[i]->x, points[i]->y);
    return 0;
}

static int move_to(const FT_Vector *to, void *self) { return append_verb(self, FB_VERB_MOVE, &to, 1); }
static int line_to(const FT_Vector *to, void *self) { return append_verb(self, FB_VERB_LINE, &to, 1); }

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *self) {
    return append_verb(self, FB_VERB_QUADRATIC, (const FT_Vector *[]){control, to}, 2);
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *self) {
    return append_verb(self, FB_VERB_CUBIC, (const FT_Vector *[]){first, second, to}, 3);
}

static fb_code trace_outline(const fb_face *face, FT_Outline *source, tracer *self, fb_shape *shape, fb_error *err) {
    /* Each of FreeType's points gives at most one verb and two points; each contour adds a move and a closing line. */
    size_t max_verbs = (size_t)source->n_points + 2 * (size_t)source->n_contours, max_points = 2 * max_verbs;
    fb_outline *outline = &shape->outline;
    shape->memory = malloc(max_points * sizeof(fb_point) + max_verbs);
    if (!shape->memory) return fb_fail_memory(err);
    outline->points = shape->memory;
    outline->verbs = (uint8_t *)(outline->points + max_points);

    static const FT_Outline_Funcs steps = {move_to, line_to, conic_to, cubic_to, 0, 0};
    FT_Error error = FT_Outline_Decompose(source, &steps, self);
    if (error) return fb_face_fail(face, error, err, "an outline of the font is damaged");

    size_t point_bytes = outline->point_count * sizeof(fb_point);
    shape->memory_size = point_bytes + outline->verb_count;
    memmove((uint8_t *)shape->memory + point_bytes, outline->verbs, outline->verb_count);
    void *shrunk = realloc(shape->memory, FB_MAX(shape->memory_size, 1));
    if (shrunk) shape->memory = shrunk;
    outline->points = shape->memory;
    outline->verbs = (uint8_t *)shape->memory + point_bytes;
    return FB_OK;
}

fb_code fb_font_set_trace_glyph(fb_font_set *font_set, fb_glyph_id glyph, fb_shape *shape, fb_error *err) {
    fb_face *face = &font_set->faces[glyph.font];
    if (!FT_IS_SCALABLE(face->ft)) { /* A space among colour bitmaps. */
        shape->advance_em = fb_face_get_advance_em(face, glyph.index);
        return FB_OK;
    }
    fb_code code = fb_face_load(face, glyph.index, FT_LOAD_NO_SCALE, err);
    if (code != FB_OK) return code;
    FT_GlyphSlot slot = face->ft->glyph;
    FT_Outline *source = &slot->outline;
    shape->advance_em = (double)slot->metrics.horiAdvance / face->ft->units_per_EM;
    if (slot->format != FT_GLYPH_FORMAT_OUTLINE || source->n_points == 0) return FB_OK;

    FT_Pos limit = (FT_Pos)MAX_EXTENT_EM * face->ft->units_per_EM;
    for (FT_Vector *point = source->points; point < source->points + source->n_points; point++) {
        if (labs(point->x) > limit || labs(point->y) > limit)
            return fb_face_fail(face, FT_Err_Invalid_Outline, err, "the font's glyph %u extends more than %d em",
                                glyph.index, MAX_EXTENT_EM);
        *point = (FT_Vector){point->x * STEPS_PER_UNIT, point->y * STEPS_PER_UNIT};
    }
    fb_font_set_style_outline(font_set, slot, (double)STEPS_PER_UNIT * face->ft->units_per_EM);
    FT_BBox bounds;
    if (FT_Outline_Get_BBox(source, &bounds))
        return fb_face_fail(face, FT_Err_Invalid_Outline, err, "an outline of the font is damaged");
    if (bounds.xMin == bounds.xMax || bounds.yMin == bounds.yMax) return FB_OK;

    tracer self = {.outline = &shape->outline, .em_per_step = 1.0 / STEPS_PER_UNIT / face->ft->units_per_EM};
    shape->outline.min = convert_to_em(&self, bounds.xMin, bounds.yMin);
    shape->outline.max = convert_to_em(&self, bounds.xMax, bounds.yMax);
    return trace_outline(face, source, &self, shape, err);
}
