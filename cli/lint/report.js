// The script of the report that html.c writes. It draws one page of rows at a time, so the message count affects only
// loading and searching.
/**
 * @typedef {object} Font
 * @property {string} label
 * @property {string} style
 * @property {string} language
 * @property {number} size
 * @property {number} lineHeight
 * @property {number} baseline
 * @property {(string | null)[]} paths SVG path data by glyph number; null for an icon.
 * @property {Path2D[]} [parsedPaths]
 *
 * @typedef {[id: string, text: string, width: number, height: number, boxWidth: number, boxHeight: number,
 *   maxLines: number]} Fields
 *
 * @typedef {object} Diagnostic
 * @property {string} code
 * @property {"error" | "warning"} severity
 * @property {string | null} id
 * @property {string} message
 * @property {string} [atlas]
 * @property {string} [language]
 * @property {string} [file]
 * @property {number} [line]
 * @property {{ids?: string[]}} values
 *
 * @typedef {{font: Font, fields: Fields, lines: string, diagnostics: Diagnostic[], searchText?: string}} Cell
 * @typedef {{id: string, style: string, cells: Cell[]}} Row
 */

const MAX_ROWS_PER_PAGE = 25;
const MAX_CELLS_PER_PAGE = 160;
const MAX_LISTED_DIAGNOSTICS = 500;
const UNITS_PER_PIXEL = 8;
const MARGIN = 8;
const MAX_CANVAS_SIZE = 2000;
const STYLE_CODES = ["text_overflow", "missing_characters", "mixed_fonts", "word_too_wide"];
const COLORS = { background: "#20262e", box: "#36414f", outline: "#7d8da1", text: "#ffffff", overflow: "#ff6b6b" };

/** @param {string} id */
const getElement = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * An atlas's `messages` alternate between a message's fields and its encoded lines.
 * @type {{atlases: {font: Font, messages: (Fields | string)[]}[], diagnostics: Diagnostic[]}}
 */
const { atlases, diagnostics } = JSON.parse(getElement("data").textContent ?? "");

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {number} count
 * @param {string} noun
 */
const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Diagnostic} diagnostic */
const formatLocation = ({ file, line }) => (file ? `${file}${line ? `:${line}` : ""}` : "");

/** Returns the rows, and the diagnostics that belong to none. */
function groupMessages() {
  /** @type {Map<string, Map<string, Row>>} */
  const styles = new Map();
  for (const { font, messages } of atlases) {
    const rowsById = styles.get(font.style) ?? new Map();
    styles.set(font.style, rowsById);
    for (let index = 0; index < messages.length; index += 2) {
      const fields = /** @type {Fields} */ (messages[index]);
      if (!rowsById.has(fields[0])) rowsById.set(fields[0], { id: fields[0], style: font.style, cells: [] });
      rowsById.get(fields[0]).cells.push({ font, fields, lines: messages[index + 1], diagnostics: [] });
    }
  }
  /**
   * @param {Diagnostic} diagnostic
   * @param {string} id
   */
  const attach = (diagnostic, id) => [...styles.values()]
    .flatMap((rowsById) => rowsById.get(id)?.cells ?? [])
    .filter(({ font }) => STYLE_CODES.includes(diagnostic.code)
      ? font.label === diagnostic.atlas : font.language === diagnostic.language)
    .map((cell) => cell.diagnostics.push(diagnostic)).length > 0;
  const unattached = diagnostics.filter((diagnostic) => {
    for (const id of diagnostic.values.ids ?? []) attach({ ...diagnostic, message: "untranslated" }, id);
    return diagnostic.id === null || !attach(diagnostic, diagnostic.id);
  });
  return { rows: [...styles.values()].flatMap((rowsById) => [...rowsById.values()]), unattached };
}

/**
 * Decodes signed variable-length quantities, as in source maps. Each line is its width, whether it runs right to left,
 * its glyph count, and for each glyph its number, its distance from the previous one and its y.
 * @param {string} encoded
 */
function decodeLines(encoded) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  let offset = 0;
  const readNumber = () => {
    let value = 0;
    for (let factor = 1, digit = 32; digit >= 32; factor *= 32) {
      digit = digits.indexOf(encoded[offset++]);
      value += (digit % 32) * factor;
    }
    return value % 2 ? -(value - 1) / 2 : value / 2;
  };
  const lines = [];
  while (offset < encoded.length) {
    const width = readNumber() / UNITS_PER_PIXEL;
    const isRightToLeft = readNumber() === 1;
    let x = 0;
    const glyphs = Array.from({ length: readNumber() }, () => (
      { number: readNumber(), x: (x += readNumber() / UNITS_PER_PIXEL), y: readNumber() / UNITS_PER_PIXEL }));
    lines.push({ width, isRightToLeft, glyphs });
  }
  return lines;
}

/**
 * @param {Cell} cell
 * @param {number} left The box's left edge.
 * @param {number} boxWidth
 * @param {ReturnType<typeof decodeLines>} lines
 */
function createTextPath({ font }, left, boxWidth, lines) {
  const text = new Path2D();
  const parsedPaths = (font.parsedPaths ??= []);
  const icon = `M1 0v${-font.size * 0.7}h${font.size * 0.7}V0Z`;
  lines.forEach((line, index) => {
    const start = left + (line.isRightToLeft ? boxWidth - line.width : 0);
    const baseline = font.baseline + index * font.lineHeight;
    for (const { number, x, y } of line.glyphs)
      text.addPath(parsedPaths[number] ??= new Path2D(font.paths[number] ?? icon), { e: start + x, f: baseline + y });
  });
  return text;
}

/**
 * Draws the message in its box, with the part outside the box in red.
 * @param {Cell} cell
 */
function drawMessage(cell) {
  const [, text, width, height, maxWidth, maxHeight, maxLines] = cell.fields;
  const lines = decodeLines(cell.lines);
  const heightLimit = Math.min(maxHeight || Infinity, maxLines * cell.font.lineHeight || Infinity);
  const boxWidth = maxWidth || width;
  const boxHeight = heightLimit === Infinity ? height : heightLimit;
  const left = lines[0]?.isRightToLeft ? Math.max(0, width - boxWidth) : 0;
  const canvasWidth = Math.ceil(Math.max(width, boxWidth)) + 2 * MARGIN;
  const canvasHeight = Math.ceil(Math.max(height, boxHeight)) + 2 * MARGIN;
  const zoom = Math.min(1, MAX_CANVAS_SIZE / Math.max(canvasWidth, canvasHeight));
  const canvas = Object.assign(document.createElement("canvas"), { title: text, role: "img", ariaLabel: text });
  canvas.width = Math.ceil(canvasWidth * zoom * devicePixelRatio);
  canvas.height = Math.ceil(canvasHeight * zoom * devicePixelRatio);
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = COLORS.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(zoom * devicePixelRatio, zoom * devicePixelRatio);
  context.translate(MARGIN, MARGIN);
  const path = createTextPath(cell, left, boxWidth, lines);
  const box = new Path2D(`M${left} 0h${boxWidth}v${boxHeight}h${-boxWidth}Z`);
  const overflows = cell.diagnostics.some(({ code }) => code === "text_overflow");
  if (overflows) {
    context.fillStyle = COLORS.overflow;
    context.fill(path);
  }
  if (maxWidth || heightLimit < Infinity) {
    context.fillStyle = COLORS.box;
    context.strokeStyle = overflows ? COLORS.overflow : COLORS.outline;
    context.fill(box);
    context.strokeRect(left - 0.5, -0.5, Math.round(boxWidth) + 1, Math.round(boxHeight) + 1);
  }
  if (overflows) context.clip(box);
  context.fillStyle = COLORS.text;
  context.fill(path);
  return canvas;
}

/** @param {Cell} cell */
function createCell(cell) {
  const caption = createElement("figcaption", "", createElement("b", "", cell.font.language),
    `${Math.ceil(cell.fields[2])} px`);
  const notes = cell.diagnostics.map((diagnostic) => createElement("p", diagnostic.severity,
    diagnostic.message.replace(/^".*?" (?=is |has |lacks |needs |takes )/s, ""), " ",
    createElement("span", "location", formatLocation(diagnostic))));
  return createElement("figure", "", caption, drawMessage(cell), ...notes);
}

/** @param {Row} row */
function createRow({ id, style, cells }) {
  const [maxWidth, maxHeight, maxLines] = /** @type {number[]} */ (cells[0].fields.slice(4));
  const limits = [style, maxWidth && `${maxWidth} px wide`, maxHeight && `${maxHeight} px high`,
    maxLines && formatCount(maxLines, "line")];
  const title = createElement("h2", "", id, createElement("span", "", limits.filter(Boolean).join(" · ")));
  return createElement("section", "", title, createElement("div", "cells", ...cells.map(createCell)));
}

/**
 * Overflows rank first, then other errors, then warnings.
 * @param {Cell[]} cells
 */
function getRank(cells) {
  let rank = 0;
  for (const cell of cells)
    for (const { code, severity } of cell.diagnostics)
      rank = Math.max(rank, code === "text_overflow" || code === "word_too_wide" ? 3 : severity === "error" ? 2 : 1);
  return rank;
}

const { rows, unattached } = groupMessages();
/** @type {Row[]} */
let matches = [];
let pageIndex = 0;
let rowsPerPage = MAX_ROWS_PER_PAGE;

/** @param {number} index */
function showPage(index) {
  pageIndex = index;
  const start = index * rowsPerPage;
  const end = Math.min(matches.length, start + rowsPerPage);
  getElement("rows").replaceChildren(...matches.slice(start, end).map(createRow));
  getElement("position").textContent =
    matches.length ? `${start + 1}–${end} of ${formatCount(matches.length, "id")}` : "No message matches";
  getElement("previous").disabled = index === 0;
  getElement("next").disabled = end === matches.length;
  scrollTo(0, 0);
}

/** A selected language is shown beside the project's first one. */
function applyFilters() {
  const query = getElement("search").value.trim().toLowerCase();
  const language = getElement("language").value;
  const minimumRank = getElement("problems").checked ? 1 : 0;
  /** @param {Cell} cell */
  const hasQuery = (cell) => (cell.searchText ??= `${cell.fields[0]}\n${cell.fields[1]}`.toLowerCase()).includes(query);
  matches = rows.flatMap((row) => {
    const selected = language ? row.cells.filter(({ font }) => font.language === language) : row.cells;
    const cells = language && selected[0] !== row.cells[0] ? [row.cells[0], ...selected] : selected;
    const rank = getRank(selected);
    return selected.length && rank >= minimumRank && (!query || cells.some(hasQuery)) ? [{ ...row, cells, rank }] : [];
  }).sort((first, second) => second.rank - first.rank);
  rowsPerPage = Math.min(MAX_ROWS_PER_PAGE, Math.ceil(MAX_CELLS_PER_PAGE / (matches[0]?.cells.length ?? 1)));
  showPage(0);
}

function showSummary() {
  const overflowCount = diagnostics.filter(({ code }) => code === "text_overflow").length;
  const errorCount = diagnostics.filter(({ severity }) => severity === "error").length;
  const languages = new Set(atlases.map(({ font }) => font.language).filter(Boolean));
  const messageCount = atlases.reduce((sum, { messages }) => sum + messages.length / 2, 0);
  getElement("summary").append(
    createElement("b", overflowCount ? "error" : "", formatCount(overflowCount, "overflow")),
    `, ${formatCount(errorCount - overflowCount, "other error")} and ` +
    `${formatCount(diagnostics.length - errorCount, "warning")} in ${formatCount(messageCount, "message")}`);
  getElement("language").append(...[...languages].map((language) => new Option(language)));
  const project = getElement("project");
  project.hidden = unattached.length === 0;
  project.toggleAttribute("open", unattached.length <= 5);
  project.children[0].append(`${formatCount(unattached.length, "other finding")}`);
  project.children[1].append(...unattached.slice(0, MAX_LISTED_DIAGNOSTICS).map((diagnostic) => createElement(
    "li", diagnostic.severity,
    [formatLocation(diagnostic), diagnostic.atlas ?? diagnostic.language, diagnostic.message]
      .filter(Boolean).join(": "))));
}

for (const id of ["search", "language", "problems"]) getElement(id).addEventListener("input", applyFilters);
getElement("previous").addEventListener("click", () => showPage(pageIndex - 1));
getElement("next").addEventListener("click", () => showPage(pageIndex + 1));
showSummary();
applyFilters();
