// The search, page and filter of each list of the Operations view, in the URL fragment.

export const OPERATIONS_ROUTE = "#/operations";

const readQuery = () => new URLSearchParams(location.hash.slice(OPERATIONS_ROUTE.length));

/** @param {string} key */
export const loadSetting = (key) => readQuery().get(key) ?? "";

/** @param {Record<string, string>} settings An empty value removes its key. */
export function saveSettings(settings) {
  if (!location.hash.startsWith(OPERATIONS_ROUTE)) return; // The view was left while a list was loading.
  const query = readQuery();
  for (const [key, value] of Object.entries(settings)) {
    if (value) query.set(key, value);
    else query.delete(key);
  }
  const hash = String(query) ? `${OPERATIONS_ROUTE}?${query}` : OPERATIONS_ROUTE;
  if (hash !== location.hash) history.replaceState(history.state, "", hash);
}
