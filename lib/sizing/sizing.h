/* Resolves `size` into strikes: given sizes, "auto", an unset size of a distance field, and "fit". */
#ifndef FB_SIZING_SIZING_H
#define FB_SIZING_SIZING_H

#include "placement/placement.h"
#include "render/field_cache.h"
#include "shaping/shaping.h"

/* Below the minimum, the curves and thin bars of a text font degrade when magnified, although no stroke is lost. */
enum { FB_MIN_AUTO_SIZE_PX = 20, FB_DEFAULT_SIZE_PX = 32, FB_MAX_AUTO_SIZE_PX = 256 };

/* Creates a strike for each given size, and one without a size for "auto" and "fit". */
fb_code fb_create_strikes(fb_font_set *font_set, fb_baked_font *font, fb_error *err);
/* Sets the size and line metrics of one strike. */
void fb_set_strike_size(fb_font_set *font_set, fb_baked_font *font, size_t strike_index, double nominal_px);
fb_code fb_report_rounded_sizes(const fb_baked_font *font, fb_warnings *warnings, fb_error *err);

typedef struct fb_auto_size_input {
    fb_glyph_loader *loader;
    const fb_lock *lock;
    const fb_executor *executor;
} fb_auto_size_input;

/* auto_size.c: if the size is "auto", or unset for a distance field, finds the smallest size without artifacts. It
 * writes the size and range into `params`, which font->params points to, and leaves the loaded shapes and rendered
 * fields for reuse. */
fb_code fb_resolve_auto_size(const fb_auto_size_input *input, fb_params *params, fb_baked_font *font, fb_shapes *shapes,
                             fb_field_cache *fields, fb_warnings *warnings, fb_error *err);

static inline bool fb_is_field_size_unset(const fb_params *params) {
    return fb_type_is_field(params->atlas.type) && !params->style.size_choice.is_explicit;
}

/* The name of a parameter whose effect depends on the size, which keeps an unset size at its default; or NULL. */
const char *fb_find_size_dependency(const fb_params *params);

/* The size that a lock of this type stores for a field whose size is unset, or 0. */
double fb_get_locked_size(const fb_lock *lock, fb_type type);

/* Prefixes an error that asks for a lower size with the automatically chosen one, if there is one. */
void fb_explain_auto_size(const fb_atlas_data *atlas, fb_code code, fb_error *err);

/* fit.c: gives the fonts whose size is "fit" the largest common size at which all fonts fit the pages. loaders and
 * shapes have an item for each font. */
fb_code fb_resolve_fit_size(fb_glyph_loader *loaders, const fb_lock *lock, const fb_executor *executor,
                            fb_atlas_data *atlas, fb_shapes *shapes, fb_warnings *warnings, fb_error *err);

/* wrap_metrics.c: strings are shaped once, in em, but `wrap` is in pixels; this chooses the size at which they are
 * measured. *metrics must be zeroed, and stays so if nothing is wrapped. Free its icon_advances, also after a failure.
 */
fb_code fb_get_wrap_metrics(const fb_glyph_loader *loader, fb_wrap_metrics *metrics, fb_error *err);

#endif
