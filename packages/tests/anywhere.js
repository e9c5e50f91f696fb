// What must hold in every runtime. `pages.js` is written by the test that runs this.

import { check, fix } from "pagegate";
import { broken, reference } from "./pages.js";

export async function observe() {
  const sum = await check(`<script>var a = "x"${'+"x"'.repeat(50_000)}</script>`);
  const [first, second] = await Promise.all([fix(broken), fix(new TextEncoder().encode(broken))]);
  const deep = await fix(`<script>${"(".repeat(200_000)}</script>`);
  const huge = await fix(`<script>${"a=[{b:c}];".repeat(1_500_000)}</script>`);
  const afterwards = await fix({ reply: `Here:\n\`\`\`html\n${broken}` });
  return {
    isLongSumClean: sum.ok,
    isRepaired: first.page === reference,
    areBytesRepaired:
      new TextDecoder("utf-8", { ignoreBOM: true }).decode(second.page) === reference,
    deep: [deep.ok, deep.validation.status],
    isHugeAnswered: typeof huge.ok === "boolean",
    isRepairedAfterwards: afterwards.page === reference,
    hasIdsOfItsOwn: first.record.runId !== second.record.runId,
    misuse: await check(7).catch((error) => error.name),
  };
}
