// The arguments of bake() as a request for cli/commands/call.c.
/** @import { Fonts, Options, Params, Text } from "./index.js" */
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { types } from "node:util";

import { createError } from "./error.js";

const MAX_THREADS = 1024;
// Deeper than any parameter. The limit stops the traversal of a circular object.
const MAX_DEPTH = 16;

/** The files that were given as bytes, each once. */
class Attachments {
  /** @type {Record<string, {offset: number, size: number}>} */
  spans = {};
  /** @type {Uint8Array[]} */
  contents = [];
  size = 0;

  /**
   * Returns the file's id.
   * @param {ArrayBufferLike | ArrayBufferView} file
   */
  add(file) {
    const bytes = ArrayBuffer.isView(file)
      ? new Uint8Array(file.buffer, file.byteOffset, file.byteLength)
      : new Uint8Array(file);
    const id = createHash("sha256").update(bytes).digest("hex");
    if (!this.spans[id]) {
      this.spans[id] = { offset: this.size, size: bytes.length };
      this.contents.push(bytes);
      this.size += bytes.length;
    }
    return id;
  }
}

/**
 * @param {unknown} value
 * @returns {value is ArrayBufferLike | ArrayBufferView}
 */
const isBytes = (value) => ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value);

/** @param {unknown} value */
const getTypeName = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** @param {unknown} value */
const isFile = (value) => typeof value === "string" || value instanceof URL || isBytes(value);

/**
 * @param {string} pointer
 * @param {string} message
 */
const createParamError = (pointer, message) => createError("invalid_parameter", message, pointer);

/**
 * @param {URL} url
 * @param {string} pointer
 */
function toFilePath(url, pointer) {
  if (url.protocol !== "file:")
    throw createParamError(pointer, "only a file: URL can be read; fetch this and give its bytes");
  return fileURLToPath(url);
}

/**
 * Converts a parameter to JSON, with a path for a URL and an id for bytes. It rejects values that JSON.stringify would
 * silently change, such as NaN to null and a Map to {}.
 * @param {unknown} value
 * @param {string} pointer
 * @param {{attachments: Attachments, filePointers: Record<string, true>}} context
 * @returns {unknown}
 */
function toJson(value, pointer, context) {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (value instanceof URL || isBytes(value)) {
    context.filePointers[pointer] = true;
    return value instanceof URL ? toFilePath(value, pointer) : context.attachments.add(value);
  }
  if (pointer.split("/").length > MAX_DEPTH) throw createParamError(pointer, "the parameters are nested too deeply");
  if (Array.isArray(value)) return Array.from(value, (item, index) => toJson(item, `${pointer}/${index}`, context));
  if (typeof value !== "object" || !["Object", "Module"].includes(getTypeName(value))) {
    const shown = typeof value === "number" || value === undefined ? value : `a ${getTypeName(value)}`;
    throw createParamError(pointer, `expected a JSON value or a file, got ${shown}`);
  }
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, member]) => member !== undefined)
      .map(([key, member]) => {
        const token = key.replaceAll("~", "~0").replaceAll("/", "~1");
        return [key, toJson(member, `${pointer}/${token}`, context)];
      }),
  );
}

/**
 * The fallbacks in the list come after those of the parameters, as the command's --fallback does.
 * @param {Fonts} fonts
 * @param {Params} params
 */
function mergeFonts(fonts, params) {
  if (getTypeName(params) !== "Object")
    throw createParamError("", `the parameters must be an object, got a ${getTypeName(params)}`);
  /** @type {unknown[]} */
  const list = Array.isArray(fonts) ? fonts : [fonts];
  if (list.length === 0) return params;
  const [font, ...more] = list;
  if (!isFile(font))
    throw createParamError("/font", `expected the main font's path, URL or bytes, got ${getTypeName(font)}`);
  if (params.font !== undefined)
    throw createParamError("/font", "the main font is given twice; leave it out, or pass no fonts");
  const earlier = params.fallback ?? [];
  // The library rejects a fallback that is not a list.
  return { ...params, font, fallback: more.length && Array.isArray(earlier) ? [...earlier, ...more] : params.fallback };
}

/**
 * @param {object} object
 * @param {Record<string, string>} memberTypes The required type of each member, unless it is undefined.
 * @param {string} label
 */
function checkMembers(object, memberTypes, label) {
  if (getTypeName(object) !== "Object") throw new TypeError(`${label}: expected an object, got ${getTypeName(object)}`);
  for (const [key, value] of Object.entries(object)) {
    if (!Object.hasOwn(memberTypes, key))
      throw new TypeError(`${label}: unknown member "${key}"; expected ${Object.keys(memberTypes).join(", ")}`);
    if (value !== undefined && getTypeName(value) !== memberTypes[key])
      throw new TypeError(`${label}.${key}: expected ${memberTypes[key]}, got ${getTypeName(value)}`);
  }
}

/**
 * @param {Text} text
 * @param {string} label
 * @param {Attachments} attachments
 */
function describeText(text, label, attachments) {
  const { file, ...rest } = isFile(text) ? { file: text, name: undefined } : { ...text };
  if (!isFile(file) || (typeof file === "string" && file.includes("\0")))
    throw new TypeError(`${label}: expected a path, or an object whose file is a path or bytes`);
  const types = { name: "String", column: "String", width_column: "String", encoding: "String", shape: "Boolean" };
  checkMembers(rest, types, label);
  if (isBytes(file)) {
    if (!rest.name) throw new TypeError(`${label}: bytes need a name that tells their format: {file, name: "de.po"}`);
    return { ...rest, id: attachments.add(file) };
  }
  const path = file instanceof URL ? toFilePath(file, "") : file;
  return { ...rest, path, name: rest.name ?? path };
}

/**
 * The request is a copy, so the caller may change its arguments while the bake waits or runs.
 * @param {Fonts} fonts
 * @param {Params} params
 * @param {Options} options
 */
export function writeRequest(fonts, params, options) {
  checkMembers(options, { texts: "Array", threads: "Number", signal: "AbortSignal" }, "options");
  const { texts = [], threads } = options;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS))
    throw new TypeError(`options.threads: expected an integer from 1 to ${MAX_THREADS}, got ${threads}`);
  const attachments = new Attachments();
  /** @type {Record<string, true>} */
  const filePointers = {};
  const header = {
    params: JSON.stringify(toJson(mergeFonts(fonts, params), "", { attachments, filePointers })),
    texts: texts.map((text, index) => describeText(text, `options.texts[${index}]`, attachments)),
    file_pointers: filePointers,
    spans: attachments.spans,
    threads,
  };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...attachments.contents]);
}
