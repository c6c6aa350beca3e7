// The searchable list of an atlas's glyphs, and the kerning pairs of the one that is selected.
/** @import {Glyph, GlyphSet} from "./glyphs.js" */
import { createButton, el, setChildren, createId } from "../common/dom.js";
import { searchGlyphs } from "./glyph-search.js";
import { getDisplayCharacter, getKerningPairs, formatPixels } from "./glyphs.js";
import { drawThumbnails, THUMBNAIL_SIDE } from "./thumbnails.js";
import { formatCodePoint, formatCount, formatNumber, getVisibleCharacter } from "../common/format.js";

/** An atlas may have tens of thousands of glyphs, so lists grow by this many at a time. */
const BATCH = 200;

/** @template T @param {HTMLElement} list @param {T[]} items @param {(batch: T[]) => HTMLElement[]} render */
function fillInBatches(list, items, render) {
  let shown = 0;
  const more = createButton("", () => {
    const first = addBatch();
    (first.querySelector("input") ?? list).focus();
  });
  function addBatch() {
    const batch = render(items.slice(shown, (shown += BATCH)));
    more.before(...batch);
    more.textContent = `Show more of the other ${formatNumber(items.length - shown)}`;
    if (shown >= items.length) more.remove();
    return batch[0];
  }
  setChildren(list, more);
  addBatch();
}

/** @param {number} code */
const getCharacterName = (code) => getVisibleCharacter(code) || (code === 0x20 ? "space" : formatCodePoint(code));

/** @param {ReturnType<typeof getKerningPairs>[number]} pair */
const createPairCell = ({ codes, amount }) => el("span", { title: codes.map(formatCodePoint).join(" ") },
  el("bdi", {}, codes.map(getCharacterName).join(" ")), ` ${formatPixels(amount)}`);

export class GlyphList {
  /** @type {GlyphSet[]} */ #sets = [];
  /** @type {string[]} */ #shapedTexts = [];
  /** @type {Glyph | undefined} */ #selected;
  /** The reason that no glyphs are listed, or empty. */
  #disabledReason = "";
  /** A search that was typed while the glyphs were loading. */
  #isSearchPending = false;
  #group = createId();
  #onSelect;
  #readPage;

  #search = el("input", { type: "search", placeholder: "Find a glyph: é or U+00E9", "aria-label": "Find a glyph",
    spellcheck: "false", input: () => this.#find() });
  #setChoice = el("select", { "aria-label": "Size and layer", hidden: true, change: () => this.#changeSet() });
  #note = el("p", { class: "muted", role: "status" });
  #cells = el("div", { class: "glyph-cells", role: "group", "aria-label": "Glyphs" });
  #pairsTitle = el("p", { class: "muted" });
  #pairs = el("div", { class: "kerning-pairs", role: "group", "aria-label": "Kerning pairs", tabindex: 0,
    hidden: true });
  element = el("div", { class: "glyph-list stack" }, el("div", { class: "inline" }, this.#search, this.#setChoice),
    this.#note, this.#cells, this.#pairsTitle, this.#pairs);

  /**
   * @param {(glyph: Glyph | undefined, shouldCenter: boolean) => void} onSelect A sought one is to be put in view.
   * @param {(page: number) => Promise<Blob>} readPage
   */
  constructor(onSelect, readPage) {
    this.#onSelect = onSelect;
    this.#readPage = readPage;
  }

  /** The selected glyph, if it belongs to the displayed atlas. */
  get selected() {
    return this.#disabledReason ? undefined : this.#selected;
  }

  get #glyphs() {
    return this.#sets[this.#setChoice.selectedIndex]?.glyphs ?? [];
  }

  /** Disables the list while it does not match the pages. @param {string} reason */
  suspend(reason) {
    this.#disabledReason = this.#note.textContent = reason;
    this.#cells.inert = true;
  }

  /** The search and the selection are preserved across bakes. @param {GlyphSet[]} sets @param {string[]} shapedTexts */
  show(sets, shapedTexts) {
    const { value, selectedIndex } = this.#setChoice, named = sets.findIndex((set) => set.name === value);
    [this.#sets, this.#shapedTexts, this.#disabledReason, this.#cells.inert] = [sets, shapedTexts, "", false];
    setChildren(this.#setChoice, ...sets.map((set) => new Option(set.name)));
    this.#setChoice.selectedIndex = named >= 0 ? named : sets[selectedIndex] ? selectedIndex : 0;
    this.#setChoice.hidden = sets.length === 1;
    const { scrollTop } = this.#cells;
    if (this.#isSearchPending) return this.#find();
    this.#list();
    this.#cells.scrollTop = scrollTop;
    this.select(this.#findSelectedInSet());
  }

  /** @param {Glyph | undefined} glyph */
  select(glyph, shouldCenter = false) {
    this.#selected = glyph;
    if (glyph && glyph.set.glyphs !== this.#glyphs) {
      this.#setChoice.selectedIndex = this.#sets.indexOf(glyph.set);
      this.#list();
    }
    this.#checkRadio(glyph);
    const pairs = glyph ? getKerningPairs(glyph) : [];
    this.#pairsTitle.textContent = !glyph ? "Select a glyph to see its kerning pairs."
      : pairs.length ? `${formatCount(pairs.length, "kerning pair")}, in pixels` : "This glyph has no kerning pairs.";
    this.#pairs.hidden = pairs.length === 0;
    fillInBatches(this.#pairs, pairs, (batch) => batch.map(createPairCell));
    this.#onSelect(glyph, shouldCenter);
  }

  /** Scrolls the list alone, and not the panel that it is in. @param {Glyph | undefined} glyph */
  #checkRadio(glyph) {
    for (const radio of this.#cells.querySelectorAll("input")) {
      if (radio.value === glyph?.id && !radio.checked)
        this.#cells.scrollTop += radio.getBoundingClientRect().top - this.#cells.getBoundingClientRect().top;
      radio.checked = radio.value === glyph?.id;
    }
  }

  /** The selected glyph, in the set that is listed now. */
  #findSelectedInSet() {
    return this.#glyphs.find((glyph) => glyph.id === this.#selected?.id);
  }

  #changeSet() {
    this.#list();
    this.select(this.#findSelectedInSet(), true);
  }

  #find() {
    this.#isSearchPending = Boolean(this.#disabledReason);
    if (this.#disabledReason) return;
    const [first] = this.#list();
    this.select(this.#search.value ? first : this.#findSelectedInSet(), Boolean(this.#search.value));
  }

  #list() {
    const { found, note } = searchGlyphs(this.#glyphs, this.#search.value, this.#shapedTexts);
    this.#note.textContent = note;
    fillInBatches(this.#cells, found, (batch) => this.#createCells(batch));
    return found;
  }

  /** @param {Glyph[]} glyphs */
  #createCells(glyphs) {
    const cells = glyphs.map((glyph) => this.#createCell(glyph));
    const thumbnails = glyphs.flatMap((glyph, at) => {
      const canvas = cells[at].querySelector("canvas");
      return canvas ? [{ canvas, glyph }] : [];
    });
    drawThumbnails(thumbnails, this.#readPage).catch(() => {}); // The viewer reports a page that fails to load.
    return cells;
  }

  /** Radio buttons make the list one stop for Tab, and the arrows move within it. @param {Glyph} glyph */
  #createCell(glyph) {
    const { id, unicode, index, kind } = glyph, character = getDisplayCharacter(glyph);
    const code = unicode !== undefined ? formatCodePoint(unicode) : index !== undefined ? `#${index}` : "";
    const word = kind ?? (unicode === 0x20 ? "Space" : unicode === undefined ? "Glyph" : "Character");
    const radio = el("input", { type: "radio", name: this.#group, value: id, checked: id === this.#selected?.id,
      "aria-label": `${character || word} ${code}`, change: () => this.select(glyph, true) });
    const image = character ? el("bdi", {}, character)
      : glyph.width ? el("canvas", { width: THUMBNAIL_SIDE, height: THUMBNAIL_SIDE }) : el("small", {}, word);
    return el("label", { class: "chip", title: kind }, radio, image, el("code", {}, code.replace("U+", "")));
  }
}
