// Does the work that each line of standard input names, and answers with its milliseconds.
//
// usage: node timed.mjs PACKAGE_ENTRY
// A line is `baseline`, `check` or `fix`, a space, and the path of a page.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { check as baseline } from "./checker.mjs";

/** @type {typeof import("pagegate")} */
const pagegate = await import(process.argv[2] ?? "");

for await (const line of createInterface({ input: process.stdin })) {
  const work = line.slice(0, line.indexOf(" "));
  const page = readFileSync(line.slice(work.length + 1), "utf8");
  const start = performance.now();
  if (work === "baseline") baseline(page);
  else if (!(await pagegate[work === "fix" ? "fix" : "check"](page)).ok) throw new Error(line);
  console.log(performance.now() - start);
}
