import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import js from "@eslint/js";
import es from "eslint-plugin-es-x";
import imports from "eslint-plugin-import-x";
import globals from "globals";

const SCRIPTS = ["*/static/**/*.js", "world/*/static/**/*.js", "examples/*/static/**/*.js"];
const CORE = ["game/**", "world/**"];
// The systems' scripts that run, or also run, on a page that has neither the PDA nor the console's toolkit.
const ON_OTHER_PAGES = ["**/{actor,admin-}*.js", "**/{heatmap,plan,presets,terms}.js"];

const { rootDirs } = JSON.parse(
  readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"),
).compilerOptions;

/** Django serves every app's `static` folder as one, and imports are relative to that. */
function resolve(source, file) {
  const name = path.join(path.dirname(file.split(`${path.sep}static${path.sep}`).pop()), source);
  const found = rootDirs.map((root) => path.resolve(root, name)).find(existsSync);
  return { found: Boolean(found), path: found };
}

const forbid = (regex, message) => ({
  "no-restricted-imports": ["error", { patterns: [{ regex, message }] }],
});

export default [
  { ignores: [".venv/", "dist/"] },
  {
    files: SCRIPTS,
    languageOptions: {
      ecmaVersion: 2022,
      globals: {
        ...globals.browser,
        L: "readonly",
        gettext: "readonly",
        ngettext: "readonly",
        BUNDLED: "readonly",
      },
    },
    plugins: { es, imports },
    settings: { "import-x/resolver-next": [{ interfaceVersion: 3, name: "static", resolve }] },
    rules: {
      // The syntax up to 2022 that iOS 15.0 or Chrome 90 lacks. scripts/check-browsers.js does the rest.
      "es/no-arbitrary-module-namespace-names": "error",
      "es/no-class-static-block": "error",
      "es/no-private-in": "error",
      "es/no-regexp-lookbehind-assertions": "error",
      ...js.configs.recommended.rules,
      "imports/no-cycle": "error",
      "imports/no-unresolved": "error",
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
  {
    files: SCRIPTS,
    ignores: CORE,
    rules: forbid(
      "^(\\.\\./)+(?!(pda|console)/toolkit\\.js$)[^./]+/",
      "A system imports from pda/toolkit.js or console/toolkit.js: see docs/develop/scripts.md.",
    ),
  },
  {
    files: ON_OTHER_PAGES,
    ignores: CORE,
    rules: forbid(
      "^(\\.\\./)+(?!world/)[^./]+/",
      "This also runs on other pages, so it imports only from world/.",
    ),
  },
];
