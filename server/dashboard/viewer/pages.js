// The viewer of an atlas's pages. It holds one page at a time, however many there are.
/** @import {Glyph, GlyphSet} from "./glyphs.js" */
/** @import {Manifest} from "../types.js" */
import { fetchFile } from "../api/client.js";
import { Camera } from "./camera.js";
import { loadDescriptors } from "./descriptors.js";
import { createButton, createChip, el, setChildren, getErrorMessage, createId, createPanel } from "../common/dom.js";
import { GlyphList } from "./glyph-list.js";
import { describeGlyph, findGlyphAt, getGlyphSets } from "./glyphs.js";
import { BACKGROUNDS, decodePage, MODES, PagePainter } from "./page-painter.js";
import { getShapedTexts } from "../preview/strings.js";
import { formatPercent } from "../common/format.js";

const HELP = "Scroll to zoom, drag to pan, click a glyph to keep it.";
const KEYS = "Arrow keys pan, plus and minus zoom, 0 fits, and Escape lets go of the glyph.";
const CHANNELS = ["All", "R", "G", "B", "A"];
const EXACT_TEXELS = "These are the PNG's exact texels. The compressed KTX2 pages differ slightly.";
const DEFAULT_BACKGROUND = "checkered";
/** In CSS pixels. A larger movement is a drag. */
const DRAG_THRESHOLD = 4;

export class PageViewer {
  /** Called when a page fails to load outside of `show`. @type {(() => void) | undefined} */
  onFailure;
  /** @type {Manifest | undefined} */ #manifest;
  /** @type {PagePainter | undefined} */ #painter;
  /** The glyph in the card: the selected one, or else the one under the pointer. @type {Glyph | undefined} */
  #described;
  /** @type {GlyphSet[]} */ #sets = [];
  /** @type {PointerEvent | undefined} */ #press;
  #page = 0;
  #channel = "All";
  #loads = 0;
  #frame = 0;

  #canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": `Atlas page. ${KEYS}` });
  #camera = new Camera(this.#canvas, () => this.#redraw());
  #outline = el("div", { class: "outline", hidden: true });
  #card = el("div", { class: "glyph", role: "status" });
  #failure = el("p", { class: "notice error", role: "alert" });
  #readout = el("span", { class: "muted" }, HELP);
  #zoom = createButton("", () => this.#camera.fit(), { class: "zoom", title: "Fit the page" });
  #pageNumber = el("input", { type: "number", min: 1, input: () =>
    this.#goToPage(this.#pageNumber.valueAsNumber - 1) });
  #pageCount = el("span");
  #previous = createButton("‹", () => this.#goToPage(this.#page - 1), { "aria-label": "Previous page" });
  #next = createButton("›", () => this.#goToPage(this.#page + 1), { "aria-label": "Next page" });
  #pager = el("div", { class: "row pager" }, this.#previous,
    el("label", { class: "inline" }, "Page", this.#pageNumber, this.#pageCount), this.#next);
  #stage = el("div", { class: "stage" }, this.#canvas, this.#outline, this.#card, this.#pager);
  #background = el("select", { "aria-label": "Behind the page" },
    ...Object.keys(BACKGROUNDS).map((name) => new Option(name[0].toUpperCase() + name.slice(1), name)));
  #textureNote = el("p", { class: "hint" });
  #list = new GlyphList((glyph, shouldCenter) => (glyph && shouldCenter ? this.#reveal(glyph) : this.#describe(glyph)),
    (page) => this.#readPage(page));

  /** @param {(view: {background?: string}) => void} [onView] Receives the settings that the URL holds. */
  constructor(onView) {
    const group = createId();
    const channels = el("div", { class: "chips", role: "radiogroup", "aria-label": "Channel" },
      ...CHANNELS.map((name) => createChip(name, el("input", { type: "radio", name: group, checked: name === "All",
        change: () => {
          this.#channel = name;
          this.#redraw();
        } }))));
    const zoom = el("div", { class: "chips" }, createButton("−", () => this.#camera.step(-1),
      { "aria-label": "Zoom out" }),
      this.#zoom, createButton("+", () => this.#camera.step(1), { "aria-label": "Zoom in" }));
    this.element = createPanel("Pages", [channels, zoom], this.#failure, this.#stage,
      el("footer", { class: "page-tools" }, this.#readout, this.#background), this.#textureNote, this.#list.element);
    this.#background.addEventListener("change", () => {
      const { value } = this.#background;
      this.#redraw();
      onView?.({ background: value === DEFAULT_BACKGROUND ? undefined : value });
    });
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#list.select(undefined));
    this.#addPointerListeners();
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // Allows a restore.
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.#painter = undefined;
      this.#reload();
    });
  }

  /** Never rejects. Returns false if something failed to load. @param {Manifest} manifest */
  async show(manifest) {
    if (manifest.params.font !== this.#manifest?.params.font) this.#camera.fit();
    this.#manifest = manifest;
    this.#pager.hidden = manifest.pages.length === 1;
    this.#pageNumber.max = String(manifest.pages.length);
    this.#pageCount.textContent = `of ${manifest.pages.length}`;
    this.#textureNote.textContent = manifest.params.texture ? EXACT_TEXELS : "";
    this.#setPage(Math.min(this.#page, manifest.pages.length - 1));
    return (await Promise.all([this.#loadPage(), this.#loadGlyphs(manifest)])).every(Boolean);
  }

  /** @param {{background?: unknown}} view */
  setView({ background }) {
    this.#background.value = Object.keys(BACKGROUNDS).find((name) => name === background) ?? DEFAULT_BACKGROUND;
    this.#redraw();
  }

  /** @param {Manifest} manifest */
  async #loadGlyphs(manifest) {
    this.#sets = [];
    this.#list.suspend("Reading the glyphs…");
    this.#describe(undefined);
    try {
      const descriptors = await loadDescriptors(manifest, fetchFile);
      if (manifest !== this.#manifest) return true;
      this.#sets = getGlyphSets(manifest, descriptors);
      this.#list.show(this.#sets, [...getShapedTexts(manifest.params).values()]);
      return true;
    } catch (error) {
      if (manifest === this.#manifest) this.#list.suspend(`The glyphs could not be read. ${getErrorMessage(error)}`);
      return false;
    }
  }

  /** @param {number} page */
  async #readPage(page) {
    const { key, pages } = /** @type {Manifest} */ (this.#manifest);
    return fetchFile(key, pages[page].file);
  }

  async #reload() {
    if (!await this.#loadPage()) this.onFailure?.();
  }

  /** Returns false if trying again may help. */
  async #loadPage() {
    if (!this.#manifest) return true;
    const loadId = ++this.#loads;
    try {
      this.#painter ??= new PagePainter(this.#canvas);
      const png = await this.#readPage(this.#page);
      if (loadId !== this.#loads) return true;
      const image = await decodePage(png);
      if (loadId === this.#loads) {
        this.#painter.load(image);
        this.#camera.frame(image.width, image.height);
        this.#failure.textContent = "";
      }
      image.close();
      return true;
    } catch (error) {
      if (loadId !== this.#loads) return true;
      this.#painter?.clear();
      this.#failure.textContent = getErrorMessage(error);
      this.#redraw();
      return !this.#painter;
    }
  }

  /** The buttons stay enabled at the ends, since a disabled one would drop the focus. @param {number} page */
  #setPage(page) {
    if (page !== this.#page) this.#painter?.clear(); // The next page may be slow to load.
    this.#redraw();
    this.#page = page;
    this.#pageNumber.valueAsNumber = page + 1;
    this.#previous.ariaDisabled = String(page === 0);
    this.#next.ariaDisabled = String(!this.#manifest?.pages[page + 1]);
  }

  /** @param {number} page */
  #goToPage(page) {
    if (page === this.#page || !this.#manifest?.pages[page]) return;
    this.#setPage(page);
    this.#describe(this.#list.selected);
    this.#reload();
  }

  #getShaderMode() {
    if (this.#channel !== "All") return CHANNELS.indexOf(this.#channel) - 1;
    const { type, alpha, outline } = this.#manifest?.params ?? /** @type {Record<string, any>} */ ({});
    if (type === "mtsdf") return MODES.opaque; // Its alpha is a distance.
    return alpha === "premultiplied" || outline?.mode === "channel" ? MODES.premultiplied : MODES.straight;
  }

  #redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const canvas = this.#canvas, { left, top, scale } = this.#camera, ratio = devicePixelRatio;
      const width = Math.round(canvas.clientWidth * ratio), height = Math.round(canvas.clientHeight * ratio);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const background = (this.#stage.dataset.background = this.#background.value);
      this.#painter?.draw(Math.round(left * ratio), Math.round(top * ratio), scale * ratio, this.#getShaderMode(),
        background);
      this.#zoom.textContent = formatPercent(scale);
      this.#zoom.ariaLabel = `${formatPercent(scale)}: fit the page`;
      this.#positionOutline();
    });
  }

  #positionOutline() {
    const glyph = this.#described, { left, top, scale } = this.#camera;
    this.#outline.hidden = !glyph?.width || glyph.page !== this.#page;
    if (!glyph) return;
    const x = left + glyph.x * scale;
    Object.assign(this.#outline.style, { left: `${x}px`, top: `${top + glyph.y * scale}px`,
      width: `${glyph.width * scale}px`, height: `${glyph.height * scale}px` });
    this.#card.classList.toggle("right", x < this.#canvas.clientWidth / 2);
  }

  /** @param {Glyph | undefined} glyph */
  #describe(glyph) {
    const hasPages = (this.#manifest?.pages.length ?? 0) > 1;
    if (glyph !== this.#described) setChildren(this.#card, ...(glyph ? describeGlyph(glyph, hasPages) : []));
    this.#described = glyph;
    this.#positionOutline();
  }

  /** @param {Glyph} glyph */
  #reveal(glyph) {
    if (glyph.width) {
      this.#goToPage(glyph.page);
      const { width, height } = this.#manifest?.pages[glyph.page] ?? glyph;
      this.#camera.frame(width, height); // Set now, so that a page that loads later does not move the view.
      if (this.#camera.scale < 1) this.#camera.zoom(1 / this.#camera.scale);
      this.#camera.centerOn(glyph.x + glyph.width / 2, glyph.y + glyph.height / 2);
    }
    this.#describe(glyph);
  }

  /** Displays the texel under the pointer, and returns its glyph. @param {PointerEvent} event */
  #pointAt({ offsetX, offsetY }) {
    const { left, top, scale } = this.#camera;
    const x = Math.floor((offsetX - left) / scale), y = Math.floor((offsetY - top) / scale);
    const texel = this.#painter?.texel(x, y);
    this.#readout.textContent = texel ? `Texel ${x}, ${y}: RGBA ${texel.join(", ")}` : HELP;
    return findGlyphAt(this.#sets, this.#page, x, y);
  }

  #addPointerListeners() {
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      this.#press = event.button === 0 && event.isPrimary ? event : undefined;
    });
    canvas.addEventListener("pointermove", (event) => {
      const { clientX, clientY } = this.#press ?? event;
      if (Math.hypot(event.clientX - clientX, event.clientY - clientY) > DRAG_THRESHOLD) this.#press = undefined;
      if (event.buttons) return;
      const pointed = this.#pointAt(event);
      this.#describe(this.#list.selected ?? pointed);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (this.#press) this.#list.select(this.#pointAt(event));
      this.#press = undefined;
    });
    canvas.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.#readout.textContent = HELP;
      this.#describe(this.#list.selected);
    });
  }
}
