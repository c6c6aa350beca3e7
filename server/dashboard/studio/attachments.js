// The files that are sent with a bake. The URL holds their ids, and IndexedDB their contents.
import { fetchInput } from "../api/client.js";

/**
 * `options` are a translation file's entry in `text_options`, or a list of those. `storedId` is an image's id in the
 * service, from which another browser can download it.
 * @typedef {{id: string, name: string, size: number, options?: object | object[], storedId?: string}} Attachment
 */

const EXPIRY_MS = 30 * 24 * 3600 * 1000;
const STORE = "attachments";

/** @type {Map<string, Blob>} */
const contents = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const awaitRequest = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function openDatabase() {
  const request = indexedDB.open("fontbake");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("used", "used");
  const opened = await awaitRequest(request), store = opened.transaction(STORE, "readwrite").objectStore(STORE);
  for (const id of await awaitRequest(store.index("used").getAllKeys(IDBKeyRange.upperBound(Date.now() - EXPIRY_MS))))
    store.delete(id);
  return opened;
}

/** If IndexedDB fails, as when its quota is exceeded, files are kept only in memory.
 * @param {(store: IDBObjectStore) => IDBRequest} action */
const runInStore = (action) => (database ??= openDatabase())
  .then((opened) => awaitRequest(action(opened.transaction(STORE, "readwrite").objectStore(STORE)))).catch(() =>
    undefined);

/** @param {string} id @param {ArrayBuffer} bytes */
async function writeContent(id, bytes) {
  contents.set(id, new Blob([bytes]));
  await runInStore((store) => store.put({ bytes, used: Date.now() }, id));
}

/** Two multiplicative hashes and the length. Pages served over plain HTTP have no SHA-256. @param {Uint8Array} bytes */
function computeContentId(bytes) {
  let first = 1, second = 1;
  for (let at = 0; at < bytes.length; at++) {
    first = Math.imul(first ^ bytes[at], 0x01000193);
    second = Math.imul(second ^ (second >>> 15) ^ bytes[at], 0x9e3779b1);
  }
  return [first >>> 0, second >>> 0, bytes.length].map((part) => part.toString(36)).join("-");
}

/** The file is copied, as a browser cannot send one again after it was edited. @param {File} file
 * @returns {Promise<Attachment>} */
export async function storeFile(file) {
  const bytes = await file.arrayBuffer(), id = computeContentId(new Uint8Array(bytes));
  await writeContent(id, bytes);
  return { id, name: file.name, size: bytes.byteLength };
}

/** Undefined if neither this browser nor the service has the file. @param {Attachment} attachment */
export async function readAttachment({ id, storedId }) {
  const stored = contents.has(id) ? undefined : await runInStore((store) => store.get(id));
  if (stored) await writeContent(id, stored.bytes);
  const downloaded = !contents.has(id) && storedId && await fetchInput(storedId).catch(() => undefined);
  if (downloaded) await storeFile(new File([downloaded], id));
  return contents.get(id);
}

/** Returns the images, with the `storedId` of those that are among `ids`. They are matched by content, since the
 * service reorders icons and outlines. @param {Attachment[]} images @param {string[]} ids */
export async function findStoredImages(images, ids) {
  if (images.every((image) => image.storedId)) return images;
  const newIds = ids.filter((id) => !images.some((image) => image.storedId === id));
  const storedIds = new Map(await Promise.all(newIds.map(async (id) =>
    /** @type {const} */ ([computeContentId(new Uint8Array(await (await fetchInput(id)).arrayBuffer())), id]))));
  return images.map((image) => ({ ...image, storedId: image.storedId ?? storedIds.get(image.id) }));
}

/** The inverse of makeUniqueName. @param {string} name */
export const removeNumber = (name) => name.replace(/ \(\d+\)(?=(\.[^.]*)?$)/, "");

/** "de.po" becomes "de (2).po" if the list has that name. @param {string} name @param {Attachment[]} list */
export function makeUniqueName(name, list) {
  const taken = new Set(list.map((other) => other.name));
  let uniqueName = name;
  for (let number = 2; taken.has(uniqueName); number++) uniqueName = name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
  return uniqueName;
}
