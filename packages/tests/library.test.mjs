import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { check, fix } from "pagegate";

const FIXABLE = "<script>const state = 'ready\";</script>";
const WORKING = "<script>const state = 'ready';</script>";

test("a wrong argument is a TypeError that names it", async () => {
  const cycle = {};
  cycle.self = cycle;
  for (const [input, options, name] of [
    [undefined, {}, "input"],
    [[WORKING], {}, "input"],
    [{}, {}, "input"],
    [{ html: "", reply: "" }, {}, "input"],
    [{ html: 1 }, {}, "html"],
    [{ reply: Promise.resolve("") }, {}, "reply"],
    [{ files: [] }, {}, "files"],
    [{ files: { "a.html": null } }, {}, 'files["a.html"]'],
    [{ files: { "../a.html": "" } }, {}, "files"],
    [{ files: { "a.html": "", "b.html": "" } }, {}, "entry"],
    [{ files: { "a.html": "" }, entry: 1 }, {}, "entry"],
    [{ html: "", entry: "a.html" }, {}, "entry"],
    ["", "load", "options"],
    ["", { levl: "load" }, "levl"],
    ["", { level: "all" }, "level"],
    ["", { level: "browser" }, "level"],
    ["", { level: () => {} }, "level"],
    ["", { globals: "host" }, "globals"],
    ["", { codes: { NOPE: "off" } }, "codes"],
    ["", { limits: { maxFiles: -1 } }, "limits.maxFiles"],
    ["", { limits: { maxFiles: Number.NaN } }, "limits.maxFiles"],
    ["", { limits: { files: 1 } }, "limits.files"],
    ["", { caseId: 7 }, "caseId"],
    ["", { labels: { model: 7n } }, "labels.model"],
    ["", { labels: cycle }, "labels.self.self"],
  ]) {
    await assert.rejects(fix(input, options), (error) => {
      assert.ok(error instanceof TypeError && error.message.startsWith(`${name}: `), error.message);
      return true;
    });
  }
  assert.equal((await fix(FIXABLE)).page, WORKING);
});

test("a file comes back in its own type, and as it was unless it was repaired", async () => {
  const halfACharacter = `\ufeff${WORKING}\ud83d`;
  assert.equal((await fix(halfACharacter)).page, halfACharacter);
  assert.equal((await fix(`\ufeff${FIXABLE}`)).page, `\ufeff${WORKING}`);
  const image = Buffer.from([0xff, 0]);
  const files = new Map([
    ["./a.html", FIXABLE],
    ["a.png", image],
    ["__proto__", ""],
  ]);
  const result = await fix({ files });
  assert.deepEqual(Object.keys(result.files), ["__proto__", "a.html", "a.png"]);
  assert.ok(result.files["a.png"] === image && result.page === WORKING);
});

test("check offers the patches and changes nothing", async () => {
  const { ok, outcome, page, patches } = await check(
    runInNewContext("({ html })", { html: FIXABLE }),
  );
  assert.deepEqual([ok, outcome, page, patches.length], [false, "fixable", FIXABLE, 1]);
});

test("a long sum is still followed in order", async () => {
  const terms = " + 'x'".repeat(1500);
  const result = await check(`<script>var a = 'a'${terms} + first${terms} + second</script>`);
  assert.match(result.diagnostics[0].message, /^`first` is not defined/);
});

test("calls that overlap with one that traps each get their own result", async () => {
  const pages = Array.from({ length: 60 }, (_, n) =>
    n % 20 === 7 ? `<script>${"[".repeat(100_000)}</script>` : `<p>${n}</p>${FIXABLE}`,
  );
  for (const [n, result] of (await Promise.all(pages.map((page) => fix(page)))).entries()) {
    assert.equal(result.page, n % 20 === 7 ? pages[n] : `<p>${n}</p>${WORKING}`);
    assert.equal(result.ok, n % 20 !== 7);
  }
});

test("a module that cannot be loaded is an error, and init can supply it", async () => {
  const require = createRequire(import.meta.url);
  const browser = await import(require.resolve("pagegate").replace("node.js", "browser.js"));
  await assert.rejects(browser.fix(FIXABLE), /cannot load pagegate.wasm/);
  await browser.init(readFileSync(require.resolve("pagegate/pagegate.wasm")));
  assert.equal((await browser.fix(FIXABLE)).page, WORKING);
});
