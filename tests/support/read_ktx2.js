// Prints what ktx-parse reads from the KTX2 file on standard input, as JSON with each level's texels in base 64.
import { readFileSync } from "node:fs";
import { read } from "ktx-parse";

const container = read(new Uint8Array(readFileSync(0)));
const levels = container.levels.map((level) => Buffer.from(level.levelData).toString("base64"));
console.log(JSON.stringify({ ...container, levels }));
