// The first screen: the stored fonts, and a drop zone for a new one.
/** @import {Font} from "./types.js" */
import { formatLink } from "./studio/address.js";
import { listAll, deleteResource } from "./api/client.js";
import { acceptDrops, createButton, confirmDeletion, createAlert, createDropZone, el, createEmptyState,
  setChildren } from "./common/dom.js";
import { filterFiles, selectFiles } from "./common/file-kinds.js";
import { deferFiles } from "./studio/drops.js";
import { loadFontSettings } from "./studio/history.js";
import { createUploads, uploadEvents } from "./common/uploads.js";
import { formatBytes, formatCount, getFaceName, formatNumber } from "./common/format.js";

const MAX_CARDS = 120;

/** @returns {Promise<Font[]>} */
export async function listFontsByName() {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return (await listAll("fonts")).sort((a, b) => compare(getFaceName(a.faces[0]), getFaceName(b.faces[0])));
}

/** A font opens with its last settings. @param {Font} font */
const getStudioLink = (font) => loadFontSettings(font.id) ?? formatLink({ params: { font: font.id } });

/** @param {Font} font @param {(() => void) | false} onDelete */
function createFontCard(font, onDelete) {
  const [face] = font.faces;
  const traits = [font.faces.length > 1 && formatCount(font.faces.length, "face"), face.axes.length > 0 && "Variable",
    face.sizes.length > 0 && "Bitmap"];
  return el("li", { class: "card font" },
    el("span", { class: "initials", "aria-hidden": "true" }, [...getFaceName(face)].slice(0, 2).join("")),
    el("div", {}, el("a", { href: getStudioLink(font), dir: "auto" }, getFaceName(face)),
      el("p", { class: "muted" }, `${formatCount(face.glyph_count, "glyph")} · ${formatBytes(font.size)}`),
      el("p", { class: "row" }, el("code", { class: "muted", title: font.id }, font.id.slice(0, 8)),
        ...traits.map((trait) => trait && el("span", { class: "badge" }, trait)))),
    onDelete && createButton("Delete", onDelete, { class: "quiet", "aria-label": `Delete ${getFaceName(face)}` }));
}

function createFirstSteps() {
  const steps = [
    ["Add a font", "It is stored once, and everyone who uses this service can bake from it."],
    ["Tune the atlas", "Choose your engine, a size and the characters. The preview follows every change."],
    ["Take it with you", "Download the files, or copy a command that makes the same ones in your build."],
  ];
  return el("ol", { class: "steps" }, ...steps.map(([title, text]) =>
    el("li", {}, el("strong", {}, title), el("p", { class: "muted" }, text))));
}

/** @param {boolean} canWrite @param {AbortSignal} signal Aborted when the view is left. */
export async function createFontsView(canWrite, signal) {
  let fonts = await listFontsByName();
  const alert = createAlert(), uploads = createUploads();
  const note = el("p", { class: "notice", role: "status" });
  const list = el("div", { class: "stack" });
  const search = el("input", { type: "search", placeholder: "Find a font", "aria-label": "Find a font", input: show });
  const zone = createDropZone(add, el("strong", {}, "Drop a font here, or ", el("u", {}, "choose a file")),
    el("span", { class: "muted" }, "TTF, OTF, TTC, WOFF, WOFF2, BDF, PCF or OTB"));
  const heading = el("h1", { tabindex: -1 }, "Fonts");
  const view = el("div", { class: "view fonts" },
    el("header", {}, el("div", {}, heading, el("p", { class: "muted" }, canWrite
      ? "Choose a font to bake into an atlas for your game."
      : "You may look, but not bake. The atlases that others baked are under Operations.")), search),
    canWrite && zone, uploads.element, note, alert.element, list);

  function show() {
    const query = search.value.trim().toLowerCase();
    const found = fonts.filter((font) =>
      font.id.startsWith(query) || font.faces.some((face) => getFaceName(face).toLowerCase().includes(query)));
    search.hidden = fonts.length === 0;
    if (fonts.length === 0)
      setChildren(list, canWrite ? createFirstSteps() : createEmptyState("No fonts yet",
        "Sign in with a write token to add one."));
    else if (found.length === 0) setChildren(list, createEmptyState("No font has that name",
      "Try a part of its family's name."));
    else
      setChildren(list, el("ul", { class: "cards" },
        ...found.slice(0, MAX_CARDS).map((font) => createFontCard(font, canWrite && (() => deleteFont(font))))),
      found.length > MAX_CARDS &&
        el("p", { class: "muted" }, `Search to see ${formatNumber(found.length - MAX_CARDS)} more.`));
  }

  async function reload() {
    fonts = await listFontsByName();
    show();
  }

  /** @param {File[]} files */
  async function add(files) {
    const [settings] = await selectFiles(files, "settings");
    // A file of an unknown kind may be a font, which the service decides.
    const { accepted, errors } = await filterFiles(files, settings ? ["font"] : ["font", "text"], "a font");
    if (settings) deferFiles(files);
    note.textContent = settings ? `${settings.name} has settings. Drop or choose a font to apply them to.` : "";
    alert.element.textContent = settings ? "" : errors.join(" ");
    const added = await uploads.upload(accepted);
    if ((settings || files.length === 1) && added.length === 1 && view.isConnected) location.hash =
      getStudioLink(added[0]);
  }

  /** @param {Font} font */
  async function deleteFont(font) {
    if (!(await confirmDeletion(`Delete ${getFaceName(font.faces[0])}?`, "Every atlas that uses it is deleted too.")))
      return;
    await alert.attempt(() => deleteResource(`fonts/${font.id}`).then(reload));
    heading.focus();
  }

  uploadEvents.addEventListener("stored", () => alert.attempt(reload), { signal });
  if (canWrite) acceptDrops(view, zone, add);
  show();
  return view;
}
