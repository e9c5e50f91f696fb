name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.100.1

jobs:
  # Each binary is built on its own platform, so that the one that ships is the one accepted.
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask accept --out target/receipts/replay
      - run: cargo xtask accept --out target/receipts/boundaries --fixture-manifest fixtures/boundaries.manifest.json
      - name: Pack the accepted binary
        run: |
          name="pagegate-$GITHUB_REF_NAME-$TARGET"
          receipt=target/receipts/replay/report.json
          mkdir -p dist "$name"
          cp target/release/pagegate README.md LICENSE-APACHE LICENSE-MIT "$name"
          test "$("$name/pagegate" --version)" = "pagegate ${GITHUB_REF_NAME#v}"
          test "$(jq -r .build.target "$receipt")" = "$TARGET"
          echo "$(jq -r .build.sha256 "$receipt")  $name/pagegate" | shasum -a 256 --check
          tar -czf "dist/$name.tar.gz" "$name"
          tar -czf "dist/$name-receipts.tar.gz" -C target receipts
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Pack the same binary for npm and pip, and the npm library once
        run: |
          packages=npm-command,python
          if [ "$TARGET" = x86_64-unknown-linux-gnu ]; then
            rustup target add wasm32-unknown-unknown
            packages+=,npm
          fi
          cargo xtask package --only "$packages"
          echo "$(jq -r .build.sha256 target/receipts/replay/report.json)  target/release/pagegate" | shasum -a 256 --check
          python -m pip install --no-index target/packages/*.whl
          (cd packages/tests && python -m unittest test_library)
          cp target/packages/* dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.tgz *.whl > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *.tar.gz *.tgz *.whl SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
