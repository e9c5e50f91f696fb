// For Node, Deno and Bun.

import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createGate } from "./gate.js";

// In a server's bundle, webpack would make `new URL(name, import.meta.url)` an address for browsers.
export const { check, fix, init } = createGate(() =>
  readFile(join(dirname(fileURLToPath(import.meta.url)), "pagegate.wasm")),
);
