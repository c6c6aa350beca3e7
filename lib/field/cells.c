/* Reads and decodes the cells of a finished field. */
#include "field/artifacts.h"

#include <string.h>

fb_cell fb_read_cell(const fb_rendered_field *field, fb_cell_position position) {
    const fb_image *image = field->image;
    const uint8_t *top = fb_image_get_texel(image, position.x, position.y), *bottom = top + image->stride;
    const uint8_t *corners[] = {top, top + image->channels, bottom + image->channels, bottom};
    const float px_per_value = field->options->range_px / 255;
    fb_cell cell = {0};
    const ptrdiff_t next = image->channels > 1;
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
#pragma GCC unroll 4
        for (int i = 0; i < FB_CELL_CORNERS; i++)
            cell.channels[c][i] = ((float)corners[i][c * next] - 127.5f) * px_per_value;
    }
    return cell;
}

fb_cell fb_read_cell_with_distances(const fb_rendered_field *field, fb_cell_position position) {
    const fb_planes *planes = &field->scratch->planes;
    const float *top = &planes->true_distance[position.y * planes->stride + position.x], *bottom = top + planes->stride;
    fb_cell cell = fb_read_cell(field, position);
    memcpy(cell.true_distance, (float[]){top[0], top[1], bottom[1], bottom[0]}, sizeof cell.true_distance);
    return cell;
}

float fb_decode_point(const fb_rendered_field *field, fb_point point) {
    const fb_cell_position position = {fb_ceil_clamped(point.x - 1, 0, field->image->width - 2),
                                       fb_ceil_clamped(point.y - 1, 0, field->image->height - 2)};
    const fb_cell cell = fb_read_cell(field, position);
    return fb_decode_cell(&cell, point.x - (float)position.x, point.y - (float)position.y);
}

bool fb_search_around(const fb_rendered_field *field, fb_cell_position position) {
    fb_polygon *outline = &field->scratch->outline;
    const fb_point origin = {(float)position.x, (float)position.y}, opposite = {origin.x + 1, origin.y + 1};
    return fb_search(field->scratch, outline, 0, fb_make_bounds(origin, opposite, FB_SAFE_WIDTH_PX)) &&
           outline->found.count > 0;
}
