// Runs the jobs that chromium.rs hands out, each in a fresh frame.

import { probeBrowser } from "./browser.mjs";
import { Findings } from "./findings.mjs";
import { inFreshFrame } from "./frame.mjs";
import { probeP5 } from "./p5.mjs";
import { probeScript } from "./scripts.mjs";
import { probeThreeAddons, probeThreeGlobal, probeThreeModule } from "./three.mjs";

/** @import { Frame } from "./frame.mjs" */

/** @type {Record<string, (frame: Frame, input: any, findings: Findings) => unknown>} */
const PROBES = {
  browser: probeBrowser,
  p5: probeP5,
  script: probeScript,
  threeAddons: probeThreeAddons,
  threeGlobal: probeThreeGlobal,
  threeModule: probeThreeModule,
};

let answer = {};
for (;;) {
  const response = await fetch("/next", { method: "POST", body: JSON.stringify(answer) });
  const { name, input } = await response.json();
  try {
    const findings = new Findings();
    await inFreshFrame((frame) => PROBES[name](frame, input, findings));
    answer = { findings };
  } catch (error) {
    answer = { error: String(Object(error).stack ?? error) };
  }
}
