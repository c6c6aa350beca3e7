// The preview's sample text, and its message about missing characters.

const SAMPLES = [
  "AVAST! Type your own text.\nSphinx of black quartz, 1234",
  "SPHINX OF BLACK QUARTZ\nJUDGE MY VOW",
  "sphinx of black quartz\njudge my vow",
];
const OTHER_SCRIPTS = ["Съешь ещё этих булок", "Καλημέρα κόσμε", "いろはにほへと", "다람쥐 헌 쳇바퀴", "天地玄黄"];
const VISIBLE = /[^\s\p{Cc}]/u;
const LINE_LENGTH = 10;
const MAX_LISTED = 12;

/** Empty if the atlas has no visible character. @param {Map<number, unknown>} characters By code point. */
export function getSampleText(characters) {
  /** @param {string} text */
  const canDraw = (text) => [...text].every((each) => each === "\n" || characters.has(each.codePointAt(0) ?? 0));
  const others = OTHER_SCRIPTS.map((text) => (characters.has(0x20) ? text : text.replaceAll(" ", "")));
  const lines = [SAMPLES.find(canDraw), others.find(canDraw)].filter(Boolean);
  if (lines.length) return lines.join("\n");
  const visible = [...characters.keys()].map((code) => String.fromCodePoint(code)).filter((c) => VISIBLE.test(c));
  return [0, LINE_LENGTH].map((start) => visible.slice(start, start + LINE_LENGTH).join("")).join("\n").trimEnd();
}

/** @param {Set<string>} missing */
export function describeMissing(missing) {
  if (!missing.size) return "";
  const named = [...missing].slice(0, MAX_LISTED).map((character) => {
    const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
    if (character === " ") return `space\xa0(${code})`;
    // Control characters are shown only as codes. U+2068 and U+2069 isolate right-to-left characters.
    return /[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/u.test(character) ? code : `\u2068${character}\u2069\xa0(${code})`;
  });
  const more = missing.size - named.length;
  return `Not in this atlas: ${named.join(", ")}${more ? ` and ${more} more` : ""}.`;
}
