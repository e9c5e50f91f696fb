//! `cargo xtask bench`: times pagegate beside its peers in one run, and prints Markdown.
//!
//! Each suite is a module with a `rows` function and an entry in [`SUITES`].

mod browser;
mod daemon;
mod data_set;
mod floor;
mod generate;
mod levels;
mod packages;
mod process;
mod report;
mod row;
mod samples;
mod shared_script;
mod subject;
mod timer;
mod timing;
mod tokenizer;
mod warm;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use pagegate_gate::{Candidate, Gate};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use tempfile::TempDir;

use self::row::Row;
use self::subject::Subject;
use self::timing::{median, ms, race, time};
use crate::peers::Peers;

type Suite = fn(&Bench) -> Result<Vec<Row>>;

const SUITES: &[(&str, Suite)] = &[
    ("check", warm::check_rows),
    ("levels", levels::rows),
    ("repair", warm::repair_rows),
    ("refusal", warm::refusal_rows),
    ("kinds", warm::kind_rows),
    ("cold", process::cold_rows),
    ("shared-script", shared_script::rows),
    ("folder", process::folder_rows),
    ("data-set", data_set::rows),
    ("browser", browser::rows),
    ("packages", packages::rows),
    ("calls", daemon::call_rows),
    ("http", daemon::latency_rows),
    ("load", daemon::load_rows),
    ("report", report::rows),
];

/// Time pagegate beside its peers, and print a Markdown table
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A page that pagegate can repair, or a folder that holds one; by default the six-error fixture
    #[arg(long, value_name = "PATH")]
    page: Option<PathBuf>,
    /// A data folder as `eval` takes it, for the rows that need real pages
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run only these suites
    #[arg(long, value_name = "SUITE", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(SUITES.iter().map(|(name, _)| name)))]
    only: Vec<String>,
    /// Use small sizes and few rounds: it shows that the bench works, and its figures mean little
    #[arg(long)]
    quick: bool,
    /// Keep the generated pages in DIR, for profiling
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

/// What every suite is given.
struct Bench {
    /// The optimised binary.
    pagegate: PathBuf,
    page: Subject,
    data: Option<PathBuf>,
    quick: bool,
    peers: Peers,
    scratch: TempDir,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let pagegate = std::env::current_exe()?.with_file_name("pagegate");
        ensure!(pagegate.is_file(), "{} is missing; run `cargo xtask bench`", pagegate.display());
        // Not the system's temporary folder, which may be in memory and so never sync.
        let parent = self.keep.clone().unwrap_or_else(|| pagegate.with_file_name(""));
        fs::create_dir_all(&parent)?;
        let bench = Bench {
            page: Subject::at(&self.page.unwrap_or(repository.join("fixtures/six-errors")))?,
            data: self.data,
            quick: self.quick,
            peers: Peers::new()?,
            scratch: tempfile::Builder::new()
                .prefix("bench-")
                .disable_cleanup(self.keep.is_some())
                .tempdir_in(parent.canonicalize()?)?,
            pagegate,
        };

        println!("{}; page: {}.\n\n{}", machine()?, bench.page.name, row::HEADER);
        for (name, rows) in SUITES {
            if self.only.is_empty() || self.only.iter().any(|only| only == name) {
                let rows = rows(&bench).with_context(|| format!("the suite `{name}` failed"))?;
                rows.iter().for_each(|row| println!("{row}"));
            }
        }
        if let Some(versions) = bench.peers.versions()? {
            println!("\nPeers: {versions}.");
        }
        Ok(())
    }
}

impl Bench {
    /// A new, empty folder that goes when the bench ends.
    fn folder(&self, name: &str) -> Result<PathBuf> {
        let builder =
            tempfile::Builder::new().prefix(&format!("{name}-")).tempdir_in(&self.scratch);
        Ok(builder?.keep())
    }

    /// A new folder that holds `bytes` as `index.html`.
    fn project(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let folder = self.folder(name)?;
        fs::write(folder.join("index.html"), bytes)?;
        Ok(folder)
    }

    /// How long one measurement goes on.
    fn budget(&self) -> Duration {
        Duration::from_millis(if self.quick { 50 } else { 1500 })
    }

    /// The time of a warm check of the working page, in this process.
    fn bare_check(&self) -> Duration {
        let candidate = Candidate::in_memory("index.html", &*self.page.reference);
        let gate = Gate::default();
        let [check] = race(self.budget(), [&mut || time(|| gate.check(&candidate))]);
        check
    }
}

fn machine() -> Result<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()))?;
    Ok(format!(
        "pagegate {} on {} cores of {}, {}; load average {:.1}",
        env!("CARGO_PKG_VERSION"),
        std::thread::available_parallelism().map_or(1, usize::from),
        system.cpus().first().map_or("an unknown processor", |cpu| cpu.brand().trim()),
        System::long_os_version().unwrap_or_default(),
        System::load_average()?.one,
    ))
}
