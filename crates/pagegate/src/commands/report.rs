use std::fs::{self, File};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use pagegate_gate::is_page_file;
use pagegate_outcomes::{Query, Tally, Unit};
use pagegate_render::{harmless, harmless_line};

use super::export::Period;

/// The name of a receipt in the folder of `cargo xtask accept`.
const RECEIPT: &str = "report.json";

/// Show how many tasks arrived broken, and what became of them
///
/// Reads outcome records from any number of sources, and counts each Run once.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pagegate report runs.jsonl                           Records kept with --record
  pagegate report runs.jsonl --since 7d --by model     The last week, for each model
  pagegate report --data-dir data --by week            A daemon's trend
  pagegate report hosts/*.jsonl -o out.html            Several machines, with charts")]
pub(crate) struct Args {
    /// Record files, receipts, data folders, or `-` [default: standard input, or at a terminal
    /// the data folder of `pagegate serve`]
    #[arg(value_name = "FILE")]
    sources: Vec<PathBuf>,
    /// A daemon's data folder to read
    #[arg(long, value_name = "DIR")]
    data_dir: Vec<PathBuf>,
    #[command(flatten)]
    period: Period,
    /// Split by this label alone, or show the trend by `day` or `week`; may be repeated [default:
    /// every label, and days for up to a month]
    #[arg(long, value_name = "LABEL|day|week")]
    by: Vec<String>,
    /// [default: html for an --output that ends in .html, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the report to FILE instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Tables for a terminal
    #[value(alias = "table")]
    Text,
    /// One JSON object
    Json,
    /// One self-contained page with charts
    Html,
}

enum Source {
    Stdin,
    File(PathBuf),
    DataDir(PathBuf),
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<crate::exit::Exit> {
        let mut tally = Tally::new(self.query()?);
        for source in self.sources() {
            self.read(&source, &mut tally)?;
        }
        let report = tally.report();
        let names_a_page =
            self.output.as_ref().is_some_and(|it| is_page_file(&it.to_string_lossy()));
        let text =
            match self.format.unwrap_or(if names_a_page { Format::Html } else { Format::Text }) {
                // A label may start a line.
                Format::Text => {
                    report.to_text().lines().map(|it| harmless_line(it) + "\n").collect()
                }
                Format::Json => serde_json::to_string(&report)? + "\n",
                Format::Html => report.to_html(),
            };
        match &self.output {
            Some(file) => {
                fs::write(file, text)
                    .with_context(|| format!("cannot write {}", file.display()))?;
            }
            None => io::stdout().write_all(text.as_bytes())?,
        }
        Ok(crate::exit::Exit::Deliverable)
    }

    fn query(&self) -> anyhow::Result<Query> {
        let (since, until) = self.period.bounds()?;
        let mut query = Query { since, until, ..Query::default() };
        for by in &self.by {
            match &**by {
                "day" => query.unit = Some(Unit::Day),
                "week" => query.unit = Some(Unit::Week),
                label => query.labels.push(label.to_owned()),
            }
        }
        Ok(query)
    }

    fn sources(&self) -> Vec<Source> {
        let named = self.sources.iter().map(|path| match path.join(RECEIPT) {
            _ if path == Path::new("-") => Source::Stdin,
            receipt if receipt.is_file() => Source::File(receipt),
            _ if path.is_dir() => Source::DataDir(path.clone()),
            _ => Source::File(path.clone()),
        });
        let mut sources: Vec<_> =
            named.chain(self.data_dir.iter().cloned().map(Source::DataDir)).collect();
        if sources.is_empty() {
            // A scheduled job has no terminal, and nothing on its standard input.
            let has_no_input = || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
            let wants_daemon =
                io::stdin().is_terminal() || self.period.is_limited() && has_no_input();
            let daemon = || Source::DataDir(crate::config::default_data_dir());
            sources.push(if wants_daemon { daemon() } else { Source::Stdin });
        }
        sources
    }

    fn read(&self, source: &Source, tally: &mut Tally) -> anyhow::Result<()> {
        match source {
            // A task in the window may have Runs outside it.
            Source::DataDir(folder) => Period::default().read(folder, |record| {
                tally.add(&record);
                Ok(())
            }),
            Source::Stdin => self.read_stored("standard input", io::stdin(), tally),
            Source::File(path) => {
                let name = path.display().to_string();
                let real = |path: &Path| path.canonicalize().ok();
                let is_output =
                    self.output.as_deref().and_then(real).is_some_and(|it| Some(it) == real(path));
                ensure!(!is_output, "--output would overwrite the records in {name}");
                let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
                self.read_stored(&name, file, tally)
            }
        }
    }

    fn read_stored(
        &self,
        name: &str,
        text: impl Read + Send,
        tally: &mut Tally,
    ) -> anyhow::Result<()> {
        let intake = tally.read(text).with_context(|| format!("cannot read {name}"))?;
        let warn = |text: String| writeln!(io::stderr(), "pagegate: {}", harmless(&text)).ok();
        for line in &intake.malformed_lines {
            warn(format!("{name}:{0}: line {0} is left out: {1}", line.number, line.cause));
        }
        let unlisted = intake.malformed - intake.malformed_lines.len() as u64;
        if unlisted > 0 {
            warn(format!("{name}: {unlisted} more malformed lines are left out"));
        }
        ensure!(intake.records > 0 || intake.malformed == 0, "{name} holds no outcome record");
        Ok(())
    }
}
