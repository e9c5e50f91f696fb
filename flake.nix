{
  description = "pagegate: checks an AI agent's HTML page, repairs what has one right repair, blocks the rest";

  inputs = {
    nixpkgs.url = "github:NixOS/nixpkgs/nixos-26.05";
    rust-overlay = {
      url = "github:oxalica/rust-overlay";
      inputs.nixpkgs.follows = "nixpkgs";
    };
  };

  outputs =
    { self, nixpkgs, rust-overlay }:
    let
      systems = [ "x86_64-linux" "aarch64-linux" "x86_64-darwin" "aarch64-darwin" ];
      workspace = (builtins.fromTOML (builtins.readFile ./Cargo.toml)).workspace.package;

      outputsFor =
        system:
        let
          pkgs = import nixpkgs {
            inherit system;
            overlays = [ rust-overlay.overlays.default ];
          };
          # The default profile has rustfmt and clippy.
          toolchain = pkgs.rust-bin.stable."1.100.1".default.override {
            targets = [
              "aarch64-apple-darwin"
              "wasm32-unknown-unknown"
              "x86_64-pc-windows-gnu"
            ];
          };
          rustPlatform = pkgs.makeRustPlatform {
            cargo = toolchain;
            rustc = toolchain;
          };

          program =
            pname:
            rustPlatform.buildRustPackage {
              inherit pname;
              inherit (workspace) version;
              src = self;
              cargoLock.lockFile = ./Cargo.lock;
              cargoBuildFlags = [ "--package" pname "--bin" pname ];
              # The tests run in the development shell; `checks` tries the packaged program.
              doCheck = false;
              meta = {
                license = with pkgs.lib.licenses; [ mit asl20 ];
                mainProgram = pname;
              };
            };
          pagegate = program "pagegate";
          xtask = program "xtask";

          check =
            name: tools: script:
            pkgs.runCommand "pagegate-${name}"
              {
                nativeBuildInputs = tools;
                __darwinAllowLocalNetworking = true;
              }
              ''
                export HOME="$TMPDIR"
                mkdir "$out"
                cd ${self}
                ${script}
              '';
          replay =
            manifest:
            check manifest [ xtask ] ''
              xtask accept --binary ${pagegate}/bin/pagegate --out "$TMPDIR/receipt" \
                --fixture-manifest fixtures/${manifest}.manifest.json
              cp "$TMPDIR/receipt/report.json" "$out"
            '';
        in
        {
          packages = {
            inherit pagegate;
            default = pagegate;
          };

          checks = {
            inherit pagegate;
            format = check "format" [ toolchain ] "cargo fmt --all --check";
            provenance = check "provenance" [ xtask ] "xtask provenance";
            replay = replay "replay";
            boundaries = replay "boundaries";
          };

          # The shell's own C compiler builds the bundled SQLite.
          devShells.default = pkgs.mkShell {
            packages = [
              toolchain
              pkgs.git
              pkgs.gnutar
              # For `cargo xtask test --outside`, `package` and `bench`.
              pkgs.actionlint
              pkgs.check-jsonschema
              pkgs.deadnix
              pkgs.jre_headless
              pkgs.mypy
              pkgs.nodejs_26
              pkgs.pre-commit
              (pkgs.python3.withPackages (python: [ python.pip python.pyspark ]))
              pkgs.ruff
              pkgs.shellcheck
              pkgs.statix
              pkgs.time
            ]
            ++ pkgs.lib.optionals pkgs.stdenv.hostPlatform.isLinux [ pkgs.chromium pkgs.util-linux ];
          };
        };

      bySystem = nixpkgs.lib.genAttrs systems outputsFor;
      collect = name: builtins.mapAttrs (_: outputs: outputs.${name}) bySystem;
    in
    {
      packages = collect "packages";
      checks = collect "checks";
      devShells = collect "devShells";
    };
}
