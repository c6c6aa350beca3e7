// Encodes the state in the URL fragment, which browsers do not send, so it may be long and stays out of logs.
/** @import {Attachment} from "./attachments.js" */
/** @import {Params} from "../types.js" */

/** Display settings, which need no bake, such as the preview's `text` and shaped `string`.
 * @typedef {Record<string, string | undefined>} View */

/**
 * `atlas` is the key of the baked atlas. `resolved` holds the parameters that were resolved from the attachments, for a
 * browser that lacks those; null means the default. Any other member belongs to the View.
 * @typedef {{params: Params, texts?: Attachment[], images?: Attachment[], resolved?: Params, atlas?: string,
 *   [choice: string]: unknown}} Link
 */

export const BAKE_ROUTE = "#/bake?";
const HASH = /^[0-9a-f]{64}$/i;
/** Firefox accepts URLs of up to 1 MiB. */
const MAX_RESOLVED_LENGTH = 1 << 19;

/** @param {Link} link */
export function formatLink({ params, texts = [], images = [], resolved, atlas, ...view }) {
  const query = new URLSearchParams({ params: JSON.stringify(params) });
  for (const key of Object.keys(view).sort()) if (view[key] !== undefined) query.set(key, String(view[key]));
  if (texts.length > 0) query.set("texts", JSON.stringify(texts));
  if (images.length > 0) query.set("images", JSON.stringify(images));
  if (resolved && encodeURIComponent(JSON.stringify(resolved)).length <= MAX_RESOLVED_LENGTH)
    query.set("found", JSON.stringify(resolved));
  if (atlas) query.set("atlas", atlas);
  return BAKE_ROUTE + query;
}

/** @param {any} item */
const isAttachment = (item) => typeof item.id === "string" && typeof item.name === "string" && item.size >= 0;

/** @param {string} fragment @returns {Link} */
export function readLink(fragment) {
  const { params = "", texts = "[]", images = "[]", found: resolved = "null", atlas = "", ...view } =
    Object.fromEntries(new URLSearchParams(fragment.slice(BAKE_ROUTE.length)));
  try {
    const link = { ...view, params: JSON.parse(params), texts: JSON.parse(texts), images: JSON.parse(images),
      resolved: JSON.parse(resolved) ?? undefined, atlas: HASH.test(atlas) ? atlas : undefined };
    const hasFont = typeof link.params.font === "string" && HASH.test(link.params.font);
    if (hasFont && link.texts.every(isAttachment) && link.images.every(isAttachment)) return link;
  } catch {
    // Reported below, as is a link without a font.
  }
  throw new Error("This link is damaged. It may have been cut short when it was copied.");
}
