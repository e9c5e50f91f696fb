// Only type-checked. Each expected error shows that the types say something.

import { check, type Diagnostic, fix, type OutcomeRecord } from "pagegate";

const result = await fix({ reply: "" }, { level: "syntax", labels: { model: "x" } });
export const text: string = result.ok ? result.page : result.feedback;
export const faults: Diagnostic[] = result.diagnostics;
export const record: OutcomeRecord = result.record;
export const bytes: Uint8Array | null = (await check(new Uint8Array())).page;
export const file: string | undefined = (await fix({ files: { "a.html": "" } })).files["a.html"];

// @ts-expect-error
export const unchecked: string = result.page;
// @ts-expect-error
await fix("", { level: "all" });
// @ts-expect-error
await fix(7);
