// The preview's canvas, with its zoom and pan. Lengths are device pixels unless they say otherwise.
import { createElement } from "./controls.js";
import { getBoundingBox, getGlyphBoxes, keepInView } from "./extent.js";

/**
 * @typedef {object} Scene
 * @property {import("../text-renderer.js").TextRenderer} renderer
 * @property {import("../text-renderer.js").Layout} layout
 * @property {import("../text-renderer.js").DrawOptions & {background: import("../text-renderer.js").Color}} options
 * @property {string} [string] The id of the shaped string, if it is one.
 */

const ZOOMS = [0.125, 0.25, 0.5, 0.75, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
const MARGIN_CSS_PX = 16;
const KEY_STEP_CSS_PX = 40;
const WHEEL_STEP = 50;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * Draws at scale 1 and enlarges the result, so that the effects of snapping and filtering are visible.
 * @param {WebGL2RenderingContext} gl @param {{zoom: number, x: number, y: number}} view
 * @param {(transform: number[]) => void} paint
 */
function magnify(gl, { zoom, x, y }, paint) {
  const [column, row] = [Math.ceil(x / zoom), Math.ceil(y / zoom)];
  const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight].map((side) => Math.ceil(side / zoom) + 1);
  const [frame, pixels] = [gl.createFramebuffer(), gl.createRenderbuffer()];
  gl.bindRenderbuffer(gl.RENDERBUFFER, pixels);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, pixels);
  gl.viewport(0, 0, width, height);
  paint([1, 0, 0, 1, column, row]);
  const left = Math.round(x) - column * zoom;
  const top = gl.drawingBufferHeight - (Math.round(y) - row * zoom);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  const target = /** @type {const} */ ([left, top - height * zoom, left + width * zoom, top]);
  gl.blitFramebuffer(0, 0, width, height, ...target, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  gl.deleteFramebuffer(frame);
  gl.deleteRenderbuffer(pixels);
}

const getDefaultZoom = () => Math.max(1, Math.round(devicePixelRatio));

export class Stage {
  canvas = createElement("canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel: "The text, drawn from the atlas. Arrow keys pan, plus and minus zoom, and 0 resets.",
  });
  // The drawing buffer is preserved so that the browser's "Save image" works.
  gl = this.canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
  #zoomLabel = createElement("span", { className: "preview-figure" });
  /** @type {Scene | null} */
  #scene = null;
  /** Those of the scene's glyphs. @type {import("./extent.js").Box[]} */
  #boxes = [];
  /** Null until the user zooms. @type {number?} */
  #zoom = null;
  /** The text's corner; null until the user pans. @type {{x: number, y: number}?} */
  #corner = null;

  /** @param {() => void} onResize Must show the scene again. */
  constructor(onResize) {
    /** @param {string} text @param {string} name @param {() => void} onclick */
    const button = (text, name, onclick) =>
      createElement("button", { type: "button", ariaLabel: name, title: name, onclick }, text);
    this.toolbar = createElement(
      "div",
      { className: "preview-zoom", hidden: true },
      button("−", "Zoom out of the text", () => this.#zoomBy(-1)),
      this.#zoomLabel,
      button("+", "Zoom in on the text", () => this.#zoomBy(1)),
      button("Reset", "Reset the view of the text", () => this.#reset()),
    );
    this.element = createElement("div", { className: "preview-stage" }, this.canvas);
    this.#observeSize(onResize);
    this.#addPointerListeners();
    this.canvas.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** The width of text that is in view before any zooming, in the text's own pixels. */
  get availableWidth() {
    return ((this.element.clientWidth - 2 * MARGIN_CSS_PX) * devicePixelRatio) / getDefaultZoom();
  }

  /** @param {Scene | null} scene */
  show(scene) {
    if (scene?.string !== this.#scene?.string) this.#corner = null;
    this.#scene = scene;
    this.#boxes = scene ? getGlyphBoxes(scene.layout) : [];
    if (!this.#isAnyGlyphVisible()) this.#corner = null;
    // Bitmaps have only integer zoom factors.
    if (scene && !scene.layout.range && this.#getView().zoom < 1) this.#reset();
    else this.#draw();
  }

  /**
   * Until the user pans, the text starts at the leading margin, shifted if necessary to show its first glyph.
   */
  #getView() {
    const zoom = this.#zoom ?? getDefaultZoom(), { width, height } = this.canvas, layout = this.#scene?.layout;
    const margin = Math.round(MARGIN_CSS_PX * devicePixelRatio);
    const { left = 0, top = 0, right = 0, bottom = 0 } = this.#boxes[0] ?? {};
    const x = layout?.rightToLeft ? Math.round(width - margin - layout.width * zoom)
      : Math.min(margin, Math.round((width - (left + right) * zoom) / 2));
    const y = Math.min(margin, Math.round((height - (top + bottom) * zoom) / 2));
    return { zoom, x, y, ...this.#corner };
  }

  /** Whether some glyph's middle is in view, or the view's middle is in a glyph. */
  #isAnyGlyphVisible() {
    const { zoom, x, y } = this.#getView(), { width, height } = this.canvas;
    /** @param {number} start @param {number} end @param {number} size */
    const shows = (start, end, size) => Math.abs(start + end - size) <= Math.max(size, end - start);
    return this.#boxes.some(({ left, top, right, bottom }) =>
      shows(x + left * zoom, x + right * zoom, width) && shows(y + top * zoom, y + bottom * zoom, height));
  }

  /** The text cannot be pushed out of view. @param {number} x @param {number} y */
  #moveTo(x, y) {
    if (this.#boxes.length === 0) return;
    const { zoom } = this.#getView(), { left, top, right, bottom } = getBoundingBox(this.#boxes);
    this.#corner = { x: keepInView(x, left * zoom, right * zoom, this.canvas.width),
      y: keepInView(y, top * zoom, bottom * zoom, this.canvas.height) };
  }

  #reset() {
    this.#zoom = this.#corner = null;
    this.#draw();
  }

  /** @param {number} right @param {number} down In CSS pixels. */
  #panBy(right, down) {
    const { x, y } = this.#getView();
    this.#moveTo(x + right * devicePixelRatio, y + down * devicePixelRatio);
    this.#draw();
  }

  /** @param {number} direction @param {number[]} [pointer] The point that stays where it is. */
  #zoomBy(direction, pointer) {
    const { zoom, x, y } = this.#getView();
    const steps = ZOOMS.filter((step) => step >= 1 || this.#scene?.layout.range);
    const next = (direction > 0 ? steps.find((step) => step > zoom) : steps.findLast((step) => step < zoom)) ?? zoom;
    const [anchorX, anchorY] = pointer ?? [this.canvas.width / 2, this.canvas.height / 2];
    this.#zoom = next;
    if (pointer || this.#corner)
      this.#moveTo(anchorX + ((x - anchorX) * next) / zoom, anchorY + ((y - anchorY) * next) / zoom);
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) this.#panBy(arrow[0] * KEY_STEP_CSS_PX, arrow[1] * KEY_STEP_CSS_PX);
    else if (event.key === "+" || event.key === "=") this.#zoomBy(1);
    else if (event.key === "-") this.#zoomBy(-1);
    else if (event.key === "0") this.#reset();
    else return;
    event.preventDefault();
  }

  #addPointerListeners() {
    const { canvas } = this;
    let last = { clientX: 0, clientY: 0 };
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      last = event;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
      this.#panBy(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    });
    let wheelDelta = 0; // Accumulates a touchpad's small deltas.
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      wheelDelta += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_STEP);
      if (Math.abs(wheelDelta) < WHEEL_STEP) return;
      this.#zoomBy(-wheelDelta, [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio]);
      wheelDelta = 0;
    });
  }

  /** @param {() => void} onResize */
  #observeSize(onResize) {
    const resize = () => {
      // An integer size in device pixels, so that the browser does not resample the canvas.
      const { width, height } = this.element.getBoundingClientRect();
      this.canvas.width = Math.max(1, Math.ceil(width * devicePixelRatio));
      this.canvas.height = Math.max(1, Math.ceil(height * devicePixelRatio));
      this.canvas.style.width = `${this.canvas.width / devicePixelRatio}px`;
      this.canvas.style.height = `${this.canvas.height / devicePixelRatio}px`;
      onResize();
    };
    const observePixelRatio = () => matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () =>
      {
      observePixelRatio();
      resize();
    }, { once: true });
    new ResizeObserver(resize).observe(this.element);
    observePixelRatio();
  }

  #draw() {
    const { gl } = this;
    const view = this.#getView();
    this.#zoomLabel.textContent = `${view.zoom}×`;
    if (!gl || !this.#scene) return;
    const { renderer, layout, options } = this.#scene;
    /** @param {number[]} transform */
    const paint = (transform) => {
      gl.clearColor(...options.background);
      gl.clear(gl.COLOR_BUFFER_BIT);
      renderer.draw(layout, { ...options, transform });
    };
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    if (layout.range) paint([view.zoom, 0, 0, view.zoom, view.x, view.y]);
    else magnify(gl, view, paint);
  }
}
