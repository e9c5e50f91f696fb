// The baseline: what a careful JavaScript program does to check a page. It hashes the page, finds
// its scripts with parse5 and parses them with acorn. A broken page makes it throw.

import { createHash } from "node:crypto";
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

/** @param {Buffer | string} page */
export function check(page) {
  createHash("sha256").update(page).digest("hex");
  checkScripts(parsePage(page.toString(), { sourceCodeLocationInfo: true }));
}
