// Only compiled. A line after @ts-expect-error that does compile is an error too.
import { bake, BakeError, type Params } from "fontbake";

const bytes = new Uint8Array(1);
const shared = { size: [16, 24], padding: [1, 2, 3, 4], formats: ["json"] } as const;
const params: Params = { ...shared, icons: [{ image: bytes, code: "E000" }], lock: new URL("file:///a.lock") };
const texts = ["de.po", { file: "all.csv", column: "zh" }, { file: bytes, name: "ar.po", shape: true }];
const atlas = await bake([bytes.buffer, "b.ttf", { font: bytes, face: 2 }], params, { texts, threads: 1 });
const width: number = atlas.manifest.pages[0].width;
const data: Uint8Array = atlas.files[0].data;
await bake("a.ttf").catch((error) => error instanceof BakeError && error.code === "no_room" && error.pointer.length);

await bake("a.ttf", { family: { bold: { font: bytes, outline: null }, italic: { slant: 12 } } });

// @ts-expect-error: a member shares the atlas's type
await bake("a.ttf", { family: { bold: { type: "sdf" } } });
// @ts-expect-error: no font
await bake();
// @ts-expect-error: a misspelt name
await bake("a.ttf", { sise: 12 });
// @ts-expect-error: a misspelt name inside another
await bake("a.ttf", { outline: [{ widht: 2 }] });
// @ts-expect-error: no such choice
await bake("a.ttf", { type: "vector" });
// @ts-expect-error: no such choice in a list
await bake("a.ttf", { formats: ["pdf"] });
// @ts-expect-error: a string for a number
await bake("a.ttf", { size: "12" });
// @ts-expect-error: a page has two sides
await bake("a.ttf", { page: { size: [256] } });
// @ts-expect-error: an icon needs its code
await bake("a.ttf", { icons: [{ image: bytes }] });
// @ts-expect-error: bytes are no text
await bake("a.ttf", { charset: { text: bytes } });
// @ts-expect-error: bytes need a name
await bake("a.ttf", {}, { texts: [{ file: bytes }] });
// @ts-expect-error: the key is a string
const key: number = atlas.manifest.key;
// @ts-expect-error: no such code
await bake("a.ttf").catch((error) => error instanceof BakeError && error.code === "full");
