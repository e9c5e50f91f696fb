// Gates a page from Node. usage: node host.mjs PAGE

import { spawnSync } from "node:child_process";

/**
 * @typedef {{ file: string, line: number, column: number, message: string }} Diagnostic
 * @typedef {{ finalization: { action: string }, diagnostics: Diagnostic[] }} Verdict
 */

/**
 * Repairs the page in place if that is safe, and gives the verdict.
 * @param {string} page
 * @returns {Verdict}
 */
function gate(page) {
  const run = spawnSync("pagegate", ["fix", "--format", "json", "--", page], { encoding: "utf8" });
  if (run.status !== 0 && run.status !== 1) throw run.error ?? new Error(run.stderr);
  return JSON.parse(run.stdout);
}

const { finalization, diagnostics } = gate(process.argv[2] ?? "index.html");
console.log(finalization.action);
for (const { file, line, column, message } of diagnostics) {
  console.log(`${file}:${line}:${column}: ${message}`);
}
