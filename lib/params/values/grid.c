/* The members of `grid`. */
#include "params/table.h"

#define GRID(member) offsetof(fb_grid_params, member), sizeof((fb_grid_params *)0)->member

static const char *const shapes[] = {"free", "square", "pot", "pot-square", NULL};
static const char *const origins[] = {"both", "x", "y", "none", NULL};

const fb_param fb_grid_members[] = {
    {"columns", GRID(columns), &fb_kind_integer, "Cells in a row. With page.size, the cells grow to fill the page.",
     .min = 1, .max = FB_MAX_PAGE_SIDE, .no_default = true},
    {"cell", GRID(cell), &fb_kind_dimensions, "Width and height from one cell to the next.", .min = 1,
     .max = FB_MAX_PAGE_SIDE, .no_default = true},
    {"cell_shape", GRID(cell_shape), &fb_kind_choice, "Of a cell whose size is chosen: pot is powers of two.",
     .choices = shapes},
    {"cell_multiple_of", GRID(cell_multiple_of), &fb_kind_integer,
     "Both sides of a cell whose size is chosen divide by this.", .min = 1, .max = 4096},
    {"shared_origin", GRID(shared_origin), &fb_kind_choice,
     "The axes on which the pen has the same position in all cells. On another, each glyph is centred.",
     .choices = origins},
    {"ink_only", GRID(ink_only), &fb_kind_boolean,
     .description = "Whether spaces get no cell, and cells need not hold the pen and the advance."},
    {0},
};
