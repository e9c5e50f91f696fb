// Times the baseline on a file, with the read.
//
// usage: node baseline.mjs MILLISECONDS PAGE
// Prints the median time of one warm check, in milliseconds.

import { readFileSync } from "node:fs";
import { check } from "./checker.mjs";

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
    check(readFileSync(path));
    times.push(performance.now() - start);
  }
  return times;
}

const [milliseconds = "", page = ""] = process.argv.slice(2);
sample(page, Number(milliseconds));
const times = sample(page, Number(milliseconds)).sort((a, b) => a - b);
console.log(times[times.length >> 1]);
