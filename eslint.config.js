import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/testdata/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  { files: ["internal/web/static/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["internal/web/static/**"], languageOptions: { globals: globals.node } },
];
