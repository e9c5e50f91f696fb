name: pagegate
description: Check HTML pages as a browser would, and annotate each fault
branding:
  icon: shield
  color: green

inputs:
  paths:
    description: The pages and folders to check, one a line
    default: .
  config:
    description: The settings file, instead of the nearest pagegate.toml
    default: ""
  sarif-file:
    description: Where to write a SARIF log as well; it is written even if a page is broken
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock crates -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - name: Restore the binary
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/pagegate
        key: pagegate-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - name: Build the binary
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path crates/pagegate --root "$RUNNER_TEMP/pagegate"

    # Saved at once, since a broken page fails the job and a failed job saves no cache.
    - name: Save the binary
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/pagegate
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check the pages
      shell: bash
      # Inputs travel in the environment, so that they never become part of a command.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: PATH="$RUNNER_TEMP/pagegate/bin:$PATH" bash "$GITHUB_ACTION_PATH/action/check.sh"
