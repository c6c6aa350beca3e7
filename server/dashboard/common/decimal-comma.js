// A number input ignores a comma unless the browser's language uses one, so that "2,5" would become 25.

/** Makes every number input take a typed or pasted comma as the decimal point. */
export function acceptDecimalCommas() {
  addEventListener("beforeinput", (event) => {
    const { target, data } = event;
    if (!(target instanceof HTMLInputElement) || target.type !== "number" || !data?.includes(",")) return;
    event.preventDefault();
    document.execCommand("insertText", false, data.replaceAll(",", ".")); // A number input has no selection API.
  });
}
