// Only type-checked. Each expected error shows that the types say something.

import { check, type Diagnostic, fix, init, type OutcomeRecord } from "pagegate";
import wasm from "pagegate/pagegate.wasm";

await init(wasm);
const result = await fix({ reply: "" }, { level: "syntax", labels: { model: "x" } });
export const text: string = result.ok ? result.page : result.feedback;
export const faults: Diagnostic[] = result.diagnostics;
export const record: OutcomeRecord = result.record;
export const response = new Response((await check(Buffer.from(""))).page);
export const file: string | undefined = (await fix({ files: { "a.html": "" } })).files["a.html"];

// @ts-expect-error
export const unchecked: string = result.page;
// @ts-expect-error
await fix("", { level: "all" });
// @ts-expect-error
await fix(7);
