name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  xtask:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default --target wasm32-unknown-unknown,aarch64-apple-darwin,x86_64-pc-windows-gnu
      - uses: Swatinem/rust-cache@v2
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-nextest
      # This selects nextest's `ci` profile itself.
      - run: cargo xtask ci
      - name: Run the harness's tests that need only git
        run: cargo xtask test --outside -E 'package(xtask) and not test(repository::)'
      - name: Show the receipts
        if: ${{ !cancelled() }}
        run: cat target/receipts/*/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: receipts-${{ matrix.os }}
          path: |
            target/receipts
            target/nextest/ci/junit.xml
          if-no-files-found: error

  flake:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: cachix/install-nix-action@v31
      - run: nix build --no-update-lock-file --print-build-logs
      - run: nix flake check --no-update-lock-file --print-build-logs
      - run: nix develop --no-update-lock-file --command cargo nextest --version
