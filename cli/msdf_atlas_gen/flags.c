/* msdf-atlas-gen's flags. */
#include "msdf_atlas_gen/dropin.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEE_HELP "; see fontbake msdf-atlas-gen --help"

/* Pseudo option ids: a flag that is ignored, and -and. */
enum { TUNING = FB_OPTION_COUNT, NEXT_FONT };

typedef enum value_kind { TEXT, NUMBER, POSITIVE } value_kind;

typedef struct flag {
    const char *name;
    int option, value_count;
    value_kind kind;
    const char *choices; /* Each with a space on both sides; NULL allows any. */
} flag;

static const flag flags[] = {
    {"-font", FB_OPTION_FONT, .value_count = 1},
    {"-varfont", FB_OPTION_FONT, .value_count = 1},
    {"-charset", FB_OPTION_SET, .value_count = 1},
    {"-chars", FB_OPTION_SET, .value_count = 1},
    {"-glyphset", FB_OPTION_SET, .value_count = 1},
    {"-glyphs", FB_OPTION_SET, .value_count = 1},
    {"-allglyphs", .option = FB_OPTION_SET},
    {"-fontscale", FB_OPTION_SCALE, 1, .kind = POSITIVE},
    {"-fontname", FB_OPTION_NAME, .value_count = 1},
    {"-and", .option = NEXT_FONT},
    {"-type", FB_OPTION_TYPE, 1, .choices = " hardmask softmask sdf psdf msdf mtsdf "},
    {"-size", FB_OPTION_SIZE, 1, .kind = POSITIVE},
    {"-minsize", FB_OPTION_MIN_SIZE, 1, .kind = POSITIVE},
    {"-pxrange", FB_OPTION_RANGE, 1, .kind = POSITIVE},
    {"-emrange", FB_OPTION_RANGE, 1, .kind = POSITIVE},
    {"-apxrange", FB_OPTION_RANGE, 2, .kind = NUMBER},
    {"-aemrange", FB_OPTION_RANGE, 2, .kind = NUMBER},
    {"-pxpadding", FB_OPTION_PADDING, 1, .kind = NUMBER},
    {"-empadding", FB_OPTION_PADDING, 1, .kind = NUMBER},
    {"-apxpadding", FB_OPTION_PADDING, 4, .kind = NUMBER},
    {"-aempadding", FB_OPTION_PADDING, 4, .kind = NUMBER},
    {"-outerpxpadding", FB_OPTION_OUTER_PADDING, 1, .kind = NUMBER},
    {"-outerempadding", FB_OPTION_OUTER_PADDING, 1, .kind = NUMBER},
    {"-aouterpxpadding", FB_OPTION_OUTER_PADDING, 4, .kind = NUMBER},
    {"-aouterempadding", FB_OPTION_OUTER_PADDING, 4, .kind = NUMBER},
    {"-dimensions", FB_OPTION_PAGE, 2, .kind = POSITIVE},
    {"-pots", .option = FB_OPTION_PAGE},
    {"-potr", .option = FB_OPTION_PAGE},
    {"-square", .option = FB_OPTION_PAGE},
    {"-square2", .option = FB_OPTION_PAGE},
    {"-square4", .option = FB_OPTION_PAGE},
    {"-uniformgrid", .option = FB_OPTION_GRID},
    {"-uniformcols", FB_OPTION_COLUMNS, 1, .kind = POSITIVE},
    {"-uniformcell", FB_OPTION_CELL, 2, .kind = POSITIVE},
    {"-uniformcellconstraint", FB_OPTION_CELL_SHAPE, 1, .choices = " none rect pots potr square square2 square4 "},
    {"-uniformorigin", FB_OPTION_CELL_ORIGIN, 1,
     .choices = " off on horizontal vertical disable disabled 0 false n no none enable enabled 1 true hv y yes h v "
                "baseline default "},
    {"-yorigin", FB_OPTION_Y_ORIGIN, 1, .choices = " bottom top "},
    {"-kerning", .option = FB_OPTION_KERNING},
    {"-nokerning", .option = FB_OPTION_KERNING},
    {"-threads", FB_OPTION_THREADS, 1, .kind = NUMBER},
    {"-format", FB_OPTION_FORMAT, 1,
     .choices = " png bmp tiff tif rgba fl32 text txt textfloat txtfloat bin binary binfloat binfloatle binfloatbe "},
    {"-imageout", FB_OPTION_IMAGE, .value_count = 1},
    {"-json", FB_OPTION_JSON, .value_count = 1},
    {"-csv", FB_OPTION_CSV, .value_count = 1},
    {"-arfont", FB_OPTION_ARFONT, .value_count = 1},
    {"-help", .option = FB_OPTION_ABOUT},
    {"-h", .option = FB_OPTION_ABOUT},
    {"-version", .option = FB_OPTION_ABOUT},

    {"-angle", TUNING, .value_count = 1},
    {"-coloringstrategy", TUNING, .value_count = 1},
    {"-edgecoloring", TUNING, .value_count = 1},
    {"-errorcorrection", TUNING, .value_count = 1},
    {"-errordeviationratio", TUNING, .value_count = 1},
    {"-errorimproveratio", TUNING, .value_count = 1},
    {"-miterlimit", TUNING, .value_count = 1},
    {"-pxalign", TUNING, .value_count = 1},
    {"-seed", TUNING, .value_count = 1},
    {"-overlap", .option = TUNING},
    {"-nooverlap", .option = TUNING},
    {"-preprocess", .option = TUNING},
    {"-nopreprocess", .option = TUNING},
    {"-scanline", .option = TUNING},
    {"-noscanline", .option = TUNING},
};

void fb_dropin_print_help(void) {
    puts("Takes msdf-atlas-gen's command line. So does fontbake when it is called through a link of that name.\n"
         "\n"
         "usage: fontbake msdf-atlas-gen -font FILE [FLAG...] [-imageout|-json|-csv|-arfont FILE]...\n"
         "\n"
         "  -font FILE | -varfont 'FILE?AXIS=N&AXIS=N'\n"
         "  -charset FILE | -chars SET       characters, such as \"['a', 'z'], 0x20\" (default: ASCII)\n"
         "  -glyphset FILE | -glyphs SET | -allglyphs    glyphs by index\n"
         "  -fontscale N, -fontname NAME     the font's scale and name in the layout\n"
         "  -and                             the flags above start again, for one more font on the page\n"
         "  -type TYPE                       hardmask, softmask, sdf, psdf, msdf (default) or mtsdf\n"
         "  -size N                          pixels per em\n"
         "  -minsize N                       the largest size that fits the page which N needs (default: 32)\n"
         "  -pxrange N | -emrange N          the field's full width (default: 2 pixels)\n"
         "  -apxrange OUT IN | -aemrange OUT IN    the distances at its two ends, such as -6 2\n"
         "  -pxpadding N | -empadding N      more room in each glyph's quad\n"
         "  -outerpxpadding N | -outerempadding N    more room around it\n"
         "  -apxpadding LEFT BOTTOM RIGHT TOP, and so -aempadding, -aouterpxpadding and -aouterempadding\n"
         "  -dimensions W H | -pots | -potr | -square | -square2 | -square4 (default)\n"
         "  -uniformgrid                     equal cells, as with any of the next four\n"
         "  -uniformcols N, -uniformcell W H, -uniformorigin off|on|horizontal|vertical (default),\n"
         "  -uniformcellconstraint none|pots|potr|square|square2|square4\n"
         "  -yorigin bottom|top              default: bottom\n"
         "  -format FORMAT                   png, bmp, tiff, rgba, fl32, text, textfloat, bin, binfloat, binfloatbe\n"
         "  -nokerning, -threads N, -version\n"
         "\n"
         "Flags that only tune that tool's algorithm, such as -angle, get a notice. All others are refused.\n"
         "\n"
         "Example:\n"
         "  fontbake msdf-atlas-gen -font Roboto-Regular.ttf -json Roboto.json -imageout Roboto.png");
}

static const flag *find_flag(const char *argument) {
    const char *name = strncmp(argument, "--", 2) == 0 ? argument + 1 : argument;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (strcmp(name, flags[i].name) == 0) return &flags[i];
    return NULL;
}

/* Moves the font options read so far to `fonts`. False if there are none. */
static bool finish_font(fb_dropin *dropin) {
    bool has_flags = false;
    for (int option = 0; option < FB_FONT_OPTION_COUNT; option++) has_flags |= dropin->given[option].flag != NULL;
    if (!has_flags) return false;
    memcpy(dropin->fonts[dropin->font_count++], dropin->given, sizeof(fb_font_flags));
    memset(dropin->given, 0, sizeof(fb_font_flags));
    return true;
}

static bool read_value(const flag *definition, const char *text, double *number) {
    if (definition->choices && !fb_dropin_is_listed(text, definition->choices))
        return fb_cli_error("%s %s is not supported; the choices are:%.*s", definition->name, text,
                            (int)strlen(definition->choices) - 1, definition->choices);
    if (definition->kind == TEXT) return text[0] || fb_cli_error("%s has an empty value", definition->name);
    char *end = NULL;
    *number = strtod(text, &end);
    if (end > text && !*end && isfinite(*number) && (definition->kind == NUMBER || *number > 0)) return true;
    return fb_cli_error("%s takes %s, got \"%s\"", definition->name,
                        definition->kind == NUMBER ? "a number" : "a number above 0", text);
}

static bool read_flag(const flag *definition, char **values, fb_dropin *dropin) {
    static const char *const counts[] = {[1] = "a value", [2] = "two values", [4] = "four values"};
    fb_flag_value given = {.flag = definition->name, .text = definition->value_count > 0 ? values[0] : NULL};
    for (int i = 0; i < definition->value_count; i++) {
        /* A shell variable that is not set would otherwise make the next flag a file's name. */
        if (!values[i] || find_flag(values[i]))
            return fb_cli_error("%s needs %s" SEE_HELP, definition->name, counts[definition->value_count]);
        if (!read_value(definition, values[i], &given.numbers[i])) return false;
    }
    if (definition->option == NEXT_FONT)
        return finish_font(dropin) || fb_cli_error("-and needs a font, a set or a -fontscale before it");
    if (definition->option == TUNING) {
        fb_cli_notice("%s has no effect: it tunes msdf-atlas-gen's own algorithm", definition->name);
        return true;
    }
    fb_flag_value *slot = &dropin->given[definition->option];
    if (slot->flag) fb_cli_notice("%s replaces the earlier %s", definition->name, slot->flag);
    *slot = given;
    return true;
}

static bool check_flag_combination(const fb_dropin *dropin) {
    const fb_flag_value *given = dropin->given;
    double threads = given[FB_OPTION_THREADS].numbers[0];
    if (!fb_dropin_get_font_flag(dropin, 0, FB_OPTION_FONT).flag)
        return fb_cli_error("no font: give -font FILE" SEE_HELP);
    if (!given[FB_OPTION_IMAGE].flag && !given[FB_OPTION_JSON].flag && !given[FB_OPTION_CSV].flag &&
        !given[FB_OPTION_ARFONT].flag)
        return fb_cli_error("no output: give -imageout, -json, -csv or -arfont" SEE_HELP);
    for (int option = 0; dropin->font_count > 1 && option < FB_OPTION_COUNT; option++)
        if (given[option].flag && strstr(given[option].flag, "-uniform"))
            return fb_cli_error("%s cannot be used with -and: a grid holds one font", given[option].flag);
    if (threads < 0 || threads > 1024 || threads != floor(threads))
        return fb_cli_error("-threads takes 1 to 1024, or 0 for every core, got %s", given[FB_OPTION_THREADS].text);
    if (given[FB_OPTION_SIZE].flag && given[FB_OPTION_MIN_SIZE].flag)
        fb_cli_notice("-minsize has no effect beside -size");
    if (given[FB_OPTION_RANGE].flag && fb_dropin_is_mask(dropin))
        fb_cli_notice("%s has no effect on a mask", given[FB_OPTION_RANGE].flag);
    return fb_dropin_check_image(dropin);
}

bool fb_dropin_read_flags(int argc, char **argv, fb_dropin *dropin) {
    for (int i = 1; i < argc; i++) {
        const flag *definition = find_flag(argv[i]);
        if (!definition && argv[i][0] == '-') return fb_cli_error("%s is not supported" SEE_HELP, argv[i]);
        if (!definition) return fb_cli_error("\"%s\" belongs to no flag" SEE_HELP, argv[i]);
        if (!read_flag(definition, argv + i + 1, dropin)) return false;
        i += definition->value_count;
    }
    finish_font(dropin);
    return dropin->given[FB_OPTION_ABOUT].flag || check_flag_combination(dropin);
}
