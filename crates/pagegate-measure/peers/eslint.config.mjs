// ESLint with no rules, so that it only finds and parses a page's scripts.

import plugin from "eslint-plugin-html";

// The plugin ships no types, and works by being loaded.
const html = /** @type {import("eslint").ESLint.Plugin} */ (plugin);

/** @type {import("eslint").Linter.Config[]} */
export default [
  { files: ["**/*.html"], plugins: { html }, languageOptions: { sourceType: "script" } },
];
