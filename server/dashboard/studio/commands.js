// The shell commands and the project file that bake the same atlas.
/** @import {Params} from "../types.js" */

/** Linux rejects an argument over 128 KiB, so longer JSON is piped from the shell's printf. In UTF-16 units. */
const MAX_ARGUMENT_LENGTH = 8192;
/** The file name of the input lock in the offline command. */
export const LOCK_FILE = "previous.lock";
const TOKEN_HEADER = ' -H "Authorization: Bearer $token"';

/** @param {string} word */
const quote = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Characters that a terminal would act on or hide are escaped. @param {Params} params */
const formatJson = (params) => JSON.stringify(params).replace(/[\p{C}\u2028\u2029]/gu, (character) =>
  character.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).join(""));

/** @param {Params} params @param {(argument: string) => string} command Both programs read `@-` from a pipe. */
function formatWithParams(params, command) {
  const json = formatJson(params);
  return json.length > MAX_ARGUMENT_LENGTH ? `printf %s ${quote(json)} | ${command("@-")}` : command(quote(json));
}

/** @param {string} name */
const quoteFileName = (name) => quote(name.replace(/[\p{C}/]/gu, "_").replace(/^-/, "./-"));

/** @param {Params} params */
export const getStem = (params) => String(params.name ?? "atlas");

/** @param {Params} params @returns {string[]} The main font's id, and those of its fallbacks. */
export const getFontIds = (params) =>
  [params.font, ...[params.fallback ?? []].flat().map((entry) => entry?.font ?? entry)];

/** A copy in which each image of the icons and fills has another name.
 * @param {Params} params @param {(image: string) => string} rename @returns {Params} */
export function renameImages(params, rename) {
  const copy = structuredClone(params);
  const fills = [copy.color, ...[copy.outline].flat().map((outline) => outline?.color)];
  for (const owner of [...fills, copy.icons].flat())
    if (typeof owner?.image === "string") owner.image = rename(owner.image);
  return copy;
}

/** @param {Params} params @returns {string[]} Each name or id once. */
export function listImages(params) {
  const images = new Set();
  renameImages(params, (image) => (images.add(image), image));
  return [...images];
}

/** Where a project keeps its lock. @param {Params} params */
export const getProjectLockPath = (params) => `fontbake.lock/${getStem(params)}.lock`;

/** A project has paths where the service has ids.
 * @param {Params} params Its images have file names. @param {(id: string) => string} fontFile */
export function formatProjectFile(params, fontFile) {
  const fallback = params.fallback && [params.fallback].flat()
    .map((entry) => (entry.font ? { ...entry, font: fontFile(entry.font) } : fontFile(entry)));
  const style = { ...params, font: fontFile(params.font), fallback,
    ...(params.lock && { lock: undefined, stable: true }) };
  return `${JSON.stringify({ out: "{style}", styles: { [getStem(params)]: style } }, null, 2)}\n`;
}

/** @param {Params} params @param {string} base The service's address. @param {boolean} needsToken */
export function formatCurlCommand(params, base, needsToken) {
  const address = new URL("v1/atlases?archive=zip", base).href;
  const header = needsToken ? TOKEN_HEADER : "";
  return formatWithParams(params, (json) =>
    `curl -fsS${header} -o ${quote(`${getStem(params)}.zip`)} ${quote(address)} -d ${json}`);
}

/** @param {string} name One that the service knows an atlas by. @param {string} base @param {boolean} needsToken */
export function formatFetchCommand(name, base, needsToken) {
  const address = new URL(`v1/names/${name}?archive=zip`, base).href;
  return `curl -fsSL${needsToken ? TOKEN_HEADER : ""} -o ${quote(`${name}.zip`)} ${quote(address)}`;
}

/** The font ids stay in the parameters, so a wrong file is rejected.
 * @param {Params} params Its images have file names. @param {string[]} fontFiles */
export function formatBakeCommand(params, [font, ...fallbacks]) {
  const files = [quoteFileName(font), ...[...new Set(fallbacks)].map((name) => `--fallback ${quoteFileName(name)}`)];
  if (params.lock) files.push(`--lock ${LOCK_FILE}`);
  return formatWithParams(params, (json) =>
    `fontbake bake ${files.join(" ")} --out ${quote(getStem(params))} --params ${json}`);
}
