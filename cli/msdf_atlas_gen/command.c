/* fontbake msdf-atlas-gen */
#include "commands/commands.h"
#include "io/diagnostics.h"
#include "msdf_atlas_gen/page.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In msdf-atlas-gen's format, for scripts that parse it: a CSV has neither value. */
static void print_choices(const fb_dropin *dropin, const fb_dropin_page *page) {
    double size_px = json_number_value(json_object_get(json_object_get(page->layout, "atlas"), "size"));
    if (!dropin->given[FB_OPTION_SIZE].flag) printf("Glyph size: %.9g pixels/em\n", size_px);
    if (!fb_dropin_has_flag(dropin, "-dimensions"))
        printf("Atlas dimensions: %d x %d\n", page->texels.width, page->texels.height);
}

enum { KTX2_LEVEL_INDEX_OFFSET = 80 };

/* A KTX2 file stores the texels uncompressed, at the offset in its level index. */
static fb_texels get_page_texels(const fb_atlas *atlas) {
    size_t index = 0, offset = 0;
    while (strcmp(fb_atlas_file(atlas, index)->format, "ktx2") != 0) index++;
    const fb_file *file = fb_atlas_file(atlas, index);
    for (int i = 3; i >= 0; i--) offset = offset << 8 | file->data[KTX2_LEVEL_INDEX_OFFSET + i];
    uint32_t width = 0, height = 0;
    fb_atlas_page_size(atlas, &width, &height);
    return (fb_texels){file->data + offset, (int32_t)width, (int32_t)height,
                       (int32_t)((file->size - offset) / width / height)};
}

static bool generate_atlas(const fb_dropin *dropin) {
    fb_dropin_font *fonts = calloc(dropin->font_count, sizeof *fonts);
    if (!fonts) return fb_cli_error("out of memory");
    fb_dropin_page page = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < dropin->font_count; i++) ok = fb_dropin_open_font(&fonts[i], dropin, i);
    fb_atlas *atlas = ok ? fb_dropin_bake(dropin, fonts) : NULL;
    if (atlas) {
        fb_print_warnings(fb_list_atlas_warnings(atlas, NULL));
        page = (fb_dropin_page){fb_create_layout(atlas, fonts, dropin->font_count), get_page_texels(atlas)};
    }
    ok = page.layout && fb_dropin_write(dropin, &page);
    if (ok) print_choices(dropin, &page);
    json_decref(page.layout);
    fb_atlas_destroy(atlas);
    for (size_t i = 0; i < dropin->font_count; i++) fb_dropin_close_font(&fonts[i]);
    free(fonts);
    return ok;
}

static int parse_and_run(int argc, char **argv, fb_font_flags *fonts) {
    fb_dropin dropin = {.fonts = fonts};
    if (!fb_dropin_read_flags(argc, argv, &dropin)) return FB_EXIT_USAGE;
    if (!dropin.given[FB_OPTION_ABOUT].flag) return generate_atlas(&dropin) ? 0 : FB_EXIT_FAILED;
    if (fb_dropin_has_flag(&dropin, "-version"))
        printf("fontbake %s, as msdf-atlas-gen\n", fb_version());
    else
        fb_dropin_print_help();
    return 0;
}

int fb_dropin_command(int argc, char **argv) {
    fb_font_flags *fonts = calloc((size_t)argc + 1, sizeof *fonts);
    if (!fonts) fb_cli_error("out of memory");
    int status = fonts ? parse_and_run(argc, argv, fonts) : FB_EXIT_FAILED;
    free(fonts);
    return status;
}
