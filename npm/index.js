// The package's exports. index.d.ts documents them.
import { callProgram } from "./call.js";
import { readReply } from "./reply.js";
import { writeRequest } from "./request.js";

export { BakeError } from "./error.js";

/** @type {typeof import("./index.js").bake} */
export const bake = async (fonts, params = {}, options = {}) => {
  const request = writeRequest(fonts, params, options);
  return readReply(await callProgram(request, options.signal));
};
