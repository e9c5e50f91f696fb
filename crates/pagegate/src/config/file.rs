//! What one `pagegate.toml` says.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use pagegate_contract::Level;
use pagegate_gate::{BrowserSettings, Codes, Limits, OnBroken, Settings};
use pagegate_outcomes::TelemetrySettings;
use pagegate_run::{AgentSettings, Agents, DaemonSettings, RunSettings};
use serde::Deserialize;
use strum::VariantArray;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(not(all(unix, feature = "daemon")), allow(dead_code, reason = "tables for `serve`"))]
pub(crate) struct Config {
    level: Level,
    codes: Codes,
    globals: Vec<String>,
    on_broken: OnBroken,
    /// Patterns as in `.gitignore`, from the config file's folder.
    exclude: Vec<String>,
    default_agent: Option<String>,
    limits: Limits,
    browser: BrowserSettings,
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
    /// The settings in `bytes`, which stand for the file at the absolute path `file`.
    pub(super) fn parse(bytes: Vec<u8>, file: &Path, is_named: bool) -> anyhow::Result<Self> {
        let text = String::from_utf8(bytes).context("TOML must be saved as UTF-8")?;
        let mut config: Self = toml::from_str(&text).map_err(|error| describe(&text, error))?;
        config.file = Some(file.to_owned());
        let mut patterns = GitignoreBuilder::new(config.folder());
        for pattern in &config.exclude {
            patterns.add_line(None, pattern).context("exclude")?;
        }
        config.excluded = Some(patterns.build().context("exclude")?);
        // Every command names a fault in any part of the file, so that none lies in wait.
        config.agents()?;
        config.is_strangers = !is_named && belongs_to_another_user(file);
        config.vet_browser(is_named)?;
        Ok(config)
    }

    /// A config that is merely found may have come with the pages. It must not make a check run a
    /// program that came with them too.
    fn vet_browser(&mut self, is_named: bool) -> anyhow::Result<()> {
        ensure!(
            !self.is_strangers || self.browser == BrowserSettings::default(),
            "it sets [browser] and belongs to another user; to trust it, name it with --config"
        );
        let Some(program) = self.browser.program.as_ref().filter(|it| it.iter().count() > 1) else {
            return Ok(());
        };
        ensure!(
            is_named,
            "browser.program is a path; to trust it, name the config with --config, or the \
             program with CHROME_PATH"
        );
        self.browser.program = Some(self.folder().join(program));
        Ok(())
    }

    pub(super) fn at_level(self, LevelArg { level }: LevelArg) -> Self {
        Self { level: level.unwrap_or(self.level), ..self }
    }

    pub(crate) fn gate(&self) -> Settings {
        let Self { level, limits, on_broken, .. } = *self;
        Settings {
            level,
            codes: self.codes.clone(),
            globals: self.globals.clone(),
            limits,
            on_broken,
            browser: self.browser.clone(),
        }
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
            self.folder().join(pagegate_trust::CONFIG_NAME).display()
        );
        Ok(Agents::new(&self.agents, self.default_agent.as_deref(), self.folder())?)
    }

    #[cfg(unix)]
    pub(crate) fn runner(&self) -> anyhow::Result<pagegate_run::Runner> {
        let secrets = pagegate_outcomes::SECRET_VARIABLES;
        pagegate_run::Runner::new(self.run, self.gate(), self.file.clone(), secrets)
            .context("cannot find this executable")
    }

    fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

#[cfg(unix)]
fn belongs_to_another_user(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let trusted = [0, rustix::process::geteuid().as_raw()];
    file.metadata().is_ok_and(|it| !trusted.contains(&it.uid()))
}

/// Only Unix starts agents.
#[cfg(not(unix))]
fn belongs_to_another_user(_: &Path) -> bool {
    false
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
