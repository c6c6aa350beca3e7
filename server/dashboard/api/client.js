// Calls to the public API. Paths are relative, so the page works under a proxy's prefix.
/** @import {Font} from "../types.js" */

const getTokenKey = () => `fontbake.token:${location.pathname}`;
const UNREACHABLE = "The service cannot be reached. Check that it is running.";
const MAX_FILE_NAME_BYTES = 159;

export class Problem extends Error {
  /** @param {{status: number, detail: string, code?: string, field?: string,
   *   diagnostic?: import("../types.js").Diagnostic, missing?: number[],
   *   missing_places?: import("../types.js").Manifest["missing_places"]}} problem */
  constructor({ status, detail, code = "", field = "", diagnostic, missing = [], missing_places }) {
    super(detail);
    this.status = status;
    this.code = code;
    this.field = field;
    this.diagnostic = diagnostic;
    this.missing = missing;
    this.missing_places = missing_places;
  }
}

/** Stored for this tab only, and never put in a URL. */
export const token = {
  get: () => sessionStorage.getItem(getTokenKey()) ?? "",
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(getTokenKey(), value),
};

/** Dispatches "rejected" when the service responds with 401 or 403. */
export const tokenEvents = new EventTarget();

/** @param {string} secret @returns {Record<string, string>} */
const getAuthHeaders = (secret) => (secret ? { Authorization: `Bearer ${secret}` } : {});

/** @param {number} status @param {string} body */
function parseErrorResponse(status, body) {
  if (status === 401 || status === 403) tokenEvents.dispatchEvent(new Event("rejected"));
  try {
    const problem = JSON.parse(body);
    if (problem.detail) return new Problem(problem);
  } catch {
    // Not JSON: a proxy's error page.
  }
  return new Problem({ status, detail: `The server answered with status ${status}.` });
}

/** @param {string} path @param {RequestInit} options @param {string} secret */
async function send(path, options, secret) {
  try {
    return await fetch(`v1/${path}`, { ...options, headers: { ...options.headers, ...getAuthHeaders(secret) } });
  } catch (error) {
    throw options.signal?.aborted ? error : new Problem({ status: 0, detail: UNREACHABLE });
  }
}

/** Throws a Problem unless the request succeeds. @param {string} path @param {RequestInit} [options] */
export async function request(path, options = {}) {
  const response = await send(path, options, token.get());
  if (!response.ok) throw parseErrorResponse(response.status, await response.text());
  return response;
}

/** @param {string} path @param {AbortSignal} [signal] */
export const getJson = async (path, signal) => (await request(path, { signal })).json();

/** @param {string} path */
export const deleteResource = (path) => request(path, { method: "DELETE" });

/** @param {string} key @param {string} name */
export const fetchFile = async (key, name) => (await request(`atlases/${key}/${encodeURIComponent(name)}`)).blob();

/** The bytes of a stored image or lock. @param {string} id */
export const fetchInput = async (id) => (await request(`inputs/${encodeURIComponent(id)}/content`)).blob();

/** @param {string} text */
export const fetchBreaks = (text) => getJson(`line-breaks?${new URLSearchParams({ text })}`);

/** Empty arguments are left out.
 * @param {string} collection @param {Record<string, string>} query @param {AbortSignal} [signal]
 * @returns {Promise<{items: any[], next: string | null}>} */
export const listPage = (collection, query, signal) =>
  getJson(`${collection}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`, signal);

/** @param {string} collection @returns {Promise<any[]>} */
export async function listAll(collection) {
  const items = [];
  let cursor = "";
  do {
    const page = await listPage(collection, { limit: "1000", cursor });
    items.push(...page.items);
    cursor = page.next ?? "";
  } while (cursor);
  return items;
}

/** The access level of a token. @param {string} secret @returns {Promise<"none" | "read" | "write">} */
export async function getAccessLevel(secret) {
  const response = await send("status", {}, secret), { status } = response;
  if (status === 401) return "none";
  if (!response.ok) throw new Problem({ status, detail: `The server answered with status ${status}.` });
  const { access } = await response.json();
  if (access === "public") return secret ? "none" : "read";
  return access;
}

/** The file name, truncated from the start to MAX_FILE_NAME_BYTES. @param {File} file */
function truncateFileName(file) {
  const characters = [...file.name.replace(/\p{C}/gu, "")];
  while (new TextEncoder().encode(characters.join("")).length > MAX_FILE_NAME_BYTES) characters.shift();
  return characters.join("");
}

/**
 * Uses XMLHttpRequest, since fetch reports no upload progress.
 * @param {File} file @param {(fraction: number) => void} onProgress @returns {Promise<Font>}
 */
export function uploadFont(file, onProgress) {
  return new Promise((resolve, reject) => {
    const upload = new XMLHttpRequest();
    upload.open("POST", `v1/fonts?file_name=${encodeURIComponent(truncateFileName(file))}`);
    const headers = { ...getAuthHeaders(token.get()), "Content-Type": "application/octet-stream" };
    for (const [name, value] of Object.entries(headers)) upload.setRequestHeader(name, value);
    upload.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
    upload.onerror = () => reject(new Error("The upload broke off. The file may be unreadable, or the service down."));
    upload.onload = () => {
      if (upload.status < 300) resolve(JSON.parse(upload.responseText));
      else reject(parseErrorResponse(upload.status, upload.responseText));
    };
    upload.send(file);
  });
}
