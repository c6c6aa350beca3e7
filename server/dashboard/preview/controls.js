// The preview's settings. Each shows only where it has an effect.

/** @typedef {import("../text-renderer.js").TextRenderer} TextRenderer */
/** @typedef {import("../text-renderer.js").Color} Color */

const DARK_BACKGROUND = "#334155";
const LIGHT_BACKGROUND = "#e2e8f0";
const MAX_SHADOW_EM = 0.25;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} hex @returns {Color} */
function parseColor(hex) {
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
  return [r, g, b, 1];
}

/** @param {string} value */
const createColorInput = (value) => createElement("input", { type: "color", value });
const createCheckbox = () => createElement("input", { type: "checkbox", checked: true });
/** @param {number} min @param {number} max @param {number} value */
const createSlider = (min, max, value) =>
  createElement("input", { type: "range", min: `${min}`, max: `${max}`, step: "0.05", value: `${value}` });

/** @param {string} name @param {HTMLInputElement | HTMLSelectElement} input */
function createLabel(name, input) {
  const label = createElement("label", {}, name, input);
  input.ariaLabel = name; // Excludes the label's options and value.
  if (input.type === "range") label.append(createElement("span", { className: "preview-figure" }));
  return label;
}

/** @param {HTMLSelectElement} select @param {HTMLOptionElement[]} options @param {string} [selectedValue] */
function setOptions(select, options, selectedValue) {
  select.replaceChildren(...options);
  select.selectedIndex = Math.max(options.findIndex((option) => option.value === selectedValue), 0);
}

/** @param {HTMLInputElement | HTMLSelectElement} input */
const readValue = (input) => (input.type === "checkbox" ? String(input.checked) : input.value);

/** @param {HTMLInputElement | HTMLSelectElement} input @param {string} value */
function writeValue(input, value) {
  if (input.type === "checkbox") input.checked = value === "true";
  else input.value = value;
}

/** The name of a setting in the URL. @param {string} label */
const getViewKey = (label) => `preview_${label.toLowerCase().replace(/\W/g, "_")}`;

/**
 * @param {() => void} onChange @param {(id: string | undefined) => void} onString Receives the selected string's id.
 * @param {(settings: Record<string, string | undefined>) => void} onView Receives the settings that the user changed.
 */
export function createControls(onChange, onString, onView) {
  const inputs = {
    "Shaped string": createElement("select"),
    "Baked size": createElement("select"),
    Size: createElement("input", { type: "number", min: "1", max: "1024", step: "any" }),
    Kerning: createCheckbox(),
    Filter: createElement("select"),
    "Mip bias": createSlider(-2, 2, -0.65),
    Outline: createSlider(0, 1, 0),
    "Outline colour": createColorInput("#000000"),
    Glow: createSlider(0, 1, 0),
    "Glow colour": createColorInput("#38bdf8"),
    Shadow: createSlider(0, 1, 0),
    "Shadow blur": createSlider(0, 1, 0),
    "Shadow colour": createColorInput("#000000"),
    "Snap to pixels": createCheckbox(),
    "Two-pass outline": createCheckbox(),
    "Text colour": createColorInput("#ffffff"),
    Background: createColorInput(DARK_BACKGROUND),
  };
  const { "Shaped string": string, "Baked size": bakedSize, Size: size, Filter: filter } = inputs;
  const labels = new Map(Object.entries(inputs).map(([name, input]) => [name, createLabel(name, input)]));
  const element = createElement("div", { className: "preview-controls", role: "group", ariaLabel: "Preview settings" });
  element.append(...labels.values());
  const settings = Object.entries(inputs).filter(([, input]) => input !== string)
    .map(([name, input]) => ({ input, key: getViewKey(name), initialValue: readValue(input) }));
  /** The values that the user set, which persist across bakes. @type {Map<EventTarget | null, string>} */
  const userValues = new Map();
  let previousBakedSize = "";

  const emitView = () => onView(Object.fromEntries(settings.map(({ key, input }) => [key, userValues.get(input)])));

  for (const { input } of settings) input.addEventListener("input", () => userValues.set(input, readValue(input)));
  element.addEventListener("input", ({ target }) => {
    if (target === bakedSize) {
      size.value = previousBakedSize = bakedSize.value;
      userValues.delete(size);
    }
    if (target === string) onString(string.value ? string.value.slice(1) : undefined);
    else emitView();
    onChange();
  });

  /** @param {Record<string, string | undefined>} view */
  function setView(view) {
    previousBakedSize = "";
    userValues.clear();
    for (const { input, key, initialValue } of settings) {
      const value = view[key];
      if (value !== undefined) userValues.set(input, value);
      if (value !== undefined || initialValue) writeValue(input, value ?? initialValue);
    }
  }

  /** @param {TextRenderer} renderer @param {Record<string, any>} params */
  function updateForAtlas({ faces, strings, defaultFilter }, params) {
    // An id may be empty, so each value has a prefix that distinguishes it from "None".
    string.replaceChildren(new Option("None", ""));
    for (const id of strings.keys()) string.append(new Option(id, `#${id}`));
    setOptions(bakedSize, faces.map((face) => new Option(`${face.size} px`, `${face.size}`)),
      userValues.get(bakedSize));
    const isNewBitmapSize = previousBakedSize && bakedSize.value !== previousBakedSize && !faces[0].distanceRange;
    if (isNewBitmapSize && userValues.delete(size)) emitView(); // Shows a new bitmap unscaled.
    previousBakedSize = bakedSize.value;
    if (!userValues.has(size)) size.value = bakedSize.value;
    const trilinear = new Option(params.mipmaps ? "Trilinear" : "Trilinear (needs mipmaps)", "trilinear");
    trilinear.disabled = !params.mipmaps;
    setOptions(filter, [new Option("Point", "point"), new Option("Bilinear", "bilinear"), trilinear],
      userValues.get(filter));
    if (!userValues.has(filter) || filter.selectedOptions[0].disabled) filter.value = defaultFilter;
    const [r, g, b] = parseColor(typeof params.color === "string" ? params.color : "#ffffff");
    const isDark = 0.2 * r + 0.7 * g + 0.1 * b < 0.4;
    if (!userValues.has(inputs.Background)) inputs.Background.value = isDark ? LIGHT_BACKGROUND : DARK_BACKGROUND;
  }

  /** @param {TextRenderer} renderer */
  function getLayoutOptions({ faces }) {
    return {
      bakedSize: Number(bakedSize.value),
      size: size.valueAsNumber > 0 ? Math.min(Math.max(size.valueAsNumber, 1), 1024) : undefined,
      snap: !faces[0].distanceRange && inputs["Snap to pixels"].checked,
      kerning: inputs.Kerning.checked,
    };
  }

  /**
   * Reads the settings for drawing, and shows those that apply.
   * @param {TextRenderer} renderer @param {import("../text-renderer.js").Layout} layout
   */
  function getDrawOptions({ faces, strings, ink }, { range, reach, face, size: em }) {
    // The sliders are fractions of the available range, so that effects scale with the text and never exceed it.
    const outline = inputs.Outline.valueAsNumber * reach;
    const glow = inputs.Glow.valueAsNumber * (reach - outline);
    const shadow = range ? inputs.Shadow.valueAsNumber * MAX_SHADOW_EM * em : 0;
    const shadowBlur = inputs["Shadow blur"].valueAsNumber * (reach - outline);
    const mipBias = inputs["Mip bias"].valueAsNumber;
    const valueTexts = {
      Outline: `${outline.toFixed(1)} px`,
      Glow: `${glow.toFixed(1)} px`,
      Shadow: `${shadow.toFixed(1)} px`,
      "Shadow blur": `${shadowBlur.toFixed(1)} px`,
      "Mip bias": mipBias.toFixed(2),
    };
    const applies = {
      "Shaped string": strings.size > 0,
      "Baked size": faces.length > 1,
      Filter: !range,
      "Mip bias": !range && filter.value === "trilinear",
      Outline: reach > 0,
      "Outline colour": reach > 0 || ink === "twoMasks",
      Glow: reach > 0,
      "Glow colour": reach > 0,
      Shadow: range > 0,
      "Shadow blur": shadow > 0 && reach > 0,
      "Shadow colour": shadow > 0,
      "Snap to pixels": !range,
      "Two-pass outline": ink === "twoMasks",
      Kerning: face.pairs.size > 0 && !string.value,
    };
    for (const [name, shown] of Object.entries(applies)) labels.get(name)?.toggleAttribute("hidden", !shown);
    for (const [name, valueText] of Object.entries(valueTexts)) {
      labels.get(name)?.querySelector("span")?.replaceChildren(valueText);
      labels.get(name)?.querySelector("input")?.setAttribute("aria-valuetext", valueText);
    }
    return {
      outline,
      glow,
      shadow: shadow > 0 ? /** @type {[number, number]} */ ([shadow, shadow]) : undefined,
      shadowBlur,
      mipBias,
      filter: /** @type {TextRenderer["defaultFilter"]} */ (range ? "bilinear" : filter.value),
      twoPass: range > 0 || inputs["Two-pass outline"].checked,
      color: parseColor(inputs["Text colour"].value),
      outlineColor: parseColor(inputs["Outline colour"].value),
      glowColor: parseColor(inputs["Glow colour"].value),
      shadowColor: parseColor(inputs["Shadow colour"].value),
      background: parseColor(inputs.Background.value),
      isAtLimit: reach > 0 && (inputs.Outline.valueAsNumber === 1 || inputs.Glow.valueAsNumber === 1),
    };
  }

  /** @param {string | undefined} id */
  const showString = (id) => void (string.value = id === undefined ? "" : `#${id}`);

  return { element, updateForAtlas, getLayoutOptions, getDrawOptions, showString, setView };
}
