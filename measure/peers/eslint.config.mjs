// ESLint with no rules, so that it only finds and parses a page's scripts.

// @ts-expect-error: the plugin ships no types.
import html from "eslint-plugin-html";

/** @type {import("eslint").Linter.Config[]} */
export default [
  { files: ["**/*.html"], plugins: { html }, languageOptions: { sourceType: "script" } },
];
