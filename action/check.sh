#!/usr/bin/env bash
# The last step of action.yml: annotates each fault, and exits as `pagegate check` does.
set -euo pipefail

arguments=()
if [[ -n "${INPUT_CONFIG:-}" ]]; then
  arguments+=("--config=$INPUT_CONFIG")
fi
arguments+=(--)
while read -r path; do
  if [[ -n "$path" ]]; then arguments+=("$path"); fi
done <<< "${INPUT_PATHS:-.}"

if [[ -n "${INPUT_SARIF_FILE:-}" ]]; then
  : > "$INPUT_SARIF_FILE"
  # A broken page is no reason to stop here: the second run fails the step.
  pagegate check --format sarif "${arguments[@]}" >> "$INPUT_SARIF_FILE" || [[ $? == 1 ]]
fi
exec pagegate check --format github "${arguments[@]}"
