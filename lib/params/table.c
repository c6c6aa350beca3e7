#include "params/table.h"

#define SLOT(type, member) offsetof(type, member), sizeof((type *)0)->member
#define TOP(member) SLOT(fb_params, member)
#define PAGE(member) SLOT(fb_page_params, member)
#define CHOICE(member) SLOT(fb_font_choice, member)
#define OUTLINE(member) SLOT(fb_outline_params, member)
#define BEVEL(member) SLOT(fb_bevel_params, member)
#define SHADOW(member) SLOT(fb_shadow_params, member)

static const char *const types[] = {"bitmap", "mono", "sdf", "psdf", "msdf", "mtsdf", NULL};
static const char *const hintings[] = {"light", "none", "full", "auto", "strong", NULL};
static const char *const embedded_uses[] = {"auto", "always", "never", NULL};
static const char *const size_measures[] = {"em", "line", "cap", NULL};
static const char *const missing_actions[] = {"report", "fail", NULL};
static const char *const efforts[] = {"fast", "best", NULL};
static const char *const shapes[] = {"free", "square", "pot", "pot-square", NULL};
static const char *const formats[] = {"json", "fnt", "xml",    "csv",    "fnt-binary", "fnt-json", "ktx2",
                                      "n64",  "c",   "layout", "arfont", "messages",   "lvgl",     NULL};
static const char *const y_origins[] = {"bottom", "top", NULL};
static const char *const layouts[] = {"packed", "grid", NULL};
static const char *const pixel_formats[] = {"rgba", "gray", "i4", "i8", "ia4", "ia8", "ia16", "rgba16", "rgba32", NULL};
static const char *const textures[] = {"plain", "bc4", "eac", NULL};
static const char *const alphas[] = {"straight", "premultiplied", NULL};
static const char *const outline_modes[] = {"baked", "channel", "layer", NULL};
static const char *const shadow_modes[] = {"baked", "layer", NULL};
static const char *const joins[] = {"round", "miter", NULL};
#define TARGET_NAME(name) #name,
static const char *const targets[] = {FB_FOR_EACH_TARGET(TARGET_NAME) NULL};

const char *fb_get_type_name(fb_type type) { return types[type]; }
const char *fb_get_pixels_name(fb_pixels pixels) { return pixel_formats[pixels]; }
const char *fb_get_format_name(fb_format format) { return formats[format]; }

/* The canonical form leaves these out, so a released default never changes. */
const fb_params fb_params_defaults = {
    .style.font.face = FB_FACE_UNSET,
    .style.size_choice.numbers = {1, {32}},
    .style.auto_size.outliers = 0.01,
    .style.scales = {1, {1}},
    .atlas.range = 4,
    .style.gamma = 1,
    .style.kerning = true,
    .style.glyph_characters = true,
    .style.base = -1,
    .style.missing = FB_MISSING_UNSET,
    .atlas.spacing = 1,
    .atlas.grid.cell_multiple_of = 1,
    .atlas.page = {.max_size = 4096, .multiple_of = 1},
    .atlas.pixels = FB_PIXELS_UNSET,
    .style.effects.color.flat = {255, 255, 255, 255},
    .style.effects.outline = {.color.flat = {0, 0, 0, 255}, .mode = FB_OUTLINE_UNSET},
    .style.effects.shadow.color = {0, 0, 0, 255},
    .style.effects.bevel = {.angle = 120, .highlight = {255, 255, 255, 192}, .shade = {0, 0, 0, 160}},
    .atlas.target = FB_TARGET_NONE,
    .atlas.formats = 1 << FB_FORMAT_JSON | 1 << FB_FORMAT_FNT | 1 << FB_FORMAT_XML,
    .atlas.name = "atlas",
};

static const fb_param page_members[] = {
    {"size", PAGE(size), &fb_kind_dimensions, "Width and height of fixed pages. Without it, the smallest that fit.",
     .min = 1, .max = FB_MAX_PAGE_SIDE, .no_default = true},
    {"max_size", PAGE(max_size), &fb_kind_integer, "The longest side of a page whose size is chosen.", .min = 1,
     .max = FB_MAX_PAGE_SIDE},
    {"shape", PAGE(shape), &fb_kind_choice, "Of a page whose size is chosen: free is up to 2:1, pot powers of two.",
     .choices = shapes},
    {"multiple_of", PAGE(multiple_of), &fb_kind_integer, "Both sides of a page whose size is chosen divide by this.",
     .min = 1, .max = 4096},
    {"max_count", PAGE(max_count), &fb_kind_integer, "The most pages allowed.", .min = 1, .max = 65535,
     .no_default = true},
    {0},
};

static const fb_param fallback_members[] = {
    {"font", CHOICE(id), &fb_kind_font_id, "The font's id.", .no_default = true},
    {"face", CHOICE(face), &fb_kind_integer, "Which face of a collection. If unset, the first.", .min = 0, .max = 65535,
     .no_default = true},
    {"variation", CHOICE(variation), &fb_kind_variation, "Its axes, or the name of an instance.", .min = -32768,
     .max = 32767, .no_default = true},
    {"scale", CHOICE(scale), &fb_kind_number, "Its size, as a multiple of the main font's.", .min = 0.25, .max = 4},
    {"offset", CHOICE(offset), &fb_kind_font_offset, "Moves its glyphs: pixels down, or [right, down].", .min = -1024,
     .max = 1024, .length = FB_INTEGER_LENGTH},
    {0},
};

static const fb_param outline_members[] = {
    {"width", OUTLINE(width), &fb_kind_number, "Outward from the glyph's edge.", .min = 0, .max = 128,
     .length = FB_LENGTH},
    {"color", OUTLINE(color), &fb_kind_fill, "The outline's colour, gradient or image.", .members = fb_fill_members},
    {"join", OUTLINE(join), &fb_kind_choice, "miter keeps the glyph's corners sharp.", .choices = joins},
    {"mode", OUTLINE(mode), &fb_kind_choice,
     "baked gives one image; channel puts the glyph in RGB, and glyph and outline in alpha; layer makes outlines and "
     "shadows glyphs of their own, to draw first. Unset is baked, but is rejected if that cuts joined letters.",
     .choices = outline_modes, .no_default = true},
    {0},
};

static const fb_param shadow_members[] = {
    {"x", SHADOW(x), &fb_kind_number, "The offset to the right.", .min = -256, .max = 256, .length = FB_LENGTH},
    {"y", SHADOW(y), &fb_kind_number, "The offset downwards.", .min = -256, .max = 256, .length = FB_LENGTH},
    {"blur", SHADOW(blur), &fb_kind_number, "The blur's radius, as in CSS.", .min = 0, .max = 128, .length = FB_LENGTH},
    {"color", SHADOW(color), &fb_kind_color, .description = "The shadow's colour, with its opacity as #rrggbbaa."},
    {"spread", SHADOW(spread), &fb_kind_number, "How far the shadow grows before the blur.", .min = 0, .max = 128,
     .length = FB_LENGTH},
    {"inner", SHADOW(inner), &fb_kind_boolean, .description = "Whether the shadow falls inside the glyph."},
    {"mode", SHADOW(mode), &fb_kind_choice, "layer makes outlines and shadows glyphs of their own, to draw first.",
     .choices = shadow_modes},
    {0},
};

static const fb_param bevel_members[] = {
    {"width", BEVEL(width), &fb_kind_number, "Inward from the glyph's edge.", .min = 0, .max = 128,
     .length = FB_LENGTH},
    {"angle", BEVEL(angle), &fb_kind_number, "Where the light comes from, in degrees: 0 is right, 90 above.",
     .min = -360, .max = 360},
    {"highlight", BEVEL(highlight), &fb_kind_color, .description = "The colour of slopes that face the light."},
    {"shade", BEVEL(shade), &fb_kind_color, .description = "The colour of slopes that face away."},
    {0},
};

static const fb_param lvgl_members[] = {
    {"bpp", SLOT(fb_lvgl_params, bpp), &fb_kind_integer,
     "Bits a pixel: 1, 2, 4 or 8. If unset, 4, or 1 for type mono. 1 implies type mono.", .min = 1, .max = 8,
     .no_default = true},
    {"compress", SLOT(fb_lvgl_params, compress), &fb_kind_boolean,
     .description = "Whether bitmaps of 2 or 4 bits are compressed. LVGL then needs LV_USE_FONT_COMPRESSED."},
    {0},
};

const fb_param fb_param_table[] = {
    {"font", TOP(style.font.id), &fb_kind_font_id, "The font's id: the SHA-256 of its file.", .no_default = true},
    {"face", TOP(style.font.face), &fb_kind_integer, "Which face of a collection. If unset, the first.", .min = 0,
     .max = 65535, .no_default = true},
    {"variation", TOP(style.font.variation), &fb_kind_variation,
     "A variable font's axes, by tag or name, or the name of one of its instances.", .min = -32768, .max = 32767,
     .no_default = true},
    {"features", TOP(style.features), &fb_kind_features,
     .description = "OpenType features whose one-for-one substitutions are baked in, such as tnum or smcp."},
    {"language", TOP(style.language), &fb_kind_language,
     "A BCP 47 tag, such as sr or zh-Hans, which picks the fonts' local forms. If unset, the translation files' or the "
     "presets'.",
     .no_default = true},
    {"fallback", TOP(style.fallback), &fb_kind_fallback, "Fonts that are tried in order for absent characters.",
     .members = fallback_members},
    {"type", TOP(atlas.type), &fb_kind_choice, "Bitmaps are sharpest at their own size; distance fields scale.",
     .choices = types},
    {"size", TOP(style.size_choice), &fb_kind_sizes,
     "Pixels per em, or a list of them. fit is the largest that fits page.size, and auto the smallest at which a "
     "distance field is sound. If unset, a distance field takes the smallest sound size from 32 up.",
     .min = FB_MIN_SIZE_PX, .max = FB_MAX_SIZE_PX},
    {"auto_size", TOP(style.auto_size), &fb_kind_object, "What size auto must achieve.",
     .members = fb_auto_size_members, .no_default = true},
    {"size_by", TOP(style.size_by), &fb_kind_choice,
     "What size measures: the em, the line as in BMFont, or the height of the capitals.", .choices = size_measures},
    {"scales", TOP(style.scales), &fb_kind_scales, "Display scales. Each distinct size times scale is baked once.",
     .min = 0.125, .max = 16},
    {"scale_lengths", TOP(style.scale_lengths), &fb_kind_boolean,
     .description = "Whether effects, padding and metrics are multiplied by each scale, as the size is."},
    {"embolden", TOP(style.embolden), &fb_kind_number,
     "Pixels added to each stroke and advance, for a family without a bold.", .min = 0, .max = 64, .length = FB_LENGTH},
    {"slant", TOP(style.slant), &fb_kind_number,
     "Degrees that glyphs lean to the right, for a family without an italic.", .min = -45, .max = 45},
    {"range", TOP(atlas.range), &fb_kind_number, "The full width of a distance field, in pixels.", .min = 0.125,
     .max = FB_MAX_RANGE_PX},
    {"range_middle", TOP(atlas.range_middle), &fb_kind_number,
     "The distance that the value 0.5 stands for. Below 0, more of the range lies outside the glyph.", .min = -128,
     .max = 128},
    {"effort", TOP(atlas.effort), &fb_kind_choice,
     "best takes longer, for more accurate distance fields and smaller files.", .choices = efforts},
    {"hinting", TOP(style.hinting), &fb_kind_choice, "How a bitmap's outlines are fitted to the pixel grid.",
     .choices = hintings},
    {"gamma", TOP(style.gamma), &fb_kind_number, "Above 1 makes a bitmap's soft edges heavier, and below 1 lighter.",
     .min = 0.25, .max = 4},
    {"embedded_bitmaps", TOP(style.embedded_bitmaps), &fb_kind_choice,
     "Whether an outline font's own bitmaps are used at their sizes. auto uses them for mono.",
     .choices = embedded_uses},
    {"charset", TOP(style.charset), &fb_kind_charset,
     .description = "The characters to bake: a preset's name, or a union of parts."},
    {"glyph_characters", TOP(style.glyph_characters), &fb_kind_boolean,
     .description = "Whether glyphs chosen by index bring the characters that map to them."},
    {"strings", TOP(style.strings), &fb_kind_strings,
     .description = "Texts to shape, by id. Their glyphs join the atlas, and NAME.strings.json places them."},
    {"messages", offsetof(fb_params, style.messages), sizeof(json_t *), &fb_kind_messages,
     "Texts by id that NAME.text.json and the text module hold unshaped. Translation files set it.",
     .no_default = true},
    {"catalogs", offsetof(fb_params, style.catalogs), sizeof(json_t *), &fb_kind_catalogs,
     "The entries and plural rules of gettext files, for NAME.text.po and the text module. PO and MO files set it.",
     .no_default = true},
    {"wrap", TOP(style.wrap), &fb_kind_number, "The width in pixels that strings are wrapped to. 0 disables wrapping.",
     .min = 0, .max = FB_MAX_WRAP_PX},
    {"boxes", TOP(style.boxes), &fb_kind_boxes,
     "The areas that texts must fit, by id. The last box that matches an id applies.", .members = fb_box_members},
    {"box_widths", offsetof(fb_params, style.box_widths), sizeof(json_t *), &fb_kind_box_widths,
     "Widths in pixels by id, which replace those of boxes. A table's width_column sets them.", .no_default = true},
    {"overflow", TOP(style.overflow), &fb_kind_choice,
     "Whether a text that does not fit its box is reported, or shortened with an ellipsis.",
     .choices = fb_overflow_names},
    {"placeholder_values", offsetof(fb_params, style.placeholder_values), sizeof(json_t *), &fb_kind_placeholder_values,
     "Sample values for wrapping and boxes, by a placeholder, its name or a pattern. Others count as two digits.",
     .no_default = true},
    {"direction", TOP(style.direction), &fb_kind_choice,
     "The base direction of strings. auto follows each line's first letter.", .choices = fb_direction_names},
    {"preshape", TOP(style.preshape), &fb_kind_boolean,
     .description = "Whether NAME.text.json gives the strings as text that an engine can print without shaping. On "
                    "with a target or a BMFont format."},
    {"placeholders", TOP(style.placeholders), &fb_kind_patterns,
     "Patterns of what the game replaces in strings, which is not shaped. With preshape: %d, {count} and their like.",
     .no_default = true},
    {"tags", TOP(style.tags), &fb_kind_patterns,
     "Patterns of the markup in strings, which is not shaped. With preshape: <b>, [b] and their like.",
     .no_default = true},
    {"number_placeholders", TOP(style.number_placeholders), &fb_kind_boolean,
     .description = "Whether %s and {} become %2$s and {1} where drawing order swaps them. If not, that is rejected."},
    {"icons", TOP(style.icons), &fb_kind_icons, "PNG files that are baked as glyphs, in their own colours.",
     .members = fb_icon_members},
    {"missing", TOP(style.missing), &fb_kind_choice,
     "Whether characters that no font has are listed or stop the bake. If unset, those of text and strings stop it.",
     .choices = missing_actions, .no_default = true},
    {"notdef", TOP(style.notdef), &fb_kind_boolean, .description = "Whether the font's missing-glyph box is included."},
    {"kerning", TOP(style.kerning), &fb_kind_boolean, .description = "Whether kerning pairs are written."},
    {"line_height", TOP(style.line_height), &fb_kind_number,
     "From one baseline to the next, in place of the font's own.", .min = 1, .max = 4096, .no_default = true,
     .length = FB_LENGTH},
    {"base", TOP(style.base), &fb_kind_integer, "From the top of a line to its baseline, in place of the font's own.",
     .min = 0, .max = 4096, .no_default = true, .length = FB_INTEGER_LENGTH},
    {"tracking", TOP(style.tracking), &fb_kind_number,
     "Added to each advance, except of marks and of letters that join.", .min = -256, .max = 256, .length = FB_LENGTH},
    {"equal_digits", TOP(style.equal_digits), &fb_kind_boolean,
     .description = "Whether 0 to 9 are centred on the widest one's advance, and not kerned."},
    {"padding", TOP(style.padding), &fb_kind_sides,
     "Space inside each glyph's rectangle: one number, or up, right, down, left.", .min = 0, .max = 255,
     .length = FB_INTEGER_LENGTH},
    {"spacing", TOP(atlas.spacing), &fb_kind_integer, "Clear texels between rectangles.", .min = 0, .max = 255},
    {"gutter", TOP(atlas.gutter), &fb_kind_sides,
     "Clear texels around each rectangle, at the page's edges too: one number, or up, right, down, left.", .min = 0,
     .max = 255},
    {"page", TOP(atlas.page), &fb_kind_object, "The textures. All are one size.", .members = page_members,
     .no_default = true},
    {"layout", TOP(atlas.layout), &fb_kind_choice, "grid gives equal cells in code-point order, with one baseline.",
     .choices = layouts},
    {"grid", TOP(atlas.grid), &fb_kind_object, "The cells of layout grid.", .members = fb_grid_members,
     .no_default = true},
    {"stable", TOP(atlas.stable), &fb_kind_boolean,
     .description = "Whether NAME.lock is written, with which a later bake keeps the glyphs where they are."},
    {"lock", TOP(atlas.lock), &fb_kind_lock_id, "The id of an earlier bake's lock, whose glyphs keep their positions.",
     .no_default = true},
    {"pixels", TOP(atlas.pixels), &fb_kind_choice,
     "The texels: rgba for bitmaps and gray for sdf and psdf, unless set. An msdf takes rgba, and is then opaque. The "
     "others are for the n64 format.",
     .choices = pixel_formats, .no_default = true},
    {"color", TOP(style.effects.color), &fb_kind_fill, "The glyphs' colour, gradient or image.",
     .members = fb_fill_members},
    {"alpha", TOP(atlas.alpha), &fb_kind_choice, "straight bleeds colour into clear texels.", .choices = alphas},
    {"outline", TOP(style.effects.outlines), &fb_kind_outlines,
     "A border around each glyph of a bitmap, or a list of them.", .members = outline_members, .no_default = true},
    {"shadow", TOP(style.effects.shadows), &fb_kind_shadows,
     "A shadow of each glyph of a bitmap, or a list with the topmost first.", .members = shadow_members,
     .no_default = true},
    {"bevel", TOP(style.effects.bevel), &fb_kind_object, "A lit slope inside each glyph's edge.",
     .members = bevel_members, .no_default = true},
    {"family", TOP(style.family), &fb_kind_family,
     "Further styles on the same pages, by name, such as bold and italic. Each is merged over these parameters.",
     .no_default = true},
    {"mipmaps", TOP(atlas.mipmaps), &fb_kind_integer, "Levels below the first. Glyphs are kept apart on all of them.",
     .min = 0, .max = FB_MAX_MIPMAPS},
    {"texture", TOP(atlas.texture), &fb_kind_choice,
     "Compresses one-channel ktx2 pages to half their memory: bc4 for desktops, eac for phones.", .choices = textures},
    {"max_texture_bytes", TOP(atlas.max_texture_bytes), &fb_kind_integer,
     "The bake fails if all pages together need more GPU memory.", .min = 1, .max = INT32_MAX, .no_default = true},
    {"formats", TOP(atlas.formats), &fb_kind_choice_set, "The descriptors to write. PNG pages are always written.",
     .choices = formats},
    {"y_origin", TOP(atlas.y_origin), &fb_kind_choice, "Where y is 0 in the json and csv formats.",
     .choices = y_origins},
    {"lvgl", TOP(atlas.lvgl), &fb_kind_object, "The bitmaps of the lvgl format.", .members = lvgl_members,
     .no_default = true},
    {"target", TOP(atlas.target), &fb_kind_choice,
     "Sets the defaults that an engine needs, and rejects what it cannot load.", .choices = targets,
     .no_default = true},
    {"name", TOP(atlas.name), &fb_kind_file_stem, .description = "The stem of the files' names."},
    {"guid_seed", TOP(atlas.guid_seed), &fb_kind_file_stem,
     "For Unity: gives a different GUID to atlases that have the same name. A project sets it for each atlas.",
     .no_default = true},
    {0},
};
