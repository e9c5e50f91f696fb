// The watcher runs in each frame before the page's own code, and tells of what the DevTools protocol
// does not show. `tab.rs` joins its files into one function, without their imports.

import { apply, defineProperty, options, sleep, tell } from "./common.js";
import { rationFrames } from "./frames.js";
import { watchScripts } from "./scripts.js";
import { watchWants } from "./wants.js";
import { skipDrawing, watchShaders } from "./webgl.js";

function stayOnThePage() {
  const { preventDefault } = Event.prototype;
  Object(window).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    if (event.destination.sameDocument || event.downloadRequest !== null) return;
    apply(preventDefault, event, []);
    tell({ is: "leaves" });
  });
}

function beat() {
  tell({ is: "alive" });
  sleep(250).then(beat);
}

// The protocol would describe each value that is logged, which a busy page could not afford.
for (const name of ["log", "info", "debug", "warn", "table", "dir", "trace"]) {
  Object(console)[name] = () => {};
}
watchScripts();
watchShaders();
watchWants();
if (!options.draws) skipDrawing();
if (window === window.top) {
  stayOnThePage();
  beat();
  const settle = rationFrames();
  defineProperty(window, options.key, {
    /** Says whether the page shows text.
     * @param {number} milliseconds */
    value: async (milliseconds) => {
      await settle(milliseconds);
      // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts
      return document.body?.checkVisibility() === true && /\S/.test(document.body.innerText);
    },
  });
}
