//! The linters of what is not Rust.

use crate::support::repository;

fn lint(command: &str) {
    duct::cmd!("sh", "-c", command).dir(repository()).run().unwrap();
}

#[test]
#[ignore = "needs shellcheck"]
fn the_shell_scripts_pass_shellcheck() {
    lint(
        "shellcheck .ci/run .ci/install action/check.sh crates/pagegate-browser/src/chromium/keeper.sh",
    );
}

#[test]
#[ignore = "needs ruff and mypy"]
fn the_python_passes_its_linter_and_type_checker() {
    lint("ruff check --no-cache && ruff format --no-cache --check");
    lint("mypy --cache-dir=/dev/null");
}

#[test]
#[ignore = "needs Node, and `npm ci` in crates/pagegate-measure/peers"]
fn the_javascript_passes_its_linter_and_type_checker() {
    lint("cd crates/pagegate-measure/peers && npm run lint");
}

#[test]
#[ignore = "needs check-jsonschema and pre-commit"]
fn the_action_and_the_hooks_match_their_schemas() {
    lint("check-jsonschema --builtin-schema vendor.github-actions action.yml");
    lint("pre-commit validate-manifest .pre-commit-hooks.yaml");
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflows_pass_actionlint() {
    lint("actionlint .github/workflows/*.yml");
}

#[test]
#[ignore = "needs statix and deadnix"]
fn the_flake_passes_its_linters() {
    lint("statix check flake.nix && deadnix --fail flake.nix");
}

#[test]
#[ignore = "needs nix"]
fn the_flake_lock_matches_the_flake() {
    // A copy, because Nix would put the whole folder, build output included, in its store.
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().display();
    lint(&format!(
        "cp flake.nix flake.lock '{folder}' && nix --extra-experimental-features 'nix-command flakes' \
         flake metadata --offline --no-update-lock-file 'path:{folder}'"
    ));
}
