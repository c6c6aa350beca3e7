/* msdf-atlas-gen's image formats. */
#include "msdf_atlas_gen/page.h"

#include <string.h>
#include <strings.h>

typedef enum value_encoding { BYTE, FLOAT, FLOAT_BIG_ENDIAN, HEX_TEXT, FLOAT_TEXT } value_encoding;
typedef enum row_order { FROM_Y_ORIGIN, TOP_FIRST, BOTTOM_FIRST } row_order;
/* AS_BMP is blue, green, red and alpha, in rows of whole words. */
typedef enum texel_layout { AS_BAKED, AS_RGBA, AS_BMP } texel_layout;

typedef struct image_format {
    const char *names, *extensions; /* Each with a space on both sides. */
    void (*write_header)(const fb_texels *texels, FILE *out);
    value_encoding values;
    row_order rows;
    texel_layout texels;
} image_format;

/* Little-endian, as are put_words. */
static void write_integer(uint32_t value, int bytes, FILE *out) {
    for (int i = 0; i < bytes; i++) fputc((uint8_t)(value >> 8 * i), out);
}

static void write_words(const uint32_t *words, size_t bytes, FILE *out) {
    for (size_t i = 0; i < bytes / sizeof *words; i++) write_integer(words[i], 4, out);
}

static void write_big_endian(uint32_t value, FILE *out) { write_integer(__builtin_bswap32(value), 4, out); }

static uint32_t get_bmp_padding(const fb_texels *texels) { return (uint32_t)(-texels->width * texels->channels) % 4; }

/* A version 4 header, which can say where alpha is. Grey has a palette. */
static void write_bmp_header(const fb_texels *texels, FILE *out) {
    enum { FILE_HEADER_BYTES = 14, INFO_BYTES = 108, PLAIN = 0, BIT_FIELDS = 3, TEXELS_PER_METRE = 2835 };
    uint32_t width = texels->width, height = texels->height, channels = texels->channels;
    uint32_t greys = channels == 1 ? 256 : 0, start = FILE_HEADER_BYTES + INFO_BYTES + 4 * greys;
    uint32_t bytes = (width * channels + get_bmp_padding(texels)) * height, planes_and_bits = 1 | 8 * channels << 16;
    const uint32_t file[] = {start + bytes, 0, start};
    const uint32_t info[] = {
        INFO_BYTES,       width, height, planes_and_bits, channels == 4 ? BIT_FIELDS : PLAIN, bytes, TEXELS_PER_METRE,
        TEXELS_PER_METRE, greys, 0};
    /* The masks of red, green, blue and alpha, and then no colour space. */
    const uint32_t colors[17] = {0xff0000, 0xff00, 0xff, channels == 4 ? 0xff000000 : 0};
    fputs("BM", out);
    write_words(file, sizeof file, out);
    write_words(info, sizeof info, out);
    write_words(colors, sizeof colors, out);
    for (uint32_t grey = 0; grey < greys; grey++) write_integer(grey * 0x010101, 4, out);
}

/* One strip of floats. A tag's values stand in its entry if they fit a word, and else after the entries. */
static void write_tiff_header(const fb_texels *texels, FILE *out) {
    enum { SHORT = 3, LONG = 4, IEEE_FLOAT = 3, GREY = 1, RGB = 2, STRAIGHT_ALPHA = 2, LIST_BYTES = 8 };
    uint32_t width = texels->width, height = texels->height, channels = texels->channels;
    uint32_t count = channels == 4 ? 11 : 10, bits_offset = 8 + 2 + 12 * count + 4,
             formats_offset = bits_offset + LIST_BYTES;
    const uint32_t entries[][4] = {
        {256, LONG, 1, width},
        {257, LONG, 1, height},
        {258, SHORT, channels, channels == 1 ? 32 : bits_offset}, /* BitsPerSample */
        {259, SHORT, 1, 1},                                       /* No compression. */
        {262, SHORT, 1, channels == 1 ? GREY : RGB},
        {273, LONG, 1, formats_offset + LIST_BYTES}, /* StripOffsets */
        {277, SHORT, 1, channels},
        {278, LONG, 1, height},                        /* RowsPerStrip */
        {279, LONG, 1, 4 * width * height * channels}, /* StripByteCounts */
        {338, SHORT, channels == 4, STRAIGHT_ALPHA},   /* ExtraSamples, if any. */
        {339, SHORT, channels, channels == 1 ? IEEE_FLOAT : formats_offset},
    };
    fwrite("II*\0\10\0\0\0", 1, 8, out);
    write_integer(count, 2, out);
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        const uint32_t words[] = {entries[i][0] | entries[i][1] << 16, entries[i][2], entries[i][3]};
        if (entries[i][2] > 0) write_words(words, sizeof words, out);
    }
    write_integer(0, 4, out); /* No next image. */
    for (int i = 0; i < 8; i++) write_integer(i < 4 ? 32 : IEEE_FLOAT, 2, out);
}

static void write_rgba_header(const fb_texels *texels, FILE *out) {
    fputs("RGBA", out);
    write_big_endian(texels->width, out);
    write_big_endian(texels->height, out);
}

static void write_fl32_header(const fb_texels *texels, FILE *out) {
    const uint32_t words[] = {texels->height, texels->width, texels->channels};
    fputs("FL32", out);
    write_words(words, sizeof words, out);
}

/* The first is the default. Of those that share an extension, the first is what the extension asks for. */
static const image_format formats[] = {
    {" png ", .extensions = " png "},
    {" bmp ", " bmp ", write_bmp_header, BYTE, BOTTOM_FIRST, AS_BMP},
    {" tiff tif ", " tiff tif ", write_tiff_header, FLOAT, .rows = TOP_FIRST},
    {" rgba ", " rgba ", write_rgba_header, BYTE, TOP_FIRST, AS_RGBA},
    {" fl32 ", " fl32 ", write_fl32_header, FLOAT, .rows = BOTTOM_FIRST},
    {" text txt ", " txt ", .values = HEX_TEXT},
    {" textfloat txtfloat ", " txt ", .values = FLOAT_TEXT},
    {" bin binary ", " bin ", .values = BYTE},
    {" binfloat binfloatle ", " bin ", .values = FLOAT},
    {" binfloatbe ", " bin ", .values = FLOAT_BIG_ENDIAN},
};

static const char *get_image_extension(const fb_dropin *dropin) {
    const char *path = dropin->given[FB_OPTION_IMAGE].text, *dot = path ? strrchr(path, '.') : NULL;
    return dot ? dot + 1 : "";
}

/* Without -format or -arfont, msdf-atlas-gen takes the format from the file's name. */
static const image_format *choose_format(const fb_dropin *dropin) {
    const char *name = dropin->given[FB_OPTION_FORMAT].text;
    if (!name && dropin->given[FB_OPTION_ARFONT].flag) return formats;
    for (const image_format *each = formats; each < formats + sizeof formats / sizeof *formats; each++)
        if (fb_dropin_is_listed(name ? name : get_image_extension(dropin), name ? each->names : each->extensions))
            return each;
    return formats;
}

fb_arfont_encoding fb_dropin_get_arfont_encoding(const fb_dropin *dropin) {
    const image_format *format = choose_format(dropin);
    return format == formats ? FB_ARFONT_PNG : format->values == BYTE ? FB_ARFONT_BYTES : FB_ARFONT_FLOATS;
}

bool fb_dropin_check_image(const fb_dropin *dropin) {
    const image_format *format = choose_format(dropin);
    const char *path = dropin->given[FB_OPTION_IMAGE].text, *name = dropin->given[FB_OPTION_FORMAT].text;
    bool embedded = dropin->given[FB_OPTION_ARFONT].flag;
    if (embedded && name && !fb_dropin_is_listed(name, " png bin binary binfloat binfloatle "))
        return fb_cli_error("-arfont cannot hold -format %s; choose png, bin or binfloat", name);
    if (path && !fb_dropin_is_listed(get_image_extension(dropin), format->extensions))
        fb_cli_notice("-imageout %s is written as %s", path, format == formats ? "a PNG" : name);
    if ((path || embedded) && format->values != BYTE && format->values != HEX_TEXT)
        fb_cli_notice("the image's floats have 256 levels from 0 to 1, as glyphs are baked in 8 bits");
    return true;
}

static void write_value(uint8_t value, value_encoding form, bool starts_row, FILE *out) {
    float real = (float)value / 255;
    uint32_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    switch (form) {
    case BYTE: fputc(value, out); break;
    case FLOAT: write_integer(bits, 4, out); break;
    case FLOAT_BIG_ENDIAN: write_big_endian(bits, out); break;
    case HEX_TEXT: fprintf(out, starts_row ? "%02X" : " %02X", value); break;
    case FLOAT_TEXT: fprintf(out, starts_row ? "%g" : " %g", (double)real); break;
    }
}

static uint8_t get_channel_value(const uint8_t *texel, int channels, int channel, texel_layout form) {
    if (channel == 3) return channels == 4 ? texel[3] : UINT8_MAX;
    return texel[channels == 1 ? 0 : form == AS_BMP ? 2 - channel : channel];
}

static void write_row(const image_format *format, const fb_texels *texels, int32_t y, FILE *out) {
    int channels = texels->channels, written_channels = format->texels == AS_RGBA ? 4 : channels;
    const uint8_t *texel = texels->data + (size_t)y * (size_t)texels->width * (size_t)channels;
    for (int32_t x = 0; x < texels->width; x++, texel += channels)
        for (int channel = 0; channel < written_channels; channel++)
            write_value(get_channel_value(texel, channels, channel, format->texels), format->values, x + channel == 0,
                        out);
    if (format->texels == AS_BMP) write_integer(0, (int)get_bmp_padding(texels), out);
    if (format->values == HEX_TEXT || format->values == FLOAT_TEXT) fputc('\n', out);
}

static bool write_png(const fb_texels *texels, FILE *out) {
    uint8_t *png = NULL;
    size_t size = 0;
    fb_error err;
    if (!fb_cli_check(fb_png_create(texels, &png, &size, &err), &err)) return false;
    fwrite(png, 1, size, out);
    fb_free(png);
    return true;
}

bool fb_dropin_write_image(const fb_dropin *dropin, const fb_texels *texels, FILE *out) {
    const image_format *format = choose_format(dropin);
    if (format == formats) return write_png(texels, out);
    bool top_first = format->rows == FROM_Y_ORIGIN ? fb_dropin_has_top_origin(dropin) : format->rows == TOP_FIRST;
    if (format->write_header) format->write_header(texels, out);
    for (int32_t y = 0; y < texels->height; y++) write_row(format, texels, top_first ? y : texels->height - 1 - y, out);
    return true;
}
