// Does the work that each line of standard input names, and answers with its milliseconds.
//
// usage: node timed.mjs PACKAGE_ENTRY
// A line is `baseline` and the path of a page, or `check` or `fix` and that of their input as JSON.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { check as baseline } from "./checker.mjs";

/** @type {typeof import("pagegate")} */
const pagegate = await import(process.argv[2] ?? "");

for await (const line of createInterface({ input: process.stdin })) {
  const work = line.slice(0, line.indexOf(" "));
  const text = readFileSync(line.slice(work.length + 1), "utf8");
  const input = work === "baseline" ? undefined : JSON.parse(text);
  const start = performance.now();
  if (work === "baseline") baseline(text);
  else if (!(await pagegate[work === "fix" ? "fix" : "check"](input)).ok) throw new Error(line);
  console.log(performance.now() - start);
}
