// Classifies a user's file by its first bytes, or else by its name.

/** @typedef {"font" | "png" | "settings" | "other-image" | "archive" | "text"} FileKind */

/** @type {{kind: FileKind, name: RegExp, signatures: string[]}[]} Each character of a signature is one byte. */
const KINDS = [
  { kind: "settings", name: /\.(bmfc|hiero)$/i, signatures: [] },
  { kind: "font", name: /\.(ttf|otf|ttc|otc|woff2?|otb|bdf|pcf|pf[ab]|t1|cff)(\.gz)?$/i,
    signatures: ["\0\x01\0\0", "OTTO\0", "true\0", "ttcf\0", "wOFF", "wOF2", "STARTFONT ", "\x01fcp", "\x80\x01",
      "%!PS-AdobeFont"] },
  { kind: "png", name: /\.png$/i, signatures: ["\x89PNG"] },
  { kind: "other-image", name: /\.(jpe?g|gif|webp|avif|bmp|tga|tiff?|psd|ico|dds|svgz?)$/i,
    signatures: ["\xff\xd8\xff", "GIF87a", "GIF89a", "8BPS\0", "<svg"] },
  { kind: "archive", name: /\.(zip|7z|rar|tar|tgz|xlsx|ods)$/i, signatures: ["PK\x03\x04", "7z\xbc\xaf", "Rar!\x1a"] },
];
const SIGNATURE_BYTES = 16;

/** @type {Partial<Record<FileKind, string>>} */
const UNSUPPORTED = {
  "other-image": "is an image in another format than PNG. Convert it to PNG to use it as an icon or a fill.",
  archive: "is an archive or a workbook. Extract its files, or save the sheet as CSV.",
};

/** @param {File} file @returns {Promise<FileKind>} */
export async function getFileKind(file) {
  const start = await file.slice(0, SIGNATURE_BYTES).arrayBuffer()
    .then((bytes) => String.fromCharCode(...new Uint8Array(bytes)), () => "");
  return (KINDS.find(({ signatures }) => signatures.some((signature) => start.startsWith(signature))) ??
    KINDS.find(({ name }) => name.test(file.name)))?.kind ?? "text";
}

/** Splits files into those of the accepted kinds, and an error message for each of the others.
 * @param {File[]} files @param {FileKind[]} acceptedKinds @param {string} expected Such as "a PNG file". */
export async function filterFiles(files, acceptedKinds, expected) {
  const kinds = await Promise.all(files.map(getFileKind));
  return {
    accepted: files.filter((_, index) => acceptedKinds.includes(kinds[index])),
    errors: kinds.flatMap((kind, index) =>
      (acceptedKinds.includes(kind) ? [] : `${files[index].name} ${UNSUPPORTED[kind] ?? `is not ${expected}.`}`)),
  };
}

/** @param {File[]} files @param {FileKind} kind */
export const selectFiles = async (files, kind) => (await filterFiles(files, [kind], "")).accepted;
