// Answers each line of standard input, `[verb, input, options]`, with a line of JSON.

import { readFileSync } from "node:fs";
import { check, fix } from "pagegate";

const revive = (_, value) => (value?.bytes ? new Uint8Array(value.bytes) : value);
const replace = (_, value) => (value instanceof Uint8Array ? [...value] : value);

for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const [verb, input, options] = JSON.parse(line, revive);
  console.log(JSON.stringify(await { check, fix }[verb](input, options), replace));
}
