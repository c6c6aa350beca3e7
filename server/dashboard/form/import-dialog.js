// Imports a BMFont or Hiero settings file, after listing the unsupported settings.
/** @import {Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Params} from "../types.js" */
import { request } from "../api/client.js";
import { listImages, renameImages } from "../studio/commands.js";
import { createButton, createAlert, createDropZone, el, setChildren, openDialog } from "../common/dom.js";
import { isOutage, waitForService } from "../api/outage.js";
import { selectFiles } from "../common/file-kinds.js";
import { attachReferencedImages } from "./images.js";
import { getFaceName } from "../common/format.js";

/** @typedef {{font: {family: string, bold: boolean, italic: boolean}, params: Params,
 *   notes: {setting: string, value: string, message: string}[]}} Imported */

/** @param {string} path Perhaps from Windows. */
const getBaseName = (path) => path.replace(/.*[\\/]/, "");

/** @param {File} settings @param {string} fontId @param {File[]} images @returns {Promise<Imported>} */
async function requestImport(settings, fontId, images) {
  const body = new FormData();
  body.append("settings", settings);
  for (const image of images) body.append("image", image);
  return (await request(`imports?font=${fontId}`, { method: "POST", body })).json();
}

/** @param {Imported["font"]} requested @param {Draft} draft */
function formatFontNote({ family, bold, italic }, { face }) {
  const name = [family, bold && "Bold", italic && "Italic"].filter(Boolean).join(" ");
  const isOpen = family.toLowerCase() === face.family.toLowerCase() && bold === /bold/i.test(face.style) &&
    italic === /italic|oblique/i.test(face.style);
  return !isOpen && `The file asks for ${name || "its own font"}, but ${getFaceName(face)} is open and will be used.`;
}

/** @param {File} settings @param {File[]} relatedFiles Its icons. @param {Draft} draft */
function openImport(settings, relatedFiles, draft) {
  const /** @type {File[]} */ imageFiles = [], notes = el("ul", { class: "stack import-notes" }), alert = createAlert();
  let /** @type {Params} */ params = {};
  const use = createButton("Use these settings", () => alert.attempt(apply), { class: "primary", disabled: true });
  const zone = createDropZone((files) => alert.attempt(() => read(files)),
    el("span", {}, "Drop its icons, or ", el("u", {}, "choose them")));
  const dialog = openDialog(`Settings from ${settings.name}`, notes, alert.element, zone,
    el("footer", {}, createButton("Cancel", () => dialog.close()), use));

  /** @param {string} path */
  const findImage = (path) => imageFiles.find(({ name }) => name.toLowerCase() === getBaseName(path).toLowerCase());

  /** @param {File[]} files */
  async function read(files) {
    use.disabled = true;
    imageFiles.unshift(...await selectFiles(files, "png"));
    const imported = await requestImport(settings, draft.font.id, imageFiles).catch((error) => {
      if (isOutage(error)) waitForService().then(() => (dialog.open ? alert.attempt(() => read([])) : undefined));
      throw error;
    });
    const missingImages = listImages(imported.params).filter((path) => !findImage(path));
    const icons = imported.params.icons?.filter((/** @type {Params} */ { image }) => findImage(image));
    params = renameImages({ ...imported.params, icons: icons?.length ? icons : undefined },
      (path) => findImage(path)?.name ?? path);
    const lines = [formatFontNote(imported.font, draft),
      ...missingImages.map((path) => `The icon ${getBaseName(path)} is left out, unless you drop it here.`),
      ...imported.notes.map(({ setting, value, message }) => `${setting}${value ? `=${value}` : ""}: ${message}`)];
    setChildren(notes, el("li", {}, "They will replace the settings in the form."),
      ...lines.map((line) => line && el("li", { class: "notice warning" }, line)));
    use.disabled = false;
  }

  async function apply() {
    const complete = await attachReferencedImages(draft, params, listImages(params).flatMap((name) => findImage(name) ??
      []));
    dialog.close();
    draft.replace({ ...complete, font: draft.font.id, face: draft.params.face });
  }
  alert.attempt(() => read(relatedFiles));
}

/** @param {Draft} draft @returns {Control & {add: (files: File[]) => void}} */
export function createSettingsControl(draft) {
  const error = el("p", { class: "field-error", role: "alert" });
  /** @param {File[]} files */
  async function add(files) {
    const [settings] = await selectFiles(files, "settings");
    error.textContent = settings ? "" : "Only BMFont's .bmfc and Hiero's .hiero files can be read here.";
    if (settings) openImport(settings, files.filter((file) => file !== settings), draft);
  }
  const zone = createDropZone(add, el("span", {}, "Drop a .bmfc or .hiero file, or ", el("u", {}, "choose one")));
  return { element: el("div", { class: "stack" }, zone, error), add };
}
