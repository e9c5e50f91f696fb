#!/usr/bin/env node
// `npx pagegate`: runs the native program from the package for this platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const platform = `${process.platform}-${process.arch}`;
const file = process.platform === "win32" ? "pagegate.exe" : "pagegate";

/** @param {unknown} cause */
function fail(cause) {
  console.error(
    `pagegate: cannot start the command line for ${platform}: ${String(cause).split("\n")[0]}\n` +
      `It is in the optional dependency @pagegate/cli-${platform}, which on Linux needs glibc. ` +
      "Install without --omit=optional, or build pagegate with cargo.",
  );
  process.exit(2);
}

try {
  const program = createRequire(import.meta.url).resolve(`@pagegate/cli-${platform}/${file}`);
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  // The program stops its agents in order, so it must get each signal and be waited for.
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", fail);
  child.on("exit", (code, signal) => {
    process.exit(signal === null ? code : 128 + constants.signals[signal]);
  });
} catch (error) {
  fail(error);
}
