//! The other tools, which npm installs in `crates/pagegate-measure/peers` on first use.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

pub(crate) struct Peers {
    folder: PathBuf,
    is_used: Cell<bool>,
}

impl Peers {
    pub(crate) fn new() -> Result<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").canonicalize()?;
        Ok(Self { folder, is_used: Cell::new(false) })
    }

    /// For TypeScript's parser and for quick-lint-js: for each file and each of its errors, the
    /// lines that the error points to.
    pub(crate) fn fault_lines(&self, files: &[PathBuf]) -> Result<[Vec<Vec<Vec<usize>>>; 2]> {
        let arguments = [self.file("faults.mjs")?].into_iter().chain(files.iter().cloned());
        Ok(serde_json::from_str(&duct::cmd("node", arguments).read().context("the peers failed")?)?)
    }

    /// Biome's native binary, without its Node launcher and with no rules, to run in `folder`.
    pub(crate) fn biome(&self, folder: &Path) -> Result<Command> {
        fs::copy(self.file("syntax-only.json")?, folder.join("biome.json"))?;
        let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
        let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
        let binary = format!("node_modules/@biomejs/cli-{system}-{processor}/biome");
        let mut command = Command::new(self.file(&binary)?);
        command.current_dir(folder).arg("lint");
        Ok(command)
    }

    /// ESLint with eslint-plugin-html and no rules, to run in `folder`.
    pub(crate) fn eslint(&self, folder: &Path) -> Result<Command> {
        let mut command = Command::new("node");
        command.current_dir(folder).arg(self.file("node_modules/eslint/bin/eslint.js")?);
        command.arg("--config").arg(self.file("eslint.config.mjs")?);
        Ok(command)
    }

    /// `None` if no suite needed a peer.
    pub(crate) fn versions(&self) -> Result<Option<String>> {
        if !self.is_used.get() {
            return Ok(None);
        }
        let mut versions = vec![format!("Node {}", duct::cmd!("node", "--version").read()?)];
        for name in
            ["parse5", "acorn", "@biomejs/biome", "eslint", "eslint-plugin-html", "playwright-core"]
        {
            let manifest = fs::read(self.file(&format!("node_modules/{name}/package.json"))?)?;
            let manifest: serde_json::Value = serde_json::from_slice(&manifest)?;
            versions.push(format!("{name} {}", manifest["version"].as_str().unwrap_or("?")));
        }
        Ok(Some(versions.join(", ")))
    }

    pub(crate) fn file(&self, name: &str) -> Result<PathBuf> {
        let changed = |name| fs::metadata(self.folder.join(name)).and_then(|it| it.modified()).ok();
        let is_stale = || changed("node_modules/.package-lock.json") < changed("package-lock.json");
        if !self.is_used.replace(true) && is_stale() {
            let install = duct::cmd!("npm", "ci", "--no-audit", "--no-fund").dir(&self.folder);
            install.stdout_to_stderr().run().context("the peers need Node and npm")?;
        }
        Ok(self.folder.join(name))
    }
}
