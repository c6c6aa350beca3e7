/* Draws quads in software, as a renderer's shader would. */
#ifndef FB_TEXT_RASTERIZE_H
#define FB_TEXT_RASTERIZE_H

#include "text/text.h"

/* Premultiplied red, green, blue and alpha, 0 to 1. */
typedef float fb_rgba __attribute__((vector_size(4 * sizeof(float))));

typedef struct fb_canvas {
    fb_rgba *pixels;
    fb_frame frame;
} fb_canvas;

typedef enum fb_pass { FB_PASS_OUTLINE, FB_PASS_FILL } fb_pass;

/* Integer pixels in the text's coordinates. right and bottom are exclusive. */
typedef struct fb_extent {
    double left, top, right, bottom;
} fb_extent;

/* The pixels that rasterising a quad can change. */
fb_extent fb_get_quad_extent(const fb_text *text, const fb_quad *quad);

/* The canvas must hold the quad's extent. Only FB_TEXELS_TWO_MASKS has an outline pass. */
void fb_rasterize_quad(const fb_canvas *canvas, const fb_text *text, const fb_quad *quad, const fb_image *page,
                       fb_pass pass);

#endif
