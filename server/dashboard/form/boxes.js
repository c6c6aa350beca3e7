// Edits of the parameter `boxes` that are made in the Messages panel.
/** @import {Draft} from "../studio/draft.js" */
/** @import {Params} from "../types.js" */

const INITIAL_WIDTH_EM = 10;

/** @param {string} glob * matches any characters, and ? one. @param {string} id */
function matchesGlob(glob, id) {
  const parts = glob.split("*").map((part) => part.replace(/[$()+.[\\\]^{|}]/g, "\\$&").replaceAll("?", "."));
  // A lookahead is atomic, so the time does not grow exponentially with the number of stars.
  const middle = parts.slice(1, -1).map((part, index) => `(?=(.*?${part}))(?:\\${index + 1})`).join("");
  return new RegExp(`^${parts[0]}${middle}${parts.length > 1 ? `.*${parts.at(-1)}` : ""}$`, "su").test(id);
}

/** Adds what the Messages panel needs. @param {Draft} draft @param {string[]} formats Those that are in effect. */
export function enableMessages(draft, formats) {
  const boxes = draft.params.boxes ?? [{ ids: "*", width: Math.round(INITIAL_WIDTH_EM * (draft.bakedSize ?? 0)) }];
  draft.replace({ ...draft.params, boxes, formats: [...formats, "messages"] });
}

/**
 * Resizes the box that applies to a message, or adds one for it.
 * @param {Draft} draft @param {string} id @param {number} width
 * @param {number} previousWidth As the service reported it, which includes any scale. 0 if there was no limit.
 */
export function setBoxWidth(draft, id, width, previousWidth) {
  const /** @type {Params[]} */ boxes = draft.params.boxes ?? [];
  const index = boxes.findLastIndex(({ ids }) => [ids].flat().some((glob) => matchesGlob(glob, id)));
  const ownWidth = (draft.resolved?.box_widths ?? draft.params.box_widths)?.[id];
  const givenWidth = ownWidth ?? boxes[index]?.width;
  const scaled = Math.max(Math.round(givenWidth && previousWidth ? width * givenWidth / previousWidth : width), 1);
  draft.replace({ ...draft.params, ...(ownWidth !== undefined
    ? { box_widths: { ...draft.params.box_widths, [id]: scaled } }
    : { boxes: index < 0 ? [...boxes, { ids: id, width: scaled }] : boxes.with(index,
      { ...boxes[index], width: scaled }) }) });
}
