// An atlas's glyphs, metrics and kerning, whatever its formats.
/** @import {Descriptor, Manifest} from "../text-renderer.js" */
import { readLayoutFile } from "./layout-file.js";
import { hasJson, readDescriptors } from "../text-renderer.js";

/** Shared by the page viewer and the preview. @type {WeakMap<Manifest, Promise<Descriptor[][]>>} */
const cache = new WeakMap();

/** Prefers the json format, which has more information.
 * @param {Manifest} manifest @param {(name: string) => Promise<Blob>} read */
async function readJsonOrLayout(manifest, read) {
  if (hasJson(manifest)) return readDescriptors(manifest, read);
  return readLayoutFile(await (await read("layout")).arrayBuffer(), manifest.params.type ?? "bitmap");
}

/**
 * For each size, its descriptor and perhaps that of its outline layer.
 * @param {Manifest & {key: string}} manifest @param {(key: string, name: string) => Promise<Blob>} fetchFile
 */
export function loadDescriptors(manifest, fetchFile) {
  const pending = cache.get(manifest) ?? readJsonOrLayout(manifest, (name) => fetchFile(manifest.key, name));
  cache.set(manifest, pending);
  pending.catch(() => cache.delete(manifest));
  return pending;
}
