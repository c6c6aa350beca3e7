// The form, built from the parameter schema. A parameter that is not named here still gets a control, under "More".
/** @import {Problem} from "../api/client.js" */
/** @import {Binding, Control} from "./controls.js" */
/** @import {Draft} from "../studio/draft.js" */
/** @import {Rules} from "./rules.js" */
/** @import {Schema} from "../types.js" */
import { createCharactersControl, simplifyCharset, getCharsetParts,
  createTranslationsControl } from "./charset-controls.js";
import { createBytesControl, createControl, createLanguageControl, createLinesControl, createNumberControl,
  createScalesControl,
  createTypeControl,
  addSlider } from "./controls.js";
import { el } from "../common/dom.js";
import { getValue } from "../studio/draft.js";
import { CARD_LISTS, createCardsControl } from "./cards-control.js";
import { createFallbackControl } from "./fallback-control.js";
import { createField } from "./field.js";
import { createFillControl } from "./fill-control.js";
import { createFaceSelect, createFixedSizesControl, createVariationControl } from "./font-controls.js";
import { createGalleryControl } from "./gallery.js";
import { createIconsControl } from "./icon-controls.js";
import { createSettingsControl } from "./import-dialog.js";
import { getLabel } from "../common/labels.js";
import { getErrorMessage } from "../common/messages.js";
import { createActionButton } from "../studio/notices.js";
import { createSizeControl } from "./size-control.js";

/** Pseudo-pointers for the controls that are not parameters: translation files, example styles and imports. */
const TRANSLATIONS = "/translations", STYLES = "/styles", SETTINGS = "/settings";
const EXTRAS = [TRANSLATIONS, STYLES, SETTINGS];
const FIRST = ["/face", "/target", "/type", "/size", "/auto_size", "/range", "/charset/presets", "/charset/text",
  TRANSLATIONS, "/variation"];
/** @type {Record<string, string[]>} A pointer stands for the rest of its members too. */
const SECTIONS = {
  "Start from a style": [STYLES, SETTINGS],
  "Colour and effects": ["/color", "/outline", "/shadow", "/bevel", "/alpha"],
  "Icons": ["/icons"],
  "More characters": ["/charset", "/glyph_characters", "/missing", "/notdef"],
  "Fallback fonts": ["/fallback"],
  "Language and shaping": ["/language", "/features", "/strings", "/wrap", "/preshape", "/placeholders", "/tags",
    "/number_placeholders", "/direction"],
  "Text boxes": ["/boxes", "/overflow", "/placeholder_values"],
  "Glyphs": ["/effort", "/embolden", "/slant", "/hinting", "/gamma", "/embedded_bitmaps", "/range_middle", "/scales",
    "/scale_lengths"],
  "Metrics": ["/size_by", "/line_height", "/base", "/tracking", "/equal_digits", "/kerning"],
  "Packing": ["/page", "/max_texture_bytes", "/padding", "/spacing", "/gutter", "/layout", "/grid", "/mipmaps",
    "/stable"],
  "Files": ["/formats", "/name", "/guid_seed", "/pixels", "/texture", "/y_origin", "/lvgl"],
  "More": [""],
};

/** @param {string} pointer @param {string} ancestor */
const isWithin = (pointer, ancestor) => pointer === ancestor || pointer.startsWith(`${ancestor}/`);

/** Every parameter that takes one control. @param {Schema} schema @returns {[string, Schema][]} */
function listLeafSchemas(schema, pointer = "") {
  const { properties } = schema.oneOf?.find((shape) => shape.properties) ?? schema;
  if (!properties || pointer === "/color" || pointer in CARD_LISTS) return [[pointer, schema]];
  return Object.entries(properties).flatMap(([key, member]) => listLeafSchemas(member, `${pointer}/${key}`));
}

/** @param {Schema} root @param {Draft} draft @param {(face: number | undefined) => void} onFace */
export function createForm(root, draft, onFace) {
  const { font, face } = draft, charset = root.properties?.charset ?? {};
  const translations = createTranslationsControl(draft), settings = createSettingsControl(draft);
  const gallery = createGalleryControl(draft, root.properties?.size.default);
  const icons = createIconsControl(bind("/icons", {}), draft);

  /** @param {string} pointer @param {Schema} schema @returns {Binding} */
  function bind(pointer, schema) {
    const label = getLabel(pointer), [, key, part] = pointer.split("/");
    if (key !== "charset")
      return { pointer, schema, label, value: draft.get(pointer), set: (value) => draft.set(pointer, value) };
    return { pointer, schema, label, value: getCharsetParts(draft, charset)[part],
      set: (value) => draft.set("/charset", simplifyCharset({ ...getCharsetParts(draft, charset), [part]: value },
      charset)) };
  }

  /** @param {Binding} binding @returns {Control | false} */
  function chooseControl(binding) {
    if (binding.pointer in CARD_LISTS) return createCardsControl(binding, draft);
    switch (binding.pointer) {
      case "/font": case "/lock": case "/messages": case "/catalogs": case "/box_widths": case "/family": return false;
      case "/face": {
        const input = createFaceSelect(font, binding.value, onFace);
        return font.faces.length > 1 && { element: input, input };
      }
      case "/variation": return face.axes.length > 0 && createVariationControl(binding, face);
      case "/fallback": return createFallbackControl(draft);
      case "/type": return createTypeControl(binding);
      case "/size": return face.sizes.length > 0 ? createFixedSizesControl(binding, face) : createSizeControl(binding);
      case "/range": return addSlider(createNumberControl, binding, { min: 1, max: 32, step: 1 });
      case "/max_texture_bytes": return createBytesControl(binding);
      case "/scales": return createScalesControl(binding);
      case "/charset/text": return createCharactersControl(binding);
      case "/color": return createFillControl(binding, draft);
      case "/icons": return icons;
      case "/language": return createLanguageControl(binding);
      case "/placeholders": case "/tags": return createLinesControl(binding);
      case TRANSLATIONS: return translations;
      case STYLES: return gallery;
      case SETTINGS: return settings;
      default: return createControl(binding);
    }
  }

  const fields = listLeafSchemas(root).concat(EXTRAS.map((pointer) => [pointer, {}])).flatMap(([pointer, schema]) => {
    const binding = bind(pointer, schema), control = chooseControl(binding);
    return control ? [createField(binding, control)] : [];
  });
  const unassigned = new Set(fields);
  /** @param {string[]} pointers */
  const assignFields = (pointers) => pointers.flatMap((pointer) =>
    fields.filter((field) => isWithin(field.pointer, pointer) && unassigned.delete(field)));

  const first = el("div", { class: "fields first" }, ...assignFields(FIRST).map((field) => field.element));
  const sections = Object.entries(SECTIONS).map(([title, pointers]) => {
    const members = assignFields(pointers), badge = el("span", { class: "badge" });
    return { members, badge, element: el("details", {}, el("summary", {}, title, badge),
      el("div", { class: "fields" }, ...members.map((field) => field.element))) };
  });
  const element = el("fieldset", { class: "form", "aria-label": "Parameters" },
    first, ...sections.map((section) => section.element));
  gallery.element.closest("details")?.addEventListener("toggle", gallery.load);

  /** @param {Rules} rules */
  function refresh(rules) {
    for (const field of fields) {
      field.element.hidden = !rules.applies(field.pointer) || !rules.applies(`/${field.pointer.split("/")[1]}`);
      field.refresh(rules);
    }
    for (const section of sections) {
      const changed = section.members.filter((field) => getValue(rules.sent, field.pointer) !== undefined).length;
      section.element.hidden = section.members.every((field) => field.element.hidden);
      section.badge.textContent = changed ? `${changed} set` : "";
    }
  }

  /** @param {Problem} problem */
  function findProblemField({ field: pointer, message, missing_places: locations }) {
    if (locations?.length) pointer = TRANSLATIONS;
    if (!pointer && draft.texts.some((file) => message.startsWith(`${file.name}: `))) pointer = TRANSLATIONS;
    const shown = pointer ? fields.filter((field) => !field.element.hidden) : [];
    const within = shown.filter((field) => isWithin(field.pointer, pointer));
    return shown.find((field) => isWithin(pointer, field.pointer)) ??
      within.find((field) => draft.get(field.pointer) !== undefined) ?? within.at(0);
  }

  /** Shows the problem beside its field, and returns that field's label if there is one. @param {Problem} [problem] */
  function showError(problem) {
    const invalidField = problem && findProblemField(problem);
    for (const field of fields) field.showError(field === invalidField ? getErrorMessage(problem) : "");
    if (!invalidField) return undefined;
    const { diagnostic } = problem;
    if (diagnostic) {
      const buttons = [{ ...diagnostic, fix: undefined }, ...(diagnostic.fix ? [diagnostic] : [])].map((it) =>
        createActionButton(it, draft));
      invalidField.error.append("\n", ...buttons.flatMap((it) => (it ? [it, " "] : [])));
    }
    invalidField.element.closest("details")?.setAttribute("open", "");
    if (invalidField.element.contains(document.activeElement)) invalidField.error.scrollIntoView({ block: "nearest" });
    return getLabel(invalidField.pointer);
  }

  /** Files that were dropped elsewhere open their section.
   * @param {{element: HTMLElement, add: (files: File[]) => unknown}} control */
  const openSectionOnAdd = (control) => ({ add(/** @type {File[]} */ files) {
    control.element.closest("details")?.setAttribute("open", "");
    return control.add(files);
  } });
  return { element, refresh, showError, translations, icons: openSectionOnAdd(icons),
    settings: openSectionOnAdd(settings) };
}
