// The Node baseline: what a careful JavaScript program does to check a page. It reads the file,
// hashes it, finds its scripts with parse5 and parses them with acorn.
//
// usage: node baseline.mjs MILLISECONDS PAGE
// Prints the median time of one warm check, in milliseconds. A broken page makes it throw.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parse as parseScript } from "acorn";
import { parse as parsePage } from "parse5";

/** @param {import("parse5").DefaultTreeAdapterTypes.Node} node */
function checkScripts(node) {
  if ("attrs" in node) {
    for (const { name, value } of node.attrs) {
      if (name.startsWith("on")) {
        parseScript(value, { ecmaVersion: "latest", allowReturnOutsideFunction: true });
      }
    }
    const type = node.attrs.find(({ name }) => name === "type")?.value ?? "";
    if (node.tagName === "script" && ["", "module", "text/javascript"].includes(type)) {
      const code = node.childNodes.map((child) => ("value" in child ? child.value : "")).join("");
      const sourceType = type === "module" ? "module" : "script";
      parseScript(code, { ecmaVersion: "latest", sourceType });
    }
  }
  if ("childNodes" in node) node.childNodes.forEach(checkScripts);
}

/** @param {string} path */
function check(path) {
  const bytes = readFileSync(path);
  createHash("sha256").update(bytes).digest("hex");
  checkScripts(parsePage(bytes.toString(), { sourceCodeLocationInfo: true }));
}

/**
 * @param {string} path
 * @param {number} milliseconds
 * @returns {number[]} the time of each check
 */
function sample(path, milliseconds) {
  const times = [];
  const end = performance.now() + milliseconds;
  while (times.length < 5 || performance.now() < end) {
    const start = performance.now();
    check(path);
    times.push(performance.now() - start);
  }
  return times;
}

const [milliseconds = "", page = ""] = process.argv.slice(2);
sample(page, Number(milliseconds));
const times = sample(page, Number(milliseconds)).sort((a, b) => a - b);
console.log(times[times.length >> 1]);
