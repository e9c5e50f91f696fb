"""Gates a page that is held in memory. usage: python host.py < PAGE > REPAIRED"""

import json
import subprocess
import sys


class BrokenPage(Exception):
    """The page cannot be delivered. The message is what to tell the model."""


def gate(page: bytes) -> bytes:
    """Gives the page, repaired if it needed that."""
    command = ["pagegate", "fix", "--format", "json", "-"]
    run = subprocess.run(command, input=page, capture_output=True, check=False)
    if run.returncode == 0:
        return run.stdout
    if run.returncode != 1:
        raise RuntimeError(run.stderr.decode())
    faults = json.loads(run.stderr)["diagnostics"]
    raise BrokenPage("\n".join(f"line {it['line']}: {it['message']}" for it in faults))


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(gate(sys.stdin.buffer.read()))
    except BrokenPage as broken:
        sys.exit(str(broken))
