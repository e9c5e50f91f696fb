// Runs a sketch in global mode, and reads the members of p5's objects as it goes.

import { chainOf, memberNames, read } from "./findings.mjs";
import { tryPageWith } from "./frame.mjs";
import { watchMembers } from "./scripts.mjs";

/** @import { Findings } from "./findings.mjs" */
/** @import { Frame } from "./frame.mjs" */

const TIMEOUT_MILLISECONDS = 60_000;

/** The calls whose results have a shape, besides those that take a renderer. */
const CALLS = {
  color: [10, 20, 30],
  createButton: ["label"],
  createCheckbox: ["label", true],
  createColorPicker: ["#ff0000"],
  createDiv: ["text"],
  createInput: ["text"],
  createP: ["text"],
  createRadio: [],
  createSelect: [],
  createSlider: [0, 10, 5],
  createSpan: ["text"],
  createVector: [1, 2, 3],
};

/** These set members of a sketch, a graphics buffer or a renderer from outside. */
const SET_FROM_OUTSIDE = /_setProperty\(\s*["'`]([\w$]+)["'`]|pInst\.([\w$]+)\s*=(?!=)/g;
const SET_BY_METHOD = /\b_?this\d*\.([\w$]+)\s*(?:\?\?|\|\|)?=(?!=)/g;
const DRAWING_SHAPES = ["sketch", "sketch.createCanvas()", "sketch.createGraphics()"];

/** A compute shader needs the WebGPU addon. */
const BASE_SHADER = /^base(?!Compute)\w+Shader$/;

/**
 * @param {Frame} frame
 * @param {{ url: string, renderer: string }} input
 * @param {Findings} findings
 */
export async function probeP5(frame, { url, renderer }, findings) {
  /** @type {Map<string, unknown>} */
  const objects = new Map();
  const seeObjects = () => {
    for (const [shape, object] of objects) findings.seeMembers(shape, object);
    findings.seeMembers("sketch", frame, changedGlobals());
  };

  const hasDrawn = new Promise((resolve, reject) => {
    frame.setup = () => {
      try {
        createObjects(frame, frame[renderer], objects);
        seeObjects();
      } catch (error) {
        reject(error);
      }
    };
    frame.draw = () => frame.frameCount > 1 && resolve(undefined);
    setTimeout(() => reject(new Error("the sketch drew no frame")), TIMEOUT_MILLISECONDS);
  });
  const changedGlobals = watchMembers(frame);
  const error = await tryPageWith(frame, url);
  if (error !== undefined) throw new Error(error);
  await hasDrawn;
  frame.noLoop();
  frame.loadPixels();
  seeObjects();

  if (renderer === "WEBGL") {
    insideShaderCallbacks(frame, () => {
      findings.presumeMembers("sketch", [...changedGlobals(), ...memberNames(frame.p5.instance)]);
    });
  }
  for (const [shape, object] of objects) {
    if (typeof object !== "function") findings.presumeMembers(shape, setByMethods(object));
  }
  const source = await (await fetch(url)).text();
  const setFromOutside = [...source.matchAll(SET_FROM_OUTSIDE)].map((it) => it[1] ?? it[2]);
  for (const shape of DRAWING_SHAPES) findings.presumeMembers(shape, setFromOutside);
  // Or the software renderer's contexts pile up.
  frame.remove();
}

/**
 * @param {Frame} frame
 * @param {string} renderer
 * @param {Map<string, unknown>} objects
 */
function createObjects(frame, renderer, objects) {
  objects.set("p5", frame.p5).set("p5.Vector", frame.p5.Vector).set("sketch", frame.p5.instance);
  const calls = { createCanvas: [20, 20, renderer], createGraphics: [20, 20, renderer], ...CALLS };
  for (const [name, input] of Object.entries(calls)) {
    // Before 0.10, an addon has the functions that make elements.
    if (name in frame) objects.set(`sketch.${name}()`, frame[name](...input));
  }
}

/**
 * From 2.0, a shader's hooks are globals, but only while a function that modifies it runs.
 * @param {Frame} frame
 * @param {() => void} look
 */
function insideShaderCallbacks(frame, look) {
  if (!(Number.parseInt(frame.p5.VERSION, 10) >= 2)) return;
  for (const name of memberNames(frame.p5.instance).filter((it) => BASE_SHADER.test(it))) {
    let hasLooked = false;
    // p5 compiles the callback anew from its text, so it can reach nothing but globals.
    frame.document.onreset = () => {
      look();
      hasLooked = true;
    };
    try {
      frame[name]().modify(frame.eval("() => { document.onreset(); }"));
    } catch (error) {
      if (!hasLooked) throw error;
    }
    if (!hasLooked) throw new Error(`${name}().modify() did not call back`);
  }
}

/**
 * The members that an object's methods may give it later.
 * @param {unknown} object
 */
function setByMethods(object) {
  return chainOf(object)
    .flatMap((link) => Object.getOwnPropertyNames(link).map((name) => read(link, name)))
    .filter((value) => typeof value === "function")
    .flatMap((method) => [...String(method).matchAll(SET_BY_METHOD)].map((it) => it[1]));
}
