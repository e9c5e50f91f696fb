//! `cargo xtask eval`: scores the product on a folder of pages and programs with known verdicts.

mod browser;
mod cases;
mod grade;
mod html5lib;
mod loads;
mod mutation;
mod pages;
mod programs;
mod replies;
pub(crate) mod same_program;
mod score;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, ensure};
pub(crate) use mutation::refusal_times;

/// Scores verdicts and repairs on a data folder; fails if a score is below its bar.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A folder with any of pages/, edited/, replies.jsonl, cases.jsonl, edge-cases.jsonl,
    /// test262-parser.jsonl, grammar-probes.jsonl and html5lib/
    #[arg(default_value = "fixtures")]
    data: PathBuf,
    /// Score the level `browser` instead, and audit the other levels with it. It needs Chromium, and
    /// npm for the pages' libraries
    #[arg(long)]
    browser: bool,
    /// How often `--browser` loads each real page
    #[arg(long, default_value = "3", requires = "browser")]
    runs: NonZero<usize>,
    /// Score repair instead, on faults injected into the working pages; DATA may then be any
    /// folder of pages
    #[arg(long, conflicts_with = "browser", group = "injected")]
    mutations: bool,
    /// Score instead how many of three faults in one script are located, beside TypeScript's parser
    /// and quick-lint-js
    #[arg(long, conflicts_with = "browser", group = "injected")]
    several_faults: bool,
    #[command(flatten)]
    mutation_options: mutation::Options,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let data = &self.data;
        std::fs::read_dir(data).with_context(|| format!("cannot read {}", data.display()))?;
        if self.mutations {
            return mutation::run(data, &self.mutation_options);
        }
        if self.several_faults {
            return mutation::run_several(data, &self.mutation_options);
        }
        if self.browser {
            return score::report(&browser::score(data, self.runs.get())?);
        }
        let mut scores = Vec::new();
        for score in [
            pages::score,
            loads::score,
            replies::score,
            cases::score,
            programs::score,
            html5lib::score,
        ] {
            scores.extend(score(data)?);
        }
        ensure!(!scores.is_empty(), "{} holds nothing to score", data.display());
        score::report(&scores)
    }
}

/// The lines of a JSON Lines text. `name` is for messages.
fn json_lines<T: serde::de::DeserializeOwned>(name: &str, text: &str) -> anyhow::Result<Vec<T>> {
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    lines
        .filter(|(line, _)| !line.trim().is_empty())
        .map(|(line, number)| {
            serde_json::from_str(line).with_context(|| format!("{name}:{number}"))
        })
        .collect()
}

/// The lines of a JSON Lines file; none if there is no such file.
pub(crate) fn read_json_lines<T: serde::de::DeserializeOwned>(
    path: PathBuf,
) -> anyhow::Result<Vec<T>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    json_lines(&path.display().to_string(), &String::from_utf8_lossy(&read(&path)?))
}

pub(crate) fn read(path: &std::path::Path) -> anyhow::Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The files in `folder` with this extension, in order; none if there is no such folder.
fn files_in(folder: PathBuf, extension: &str) -> anyhow::Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|it| it == extension));
    files.sort();
    Ok(files)
}
