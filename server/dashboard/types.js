// The API's shapes, for the type checker. The contract is schema/openapi.json.

/** @typedef {Record<string, any>} Params */

/**
 * @typedef {object} Schema
 * @property {string} [type]
 * @property {string} [description]
 * @property {any} [default]
 * @property {string[]} [enum]
 * @property {string} [pattern]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [minItems]
 * @property {number} [maxItems]
 * @property {Schema} [items]
 * @property {Schema[]} [oneOf]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema | boolean} [additionalProperties]
 */

/** @typedef {Record<string, {set?: boolean, any_of?: string[], none_of?: string[]}>} Conditions By JSON pointer. */
/** @typedef {{refuses: string[], choices?: string[], when: Conditions}} Rule */

/**
 * @typedef {Schema & {"x-rules": Rule[], "x-defaults": {when: Conditions, values: Params}[],
 *   "x-suffixes": Record<string, string>}} ParamsSchema
 */

/**
 * @typedef {object} Face
 * @property {number} index
 * @property {string} family
 * @property {string} style
 * @property {number} glyph_count
 * @property {{tag: string, name: string, min: number, default: number, max: number}[]} axes
 * @property {{name: string, variation: Record<string, number>}[]} instances
 * @property {number[]} sizes
 */

/** @typedef {{id: string, size: number, file_name?: string, faces: Face[]}} Font */

/**
 * @typedef {object} Diagnostic A warning or an error, as docs/reference/diagnostics.md describes it.
 * @property {string} code
 * @property {string} message
 * @property {Params} [values] Absent in an atlas that an earlier release stored.
 * @property {string} [file]
 * @property {{id?: string, file?: string, line?: number, message?: string}[]} [items]
 * @property {number} [item_count]
 * @property {Params} [fix]
 */

/**
 * @typedef {object} Manifest
 * @property {string} key
 * @property {Params & {font: string}} params
 * @property {number} glyph_count
 * @property {number} kerning_count
 * @property {number[]} missing
 * @property {Diagnostic[]} warnings
 * @property {Diagnostic[]} [located_warnings]
 * @property {Diagnostic[]} [text_warnings]
 * @property {{codepoint: number, file: string, line: ?number, key: ?string}[]} [missing_places]
 * @property {{size: number, scale: number, pixels: number, stem: string, outline_stem?: string}[]} sizes
 * @property {{file: string, width: number, height: number}[]} pages
 * @property {number} occupancy
 * @property {{name: string, size: number, sha256: string}[]} files
 */

/**
 * @typedef {object} Job
 * @property {string} key
 * @property {"queued" | "running" | "done" | "failed" | "cancelled"} state
 * @property {number} progress
 * @property {string | null} stage
 * @property {{status: number, detail: string, code: string, field: string} | null} error
 */

export {};
