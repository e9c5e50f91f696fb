// For Node, Deno and Bun.

import { readFile } from "node:fs/promises";
import { createGate } from "./gate.js";

export const { check, fix, init } = createGate(() =>
  readFile(new URL("./pagegate.wasm", import.meta.url)),
);
