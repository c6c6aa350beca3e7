// The form's label for each parameter.

/** @type {Record<string, string>} The others are made from their keys. */
const LABELS = {
  "/target": "Engine", "/translations": "Translations", "/styles": "Example styles", "/settings": "Saved settings",
  "/charset/presets": "Characters", "/charset/text": "Extra characters", "/charset/ranges": "Code points",
  "/charset/required": "Required code points",
  "/charset/spec": "Charset in msdf-atlas-gen's syntax", "/charset/glyphs": "Glyph indices",
  "/glyph_characters": "Characters of those glyphs", "/notdef": "Missing-glyph box", "/missing": "If any are missing",
  "/auto_size/outliers": "Share of flawed glyphs", "/auto_size/effect_width": "Widest effect, in em",
  "/size_by": "Size measures", "/scale_lengths": "Scale effects too", "/base": "Baseline",
  "/tracking": "Letter spacing", "/equal_digits": "Digits of one width", "/embolden": "Extra weight",
  "/range_middle": "Middle of the range", "/embedded_bitmaps": "The font's bitmaps",
  "/outline": "Outlines", "/shadow": "Shadows",
  "/wrap": "Wrap at", "/direction": "Direction",
  "/preshape": "Write preshaped text", "/number_placeholders": "Number the placeholders",
  "/grid/cell": "Cell size", "/grid/cell_shape": "Cell shape", "/grid/cell_multiple_of": "Cell multiple of",
  "/grid/shared_origin": "Shared origin", "/grid/ink_only": "Cells hold only ink", "/stable": "Write a lock",
  "/max_texture_bytes": "Texture budget", "/overflow": "If a text does not fit",
  "/placeholder_values": "Sample values of placeholders", "/lvgl/bpp": "LVGL bits per pixel",
    "/lvgl/compress": "LVGL compression",
  "/guid_seed": "GUID seed", "/texture": "Texture compression",
};

/** @param {string} pointer */
export function getLabel(pointer) {
  const words = pointer.slice(1).replace(/[/_]/g, " ").replace("color", "colour");
  return LABELS[pointer] ?? words[0].toUpperCase() + words.slice(1);
}
