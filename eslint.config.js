import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "data/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "max-len": ["error", 120] } },
  { files: ["server/dashboard/**", "cli/lint/**"], languageOptions: { globals: globals.browser } },
  { files: ["npm/**"], languageOptions: { globals: globals.nodeBuiltin } },
  // Tests hand functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
