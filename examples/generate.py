"""Generates a page, gates it, retries once with the feedback, and records the outcome.

usage: MODEL_URL=https://…/v1 MODEL=name [MODEL_KEY=…] python generate.py "A pomodoro timer"
It writes site/, and adds to runs.jsonl, which `pagegate report runs.jsonl` reads.
"""

import json
import os
import sys
import uuid
from pathlib import Path
from urllib.request import Request, urlopen

import pagegate

MODEL = os.environ.get("MODEL", "")


def ask(messages: list[dict[str, str]]) -> str:
    """Any server with OpenAI's chat API will do."""
    key = os.environ.get("MODEL_KEY", "")
    request = Request(
        os.environ["MODEL_URL"] + "/chat/completions",
        data=json.dumps({"model": MODEL, "messages": messages}).encode(),
        headers={"Authorization": f"Bearer {key}", "Content-Type": "application/json"},
    )
    with urlopen(request, timeout=600) as response:
        return str(json.load(response)["choices"][0]["message"]["content"] or "")


def generate(task: str) -> pagegate.Result[str]:
    messages = [{"role": "user", "content": f"Write one HTML page: {task}"}]
    case_id = str(uuid.uuid4())
    for _ in range(2):
        reply = ask(messages)
        result = pagegate.fix(reply=reply, case_id=case_id, labels={"model": MODEL})
        with open("runs.jsonl", "a", encoding="utf-8") as records:
            print(json.dumps(result.record), file=records)
        if result.ok:
            break
        again = f"{result.feedback}\n\nReply with every file again, whole."
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": again}]
    return result


if __name__ == "__main__":
    result = generate(sys.argv[1] if len(sys.argv) > 1 else "A pomodoro timer")
    if not result.ok:
        sys.exit(result.feedback)
    for name, text in result.files.items():
        Path("site", name).parent.mkdir(parents=True, exist_ok=True)
        Path("site", name).write_bytes(text.encode())
    print(f"site/{result.entry}: {result.outcome}")
