// The reply of cli/commands/call.c as the result of bake().
/** @import { Atlas, Diagnostic, ErrorCode, MissingCharacter, Warning } from "./index.js" */
import { BakeError } from "./error.js";

/**
 * @typedef {object} ReplyHeader
 * @property {{code: ErrorCode, diagnostic: Diagnostic} | null} error
 * @property {Warning[]} warnings Those about the translation files, and then the manifest's.
 * @property {MissingCharacter[]} missing
 * @property {{name: string, type: string, size: number}[]} files The manifest comes last.
 */

/**
 * @param {Buffer} reply
 * @returns {Atlas}
 */
export function readReply(reply) {
  let offset = reply.indexOf("\n") + 1;
  /** @type {ReplyHeader} */
  const { error, warnings, missing, files: listed } = JSON.parse(reply.toString("utf8", 0, offset));
  if (error) throw new BakeError(error, warnings, missing);
  const files = listed.map(({ name, type, size }) => {
    // Each file gets its own allocation, so that data.buffer holds exactly that file.
    const data = Buffer.alloc(size);
    offset += reply.copy(data, 0, offset, offset + size);
    return { name, type, data };
  });
  const manifest = JSON.parse(files[files.length - 1].data.toString());
  return { files, manifest, warnings, missing };
}
