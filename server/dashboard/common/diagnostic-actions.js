// For each diagnostic code: its title, its dashboard text and its button. docs/reference/diagnostics.md lists the
// values.
/** @import {Draft} from "../studio/draft.js" */
/** @import {Diagnostic, Params} from "../types.js" */
import { getLabel } from "./labels.js";

/**
 * A button either changes the draft, or focuses the field at `pointer`.
 * @typedef {{label: string, apply: (draft: Draft) => void} | {label: string, pointer: string}} Action
 * @typedef {object} DiagnosticStyle
 * @property {string} title
 * @property {(values: Params, diagnostic: Diagnostic) => string | false} [formatText] Replaces a message that names
 *   parameters or commands.
 * @property {string | ((fix: Params) => string)} [fixLabel] Of the button that applies the diagnostic's fix.
 * @property {(diagnostic: Diagnostic, draft: Draft) => Action} [getAction] For a diagnostic without a fix.
 */

const KEYED_FILE = /\.(pot?|mo|json|arb|[ct]sv|xml|xli?ff?|resx|properties|ya?ml|asset|(xc)?strings|ts|ftl)$/i;

/** @param {string} label @param {string} pointer */
const showField = (label, pointer) => () => ({ label, pointer });
const addFallback = showField("Add a fallback font", "/fallback");
const editStrings = showField("Edit the strings", "/strings"), showFiles = showField("Show the files", "/translations");
const showBoxes = showField("Show the boxes", "/boxes");
const changeSize = showField("Change the size", "/size"), changeType = showField("Change the type", "/type");

/** @param {string} pointer */
const quoteLabel = (pointer) => `“${getLabel(pointer)}”`;

/** @param {Params} values Has the first `characters` of `count`. */
const formatCharacters = ({ characters, count }) =>
  characters.join(", ") + (count > characters.length ? ` and ${count - characters.length} more` : "");

/** @param {string} label @param {Draft["texts"][number]} attachment @param {boolean} shape @returns {Action} */
const createShapeAction = (label, attachment, shape) => ({ label, apply(draft) {
  const { options } = attachment;
  draft.replaceOptions(attachment,
    Array.isArray(options) ? options.map((it) => ({ ...it, shape })) : { ...options, shape });
} });

/** Only entries with ids can be shaped, and plain text has none.
 * @param {Diagnostic} diagnostic @param {Draft} draft @returns {Action} */
function getShapingAction({ file }, { texts }) {
  const attachment = texts.find(({ name }) => name === file);
  const hasColumn = [attachment?.options ?? []].flat().some((options) => "column" in options);
  return attachment && (hasColumn || KEYED_FILE.test(attachment.name))
    ? createShapeAction("Shape its entries", attachment, true) : editStrings();
}

/** @param {Diagnostic} diagnostic @param {Draft} draft @returns {Action} */
function getCharactersOnlyAction({ file }, { texts }) {
  const attachment = texts.find(({ name }) => name === file);
  return attachment ? createShapeAction("Take only its characters", attachment, false) : showFiles();
}

/** @type {Record<string, DiagnosticStyle>} By code. */
export const DIAGNOSTIC_STYLES = {
  missing_characters: { title: "Missing characters", fixLabel: "Bake without them", getAction: addFallback,
    formatText: (values) => `No font has ${formatCharacters(values)}. A fallback font can add them.` },
  blank_characters: { title: "Blank characters" },
  placeholder_characters: { title: "Placeholders need more characters",
    getAction: showField("Add characters", "/charset/text") },
  no_space: { title: "No space", getAction: addFallback },
  notdef_ignored: { title: "Unused missing-glyph box", fixLabel: "Leave the box out",
    formatText: ({ engine }) => `${engine} never draws the missing-glyph box.` },

  needs_shaping: { title: "Needs shaping", getAction: getShapingAction,
    formatText: (_, { file }) => `${file ? `${file} has text that comes` : "Some characters come"} out wrong when ` +
      "drawn one by one. Type whole texts as strings, or shape the entries of a translation file with ids." },
  placeholder_unstyled: { title: "A placeholder keeps the main style", getAction: editStrings },
  marks_unattached: { title: "Too many marks", getAction: editStrings },
  string_left_whole: { title: "Plurals are not shaped" },
  word_too_wide: { title: "A word is cut", fixLabel: "Wrap at a greater width",
    getAction: (_, { params }) => ({ label: "Change the width", pointer: params.boxes ? "/boxes" : "/wrap" }) },
  text_overflow: { title: "Texts overflow their boxes", getAction: showBoxes },
  box_unused: { title: "Unused box", getAction: showBoxes },
  missing_feature: { title: "Unknown feature", fixLabel: "Remove the feature" },
  unused_feature: { title: "Unused feature", fixLabel: "Remove the feature" },
  feature_not_baked: { title: "Feature not baked", getAction: editStrings },

  empty_text: { title: "Empty file", getAction: showFiles },
  unknown_xml: { title: "Unknown kind of XML" },
  encoding_mismatch: { title: "Encoding differs from its declaration" },
  repeated_id: { title: "Repeated ids" },

  thin_strokes: { title: "Thin strokes", fixLabel: ({ size }) => `Use size ${size}`,
    getAction: changeType },
  size_rounded: { title: "Size rounded",
    fixLabel: ({ hinting }) => hinting === "none" ? "Turn hinting off" : "Use automatic hinting" },
  no_embedded_bitmaps: { title: "No bitmaps of this size", fixLabel: "Use the outlines",
    formatText: ({ size }) => `No font has bitmaps of size ${size}, so outlines are drawn.` },
  outline_covers_ink: { title: "The outline covers neighbours", fixLabel: "Put the outline in a layer",
    formatText: (values) => `At size ${values.size} the outline covers neighbouring glyphs, such as ` +
      `${formatCharacters(values)}. In a layer of its own it stays behind them, and the game draws the text twice.` },
  color_dropped: { title: "Colours dropped" },
  color_enlarged: { title: "Enlarged images", getAction: changeSize },
  color_unstyled: { title: "Colour glyphs are unstyled", fixLabel: "Remove weight and slant",
    formatText: (values) => `Extra weight and slant do not apply to colour glyphs: ${formatCharacters(values)}.` },

  lines_touch: { title: "Lines touch", fixLabel: "Fit the lines to the glyphs",
    formatText: (values) => `At size ${values.size} lines are ${values.line_height} px apart, but a fallback font's ` +
      `glyphs need ${values.required_line_height} px.` },
  lines_shared: { title: "One line height for several sizes",
    fixLabel: (fix) => fix.scale_lengths ? "Scale the lengths too" : "Use the font's lines",
    formatText: ({ parameter }) => `${quoteLabel(`/${parameter}`)} is the same number of pixels at several sizes.` },
  no_line_metrics: { title: "Estimated lines", getAction: showField("Set the line height", "/line_height"),
    formatText: ({ font }) => `${font} states no usable ascent and descent. Set the line height and the baseline ` +
      "if the estimates look wrong." },
  negative_advance: { title: "Letters overlap", fixLabel: "Remove the spacing",
    formatText: (values) => `The letter spacing exceeds the advance of ${formatCharacters(values)}, so the pen ` +
      "moves back. Bring it nearer to 0." },
  tracking_skipped: { title: "Joined letters are not spaced", fixLabel: "Remove the spacing",
    formatText: ({ scripts }) => `Letter spacing is left out between letters that join, as in ${scripts.join(", ")}.` },

  kerning_ignored: { title: "Kerning is unused", fixLabel: "Turn kerning off" },
  kerning_lost: { title: "The engine does not kern" },
  kerning_clamped: { title: "Kerning cut", getAction: changeSize },
  kerning_left_out: { title: "Kerning left out", fixLabel: "Turn kerning off" },
  kerning_not_in_font: { title: "No kerning", fixLabel: "Turn kerning off" },
  damaged_kerning: { title: "Damaged kerning", fixLabel: "Turn kerning off" },

  needs_shader: { title: "Needs a shader", getAction: changeType },
  needs_blend_mode: { title: "Needs a blend mode", fixLabel: "Use straight alpha" },

  lock_set_aside: { title: "Lock set aside", fixLabel: "Bake without the lock" },
  lock_repaired: { title: "Lock repaired" },
  lock_wasteful: { title: "The lock wastes space", fixLabel: "Pack afresh",
    formatText: (values) => `Packed afresh, the pages would be ${values.saving_percent}% smaller, but every glyph ` +
      "would move." },

  arguments_reordered: { title: "Arguments would swap", fixLabel: "Number the placeholders" },
  regional_forms: { title: "Regional forms", getAction: showField("Set the language", "/language") },
  shaping_needs_ids: { title: "Text without ids", getAction: getCharactersOnlyAction },
  too_many_pages: { title: "Too many pages", fixLabel: ({ page }) => `Allow ${page.max_count} pages`,
    formatText: (values, { fix }) => Boolean(fix) && `The glyphs need ${values.page_count} pages of ` +
      `${values.page_width}x${values.page_height}, but ${quoteLabel("/page/max_count")} is ${values.max_count}.` },
  cell_too_small: { title: "Cells are too small", fixLabel: "Fit the cells to the glyphs" },
};

/** The diagnostic's fix if it has one, and otherwise its code's own action.
 * @param {Diagnostic} diagnostic @param {Draft} draft @returns {Action | undefined} */
export function chooseAction(diagnostic, draft) {
  const { fix } = diagnostic, { fixLabel = "Apply the fix", getAction } = DIAGNOSTIC_STYLES[diagnostic.code] ?? {};
  if (!fix) return getAction?.(diagnostic, draft);
  return { label: typeof fixLabel === "string" ? fixLabel : fixLabel(fix), apply: (target) => target.applyPatch(fix) };
}
