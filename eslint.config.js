import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/"] },
  {
    files: ["*/static/**/*.js", "examples/*/static/**/*.js"],
    languageOptions: { globals: { ...globals.browser, L: "readonly", gettext: "readonly", ngettext: "readonly" } },
    rules: {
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
