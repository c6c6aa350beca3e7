// The dashboard's text for the real service's diagnostics. It needs no browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { mergePatch } from "../../server/dashboard/studio/draft.js";
import { describeDiagnostic, describeProblem } from "../../server/dashboard/common/messages.js";
import { chooseAction, DIAGNOSTIC_STYLES } from "../../server/dashboard/common/diagnostic-actions.js";
import { evaluateRules } from "../../server/dashboard/form/rules.js";
import { findFont, startService } from "./service.js";

const FOR_PROGRAMS = /[{}]|\["|(^|[ (])--[a-z]|\/v1\/|\d{4} bytes|[0-9a-f]{64}|\b[a-z]+_[a-z]+\b/;
const UNKNOWN = "ab".repeat(32);

test("every documented warning has a row, and every documented fix a label", () => {
  const page = readFileSync(new URL("../../docs/reference/diagnostics.md", import.meta.url), "utf8");
  const readRows = (text) => [...text.matchAll(/^\| `(\w+)` \|.*\|.*\|(.*)\|$/gm)];
  const [warnings] = page.split("## Errors"), codes = readRows(page).map(([, code]) => code);
  assert.deepEqual(readRows(warnings).map(([, code]) => code).filter((code) => !DIAGNOSTIC_STYLES[code]), []);
  assert.deepEqual(Object.keys(DIAGNOSTIC_STYLES).filter((code) => !codes.includes(code)), []);
  const fixable = readRows(page).filter(([, , fix]) => fix.trim()).map(([, code]) => code);
  assert.deepEqual(Object.keys(DIAGNOSTIC_STYLES).filter((code) => DIAGNOSTIC_STYLES[code].fixLabel).sort(),
    fixable.sort());
});

test("a file's name, the user's own words and source code are kept", () => {
  for (const detail of ['my texts.po: line 3: the id "y_origin" has another text', 'libGDX needs set("a", "b")'])
    assert.equal(describeProblem({ detail }), `${detail}.`);
});

test("items are listed with the count of the rest", () => {
  const items = [{ id: "a", file: "de.po", line: 2, message: "too wide" }, { id: "b" }];
  assert.deepEqual(describeDiagnostic({ code: "", message: "x\n  a", values: {}, items, item_count: 5 }),
    { title: "Warning", text: "X.", items: ["de.po:2: a: too wide", "b", "and 3 more"] });
});

test("a merge patch merges objects, replaces arrays and removes with null", () => {
  assert.deepEqual(mergePatch({ a: { b: 1, c: 2 }, d: [1, 2], e: { f: 1 } }, { a: { b: 3 }, d: [4], e: { f: null } }),
    { a: { b: 3, c: 2 }, d: [4] });
});

test("what the service says", async (t) => {
  const service = await startService();
  t.after(service.stop);
  const post = async (path, body) => (await fetch(`${service.url}/v1/${path}`, { method: "POST", body })).json();
  const roboto = readFileSync(findFont("Roboto-Regular.ttf")), { id } = await post("fonts", roboto);
  const bake = (params) => post("atlases?wait=60", JSON.stringify({ font: id, ...params }));

  await t.test("of errors", async () => {
    for (const [problem, expected] of [
      [await bake({ fallback: [{ font: UNKNOWN }] }), /no font that these settings use; add it again\.$/],
      [await bake({ size: 400, page: { max_size: 512, max_count: 1 } }), /“Page max count”/],
      [await (await fetch(`${service.url}/v1/atlases/${UNKNOWN}`)).json(), /^The service no longer has this item\.$/],
    ]) {
      assert.match(describeProblem(problem), expected);
      assert.doesNotMatch(describeProblem(problem), FOR_PROGRAMS);
    }
  });

  await t.test("one press of a warning's button removes it, however the size is given", async () => {
    const schema = await (await fetch(`${service.url}/v1/params.schema.json`)).json();
    const { id: thinFont } = await post("fonts", readFileSync(findFont("Lato-Light.ttf")));
    async function findWarning(code, params) {
      const { warnings, detail } = await bake(evaluateRules(schema, { params, face: { sizes: [] } }).sent);
      assert.ok(warnings, `${JSON.stringify(params)}: ${detail}`);
      return warnings.find((warning) => warning.code === code);
    }
    const sizes = [{ size: "auto" }, { size: [12, 16] }, { size: 16, scales: [0.5, 1] }, { size: 12, size_by: "cap" }];
    const causes = { thin_strokes: { font: thinFont, type: "msdf" }, negative_advance: { tracking: -20 },
      lines_shared: { line_height: 30 }, outline_covers_ink: { outline: { width: 8 } },
      no_embedded_bitmaps: { embedded_bitmaps: "always" }, missing_feature: { features: ["zzzz"] },
      kerning_ignored: { target: "raylib", kerning: true }, needs_blend_mode: { target: "love",
        alpha: "premultiplied" },
      word_too_wide: { strings: { a: "Wavering" }, wrap: 8 } };
    for (const [code, cause] of Object.entries(causes)) {
      let pressCount = 0;
      for (const size of sizes) {
        const params = { charset: { text: "AVWaeg&" }, ...(size.size === "auto" && { type: "msdf" }), ...size,
          ...cause };
        if (params.wrap && (params.scales || Array.isArray(params.size))) continue; // The service rejects these.
        const warning = await findWarning(code, params);
        if (!warning) continue;
        let fixed;
        chooseAction(warning, {}).apply({ applyPatch: (patch) => (fixed = mergePatch(params, patch)) });
        assert.equal(await findWarning(code, fixed), undefined, `${code} with ${JSON.stringify(size)}`);
        pressCount++;
      }
      assert.ok(pressCount > 0, `${code} was never reported`);
    }
  });

  await t.test("of warnings", async () => {
    for (const [code, params, expected] of [
      ["lines_shared", { size: [16, 32], line_height: 30 }, /^“Line height” is .* sizes\.$/],
      ["no_embedded_bitmaps", { embedded_bitmaps: "always" }, /outlines are drawn\.$/],
      ["negative_advance", { tracking: -20 }, /moves back\. Bring it nearer/],
      ["outline_covers_ink", { outline: { width: 8 } }, /such as .*\. In a layer of its own/],
    ]) {
      const { text } = describeDiagnostic((await bake(params)).warnings.find((warning) => warning.code === code));
      assert.match(text, expected);
      assert.doesNotMatch(text, FOR_PROGRAMS);
    }
  });
});
