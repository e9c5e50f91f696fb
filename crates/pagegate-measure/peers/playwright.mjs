// The script that a project would write for itself: one page after another, each in a new context.
// Prints how many of the pages in FOLDER throw.
//
// Usage: node playwright.mjs BROWSER MIRROR SETTLE_MS FOLDER

import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, mirror, settle, folder] = process.argv.slice(2);

/** @type {Map<string, { status: number, contentType: string, body: Buffer }>} */
const libraries = new Map();

/** @param {import("playwright-core").Route} route */
async function fromMirror(route) {
  const { host, pathname } = new URL(route.request().url());
  let library = libraries.get(host + pathname);
  if (!library) {
    const response = await fetch(`${mirror}/${host}${pathname}`);
    const contentType = response.headers.get("content-type") ?? "text/plain";
    library = {
      status: response.status,
      contentType,
      body: Buffer.from(await response.arrayBuffer()),
    };
    libraries.set(host + pathname, library);
  }
  await route.fulfill({ ...library, headers: { "access-control-allow-origin": "*" } });
}

/** @param {number} milliseconds */
async function letSettle(milliseconds) {
  const timer = new Promise((resolve) => setTimeout(resolve, milliseconds));
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  await timer;
}

const args = ["--host-resolver-rules=MAP * ~NOTFOUND", "--enable-unsafe-swiftshader"];
const browser = await chromium.launch({ executablePath, args });
let throwing = 0;
for (const name of readdirSync(folder).filter((name) => name.endsWith(".html"))) {
  const context = await browser.newContext();
  const page = await context.newPage();
  let throws = false;
  page.on("pageerror", () => {
    throws = true;
  });
  await page.route(/^https?:/, fromMirror);
  const load = async () => {
    await page.goto(pathToFileURL(resolve(folder, name)).href);
    await page.evaluate(letSettle, Number(settle));
  };
  // As long as pagegate gives a page.
  const limit = new Promise((resolve) => setTimeout(resolve, 10_000).unref());
  await Promise.race([load().catch(() => {}), limit]);
  throwing += Number(throws);
  await context.close();
}
await browser.close();
console.log(throwing);
