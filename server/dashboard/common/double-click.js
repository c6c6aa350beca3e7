// A button's first click may move another control under the pointer: the next row's, or one in or under a dialog.

/** Keeps the rest of a double click on a button from reaching any other control. */
export function guardDoubleClicks() {
  let /** @type {Element | null} */ pressed = null;
  addEventListener("click", (event) => {
    const target = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail === 1) pressed = target;
    if (event.detail <= 1 || !pressed || target === pressed) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}
