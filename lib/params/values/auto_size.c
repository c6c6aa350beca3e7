/* The members of `auto_size`, which configures `size: "auto"`. */
#include "params/table.h"

#define AUTO(member) offsetof(fb_auto_size, member), sizeof((fb_auto_size *)0)->member

/* effect_width's maximum keeps the computed range within the limit of `range` at the largest candidate size. */
const fb_param fb_auto_size_members[] = {
    {"outliers", AUTO(outliers), &fb_kind_number,
     "The fraction of the glyphs that may keep artifacts: 0.01 is one in 100.", .min = 0, .max = 0.5},
    {"effect_width", AUTO(effect_width), &fb_kind_number,
     "How far, in em, the widest outline or glow that a shader will draw reaches from the edge. It chooses range.",
     .min = 0, .max = 0.4},
    {0},
};
