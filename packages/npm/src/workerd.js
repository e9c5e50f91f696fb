// For workerd, which compiles WebAssembly only from an import.

import { createGate } from "./gate.js";
import module from "./pagegate.wasm";

/** A Worker has 128 MB in all, and is ended if it takes more. */
const MOST_BYTES = 96 * 1024 * 1024;

export const { check, fix, init } = createGate(async () => module, MOST_BYTES);
