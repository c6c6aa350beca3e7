/* freetype_bitmaps FONT SIZE FIRST LAST
 * Loads and renders the characters from FIRST to LAST (hex) with light hinting, as a default bake does. Prints as JSON
 * how many there were, and the CPU time of that loop alone. */
#include <ft2build.h>
#include FT_FREETYPE_H
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
    FT_Library library = NULL;
    FT_Face face = NULL;
    if (argc != 5 || FT_Init_FreeType(&library) || FT_New_Face(library, argv[1], 0, &face) ||
        FT_Set_Pixel_Sizes(face, 0, (FT_UInt)atoi(argv[2]))) {
        fputs("usage: freetype_bitmaps FONT SIZE FIRST LAST\n", stderr);
        return 2;
    }
    unsigned long count = 0, last = strtoul(argv[4], NULL, 16);
    clock_t start = clock();
    for (unsigned long codepoint = strtoul(argv[3], NULL, 16); codepoint <= last; codepoint++) {
        FT_UInt glyph = FT_Get_Char_Index(face, codepoint);
        count += glyph && !FT_Load_Glyph(face, glyph, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP | FT_LOAD_RENDER);
    }
    printf("{\"glyphs\": %lu, \"cpu_seconds\": %f}\n", count, (double)(clock() - start) / CLOCKS_PER_SEC);
    FT_Done_FreeType(library);
    return 0;
}
