// The PNG files of icons and fills, which the parameters name.
/** @import {Draft} from "../studio/draft.js" */
/** @import {Params} from "../types.js" */
import { readAttachment } from "../studio/attachments.js";
import { filterFiles } from "../common/file-kinds.js";
import { renameImages } from "../studio/commands.js";
import { createButton, el, setChildren, saveBlob } from "../common/dom.js";

/** Returns the attachment names, in the order of `files`, and an error message for the rejected files.
 * @param {Draft} draft @param {File[]} files @param {string[]} [replaceableNames] */
export async function attachImages(draft, files, replaceableNames = []) {
  const { accepted, errors: kindErrors } = await filterFiles(files, ["png"], "a PNG file");
  const { added, errors } = await draft.attach("images", accepted, replaceableNames);
  return { names: added.map(({ name }) => name), error: [...kindErrors, ...errors].join(" ") };
}

/** Attaches the files that `params` reference, and returns `params` with their attachment names.
 * @param {Draft} draft @param {Params} params @param {File[]} files */
export async function attachReferencedImages(draft, params, files) {
  if (files.length === 0) return params;
  const { names, error } = await attachImages(draft, files);
  if (error) throw new Error(error);
  return renameImages(params, (image) => names[files.findIndex(({ name }) => name === image)]);
}

/** A thumbnail and a download button, since the user has no local copy of an example's image.
 * @param {Draft} draft @param {string} name Or the id of an image that only the service has. */
export function createImageLabel(draft, name) {
  const attachment = draft.images.find((image) => image.name === name);
  const element = el("span", { class: "image" }, el("bdi", {}, attachment ? name : "A stored image"));
  if (attachment) {
    readAttachment(attachment).then((content) => {
      if (!content) return;
      const image = el("img", { alt: "", src: URL.createObjectURL(content) });
      for (const end of ["load", "error"]) image.addEventListener(end, () => URL.revokeObjectURL(image.src));
      setChildren(element, image, createButton(name, () => saveBlob(content, name),
        { class: "quiet", title: `Save ${name}` }));
    });
  }
  return element;
}
