// The "Use in a build" panel: commands and files that reproduce an atlas.
/** @import {Draft} from "./draft.js" */
/** @import {Font, Params} from "../types.js" */
import { fetchInput, token } from "../api/client.js";
import { copyElementText } from "../common/clipboard.js";
import { formatBakeCommand, formatCurlCommand, getFontIds, listImages, formatProjectFile, getProjectLockPath, getStem,
  LOCK_FILE, renameImages } from "./commands.js";
import { createButton, createAlert, createChip, el, createId, createPanel, saveBlob } from "../common/dom.js";
import { createZip } from "../common/zip.js";
import { readAttachment } from "./attachments.js";
import { getUploadedName } from "../common/uploads.js";
import { getFaceName } from "../common/format.js";

const PROJECT = "fontbake.json", BAKE_COMMAND = "fontbake bake";

/** @param {string} id @param {Font[]} fonts */
function getFontFileName(id, fonts) {
  const font = fonts.find((known) => known.id === id);
  const stem = font ? getFaceName(font.faces[0]).replace(/[^\p{L}\p{N}]+/gu, "-") : id.slice(0, 8);
  return getUploadedName(id) ?? font?.file_name ?? `${stem}.ttf`;
}

/** Makes the file names of different fonts unique. @param {Params} params @param {Font[]} fonts */
function createFontFileLookup(params, fonts) {
  const ids = [...new Set(getFontIds(params))], names = ids.map((id) => getFontFileName(id, fonts));
  return (/** @type {string} */ id) => {
    const index = ids.indexOf(id), name = names[index];
    return names.indexOf(name) === index ? name : `${id.slice(0, 8)}-${name}`;
  };
}

/** The offline file name of an image. @param {string} image An attachment's name, or an id. @param {Draft} draft */
const getImageFileName = (image, { images }) =>
  (images.some(({ name }) => name === image) ? image.replace(/[\\/]/g, "_") : `${image.slice(0, 8)}.png`);

/** Parameters whose images are file names.
 * @param {Params} params With ids. @param {Params} sent With the names of the attachments. @param {Draft} draft */
function getOfflineParams(params, sent, draft) {
  const named = Object.entries(sent).filter(([key, value]) => listImages({ [key]: value }).length > 0);
  return renameImages({ ...params, ...Object.fromEntries(named) }, (image) => getImageFileName(image, draft));
}

/** A zip of the project file, the images and the lock. The service gives out no fonts.
 * @param {string} project @param {Params} sent @param {Draft} draft */
async function createProjectZip(project, sent, draft) {
  const /** @type {[string, Blob][]} */ files = [[PROJECT, new Blob([project])]];
  for (const image of listImages(sent)) {
    const attachment = draft.images.find(({ name }) => name === image);
    const content = await (attachment ? readAttachment(attachment) : fetchInput(image));
    if (!content) throw new Error(`This browser does not have ${image}. Add it again.`);
    files.push([getImageFileName(image, draft), content]);
  }
  const lock = sent.lock && await fetchInput(sent.lock);
  if (lock) files.push([LOCK_FILE, lock], [getProjectLockPath(sent), lock]);
  return createZip(files);
}

export function createExportPanel() {
  const group = createId();
  const code = el("pre", { tabindex: 0, role: "group", "aria-label": "Text to copy" });
  const note = el("p", { class: "muted" }), copied = el("span", { class: "good", role: "status" });
  const copyButton = createButton("Copy", copy);
  const saveButton = createButton("Download", () => saveBlob(new Blob([code.textContent ?? ""]), PROJECT));
  const alert = createAlert(), zipButton = createButton("Download with its files", () => alert.attempt(saveZip));
  /** Undefined unless the offline snippets need images or a lock. @type {{sent: Params, draft: Draft} | undefined} */
  let zipSource;
  const kinds = ["curl", BAKE_COMMAND, "JSON", PROJECT];
  const radios = kinds.map((_, index) => el("input", { type: "radio", name: group, checked: !index, change: render }));
  /** @type {[text: string, note: string][]} */
  let snippets = [];

  function render() {
    const snippet = snippets[radios.findIndex((radio) => radio.checked)];
    [code.textContent, note.textContent] = snippet ?? ["", "The command appears once the atlas is baked."];
    code.hidden = copyButton.disabled = saveButton.disabled = !snippet;
    saveButton.hidden = !radios[kinds.indexOf(PROJECT)].checked;
    zipButton.hidden = !zipSource || ![BAKE_COMMAND, PROJECT].some((kind) => radios[kinds.indexOf(kind)].checked);
    copied.textContent = "";
  }

  async function saveZip() {
    if (!zipSource) return;
    const { sent, draft } = zipSource, [project] = snippets[kinds.indexOf(PROJECT)];
    saveBlob(await createProjectZip(project, sent, draft), `${getStem(sent)}-project.zip`);
  }

  async function copy() {
    copied.textContent = await copyElementText(code);
  }

  /** @param {Params} params @param {Draft} draft @param {boolean} canWrite @param {Params} sent
   * @returns {typeof snippets} */
  function createSnippets(params, draft, canWrite, sent) {
    const needsToken = !canWrite || token.get() !== "", offline = getOfflineParams(params, sent, draft);
    const fontFile = createFontFileLookup(params, draft.fonts), fonts = getFontIds(params).map(fontFile);
    const files = [...new Set([...fonts, ...listImages(offline), ...(params.lock ? ["its lock"] : [])])];
    const listed = files.length > 5 ? [...files.slice(0, 4), `${files.length - 4} more`] : files;
    const beside = `beside ${new Intl.ListFormat("en-GB").format(listed)}`;
    return [
      [formatCurlCommand(params, location.href, needsToken),
        `Asks this service for the same zip.${needsToken ? " Set the shell variable token to a write token." : ""}`],
      [formatBakeCommand(offline, fonts),
        `Bakes the same files without a server. Run it ${beside}, and correct any name that differs.`],
      [JSON.stringify(params, null, 2), "The body for POST /v1/atlases."],
      [formatProjectFile(offline, fontFile), `Save it ${beside}, and run fontbake build there for the same files.`],
    ];
  }

  /** @param {Params | undefined} params Those of the atlas, which need no attachments.
   * @param {Draft} draft @param {boolean} canWrite @param {Params} sent */
  function show(params, draft, canWrite, sent) {
    snippets = params ? createSnippets(params, draft, canWrite, sent) : [];
    zipSource = params && (sent.lock || listImages(sent).length > 0) ? { sent, draft } : undefined;
    render();
  }

  const choices = el("div", { class: "chips", role: "radiogroup", "aria-label": "Form of the command" },
    ...kinds.map((kind, index) => createChip(kind, radios[index])));
  const actions = el("footer", {}, copied, zipButton, saveButton, copyButton);
  return { element: createPanel("Use in a build", [choices], code, note, alert.element, actions), show };
}
