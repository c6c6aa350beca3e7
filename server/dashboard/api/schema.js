// The parameters' schema, fetched once for all views.
/** @import {ParamsSchema} from "../types.js" */
import { getJson } from "./client.js";

/** @type {Promise<ParamsSchema> | undefined} */
let loading;

/** @returns {Promise<ParamsSchema>} */
export function loadSchema() {
  return (loading ??= getJson("params.schema.json").catch((error) => {
    loading = undefined;
    throw error;
  }));
}
