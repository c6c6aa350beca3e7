// How a translation file is read: its columns, its encoding, and whether its entries are shaped.
/** @import {Draft} from "../studio/draft.js" */
import { readAttachment } from "../studio/attachments.js";
import { el } from "../common/dom.js";
import { createLabel, createDatalist } from "./field.js";

const ENCODINGS = ["windows-1250", "windows-1251", "windows-1252", "ISO-8859-1", "CP932", "GB18030", "Big5", "CP949",
  "UTF-16"];
const HEADER_BYTES = 1 << 14;

/** The non-empty cells of a CSV line. @param {string} line @param {string} separator */
const splitCells = (line, separator) =>
  [...line.matchAll(new RegExp(` *"((?:[^"]|"")*)"|[^${separator}]+`, "g"))]
    .map(([cell, quoted]) => (quoted?.replaceAll('""', '"') ?? cell).trim()).filter(Boolean);

/** @param {string} name */
const quoteCell = (name) => (/[,"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);

/** Only for suggestions: the service finds the header row, and lists its columns if a name matches none.
 * @param {string} table @returns {string[]} */
function guessColumnNames(table) {
  const rows = table.split(/[\r\n]+/, 40).map((line) =>
    splitCells(line, /[,;\t]/.exec(line.replace(/"[^"]*"/g, ""))?.[0] ?? ","));
  const header = rows.find((cells) => /^(keys?|id)$/i.test(cells[0])) ?? rows.find((cells) => cells.length > 1);
  return header?.slice(1) ?? [];
}

/** @param {Draft["texts"][number]} file @param {Draft} draft */
export function createTextOptionsControl(file, draft) {
  /** @type {{column?: string, encoding?: string, shape?: boolean}[]} One for each column. */
  const given = [file.options ?? {}].flat();
  const isTable = /\.(csv|tsv|txt)$/i.test(file.name), isCatalog = /\.xcstrings$/i.test(file.name);
  const columns = el("input", { type: "text", placeholder: "all", spellcheck: "false",
    title: "A column's name, or several with commas between them. Put a name that has a comma in double quotes",
    value: given.flatMap(({ column }) => column ?? []).map(quoteCell).join(", ") });
  const encoding = el("input", { type: "text", placeholder: "UTF-8", spellcheck: "false", value: given[0]?.encoding });
  const shape = el("input", { type: "checkbox", checked: given[0]?.shape === true });
  const charactersOnly = el("input", { type: "checkbox", checked: given[0]?.shape === false });
  for (const [box, other] of [[shape, charactersOnly], [charactersOnly, shape]])
    box.addEventListener("input", () => other.checked = false);
  let /** @type {string[]} */ columnNames = [];

  function input() {
    const shared = { ...(encoding.value.trim() && { encoding: encoding.value.trim() }),
      ...((shape.checked || charactersOnly.checked) && { shape: shape.checked }) };
    const typed = columns.value.trim();
    const each = (columnNames.includes(typed) ? [typed] : splitCells(typed, ",")).map((column) =>
      ({ column, ...shared }));
    const one = each[0] ?? (Object.keys(shared).length > 0 ? shared : undefined);
    draft.setOptions(file, each.length > 1 ? each : one);
  }

  const element = el("div", { class: "parts text-options", role: "group", "aria-label": `Reading ${file.name}`, input },
    (isTable || isCatalog) && createLabel(isCatalog ? "Languages" : "Columns", columns),
    createLabel("Encoding", encoding),
    el("label", { class: "inline" }, shape, "Shape its entries, whatever the script"),
    el("label", { class: "inline" }, charactersOnly, "Take only its characters"),
    createDatalist(encoding, ENCODINGS.map((name) => [name])));
  if (isTable) {
    readAttachment(file).then((content) => content?.slice(0, HEADER_BYTES).text())
      .then((start) => {
        columnNames = guessColumnNames(start ?? "");
        element.append(createDatalist(columns, columnNames.map((name) => [quoteCell(name)])));
      });
  }
  return element;
}
