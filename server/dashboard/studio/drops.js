// Classifies the files that are dropped anywhere on the Atlas view.
/** @import {Draft} from "./draft.js" */
/** @import {createForm} from "../form/form.js" */
/** @import {Font} from "../types.js" */
import { formatLink } from "./address.js";
import { createButton, el, openDialog } from "../common/dom.js";
import { addFallbacks } from "../form/fallback-control.js";
import { filterFiles, selectFiles } from "../common/file-kinds.js";
import { createUploads } from "../common/uploads.js";
import { getFaceName } from "../common/format.js";

/** Files that were dropped on the first screen, and wait for a font to be opened. @type {File[]} */
const deferredFiles = [];

/** @param {File[]} files */
export const deferFiles = (files) => void deferredFiles.splice(0, Infinity, ...files);
export const takeDeferredFiles = () => deferredFiles.splice(0);

/** The same settings with another font, without the font-specific ones. @param {Draft} draft @param {Font} font */
function formatLinkWithFont(draft, font) {
  const size = font.faces[0].sizes.length > 0 ? undefined : draft.params.size;
  const params = { ...draft.params, font: font.id, face: undefined, variation: undefined, size };
  return formatLink({ ...draft.toLink(), params, atlas: undefined });
}

/** @param {Draft} draft @param {Font[]} fonts */
function askAboutFonts(draft, fonts) {
  /** @param {string} text @param {() => void} action @param {string} [style] */
  const createChoice = (text, action, style) => createButton(text, () => {
    dialog.close();
    action();
  }, { class: style });
  const dialog = openDialog(fonts.length > 1 ? "Use these fonts?" : `Use ${getFaceName(fonts[0].faces[0])}?`,
    el("p", {}, `A fallback supplies the characters that ${getFaceName(draft.face)} lacks. Your settings are kept.`),
    el("footer", {}, createChoice("Cancel", () => {}), createChoice("Add as a fallback", () =>
      addFallbacks(draft, fonts)),
      fonts.length === 1 &&
        createChoice("Use it instead", () => (location.hash = formatLinkWithFont(draft, fonts[0])), "primary")));
}

/** @param {() => {draft: Draft, form: ReturnType<typeof createForm>}} current May change while a font uploads. */
export function createDrops(current) {
  const uploads = createUploads(), error = el("p", { class: "notice error", role: "alert" });

  /** @param {File[]} files */
  async function takeFonts(files) {
    const fonts = await uploads.upload(files);
    if (fonts.length > 0 && uploads.element.isConnected) askAboutFonts(current().draft, fonts);
  }

  /** @param {File[]} files */
  async function take(files) {
    const { accepted, errors } = await filterFiles(files, ["settings", "font", "png", "text"], "supported");
    error.textContent = errors.join(" ");
    const [settings, fonts, images, texts] = await Promise.all(
      /** @type {const} */ (["settings", "font", "png", "text"]).map((kind) => selectFiles(accepted, kind)));
    const { form } = current();
    if (texts.length > 0) form.translations.add(texts);
    if (settings.length > 0) return form.settings.add([...settings, ...images]);
    if (images.length > 0) form.icons.add(images);
    if (fonts.length > 0) await takeFonts(fonts);
  }
  return { elements: [uploads.element, error], take };
}
