// What a classic script adds to the page.

import { kindOf, read } from "./findings.mjs";
import { runScript, tryPageWith } from "./frame.mjs";

/** @import { Findings } from "./findings.mjs" */
/** @import { Frame } from "./frame.mjs" */

const SETTLE_MILLISECONDS = 100;

/**
 * jQuery marks objects with a random number, which no page can name.
 * @param {string} name
 */
const isStable = (name) => !/\d{10}/.test(name);

/**
 * @param {Frame} frame
 * @param {{ root: string, path: string, first: string | null }} input
 * @param {Findings} findings
 */
export async function probeScript(frame, { root, path, first }, findings) {
  if (first) await runScript(frame, first);
  const changedGlobals = watchMembers(frame);
  const patches = watchBuiltIns(frame);
  if ((await tryPageWith(frame, root + path)) !== undefined) return;
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MILLISECONDS));

  findings.see(["file", path], "script");
  for (const name of changedGlobals().filter(isStable))
    findings.see(["defines", path, name], kindOf(frame, name));
  for (const name of patches().filter(isStable)) findings.see(["patches", name]);
}

/**
 * Gives a function that lists the own members that have been added or replaced since.
 * @param {object} object
 */
export function watchMembers(object) {
  const take = () => {
    const descriptors = Object.entries(Object.getOwnPropertyDescriptors(object));
    return new Map(descriptors.map(([name, it]) => [name, it.get ?? it.value]));
  };
  const before = take();
  return () =>
    [...take()]
      .filter(([name, value]) => !before.has(name) || !Object.is(before.get(name), value))
      .map(([name]) => name);
}

/**
 * Gives a function that lists the names that the browser's namespaces, constructors and prototypes
 * have gained since.
 * @param {Frame} frame
 */
export function watchBuiltIns(frame) {
  // The top window tells the browser's globals from those that a library has added to the frame.
  const objects = Object.getOwnPropertyNames(window)
    .map((name) => read(frame, name))
    .filter((value) => Object(value) === value && value !== frame && value !== window)
    .filter((value) => !(value instanceof frame.Storage))
    .flatMap((value) => (value.prototype ? [value, value.prototype] : [value]));
  const before = objects.map((object) => new Set(Object.getOwnPropertyNames(object)));
  return () =>
    objects.flatMap((object, index) =>
      Object.getOwnPropertyNames(object).filter((name) => !before[index].has(name)),
    );
}
