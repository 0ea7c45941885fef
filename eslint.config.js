import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  {
    // Classic scripts: browsers refuse modules from file://.
    files: ["templates/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, slidegen: "readonly", Reveal: "readonly", RevealNotes: "readonly", jStat: "readonly" },
    },
  },
];
