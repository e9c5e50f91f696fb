"""Does the work that each line of standard input names, and answers with its milliseconds.

A line is `check`, `fix` or `many`, a space, and the path of an input as JSON. `many` gives the
time for each of a hundred.
"""

import json
import sys
from pathlib import Path
from time import perf_counter

import pagegate

for line in sys.stdin:
    work, path = line.rstrip("\n").split(" ", 1)
    # New strings, since one keeps its UTF-8 once that has been made.
    inputs = [json.loads(Path(path).read_bytes()) for _ in range(100 if work == "many" else 1)]
    start = perf_counter()
    if work == "many":
        results = list(pagegate.check_many([each["html"] for each in inputs]))
    else:
        results = [getattr(pagegate, work)(**inputs[0])]
    if not all(results):
        sys.exit(line)
    print((perf_counter() - start) * 1e3 / len(inputs), flush=True)
