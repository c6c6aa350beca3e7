// A paginated list with server-side search.
import { request } from "../api/client.js";
import { createButton, el, createEmptyState, setChildren } from "../common/dom.js";
import { runWithTimeout } from "../api/timeouts.js";
import { loadSetting, saveSettings } from "./address.js";

/** Runs a user action, displays its error, and refreshes the lists.
 * @typedef {(change: () => Promise<unknown>) => Promise<void>} Act */
/** @typedef {(query: Record<string, string>, signal: AbortSignal) => Promise<{items: any[], next: ?string}>} Read */
/** @typedef {{element: HTMLElement, update?: (item: any) => void}} Row */

const DEBOUNCE_MS = 200;
/** The service accepts 256 bytes, and a UTF-16 unit takes up to three. */
const MAX_SEARCH_LENGTH = 85;

/** Ignores 404, since another client may have deleted it. @param {string} path */
export const deleteIfExists = (path) =>
  runWithTimeout((signal) => request(path, { method: "DELETE", signal })).catch((error) => {
    if (error.status !== 404) throw error;
  });

/** Rows that stay are not moved, so they keep the focus. @param {HTMLElement} list @param {HTMLElement[]} elements */
function reorderChildren(list, elements) {
  for (const child of [...list.children]) if (!elements.some((element) => element === child)) child.remove();
  elements.forEach((element, index) => {
    if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
  });
}

/**
 * An item keeps its row while its `identity` is equal. `read` is skipped if the result of `readSummary` is unchanged.
 * @param {{noun: string, className: string, pageLength: number, empty: HTMLElement, act: Act, read: Read,
 *   readSummary?: Read, identity: (item: any) => string, createRow: (item: any) => Row, freezesOnHover?: boolean}} kind
 *   With `freezesOnHover`, a refresh moves no row while the mouse is over the list.
 */
export function createPagedList({ noun, className, pageLength, empty, act, read, readSummary, identity, createRow,
  freezesOnHover }) {
  const searchKey = `${noun.replace(" ", "_")}_search`, pageKey = `${noun.replace(" ", "_")}_page`;
  const list = el("ul", { class: className }), emptyMessage = el("div"), pageLabel = el("span", { class: "muted" });
  const element = el("div", { class: "paged", tabindex: -1 }, list, emptyMessage);
  const noMatch = createEmptyState(`No ${noun} match`,
    "Try a name, a font, a type, a size or the start of a key.");
  const search = el("input", { type: "search", maxlength: MAX_SEARCH_LENGTH, placeholder: "Find by name, font or key",
    value: loadSetting(searchKey),
    "aria-label": `Find ${noun}`, input() {
      clearTimeout(timer);
      timer = setTimeout(goToFirstPage, DEBOUNCE_MS);
    } });
  const newer = createButton("Newer", () => goToPage(shown.slice(0, -1)), { "aria-label": `Newer ${noun}` });
  const older = createButton("Older", () => goToPage([...shown, next]), { "aria-label": `Older ${noun}` });
  const pager = el("div", { class: "row", hidden: true }, pageLabel, el("div", { class: "chips" }, newer, older));
  /** @type {Map<string, Row>} */
  let rows = new Map();
  /** The cursors of all pages up to the requested one, and up to the displayed one. */
  let requested = ["", ...loadSetting(pageKey).match(/\d+/g) ?? []], shown = requested;
  /** The items that a frozen list has yet to show. @type {any[] | undefined} */
  let pendingItems;
  let isHovered = false, /** @type {Element | null | undefined} */ clickedRow;
  list.addEventListener("pointerenter", ({ pointerType }) => (isHovered = pointerType === "mouse"));
  list.addEventListener("pointerleave", () => {
    isHovered = false;
    if (pendingItems) show(pendingItems);
  });
  list.addEventListener("click", ({ target }) => (clickedRow = /** @type {Element} */ (target).closest("li")));
  let searchText = search.value, next = "", lastSummary = "", loads = 0, timer = 0;

  /** @param {string[]} cursors */
  function goToPage(cursors) {
    return act(async () => (requested = cursors));
  }

  function goToFirstPage() {
    searchText = search.value.trim();
    return goToPage([""]);
  }

  /** @param {any[]} items */
  function show(items) {
    const itemsById = new Map(items.map((item) => [identity(item), item]));
    const isClickedRowGone = [...rows].some(([id, row]) => row.element === clickedRow && !itemsById.has(id));
    pendingItems = freezesOnHover && isHovered && !isClickedRowGone ? items : undefined;
    for (const [id, row] of rows) {
      row.element.inert = !itemsById.has(id);
      if (pendingItems && itemsById.has(id)) row.update?.(itemsById.get(id));
    }
    if (pendingItems) return;
    const focused = document.activeElement, hadFocus = element.contains(focused) || pager.contains(focused);
    rows = new Map(items.map((item) => {
      const row = rows.get(identity(item)) ?? createRow(item);
      row.update?.(item);
      return [identity(item), row];
    }));
    reorderChildren(list, [...rows.values()].map((row) => row.element));
    const message = rows.size > 0 ? null : searchText ? noMatch : empty;
    if (emptyMessage.firstChild !== message) setChildren(emptyMessage, message);
    newer.disabled = shown.length === 1;
    older.disabled = !next;
    pager.hidden = newer.disabled && older.disabled;
    pageLabel.textContent = `Page ${shown.length}`;
    if (hadFocus && (!focused?.isConnected || focused.matches(":disabled"))) element.focus({ preventScroll: true });
  }

  /** @returns {Promise<void>} */
  async function refresh() {
    const loadId = ++loads, cursors = requested;
    const query = { limit: String(pageLength), q: searchText, cursor: cursors[cursors.length - 1] };
    const summary = readSummary ? JSON.stringify([query, await runWithTimeout((signal) =>
      readSummary(query, signal))]) : "";
    if (readSummary && summary === lastSummary) return;
    const page = await runWithTimeout((signal) => read(query, signal));
    if (loadId !== loads || cursors !== requested) return;
    if (page.items.length === 0 && cursors.length > 1) {
      requested = cursors.slice(0, -1);
      return refresh();
    }
    [shown, next, lastSummary] = [cursors, page.next ?? "", summary];
    saveSettings({ [searchKey]: searchText, [pageKey]: cursors.slice(1).join("-") });
    show(page.items);
  }
  return { element, tools: [pager, search], refresh, goToFirstPage };
}
