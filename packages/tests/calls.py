"""Answers each line of standard input, `[verb, input, options]`, with a line of JSON."""

import json
import sys

import pagegate


def revive(value):
    return bytes(value["bytes"]) if "bytes" in value else value


for line in sys.stdin.buffer:
    verb, given, options = json.loads(line, object_hook=revive)
    print(json.dumps(getattr(pagegate, verb)(**given, **options).to_dict(), default=list))
