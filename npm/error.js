/** @import { Diagnostic, ErrorCode, MissingCharacter, Warning } from "./index.js" */

/**
 * Creates an error that the package detects itself. Its diagnostic has no values.
 * @param {ErrorCode} code
 * @param {string} message
 * @param {string} [pointer]
 */
export function createError(code, message, pointer) {
  return new BakeError({ code,
    diagnostic: { code, severity: "error", message, values: {}, ...(pointer ? { field: pointer } : {}) } });
}

export class BakeError extends Error {
  name = "BakeError";

  /**
   * The message starts with the pointer, as the command's does.
   * @param {{code: ErrorCode, diagnostic: Diagnostic}} cause
   * @param {Warning[]} warnings
   * @param {MissingCharacter[]} missing
   */
  constructor({ code, diagnostic }, warnings = [], missing = []) {
    const { field: pointer = "", message } = diagnostic;
    super(pointer ? `${pointer}: ${message}` : message);
    this.code = code;
    this.pointer = pointer;
    this.diagnostic = diagnostic;
    this.warnings = warnings;
    this.missing = missing;
  }
}
