//! Building with cargo, and learning from its messages where the programs are.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use duct::Expression;
use serde::Deserialize;

/// Makes cargo describe each artifact on standard output and still show errors as text.
pub(crate) const JSON_MESSAGES: &str = "--message-format=json-render-diagnostics";

/// The variables that `cargo run` sets for xtask itself. Some build scripts watch them, so a
/// nested cargo that inherited them would rebuild what a plain one has built.
const OWN_VARIABLES: [&str; 2] = ["CARGO_PKG_", "CARGO_MANIFEST_"];

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    profile: Profile,
    executable: PathBuf,
}

#[derive(Deserialize)]
struct Library {
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

/// The cargo that started xtask, to be run in `folder`.
pub(crate) fn command(
    folder: &Path,
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Expression {
    let program = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    without_own_variables(duct::cmd(program, arguments).dir(folder))
}

/// For a command that is cargo, or that starts it.
pub(crate) fn without_own_variables(command: Expression) -> Expression {
    std::env::vars_os()
        .map(|(name, _)| name)
        .filter(|name| OWN_VARIABLES.iter().any(|own| name.to_string_lossy().starts_with(own)))
        .fold(command, |command, name| command.env_remove(name))
}

/// Makes a cargo command keep all that it builds in `folder`, whatever the user has configured.
pub(crate) fn building_in(folder: &Path, command: &Expression) -> Expression {
    command.env("CARGO_TARGET_DIR", folder).env("CARGO_BUILD_BUILD_DIR", folder)
}

/// Runs a cargo command that builds, and gives the path of the program `name`.
pub(crate) fn build(folder: &Path, arguments: &[&str], name: &str) -> Result<PathBuf> {
    let messages = command(folder, arguments.iter().chain([&JSON_MESSAGES])).read();
    executable(&messages.context("the build failed")?, name)
}

/// Runs a cargo command that builds one library, and gives its file with this extension.
pub(crate) fn build_library(folder: &Path, arguments: &[&str], extension: &str) -> Result<PathBuf> {
    let messages = command(folder, arguments.iter().chain([&JSON_MESSAGES])).read();
    (messages.context("the build failed")?.lines())
        .filter_map(|line| serde_json::from_str::<Library>(line).ok())
        .flat_map(|library| library.filenames)
        .find(|file| file.extension().is_some_and(|it| it == extension))
        .with_context(|| format!("cargo built no .{extension} file"))
}

/// The path of the program `name` in the output of a build with [`JSON_MESSAGES`].
pub(crate) fn executable(messages: &str, name: &str) -> Result<PathBuf> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Artifact>(line).ok())
        .find(|artifact| artifact.target.name == name && !artifact.profile.test)
        .map(|artifact| artifact.executable)
        .with_context(|| format!("cargo built no program named `{name}`"))
}

/// The arguments that build the product for deployment.
pub(crate) fn product_build(profile: &str) -> [&str; 6] {
    ["build", "--locked", "--package", "pagegate", "--profile", profile]
}
