import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  {
    files: ["src/slidegen/runtime/**/*.js"],
    languageOptions: {
      globals: {
        ...globals.browser,
        slidegen: "readonly",
        Reveal: "readonly",
        jStat: "readonly",
      },
    },
  },
];
