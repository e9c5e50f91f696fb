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
  RUSTUP_TOOLCHAIN: 1.100.1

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
      - run: cargo xtask ci
      - name: Show the receipts
        if: ${{ !cancelled() }}
        run: cat target/receipts/*/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: receipts-${{ matrix.os }}
          path: target/receipts
          if-no-files-found: error

  # The packages, the browser, the other languages' linters and all else that needs outside programs.
  outside:
    runs-on: ubuntu-latest
    container:
      image: node:26-bookworm
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          components: clippy, rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/install
      - run: cargo xtask package
      - run: cargo xtask test --outside

  flake:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: cachix/install-nix-action@v31
      # The lock file's pins are older than the toolchain that the flake asks for.
      - run: nix flake update
      - run: nix build --no-update-lock-file --print-build-logs
      - run: nix flake check --no-update-lock-file --print-build-logs
      - run: nix develop --no-update-lock-file --command cargo clippy --version
