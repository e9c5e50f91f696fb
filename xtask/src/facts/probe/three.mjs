// The namespace of three.js, and what its addons add to it.

import { kindOf } from "./findings.mjs";
import { runScript, tryScript } from "./frame.mjs";
import { watchBuiltIns, watchMembers } from "./scripts.mjs";

/** @import { Findings } from "./findings.mjs" */
/** @import { Frame } from "./frame.mjs" */

/**
 * @param {Frame} frame
 * @param {{ url: string }} input
 * @param {Findings} findings
 */
export async function probeThreeGlobal(frame, { url }, findings) {
  await runScript(frame, url);
  findings.seeMembers("THREE", frame.THREE);
}

/**
 * @param {Frame} frame
 * @param {{ url: string }} input
 * @param {Findings} findings
 */
export async function probeThreeModule(frame, { url }, findings) {
  findings.seeMembers("module", await frame.eval(`import(${JSON.stringify(url)})`));
}

/**
 * Loads all the addons in one frame. One that fails may need a sibling, so it is tried again for as
 * long as others succeed.
 * @param {Frame} frame
 * @param {{ root: string, build: string, paths: string[] }} input
 * @param {Findings} findings
 */
export async function probeThreeAddons(frame, { root, build, paths }, findings) {
  await runScript(frame, root + build);
  const patches = watchBuiltIns(frame);
  for (let pending = paths; ;) {
    const failed = [];
    for (const path of pending)
      if (!(await tryAddon(frame, root, path, findings))) failed.push(path);
    if (failed.length === pending.length) break;
    pending = failed;
  }
  for (const name of patches()) findings.see(["patches", name]);
}

/**
 * @param {Frame} frame
 * @param {string} root
 * @param {string} path
 * @param {Findings} findings
 */
async function tryAddon(frame, root, path, findings) {
  const { THREE } = frame;
  const changedGlobals = watchMembers(frame);
  const changedMembers = watchMembers(THREE);
  const hasLoaded = (await tryScript(frame, root + path)) === undefined;
  if (frame.THREE !== THREE) throw new Error(`${path} replaces THREE`);

  /** @type {(name: string, kind: string) => void} */
  const define = (name, kind) => {
    // A second try does not show again what a failed one has defined.
    if (hasLoaded) findings.see(["defines", path, name], kind);
    else findings.presumed.push(["defines", path, name]);
  };
  for (const name of changedGlobals()) define(name, kindOf(frame, name));
  for (const name of changedMembers()) define(`THREE.${name}`, kindOf(THREE, name));
  if (hasLoaded) findings.see(["file", path], "script");
  return hasLoaded;
}
