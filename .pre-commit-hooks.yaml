# `pagegate` must be on the PATH: pre-commit can build only a Rust package at a repository's root.
- id: pagegate
  name: pagegate check
  description: Fail if an HTML page has a script that a browser would reject.
  entry: pagegate check --force-exclude
  language: system
  files: '(?i)\.html?$'
  require_serial: true

- id: pagegate-fix
  name: pagegate fix
  description: Repair HTML pages that have exactly one right repair, and fail on the rest.
  entry: pagegate fix --force-exclude
  language: system
  files: '(?i)\.html?$'
  require_serial: true
