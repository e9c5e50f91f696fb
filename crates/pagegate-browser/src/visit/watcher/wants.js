// What users' browsers have, and this one does not.

import { after, apply, defineProperty, lacks, OwnPromise, options, tell } from "./common.js";

/** By the interface and its methods. A promise counts from when it is settled. */
const WANTS = {
  "a camera or a microphone": [
    "MediaDevices",
    "getUserMedia",
    "getDisplayMedia",
    "enumerateDevices",
  ],
  "the user's location": ["Geolocation", "getCurrentPosition", "watchPosition"],
  "a voice": ["SpeechSynthesis", "getVoices"],
  "a click": ["Element", "requestFullscreen", "requestPointerLock"],
  "a MIDI device": ["Navigator", "requestMIDIAccess"],
  WebGPU: ["GPU", "requestAdapter"],
};

export function watchWants() {
  for (const [what, [type, ...methods]] of Object.entries(WANTS)) {
    const want = () => lacks(what);
    for (const method of methods) {
      after(Object(window)[type]?.prototype, method, (_, __, result) => {
        if (result instanceof OwnPromise) result.then(want, want);
        else want();
      });
    }
  }
  for (const name of options.globals.filter((name) => !(name in window))) {
    defineProperty(window, name, {
      configurable: true,
      get: () => lacks(`\`${name}\`, which its host supplies`),
      set: (value) => defineProperty(window, name, { value, writable: true, enumerable: true }),
    });
  }
  after(XMLHttpRequest.prototype, "open", (_, args) => {
    if (args.length > 2 && !args[2]) tell({ is: "waits" });
  });

  const { getContext } = OffscreenCanvas.prototype;
  const hasWebGl = () => apply(getContext, new OffscreenCanvas(1, 1), ["webgl"]) !== null;
  for (const type of [HTMLCanvasElement, OffscreenCanvas]) {
    after(type.prototype, "getContext", (_, [kind], context) => {
      if (!context && /webgl/.test(kind) && !hasWebGl()) lacks("WebGL");
    });
  }
  const withImage = new WeakSet();
  after(CanvasRenderingContext2D.prototype, "drawImage", (context, [image]) => {
    if (!(image instanceof HTMLImageElement && image.src.startsWith("data:")))
      withImage.add(context);
  });
  after(CanvasRenderingContext2D.prototype, "getImageData", (context) => {
    if (withImage.delete(context)) tell({ is: "readsPixels" });
  });

  // A service worker has no part in a first visit.
  if (window.ServiceWorkerContainer) {
    ServiceWorkerContainer.prototype.register = () => new OwnPromise(() => {});
  }
}
