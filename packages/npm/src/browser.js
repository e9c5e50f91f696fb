// For pages and their workers. Bundlers know this form of address, and copy the file.

import { createGate } from "./gate.js";

export const { check, fix, init } = createGate(() =>
  fetch(new URL("./pagegate.wasm", import.meta.url)),
);
