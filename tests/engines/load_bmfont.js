// Runs an example with load-bmfont. Reads {example, atlas} from standard input, and prints the font.
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import loadBMFont from "load-bmfont";

const { example, atlas } = JSON.parse(readFileSync(0, "utf8"));
const run = new Function("promisify", "loadBMFont", "atlas", `return (async () => { ${example}; return font; })();`);
console.log(JSON.stringify(await run(promisify, loadBMFont, atlas)));
