// Where two parsers that go on after an error say that the errors of some scripts are.
//
// usage: node faults.mjs FILE...
// Prints JSON: for TypeScript and then for quick-lint-js, for each file and each error, its lines.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript-5";

/** @param {string} path */
function byTypeScript(path) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  /** @type {import("typescript-5").Diagnostic[]} */
  const errors = Reflect.get(file, "parseDiagnostics");
  return errors.map((error) =>
    [error, ...(error.relatedInformation ?? [])].map(
      ({ start = 0 }) => file.getLineAndCharacterOfPosition(start).line + 1,
    ),
  );
}

/** @param {string} path */
function byQuickLint(path) {
  const binary = `node_modules/quick-lint-js/${process.platform}-${process.arch}/bin/quick-lint-js`;
  const program = fileURLToPath(new URL(binary, import.meta.url));
  const run = spawnSync(program, ["--language=javascript-jsx", path], { encoding: "utf8" });
  if (run.error) throw run.error;
  /** @type {number[][]} */
  const errors = [];
  let isInError = false;
  for (const [, line, kind, code = ""] of run.stderr.matchAll(
    /:(\d+):\d+: (error|warning|note): .*\[(E\d+)\]/g,
  )) {
    // These are about variables, not syntax.
    const isLint = ["E0001", "E0002", "E0003", "E0058"].includes(code);
    if (kind !== "note") isInError = kind === "error" && !isLint;
    if (isInError && kind === "error") errors.push([]);
    if (isInError) errors.at(-1)?.push(Number(line));
  }
  return errors;
}

const paths = process.argv.slice(2);
console.log(JSON.stringify([paths.map(byTypeScript), paths.map(byQuickLint)]));
