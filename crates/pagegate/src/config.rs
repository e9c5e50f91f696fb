//! `pagegate.toml`: the one settings file of every interface.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use pagegate_contract::Level;
use pagegate_daemon::DaemonSettings;
use pagegate_gate::{Codes, Limits, OnBroken, Settings};
use pagegate_outcomes::{SECRET_VARIABLES, TelemetrySettings};
use pagegate_run::{AgentSettings, Agents, RunSettings, Runner};
use serde::Deserialize;
use strum::VariantArray;

pub(crate) const FILE_NAME: &str = "pagegate.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    level: Level,
    codes: Codes,
    on_broken: OnBroken,
    /// Patterns as in `.gitignore`, from the config file's folder.
    exclude: Vec<String>,
    default_agent: Option<String>,
    limits: Limits,
    agents: BTreeMap<String, AgentSettings>,
    run: RunSettings,
    pub(crate) daemon: DaemonSettings,
    pub(crate) telemetry: TelemetrySettings,
    /// Absolute. `None` if there is no file.
    #[serde(skip)]
    pub(crate) file: Option<PathBuf>,
    /// Whether the file was found rather than named, and belongs to another user.
    #[serde(skip)]
    is_strangers: bool,
    #[serde(skip)]
    excluded: Option<Gitignore>,
}

/// The one setting that a flag or the environment can override.
#[derive(Debug, Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct LevelArg {
    /// How much to ask of a page [default: the settings' level, else load]
    #[arg(long, env = "PAGEGATE_LEVEL", ignore_case = true, value_parser = level())]
    pub(crate) level: Option<Level>,
}

fn level() -> impl TypedValueParser<Value = Level> {
    let names = Level::VARIANTS.iter().map(<&str>::from);
    PossibleValuesParser::new(names).try_map(|name| name.to_ascii_lowercase().parse::<Level>())
}

impl Config {
    /// Reads `explicit`, or else the nearest `pagegate.toml` in `folder` or above it. With neither
    /// every setting has its default.
    pub(crate) fn load(explicit: Option<&Path>, folder: &Path) -> anyhow::Result<Self> {
        let nearest = || {
            let folder = path::absolute(folder).ok()?;
            folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
        };
        let Some(file) = explicit.map(Path::to_owned).or_else(nearest) else {
            return Ok(Self::default());
        };
        let mut config =
            Self::read(&file).with_context(|| format!("cannot use {}", file.display()))?;
        let trusted = [0, rustix::process::geteuid().as_raw()];
        config.is_strangers = explicit.is_none() && !trusted.contains(&file.metadata()?.uid());
        Ok(config)
    }

    fn read(file: &Path) -> anyhow::Result<Self> {
        let text = String::from_utf8(fs::read(file)?).context("TOML must be saved as UTF-8")?;
        let mut config: Self = toml::from_str(&text).map_err(|error| describe(&text, error))?;
        config.file = Some(path::absolute(file)?);
        let mut patterns = GitignoreBuilder::new(config.folder());
        for pattern in &config.exclude {
            patterns.add_line(None, pattern).context("exclude")?;
        }
        config.excluded = Some(patterns.build().context("exclude")?);
        // Every command names a fault in any part of the file, so that none lies in wait.
        config.agents()?;
        Ok(config)
    }

    pub(crate) fn at_level(self, LevelArg { level }: LevelArg) -> Self {
        Self { level: level.unwrap_or(self.level), ..self }
    }

    pub(crate) fn gate(&self) -> Settings {
        let Self { level, limits, on_broken, .. } = *self;
        Settings { level, codes: self.codes.clone(), limits, on_broken }
    }

    /// Whether `exclude` covers the file at this absolute path.
    pub(crate) fn is_excluded(&self, path: &Path) -> bool {
        let inside = path.strip_prefix(self.folder()).ok().filter(|_| !self.exclude.is_empty());
        self.excluded.as_ref().zip(inside).is_some_and(|(patterns, inside)| {
            patterns.matched_path_or_any_parents(inside, path.is_dir()).is_ignore()
        })
    }

    /// The agents that may be started. Anyone could have left a file in a shared folder such as
    /// `/tmp`, so another user's names no programs unless `--config` names it.
    pub(crate) fn agents(&self) -> anyhow::Result<Agents> {
        ensure!(
            !self.is_strangers || self.agents.is_empty(),
            "{} names agents and belongs to another user; to trust it, name it with --config",
            self.folder().join(FILE_NAME).display()
        );
        Ok(Agents::new(&self.agents, self.default_agent.as_deref(), self.folder())?)
    }

    pub(crate) fn runner(&self) -> anyhow::Result<Runner> {
        Runner::new(self.run, self.gate(), SECRET_VARIABLES).context("cannot find this executable")
    }

    fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// Gives the place and the key, but not the line itself, which may hold a secret.
fn describe(text: &str, mut error: toml::de::Error) -> anyhow::Error {
    let line = error.span().map(|span| {
        1 + text.as_bytes()[..span.start].iter().filter(|byte| **byte == b'\n').count()
    });
    error.set_input(None);
    let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
    anyhow::anyhow!("{place}{}", error.to_string().trim_end().replace('\n', " "))
}
