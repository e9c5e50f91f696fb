//! What `check` and `fix` share: choose the inputs, gate them in parallel, print them in order.
//!
//! An input is one of `pages`, of `replies` or a `data_set`.

mod data_set;
mod options;
mod out;
mod pages;
mod progress;
mod replies;
mod rows;
mod select;

use std::io::{self, Write};
use std::num::NonZero;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use pagegate_browser::Chromium;
use pagegate_contract::Attribution;
use pagegate_contract::record::Record;
use pagegate_gate::{Cache, Gate, Report, new_id, sweep_temporaries};
use pagegate_render::{Format, Printer, Rendered, Renderer, Subject};

use self::options::Kind;
pub(crate) use self::options::Options;
use self::out::Out;
use self::select::{ChosenPage, STDIN};
use crate::exit::Exit;

/// Pages are printed after each chunk, which bounds both the wait and the memory.
const CHUNK: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Check,
    Diff,
    Fix,
}

struct Batch<'a> {
    options: &'a Options,
    mode: Mode,
    current_dir: PathBuf,
    renderer: Renderer,
    cache: Arc<Cache>,
    browser: Arc<Chromium>,
    /// `None` if no records are kept.
    attribution: Option<Attribution>,
    /// Several pages under one `--case-id` are one attempt.
    attempt_id: Option<String>,
    folder_level: Option<NonZero<usize>>,
    out: Option<Out>,
    screenshots: Option<Out>,
}

/// All that is kept of a page, so that its bytes can go.
struct PageOutput {
    rendered: Rendered,
    record: Option<Record>,
}

pub(crate) fn run(
    options: &Options,
    mode: Mode,
    out: Option<&Path>,
    explains: bool,
) -> Result<Exit> {
    // The gate contains its own panics. One from elsewhere must still end in a documented code.
    catch_unwind(|| gate_all(options, mode, out, explains))
        .unwrap_or_else(|_| bail!("an internal error stopped the work; please report it"))
}

fn gate_all(options: &Options, mode: Mode, out: Option<&Path>, explains: bool) -> Result<Exit> {
    let current_dir = std::env::current_dir().context("cannot find the current folder")?;
    let (choice, kind) = (select::select(options, &current_dir)?, options.kind());
    let attribution = options.records.attribution_if_kept()?;
    let folder_level = (options.by.as_ref().filter(|_| kind != Kind::DataSet))
        .map(|level| level.parse().context("without --field, --by takes a folder level such as 1"))
        .transpose()?;
    let out = out.map(|folder| Out::new(folder, &choice)).transpose()?;
    let screenshots = options.screenshot.as_ref().map(|it| Out::new(it, &choice)).transpose()?;
    options.records.prepare()?;
    if choice.needs_browser() {
        rayon::ThreadPoolBuilder::new().num_threads(Chromium::lanes()).build_global()?;
    }

    let reads_stdin = choice.pages.first().is_some_and(|page| page.path == *STDIN);
    let prints_page = mode == Mode::Fix && reads_stdin && kind != Kind::DataSet && out.is_none();
    match (mode, kind) {
        (Mode::Fix, Kind::Page) => {
            choice.folders.iter().for_each(|folder| sweep_temporaries(folder))
        }
        (Mode::Fix, _) if out.is_none() && !prints_page && !options.quiet => {
            writeln!(io::stderr(), "pagegate: no page is written; --out DIR writes them").ok();
        }
        _ => {}
    }
    let prints_diffs = mode == Mode::Diff && options.format != Format::Json;
    let renderer = Renderer::new(options.format, options.quiet, mode == Mode::Diff, &current_dir)
        .explaining(explains);
    let mut printer = Printer::new(&renderer, prints_diffs || prints_page);
    if kind == Kind::DataSet || options.by.is_some() {
        printer.tabulate(folder_level.map(|_| "Folder".to_owned()).or(options.by.clone()));
    }
    let is_several = kind == Kind::DataSet || choice.pages.len() > 1;
    let attempt_id = (is_several && options.records.case_id.is_some()).then(new_id);
    let batch = Batch {
        options,
        mode,
        current_dir,
        renderer,
        cache: Arc::default(),
        browser: Chromium::new(),
        attribution,
        attempt_id,
        folder_level,
        out,
        screenshots,
    };
    match kind {
        Kind::Page => batch.gate_pages(&choice.pages, &mut printer)?,
        Kind::Reply => batch.gate_replies(&choice.pages, prints_page, &mut printer)?,
        Kind::DataSet => {
            choice.pages.iter().try_for_each(|it| batch.gate_data_set(it, &mut printer))?
        }
    }

    // An evaluation of nothing must not pass.
    ensure!(
        kind == Kind::Page || !printer.is_empty(),
        "found nothing to check; from a folder, these files are read: .{}",
        kind.extensions().join(", .")
    );
    let all_deliverable = printer.finish().context("cannot print the results")?;
    ensure!(choice.failures.is_empty(), "cannot read {}", choice.failures.join("\n"));
    Ok(if all_deliverable { Exit::Deliverable } else { Exit::Blocked })
}

impl Batch<'_> {
    fn group_of(&self, page: &ChosenPage) -> Option<String> {
        let mut folders = page.names();
        folders.next_back();
        Some(folders.nth(self.folder_level?.get() - 1)?.to_string_lossy().into_owned())
    }

    fn gate_for(&self, input: &ChosenPage) -> Gate {
        Gate::new(input.settings.clone()).with_browser(self.browser.clone())
    }

    /// Renders and records a report, and saves its screenshot.
    fn output(
        &self,
        input: &ChosenPage,
        subject: Subject<'_>,
        report: &Report,
        attribution: Option<&Attribution>,
    ) -> Result<PageOutput> {
        self.screenshots
            .iter()
            .try_for_each(|it| it.write_screenshot(input, subject.row, report))?;
        let record = attribution.map(|it| Record {
            attempt_id: self.attempt_id.clone(),
            ..report.record(new_id(), it)
        });
        Ok(PageOutput { rendered: self.renderer.render(subject, report), record })
    }

    /// What came before a failure is still printed and recorded.
    fn deliver(
        &self,
        outputs: impl IntoIterator<Item = Result<PageOutput>>,
        printer: &mut Printer,
    ) -> Result<()> {
        let mut records = Vec::new();
        let printed = outputs.into_iter().try_for_each(|output| {
            let PageOutput { rendered, record } = output?;
            records.extend(record);
            printer.print(rendered).context("cannot print the results")
        });
        // Threads end in any order, and a report tells a retry from a first attempt by its time.
        records.iter_mut().fold(None, |latest, record| {
            record.at = record.at.max(latest);
            record.at
        });
        self.options.records.append(&records)?;
        printed.and(printer.flush().context("cannot print the results"))
    }
}
