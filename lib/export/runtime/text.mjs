// The texts of one atlas, written by fontbake.
//
//   text.get(id, ...values)             The text, with its arguments filled in. An unknown id is returned as the text.
//   text.plural(id, count, ...values)   The same for the plural form that count selects. count is the default argument.
//   text.ordinal(id, count, ...values)  The same for ICU's selectordinal.
//   text.has(id)                        Whether the id has a text or plural forms.
//   text.format(message, ...values)     Fills in arguments: values in order, or one object of values by name.
//   text.wrap(message, width, measure)  Breaks lines in reading order. measure is optional.
//   text.language, text.direction       A BCP 47 tag, and "ltr" or "rtl".

/**
 * @typedef {[string, number, boolean, ...number[]]} Relation Operand, modulus or 0, whether it is negated, and ranges.
 * @typedef {{category: string, alternatives: Relation[][]}} PluralRule
 * @typedef {{first: number, last: number, left?: string, right?: string, startsLine?: boolean,
 *   endsLine?: boolean}} Word
 * @typedef {(line: string) => number} Measure
 * @typedef {object} TextData
 * @property {string} language
 * @property {string} direction
 * @property {number} wrap The width that texts are wrapped to when they are looked up, or 0.
 * @property {Record<string, string>} texts
 * @property {Record<string, string>} letters The atlas's letters, by direction.
 * @property {Record<string, string>} advances The atlas's characters, by advance in pixels.
 * @property {PluralRule[]} cardinal
 * @property {PluralRule[]} ordinal
 * @property {(string | number)[][]} plural_expressions
 * @property {Record<string, string>} aliases The full id of each gettext id that has a prefix.
 * @property {Record<string, number>} plural_ids Each gettext plural's expression, counted from 1.
 */

/** @param {any} object @param {string | number} key @returns {any} Never an inherited property. */
const getOwn = (object, key) => Object.prototype.hasOwnProperty.call(object, key) ? object[key] : undefined;

// Plural rules

/** @type {Record<string, (a: number, b: number) => number | boolean>} */
const OPERATORS = {
  "||": (a, b) => a !== 0 || b !== 0, "&&": (a, b) => a !== 0 && b !== 0, "==": (a, b) => a === b,
  "!=": (a, b) => a !== b, "<=": (a, b) => a <= b, ">=": (a, b) => a >= b, "<": (a, b) => a < b, ">": (a, b) => a > b,
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => b && Math.floor(a / b),
  "%": (a, b) => b && a % b,
};

/** Evaluates a gettext plural expression in postfix notation. @param {(string | number)[]} tokens @param {number} n */
function evaluatePostfix(tokens, n) {
  /** @type {number[]} */
  const stack = [];
  for (const token of tokens) {
    if (typeof token === "number" || token === "n") {
      stack.push(token === "n" ? n : token);
    } else {
      const [a, b, c] = stack.splice(token === "!" ? -1 : token === "?" ? -3 : -2);
      stack.push(Number(token === "!" ? !a : token === "?" ? (a ? b : c) : OPERATORS[token](a, b)));
    }
  }
  return stack[0];
}

/** Returns the CLDR category of count, and its index. A string such as "1.50" keeps its trailing zeros.
 * @param {PluralRule[]} rules @param {number | string} count @returns {[string, number]} */
function selectCategory(rules, count) {
  const n = Math.abs(Number(count)), fraction = /\.(\d+)$/.exec(String(count))?.[1] ?? "";
  const trimmed = fraction.replace(/0+$/, "");
  const operands = { n, i: Math.floor(n), v: fraction.length, w: trimmed.length, f: +fraction, t: +trimmed };
  /** @param {Relation} relation */
  const matchesRelation = ([operand, modulus, isNegated, ...ranges]) => {
    const value = (getOwn(operands, operand) ?? 0) % (modulus || Infinity);
    const isInRange = ranges.some((low, index) => index % 2 === 0 && value >= low && value <= ranges[index + 1]);
    return isNegated !== (isInRange && value % 1 === 0);
  };
  const index = rules.findIndex((rule) => rule.alternatives.some((relations) => relations.every(matchesRelation)));
  return index < 0 ? ["other", rules.length] : [rules[index].category, index];
}

// Arguments

const PLACEHOLDER = new RegExp([
  /%%/, /\{\{ *(?<doubled>[\w.]+) *\}\}/, /[$%]?\{ *\$?(?<braced>[\w.#]*) *\}/,
  /\{ *(?<styled>[\w.]*) *[:,!][^{}]*\}/, /[$@](?<digit>\d)/, /\$(?<name>[A-Za-z_]\w*)/, /\{\{|\}\}/,
  new RegExp(String.raw`%(?:(?<position>\d+)\$|\((?<key>[\w.]+)\))?(?<flags>[-+#0',I]*)(?<width>\*(?:\d+\$)?|\d*)` +
             String.raw`(?:\.(?<precision>\*(?:\d+\$)?|\d*))?[hlLjzt]*(?<conversion>[diouxXeEfFgGcsSp@])`),
  /%L?(?<qt>[\dn])/,
].map((pattern) => pattern.source).join("|"), "g");

/** @param {number} magnitude @param {number | undefined} precision @param {string} conversion In lower case. */
function convertNumber(magnitude, precision, conversion) {
  /** @param {number} digits */
  const toExponential = (digits) => magnitude.toExponential(digits).replace(/(e.)(\d)$/, "$10$2");
  const digits = Math.min(precision ?? 6, 99);
  if (conversion === "f") return magnitude.toFixed(digits);
  if (conversion === "e") return toExponential(digits);
  if (conversion === "g") {
    const scientific = toExponential((digits || 1) - 1), exponent = Number(scientific.split("e")[1]);
    return exponent < -4 || exponent >= (digits || 1) ? scientific.replace(/\.?0*e/, "e") : String(Number(scientific));
  }
  return Math.trunc(magnitude).toString({ o: 8, x: 16 }[conversion] ?? 10).padStart(precision ?? 0, "0");
}

/** @param {any} value @param {string} flags @param {number} width @param {number | undefined} precision
 * @param {string} conversion */
function convertValue(value, flags, width, precision, conversion) {
  const number = value === "" ? NaN : Number(value), isNumeric = /[diouxefg]/i.test(conversion) && !isNaN(number);
  let sign = "", text = [...String(value)].slice(0, precision).join("");
  if (isNumeric) {
    sign = (/[efg]/i.test(conversion) ? number : Math.trunc(number)) < 0 ? "-" : flags.includes("+") ? "+" : "";
    text = convertNumber(Math.abs(number), precision, conversion.toLowerCase());
    if (/[XEG]/.test(conversion)) text = text.toUpperCase();
  } else if (conversion === "c" && typeof value === "number") {
    text = String.fromCodePoint(value);
  }
  if (width < 0 || flags.includes("-")) return (sign + text).padEnd(Math.abs(width));
  if (isNumeric && flags.includes("0")) return sign + text.padStart(width - sign.length, "0");
  return (sign + text).padStart(width);
}

/** One pass, so an argument's value is never read as a placeholder.
 * @param {string} message @param {object} values @param {unknown} [fallback] For a name or number that values lack. */
function fillArguments(message, values, fallback) {
  let position = 0;
  /** @param {string} key @param {number} firstIndex */
  const takeArgument = (key, firstIndex) =>
    key === "" ? getOwn(values, position++) : getOwn(values, /^\d+$/.test(key) ? +key - firstIndex : key) ?? fallback;
  /** @param {string} length A printf width or precision: digits, * or *2$. */
  const readLength = (length) => Number(length[0] === "*" ? takeArgument(length.slice(1, -1), 1) : length) || 0;
  return message.replace(PLACEHOLDER, (placeholder, ...rest) => {
    const found = rest[rest.length - 1];
    if (found.conversion) {
      const width = readLength(found.width);
      const precision = found.precision === undefined ? undefined : readLength(found.precision);
      const value = takeArgument(found.position ?? found.key ?? "", 1);
      return value === undefined ? placeholder : convertValue(value, found.flags, width, precision, found.conversion);
    }
    const zeroBased = found.doubled ?? found.braced ?? found.styled;
    const key = zeroBased ?? found.digit ?? found.name ?? found.qt;
    if (key === undefined) return placeholder[0];
    const value = takeArgument(key, zeroBased === undefined ? 1 : 0);
    const decimals = /:[.FN](\d\d?)f?\}$/.exec(placeholder);
    return decimals && !isNaN(value) ? Number(value).toFixed(+decimals[1]) : String(value ?? placeholder);
  });
}

/** @param {any[]} values @returns {object} */
const collectArguments = (values) => typeof values[0] === "object" && values[0] !== null ? values[0] : values;

// Wrapping

const NO_BREAK_BEFORE = "、。，．・：；？！ー々〜…）」』】〕〉》”’ぁぃぅぇぉっゃゅょァィゥェォッャュョ.,:;?!)]%";
const NO_BREAK_AFTER = "（「『【〔〈《“‘([";
const IDEOGRAPHIC = /[\u3000-\u9fff\uff00-\uff7f]/;

/** @param {string} before @param {string} after */
const allowsBreak = (before, after) =>
  IDEOGRAPHIC.test(before + after) && !NO_BREAK_AFTER.includes(before) && !NO_BREAK_BEFORE.includes(after);

/** Splits a paragraph at its break opportunities, from left to right. Each word has its range, and the direction of
 * its leftmost and rightmost letters. @param {string} paragraph @param {Map<string, string>} directions */
function splitWords(paragraph, directions) {
  /** @type {Word[]} */
  const words = [];
  let previous = " ", index = 0;
  for (const character of paragraph) {
    if (character !== " ") {
      if (previous === " " || allowsBreak(previous, character)) words.push({ first: index, last: index });
      const word = words[words.length - 1];
      word.last = index + character.length;
      word.left ??= directions.get(character);
      word.right = directions.get(character) ?? word.right;
    }
    previous = character;
    index += character.length;
  }
  return words;
}

/** Returns the units that a line takes whole, in reading order. A run of words in the other direction is one unit if
 * it fits on a line, since its punctuation lies at its far end.
 * @param {Word[]} words @param {string} direction @param {(first: number, last: number) => boolean} fits
 * @returns {Word[]} */
function orderUnits(words, direction, fits) {
  const runs = [];
  for (let index = 0, last = 0; index < words.length; index = ++last) {
    for (let ahead = index + 1; ahead < words.length; ahead++) {
      if (!words[last].right || words[last].right === direction || words[ahead].left === direction) break;
      if (words[ahead].left) last = ahead;
    }
    runs.push(words.slice(index, last + 1));
  }
  return (direction === "rtl" ? runs.reverse() : runs).flatMap((run) => {
    const whole = { first: run[0].first, last: run[run.length - 1].last };
    if (run.length === 1 || fits(whole.first, whole.last)) return [whole];
    return (direction === "rtl" ? run : run.reverse())
      .map((word, index) => ({ ...word, startsLine: index === 0, endsLine: index === run.length - 1 }));
  });
}

/** @param {string} paragraph @param {number} width @param {Measure} measure @param {Map<string, string>} directions
 * @param {string} direction */
function wrapParagraph(paragraph, width, measure, directions, direction) {
  if (measure(paragraph) <= width) return paragraph;
  /** @param {number} first @param {number} last */
  const fits = (first, last) => measure(paragraph.slice(first, last)) <= width;
  /** @type {Word[]} */
  const lines = [];
  for (const unit of orderUnits(splitWords(paragraph, directions), direction, fits)) {
    const line = lines[lines.length - 1] ?? unit;
    const first = Math.min(line.first, unit.first), last = Math.max(line.last, unit.last);
    if (line !== unit && !line.endsLine && !unit.startsLine && fits(first, last))
      Object.assign(line, { first, last, endsLine: unit.endsLine });
    else
      lines.push({ ...unit });
  }
  return lines.map((line) => paragraph.slice(line.first, line.last)).join("\n");
}

/** @param {Record<string, string>} groups @returns {Map<string, string>} Each character's group. */
const mapCharacters = (groups) =>
  new Map(Object.entries(groups).flatMap(([key, characters]) => [...characters].map((character) => [character, key])));

/** @param {TextData} data */
export function createModule(data) {
  const directions = mapCharacters(data.letters), advances = mapCharacters(data.advances);
  /** @param {string} id @returns {string | undefined} */
  const findText = (id) => getOwn(data.texts, id);
  /** @param {string} id @returns {string} */
  const expandAlias = (id) => getOwn(data.aliases, id) ?? id;
  /** @param {string} id */
  const has = (id) => ["", "[0]", "[other]", "_other"].some((form) => findText(expandAlias(id) + form) !== undefined);
  /** An id has its file's prefix only in the languages where it clashes, so an unknown prefix or context is dropped.
   * @param {string} id @returns {string} */
  const resolveId = (id) => has(id) || !id.includes("|") ? expandAlias(id) : resolveId(id.slice(id.indexOf("|") + 1));
  /** @type {Measure} */
  const measureAdvances = (line) => [...line].reduce((sum, character) => sum + +(advances.get(character) ?? 0), 0);

  /** @param {PluralRule[]} rules @param {string} id @param {number | string} count @param {any[]} values */
  function fillForm(rules, id, count, values) {
    if (isNaN(Number(count))) throw new TypeError("count must be a number");
    const expression = data.plural_expressions[getOwn(data.plural_ids, id) - 1];
    const [category, categoryIndex] = selectCategory(rules, count);
    const index = expression ? evaluatePostfix(expression, Math.floor(Math.abs(Number(count)))) : categoryIndex;
    let form = [`[=${count}]`, `[${category}]`, `_${category}`, "[other]", "_other"]
      .map((suffix) => findText(id + suffix)).find((text) => text !== undefined);
    for (let lower = Math.min(index, 99); lower >= 0; lower--) form ??= findText(`${id}[${lower}]`);
    form ??= findText(id) ?? id;
    if (values.length === 0) return fillArguments(form, [count], count);
    return fillArguments(form, { count, n: count, "#": count, ...collectArguments(values) });
  }

  /** @param {string} message @param {any[]} values */
  const format = (message, ...values) => fillArguments(message, collectArguments(values));

  /** @param {string} message @param {number} width @param {Measure} [measure] Returns a line's width. */
  function wrap(message, width, measure = measureAdvances) {
    const direction = [...message].some((character) => directions.get(character) === "rtl") ? data.direction : "ltr";
    return message.replace(/[^\n]+/g, (paragraph) => wrapParagraph(paragraph, width, measure, directions, direction));
  }

  /** @param {string} message */
  const applyWrap = (message) => data.wrap > 0 ? wrap(message, data.wrap) : message;
  return {
    language: data.language, direction: data.direction, texts: data.texts, format, has, wrap,
    /** @param {string} id @param {any[]} values */
    get(id, ...values) {
      const resolvedId = resolveId(id), message = findText(resolvedId) ?? resolvedId;
      return applyWrap(values.length === 0 ? message : format(message, ...values));
    },
    /** @param {string} id @param {number | string} count @param {any[]} values */
    plural: (id, count, ...values) => applyWrap(fillForm(data.cardinal, resolveId(id), count, values)),
    /** @param {string} id @param {number | string} count @param {any[]} values */
    ordinal: (id, count, ...values) => applyWrap(fillForm(data.ordinal, resolveId(id), count, values)),
  };
}
