/* The input is a layout file, then the PNG of its pages. */
#include "fuzz.h"

enum { MAX_DRAWN_PIXELS = 1 << 16 }; /* More only take time. */

typedef struct page_file {
    const uint8_t *data;
    size_t size;
} page_file;

static const void *fetch_page(void *user, uint32_t page, size_t *size) {
    const page_file *file = user;
    *size = file->size;
    return file->data;
}

static void draw(const fb_typeface *typeface, const fb_text *text, page_file *page) {
    uint32_t width, height;
    fb_typeface_page_size(typeface, &width, &height);
    for (size_t i = 0; i < fb_text_quad_count(text); i++) {
        const fb_quad *quad = fb_text_quad(text, i);
        REQUIRE(quad->page < fb_typeface_page_count(typeface));
        REQUIRE(quad->texel_x + quad->texel_width <= (int64_t)width);
        REQUIRE(quad->texel_y + quad->texel_height <= (int64_t)height);
        fb_typeface_page_name(typeface, quad->page, (char[FB_PAGE_NAME_SIZE]){0});
    }
    fb_frame frame;
    uint8_t *png = NULL;
    size_t size = 0;
    if (fb_text_frame(text, &frame, NULL) == FB_OK && (int64_t)frame.width * frame.height <= MAX_DRAWN_PIXELS)
        fb_text_draw(text, fetch_page, page, &png, &size, NULL);
    fb_free(png);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char string[] = "AV f\té\r\n中AVAVAV";
    const uint8_t *png = memmem(data, size, "\x89PNG", 4);
    page_file page = {png, png ? size - (size_t)(png - data) : 0};
    fb_typeface *typeface = NULL;
    fb_text *text = NULL;
    if (fb_typeface_create(data, size - page.size, &typeface, NULL) != FB_OK) return 0;
    REQUIRE(fb_text_create(typeface, &text, NULL) == FB_OK);
    if (fb_text_lay_out_string(text, "a", 1, NULL) == FB_OK) draw(typeface, text, &page);
    fb_text_set_snap(text, size % 2);
    REQUIRE(fb_text_set_size(text, 13, NULL) == FB_OK && fb_text_set_wrap_width(text, 30, NULL) == FB_OK);
    if (fb_text_lay_out(text, string, strlen(string), NULL) == FB_OK) draw(typeface, text, &page);
    fb_text_destroy(text);
    fb_typeface_destroy(typeface);
    return 0;
}
