//! Provides the binary to deploy, and says truthfully where it came from.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xshell::cmd;

use super::Deployment;
use crate::{cargo, files, workspace};

/// The variables, by the start of their names, that change what cargo builds.
const BUILD_VARIABLES: [&str; 4] =
    ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS", "CARGO_PROFILE_"];

#[derive(Debug, clap::Args)]
#[group(id = "build")]
pub(super) struct Args {
    /// The cargo profile to build with.
    #[arg(long, value_name = "NAME", default_value = "release")]
    build_profile: String,
    /// Deploy this binary instead of building. The receipt then ties it to no source.
    #[arg(long, value_name = "FILE", conflicts_with = "build_profile")]
    binary: Option<PathBuf>,
}

/// The binary that served the Runs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Build {
    pub(super) sha256: String,
    #[serde(flatten)]
    pub(super) origin: Origin,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "origin", rename_all = "snake_case")]
pub(super) enum Origin {
    /// The harness built it from the source that the receipt names.
    Built {
        command: String,
        profile: String,
        target: String,
        rustc: String,
        cargo: String,
        environment: BTreeMap<String, String>,
    },
    /// The caller named it, and nothing is known of its source.
    Supplied,
}

impl Args {
    /// Puts the binary at `deployment.binary`.
    pub(super) fn provide(&self, root: &Path, deployment: &Deployment<'_>) -> Result<Build> {
        let (path, origin) = match &self.binary {
            Some(path) => (path.clone(), Origin::Supplied),
            None => self.build(root, deployment)?,
        };
        fs::copy(&path, &deployment.binary)
            .with_context(|| format!("cannot copy {}", path.display()))?;
        Ok(Build { sha256: files::sha256(&files::read(&deployment.binary)?), origin })
    }

    fn build(&self, root: &Path, deployment: &Deployment<'_>) -> Result<(PathBuf, Origin)> {
        let profile = &self.build_profile;
        let arguments = cargo::product_build(profile);
        let command = format!("cargo {}", arguments.join(" "));
        let (log, log_path) = deployment.folder.log("build.log")?;
        super::tell(&format!("Running `{command}`; its output is in {}", log_path.display()));
        let build = cargo::command(root, arguments.into_iter().chain([cargo::JSON_MESSAGES]));
        let output = deployment.supervisor.run(&build.stdout_capture().stderr_file(log))?;
        ensure!(output.status.success(), "the build failed: {}", super::folder::tail(&log_path));

        let binary = cargo::executable(&String::from_utf8_lossy(&output.stdout), "pagegate")?;
        let shell = workspace::shell()?;
        let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        // Cargo names the folder above the profile's after the target, unless that is the host.
        let target_folder = binary.ancestors().nth(2).and_then(Path::file_name).unwrap_or_default();
        let known_targets = cmd!(shell, "{rustc} --print target-list").read()?;
        let target = match known_targets.lines().find(|&target| target == target_folder) {
            Some(target) => target.to_owned(),
            None => cmd!(shell, "{rustc} --print host-tuple").read()?,
        };
        let environment = std::env::vars_os()
            .map(|(name, value)| (name.display().to_string(), value.display().to_string()))
            .filter(|(name, _)| BUILD_VARIABLES.iter().any(|start| name.starts_with(start)));
        let origin = Origin::Built {
            command,
            profile: profile.clone(),
            target,
            rustc: cmd!(shell, "{rustc} --version").read()?,
            cargo: cargo::command(root, ["--version"]).read()?,
            environment: environment.collect(),
        };
        Ok((binary, origin))
    }
}

impl Build {
    pub(super) fn confirm_unchanged(&self, binary: &Path) -> Result<()> {
        let unchanged = files::sha256(&files::read(binary)?) == self.sha256;
        ensure!(unchanged, "the binary changed while it served the Runs");
        Ok(())
    }

    pub(super) fn describe(&self) -> String {
        let origin = match &self.origin {
            Origin::Built { profile, target, rustc, .. } => format!("{profile}, {target}, {rustc}"),
            Origin::Supplied => "supplied by the caller, not built from this source".into(),
        };
        format!("SHA-256 {:.12}, {origin}", self.sha256)
    }
}
