// Zoom and pan over an image, by wheel, drag, pinch and keys. Lengths are CSS pixels of the element.

const MARGIN = 12, MIN_SCALE = 1 / 128, MAX_SCALE = 64, KEY_STEP = 48;

export class Camera {
  left = 0;
  top = 0;
  scale = 1;
  #width = 1;
  #height = 1;
  /** Until the user zooms or pans, the image is fitted to the element. */
  #fitted = true;
  /** @type {Map<number, [number, number]>} */
  #pointers = new Map();

  /** @param {HTMLElement} element @param {() => void} onMove */
  constructor(element, onMove) {
    this.element = element;
    this.onMove = onMove;
    new ResizeObserver(() => (this.#fitted ? this.fit() : onMove())).observe(element);
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
      this.zoom(2 ** (-pixels / (event.ctrlKey ? 80 : 300)), event.offsetX, event.offsetY);
    }, { passive: false });
    element.addEventListener("pointerdown", (event) => {
      if (event.button === 2) return;
      element.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    element.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
      element.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    element.addEventListener("keydown", (event) => this.#onKeyDown(event));
  }

  /** Keeps the view if the user has zoomed or panned. @param {number} width @param {number} height */
  frame(width, height) {
    [this.#width, this.#height] = [width, height];
    if (this.#fitted) this.fit();
    else this.#moveTo(this.left, this.top);
  }

  fit() {
    const { clientWidth, clientHeight } = this.element;
    const fitScale = Math.min((clientWidth - 2 * MARGIN) / this.#width, (clientHeight - 2 * MARGIN) / this.#height);
    // Integer scales keep texels equal.
    this.scale = Math.max(MIN_SCALE, Math.min(fitScale < 1 ? fitScale : Math.floor(fitScale), 8));
    this.centerOn(this.#width / 2, this.#height / 2);
    this.#fitted = true;
  }

  /** @param {number} x @param {number} y In the image's own pixels. */
  centerOn(x, y) {
    this.#moveTo(Math.round(this.element.clientWidth / 2 - x * this.scale),
      Math.round(this.element.clientHeight / 2 - y * this.scale));
  }

  /** @param {number} factor */
  zoom(factor, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2) {
    const change = Math.max(MIN_SCALE, Math.min(this.scale * factor, MAX_SCALE)) / this.scale;
    this.scale *= change;
    this.#moveTo(x - (x - this.left) * change, y - (y - this.top) * change);
  }

  /** To the next power of two. @param {1 | -1} direction */
  step(direction) {
    const power = direction * (Math.floor(direction * Math.log2(this.scale) + 1e-6) + 1);
    this.zoom(2 ** power / this.scale);
  }

  /** Part of the image always stays in view. @param {number} left @param {number} top */
  #moveTo(left, top) {
    this.left = Math.max(MARGIN - this.#width * this.scale, Math.min(left, this.element.clientWidth - MARGIN));
    this.top = Math.max(MARGIN - this.#height * this.scale, Math.min(top, this.element.clientHeight - MARGIN));
    this.#fitted = false;
    this.onMove();
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, offsetX: x, offsetY: y }) {
    const last = this.#pointers.get(pointerId);
    if (!last) return;
    const other = [...this.#pointers.values()].find((point) => point !== last);
    this.#pointers.set(pointerId, [x, y]);
    if (!other) return this.#moveTo(this.left + x - last[0], this.top + y - last[1]);
    const distance = Math.hypot(last[0] - other[0], last[1] - other[1]);
    if (distance > 0) this.zoom(Math.hypot(x - other[0], y - other[1]) / distance, ...other);
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    /** @param {number} x @param {number} y */
    const pan = (x, y) => () => this.#moveTo(this.left + x * KEY_STEP, this.top + y * KEY_STEP);
    const action = {
      ArrowLeft: pan(1, 0), ArrowRight: pan(-1, 0), ArrowUp: pan(0, 1), ArrowDown: pan(0, -1),
      "+": () => this.step(1), "=": () => this.step(1), "-": () => this.step(-1), 0: () => this.fit(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
