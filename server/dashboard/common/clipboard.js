// Copies an element's text to the clipboard.

/** Returns the status message to display. @param {HTMLElement} element */
export async function copyElementText(element) {
  try {
    await navigator.clipboard.writeText(element.textContent ?? "");
    return "Copied";
  } catch {
    // Over plain HTTP there is no clipboard API, except on loopback.
    getSelection()?.selectAllChildren(element);
    return document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
}
