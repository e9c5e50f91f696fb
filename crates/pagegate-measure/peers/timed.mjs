// Does the work that each line of standard input names, and answers with its milliseconds.
//
// usage: node timed.mjs [PACKAGE_ENTRY]
// A line is a word, a space and a path. `baseline` checks the page there, and `baseline-from-disk`
// is timed with its read. For `check` and `fix` the file is their input, as JSON.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { check as baseline } from "./checker.mjs";

/** @type {typeof import("pagegate")} */
const pagegate = process.argv[2] && (await import(process.argv[2]));

for await (const line of createInterface({ input: process.stdin })) {
  const work = line.slice(0, line.indexOf(" "));
  const path = line.slice(work.length + 1);
  const text = readFileSync(path, "utf8");
  const input = work.startsWith("baseline") ? undefined : JSON.parse(text);
  const start = performance.now();
  if (work === "baseline") baseline(text);
  else if (work === "baseline-from-disk") baseline(readFileSync(path));
  else if (!(await pagegate[work === "fix" ? "fix" : "check"](input)).ok) throw new Error(line);
  console.log(performance.now() - start);
}
