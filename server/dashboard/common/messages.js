// Text for the service's problems and diagnostics. It is chosen by code and formatted from values, never parsed.
/** @import {Diagnostic} from "../types.js" */
import { DIAGNOSTIC_STYLES } from "./diagnostic-actions.js";

const OPERATOR = "ask whoever runs the service";

/** @type {Record<string, string>} By code: the problems whose own message is for programmers or operators. */
const PROBLEM_MESSAGES = {
  no_token: "This needs a token; sign in with one.",
  unknown_font: "The service has no font that these settings use; add it again.",
  unknown_image: "The service has no image that these settings use; add it again.",
  unknown_lock: "The service has no lock that these settings use; add it again.",
  not_found: "The service no longer has this item.",
  foreign_host: `The service does not accept this host name; ${OPERATOR}.`,
  foreign_origin: `The service does not accept requests from this page; ${OPERATOR}.`,
  memory_limit: `The memory limit was exceeded; use fewer or smaller glyphs, or ${OPERATOR} to raise it.`,
  timeout: `The time limit was exceeded; use fewer or smaller glyphs or files, or ${OPERATOR} to raise it.`,
  damaged_store: `The service's database is damaged; ${OPERATOR}.`,
};

/** Words that start a message and keep their case. A file name, which has a dot, does so too. */
const LOWER_CASE_NAMES = ["libGDX"];

/** The first line of a message, with a capital letter and a full stop. @param {string} message */
function formatSentence(message) {
  const [line] = message.split("\n"), [firstWord] = line.split(" "), [subject] = line.split(": ");
  const keepsCase = LOWER_CASE_NAMES.includes(firstWord) || firstWord.includes("_") || firstWord.includes(".") ||
    (subject !== line && subject.includes("."));
  const text = keepsCase ? line : line.charAt(0).toUpperCase() + line.slice(1);
  return ".?!".includes(text.slice(-1)) ? text : `${text}.`;
}

/** One line for each affected item, and the count of the rest. @param {Diagnostic} diagnostic */
function formatItems({ items = [], item_count: itemCount = 0 }) {
  const lines = items.map(({ file, line, id, message }) =>
    [file && line ? `${file}:${line}` : file, id, message].filter(Boolean).join(": "));
  return itemCount > items.length ? [...lines, `and ${itemCount - items.length} more`] : lines;
}

/** @param {Diagnostic} diagnostic @returns {{title: string, text: string, items: string[]}} */
export function describeDiagnostic(diagnostic) {
  const { title = "Warning", formatText } = DIAGNOSTIC_STYLES[diagnostic.code] ?? {};
  const text = (diagnostic.values && formatText?.(diagnostic.values, diagnostic)) || formatSentence(diagnostic.message);
  return { title, text, items: formatItems(diagnostic) };
}

/** @param {{detail: string, code?: string, diagnostic?: Diagnostic}} problem */
export function describeProblem({ detail, code = "", diagnostic }) {
  if (!diagnostic) return PROBLEM_MESSAGES[code] ?? formatSentence(detail);
  const { text, items } = describeDiagnostic(diagnostic);
  return [text, ...items].join("\n");
}

/** The display text of any thrown value. Only the service's problems have a status. @param {unknown} error */
export function getErrorMessage(error) {
  if (!(error instanceof Error)) return String(error);
  return "status" in error ? describeProblem({ ...error, detail: error.message }) : error.message;
}
