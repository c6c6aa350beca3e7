// Which parameters and choices apply, given the others, by the schema's x-rules and x-defaults. The service rejects the
// rest, so they are neither offered nor sent; the draft keeps them for when they apply again.
/** @import {Draft} from "../studio/draft.js" */
/** @import {Conditions, Face, Params, ParamsSchema, Rule, Schema} from "../types.js" */
import { isObject, getValue, setValue } from "../studio/draft.js";

/** Each parameter and member by its pointer, in the schema's order.
 * @param {Schema} schema @returns {[string, Schema][]} */
function listSchemas(schema, parent = "") {
  const { properties = {} } = schema.oneOf?.find((shape) => shape.properties) ?? schema;
  return Object.entries(properties).flatMap(([key, member]) =>
    [[`${parent}/${key}`, member], ...listSchemas(member, `${parent}/${key}`)]);
}

/** Rules that depend on the font, and so are not in the schema: a bitmap font has no outlines.
 * @param {Face} face @param {string[]} types @returns {Rule[]} */
const getFontRules = (face, types) => face.sizes.length === 0 ? [] : [
  { refuses: ["/type"], choices: types.filter((type) => type.endsWith("sdf")), when: {} },
  { refuses: ["/hinting", "/embedded_bitmaps"], when: {} },
];

/**
 * @typedef {object} Rules
 * @property {Params} sent The draft's parameters that apply.
 * @property {string[]} inactive The pointers of those that do not.
 * @property {string} type
 * @property {(pointer: string, schema: Schema) => any} getDefault
 * @property {(pointer: string) => boolean} applies
 * @property {(pointer: string, choice: string) => boolean} offers
 * @property {(pointer: string, entry: Params) => Rules} forEntry For one of a list, such as an outline, as if alone.
 */

/** @param {ParamsSchema} root @param {Pick<Draft, "params" | "face">} draft @returns {Rules} */
export function evaluateRules(root, { params, face }) {
  const schemas = new Map(listSchemas(root));
  const rules = [...root["x-rules"], ...getFontRules(face, schemas.get("/type")?.enum ?? [])];
  let sent = params;
  const /** @type {string[]} */ inactive = [];

  /** @param {string} pointer @param {Params} defaults */
  const findDefault = (pointer, defaults) => getValue(defaults, pointer) ?? schemas.get(pointer)?.default;

  /** @param {Conditions} conditions @param {Params} defaults */
  const areConditionsMet = (conditions, defaults) =>
    Object.entries(conditions).every(([pointer, { set, any_of, none_of }]) => {
    const defaultValue = findDefault(pointer, defaults), value = getValue(sent, pointer) ?? defaultValue;
    if (set !== undefined) return set === (JSON.stringify(value) !== JSON.stringify(defaultValue));
    const isChosen = (any_of ?? none_of ?? []).some((choice) => [value].flat().includes(choice));
    return any_of ? isChosen : !isChosen;
  });

  const getTargetDefaults = () => root["x-defaults"].find(({ when }) => areConditionsMet(when, {}))?.values ?? {};

  /** @param {string} pointer */
  const findRejectingRules = (pointer) =>
    rules.filter((rule) => rule.refuses.includes(pointer) && areConditionsMet(rule.when, getTargetDefaults()));

  /** @param {string} pointer @param {string} choice */
  const offers = (pointer, choice) => !findRejectingRules(pointer).some(({ choices }) => choices?.includes(choice));

  /** False if a rule rejects the parameter, or leaves only one choice. @param {string} pointer */
  function applies(pointer) {
    const rejecting = findRejectingRules(pointer);
    if (rejecting.some(({ choices }) => !choices)) return false;
    return rejecting.length === 0 || schemas.get(pointer)?.enum?.filter((it) => offers(pointer, it)).length !== 1;
  }

  /** @type {Rules["forEntry"]} */
  const forEntry = (pointer, entry) => evaluateRules(root, { params: setValue(withoutLists, pointer, entry), face });

  // The type is early in the schema, so a rejected type is removed before it can exclude other parameters.
  for (const pointer of schemas.keys()) {
    if (Array.isArray(getValue(sent, pointer.replace(/\/\w+$/, "")))) continue; // Handled below.
    const value = getValue(sent, pointer);
    if (value !== undefined && !(applies(pointer) && offers(pointer, value))) {
      sent = setValue(sent, pointer, undefined);
      // The only choice that is left is not sent, but is in effect.
      if (!offers(pointer, value) || findRejectingRules(pointer).some(({ choices }) =>
        !choices)) inactive.push(pointer);
    }
  }
  const lists = [...schemas].filter(([pointer, schema]) =>
    schema.oneOf?.[0].properties && Array.isArray(getValue(sent, pointer))).map(([pointer]) => pointer);
  const withoutLists = lists.reduce((rest, pointer) => setValue(rest, pointer, undefined), sent);
  for (const pointer of lists) {
    const entries = [getValue(sent, pointer)].flat()
      .flatMap((entry) => (isObject(entry) ? getValue(forEntry(pointer, entry).sent, pointer) ?? [] : [entry]));
    sent = setValue(sent, pointer, entries.length > 0 ? entries : undefined);
  }
  return {
    sent,
    inactive,
    type: sent.type ?? findDefault("/type", getTargetDefaults()),
    getDefault: (pointer, schema) => getValue(getTargetDefaults(), pointer) ?? schema.default,
    applies,
    offers,
    forEntry,
  };
}
