/* The input is read as CSV and TSV, with and without a column, and as XML. */
#include "fuzz.h"

static void read_as(const char *name, const char *column, const uint8_t *data, size_t size) {
    fb_option option = {"column", column};
    fb_translation *file = NULL;
    fb_error err = {0};
    if (!accepted(fb_translation_read(name, data, size, &option, 1, &file, &err), &err)) return;
    for (size_t entry = 0; entry < fb_translation_count(file); entry++)
        REQUIRE(fb_translation_line(file, entry) >= 1 && fb_translation_line(file, entry) <= size);
    fb_translation_destroy(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as("a.csv", "de", data, size);
    read_as("a.tsv", NULL, data, size);
    read_as("a.xml", NULL, data, size);
    return 0;
}
