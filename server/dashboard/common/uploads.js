// Uploads fonts, with a progress bar for each.
/** @import {Font} from "../types.js" */
import { uploadFont } from "../api/client.js";
import { el, setChildren, getErrorMessage } from "./dom.js";
import { formatPercent } from "./format.js";

/** For the offline command. The service stores only the file name of a font's first upload.
 * @param {string} id */
export const getUploadedName = (id) => localStorage.getItem(`fontbake.file:${id}`);

/** Dispatches "stored" after an upload, since the view that started it may have been replaced. */
export const uploadEvents = new EventTarget();

export function createUploads() {
  const element = el("ul", { class: "uploads", "aria-live": "polite" });

  /** @param {File} file @returns {Promise<Font[]>} Empty if it was rejected. */
  async function uploadOne(file) {
    const bar = el("progress", { value: 0, "aria-label": `Uploading ${file.name}` });
    const state = el("span", { class: "muted" }, "0%");
    const line = el("li", { class: "notice row" }, el("strong", {}, file.name), bar, state);
    element.append(line);
    try {
      const font = await uploadFont(file, (fraction) => {
        bar.value = fraction;
        state.textContent = fraction < 1 ? formatPercent(fraction) : "Reading the font…";
      });
      localStorage.setItem(`fontbake.file:${font.id}`, file.name);
      line.remove();
      return [font];
    } catch (error) {
      line.className = "notice error";
      setChildren(line, el("strong", {}, file.name), `: ${getErrorMessage(error)}`);
      return [];
    }
  }

  /** Returns the fonts that were stored. @param {File[]} files */
  async function upload(files) {
    for (const line of element.querySelectorAll(".error")) line.remove();
    const fonts = [];
    for (const file of files) fonts.push(...(await uploadOne(file)));
    if (fonts.length > 0) uploadEvents.dispatchEvent(new Event("stored"));
    return fonts;
  }
  return { element, upload };
}
