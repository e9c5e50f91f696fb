// Generates a page, gates it, retries once with the feedback, and records the outcome.
//
// usage: MODEL_URL=https://…/v1 MODEL=name [MODEL_KEY=…] node generate.mjs "A pomodoro timer"
// It writes site/, and adds to runs.jsonl, which `pagegate report runs.jsonl` reads.

import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fix } from "pagegate";

const { MODEL_URL, MODEL = "", MODEL_KEY = "" } = process.env;

/**
 * Any server with OpenAI's chat API will do.
 * @param {{ role: string, content: string }[]} messages
 * @returns {Promise<string>}
 */
async function ask(messages) {
  const response = await fetch(`${MODEL_URL}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${MODEL_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ model: MODEL, messages }),
  });
  if (!response.ok) throw new Error(`the model's server answered ${response.status}`);
  return (await response.json()).choices[0].message.content ?? "";
}

/** @param {string} task */
async function generate(task) {
  const messages = [{ role: "user", content: `Write one HTML page: ${task}` }];
  const options = { caseId: crypto.randomUUID(), labels: { model: MODEL } };
  for (let attempt = 1; ; attempt++) {
    const reply = await ask(messages);
    const result = await fix({ reply }, options);
    await appendFile("runs.jsonl", `${JSON.stringify(result.record)}\n`);
    if (result.ok || attempt === 2) return result;
    messages.push(
      { role: "assistant", content: reply },
      { role: "user", content: `${result.feedback}\n\nReply with every file again, whole.` },
    );
  }
}

const result = await generate(process.argv[2] ?? "A pomodoro timer");
if (!result.ok) {
  console.error(result.feedback);
  process.exit(1);
}
for (const [name, text] of Object.entries(result.files)) {
  await mkdir(dirname(join("site", name)), { recursive: true });
  await writeFile(join("site", name), text);
}
console.log(`site/${result.entry}: ${result.outcome}`);
