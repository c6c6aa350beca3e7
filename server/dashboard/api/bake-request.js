// Builds the request body for a draft, and extracts the parameters that the service resolved from its attachments.
/** @import {Draft} from "../studio/draft.js" */
/** @import {Manifest, Params} from "../types.js" */
import { readAttachment } from "../studio/attachments.js";
import { listImages } from "../studio/commands.js";
import { Problem } from "./client.js";

/** The parameters that translation files add to. */
const TEXT_PARAMS = ["charset", "strings", "messages", "catalogs", "language", "box_widths"];

/** @param {Params} sent @param {Params} [resolved] Null removes a parameter. @returns {Params} */
const mergeResolved = (sent, resolved) =>
  Object.fromEntries(Object.entries({ ...sent, ...resolved }).filter(([, value]) => value !== null));

/** @param {Params} params @param {string[]} keys */
const pickParams = (params, keys) => Object.fromEntries(keys.map((key) => [key, params[key] ?? null]));

/** If this browser lacks a translation file, the draft's resolved parameters replace all of them.
 * @param {Params} sent @param {Draft} draft @returns {Promise<string | FormData>} */
export async function createRequestBody(sent, draft) {
  const usesResolved = draft.resolved && (await Promise.all(draft.texts.map(readAttachment))).includes(undefined);
  const params = usesResolved ? mergeResolved(sent, draft.resolved) : sent, texts = usesResolved ? [] : draft.texts;
  const imageNames = listImages(params); // The service rejects an unused image.
  const parts = [...texts, ...draft.images.filter(({ name }) => imageNames.includes(name))];
  if (parts.length === 0) return JSON.stringify(params);
  const body = new FormData();
  body.append("params", JSON.stringify(params));
  for (const [index, content] of (await Promise.all(parts.map(readAttachment))).entries()) {
    const { name } = parts[index], detail = `${name}: this browser does not have the file. Add it again, or remove it.`;
    if (!content) throw new Problem({ status: 422, detail });
    body.append(index < texts.length ? "text" : "image", content, name);
  }
  const options = texts.flatMap(({ name, options }) => [options ?? []].flat().map((it) => ({ ...it, file: name })));
  if (options.length > 0) body.append("text_options", JSON.stringify(options));
  return body;
}

/** The canonical values of the parameters that depend on translation files.
 * @param {Manifest} manifest @param {Draft} draft @returns {Params | undefined} */
export const getResolvedParams = ({ params }, { texts }) =>
  (texts.length > 0 ? pickParams(params, TEXT_PARAMS) : undefined);

/** Parameters that give the same atlas without attachments. @param {Manifest} manifest @param {Params} sent
 * @param {Draft} draft */
export function getStandaloneParams(manifest, sent, draft) {
  const imageKeys = Object.keys(sent).filter((key) => listImages({ [key]: sent[key] }).length > 0);
  return mergeResolved(sent, { ...pickParams(manifest.params, imageKeys), ...getResolvedParams(manifest, draft) });
}
