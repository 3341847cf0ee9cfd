import js from "@eslint/js";
import es from "eslint-plugin-es-x";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/"] },
  {
    files: ["*/static/**/*.js", "examples/*/static/**/*.js"],
    languageOptions: {
      ecmaVersion: 2022,
      globals: { ...globals.browser, L: "readonly", gettext: "readonly", ngettext: "readonly" },
    },
    plugins: { es },
    rules: {
      // The syntax up to 2022 that iOS 15.0 or Chrome 90 lacks. scripts/check-browsers.js does the rest.
      "es/no-arbitrary-module-namespace-names": "error",
      "es/no-class-static-block": "error",
      "es/no-private-in": "error",
      "es/no-regexp-lookbehind-assertions": "error",
      ...js.configs.recommended.rules,
      eqeqeq: ["error", "smart"],
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: build elements with h().",
        })),
      ],
    },
  },
];
