// The members of the browser's own objects.

import { chainOf } from "./findings.mjs";

/** @import { Findings } from "./findings.mjs" */
/** @import { Frame } from "./frame.mjs" */

const GLOBALS =
  "window document Math JSON Object Array Number String Date Promise console performance";

const HTML_TAGS = `a abbr address area article aside audio b base bdi bdo blockquote body br button
  canvas caption cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img
  input ins kbd label legend li link main map mark menu meta meter nav noscript object ol optgroup
  option output p picture pre progress q rp rt ruby s samp script search section select
  selectedcontent slot small source span strong style sub summary sup table tbody td template
  textarea tfoot th thead time title tr track u ul var video wbr`;

const SVG_TAGS = `a animate circle clipPath defs ellipse filter foreignObject g image line
  linearGradient marker mask path pattern polygon polyline radialGradient rect stop svg symbol text
  textPath tspan use`;

/**
 * @param {Frame} frame
 * @param {{ isIsolated: boolean }} input
 * @param {Findings} findings
 */
export function probeBrowser(frame, { isIsolated }, findings) {
  if (!frame.isSecureContext || frame.crossOriginIsolated !== isIsolated) {
    throw new Error("the frame is not the kind of context that was asked for");
  }
  for (const name of GLOBALS.split(" ")) findings.seeMembers(name, frame[name]);
  // Chromium gives a few names only to the top window.
  findings.seeMembers("window", window, Object.getOwnPropertyNames(window).filter(isNoIndex));

  findings.seeMembers("{}", {});
  findings.seeMembers("[]", []);
  findings.seeMembers('""', "");
  findings.seeMembers("0", 0);
  findings.seeMembers("function", new Function());
  const context = frame.document.createElement("canvas").getContext("2d");
  findings.seeMembers("CanvasRenderingContext2D", context);

  for (const tag of HTML_TAGS.split(/\s+/)) {
    const element = frame.document.createElement(tag);
    findings.seeMembers(`<${tag}>`, element, Object.getOwnPropertyNames(element));
    findings.see(["extends", `<${tag}>`], element.constructor.name);
    seeInterfaces(element, findings);
  }
  for (const tag of SVG_TAGS.split(/\s+/)) {
    seeInterfaces(frame.document.createElementNS("http://www.w3.org/2000/svg", tag), findings);
  }
}

/**
 * A window has its frames by number.
 * @param {string} name
 */
function isNoIndex(name) {
  return !/^\d+$/.test(name);
}

/**
 * @param {Element} element
 * @param {Findings} findings
 */
function seeInterfaces(element, findings) {
  const prototypes = chainOf(element).slice(1, -1);
  for (const [index, prototype] of prototypes.entries()) {
    const shape = prototype.constructor.name;
    findings.seeMembers(shape, element, Object.getOwnPropertyNames(prototype));
    const parent = prototypes[index + 1];
    if (parent) findings.see(["extends", shape], parent.constructor.name);
  }
}
