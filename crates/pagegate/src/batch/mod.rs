//! What `check` and `fix` share: choose the pages, gate them in parallel, print them in order.

mod options;
mod progress;
mod select;

use std::io::{self, Read, Write};
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use pagegate_contract::record::Record;
use pagegate_gate::{Cache, Candidate, Gate, Obstacle, Report, sweep_temporaries};
use pagegate_render::{Format, Pipe, Printer, Rendered, Renderer, Subject};
use rayon::prelude::*;

pub(crate) use self::options::Options;
use self::progress::Progress;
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
    record_file: Option<&'a Path>,
}

/// All that is kept of a page, so that its bytes can go.
struct PageOutput {
    rendered: Rendered,
    record: Option<Record>,
}

pub(crate) fn run(
    options: &Options,
    mode: Mode,
    record_file: Option<&Path>,
    explains: bool,
) -> Result<Exit> {
    // The gate contains its own panics. One from elsewhere must still end in a documented code.
    catch_unwind(|| gate_all(options, mode, record_file, explains))
        .unwrap_or_else(|_| bail!("an internal error stopped the work; please report it"))
}

fn gate_all(
    options: &Options,
    mode: Mode,
    record_file: Option<&Path>,
    explains: bool,
) -> Result<Exit> {
    let current_dir = std::env::current_dir().context("cannot find the current folder")?;
    let choice = select::select(options, &current_dir)?;
    if let Some(path) = record_file {
        pagegate_outcomes::open_records(path).with_context(|| unwritable(path))?;
    }
    if mode == Mode::Fix {
        choice.folders.iter().for_each(|folder| sweep_temporaries(folder));
    }

    let stdin = choice.pages.first().filter(|page| page.path == *STDIN);
    let prints_diffs = mode == Mode::Diff && options.format != Format::Json;
    let stdout_is_data = prints_diffs || (mode == Mode::Fix && stdin.is_some());
    let renderer = Renderer::new(options.format, options.quiet, mode == Mode::Diff, &current_dir)
        .explaining(explains);
    let mut printer = Printer::new(&renderer, stdout_is_data);
    let batch = Batch { options, mode, current_dir, renderer, cache: Arc::default(), record_file };
    match stdin {
        Some(page) => batch.deliver(batch.gate_stdin(page)?, &mut printer)?,
        None => batch.gate_files(&choice.pages, &mut printer)?,
    }

    let all_deliverable = printer.finish().context("cannot print the results")?;
    ensure!(choice.failures.is_empty(), "cannot read {}", choice.failures.join("\n"));
    Ok(if all_deliverable { Exit::Deliverable } else { Exit::Blocked })
}

impl Batch<'_> {
    fn gate_files(&self, pages: &[ChosenPage], printer: &mut Printer) -> Result<()> {
        // One page is the common call, and needs no threads.
        if let [page] = pages {
            return self.deliver(self.gate_file(page), printer);
        }
        let progress = Progress::new(pages.len(), self.options.quiet);
        for chunk in pages.chunks(CHUNK) {
            let in_parallel = chunk.par_iter().with_max_len(1).map(|page| self.gate_alone(page));
            let outputs: Vec<_> = in_parallel.inspect(|_| progress.advance()).collect();
            progress.suspend(|| {
                chunk.iter().zip(outputs).try_for_each(|(page, output)| {
                    self.deliver(output.unwrap_or_else(|| self.gate_file(page)), printer)
                })?;
                printer.flush().context("cannot print the results")
            })?;
        }
        Ok(())
    }

    /// Gates a page beside others, unless its repair could change a file that they share. Such a
    /// page waits for its turn, so that the same page gets the credit in every run.
    fn gate_alone(&self, page: &ChosenPage) -> Option<PageOutput> {
        if self.mode != Mode::Fix {
            return Some(self.gate_file(page));
        }
        let candidate = self.candidate(&page.path);
        let own_file = [candidate.entry().to_owned()];
        let report = self.gate(page, &candidate.clone().repairing_only(own_file));
        let shares_files =
            report.validation.result.checked_files.len() > 1 || page.path.is_symlink();
        let must_wait =
            report.obstacle().is_some_and(|it| shares_files && it != Obstacle::Incomplete);
        (!must_wait).then(|| self.output(page, &candidate, &report))
    }

    fn gate_file(&self, page: &ChosenPage) -> PageOutput {
        let candidate = self.candidate(&page.path);
        self.output(page, &candidate, &self.gate(page, &candidate))
    }

    fn gate_stdin(&self, page: &ChosenPage) -> Result<PageOutput> {
        let (mut stdin, mut bytes) = (io::stdin().lock(), Vec::new());
        let past_limit = page.settings.limits.max_file_bytes.saturating_add(1);
        let read = stdin.by_ref().take(past_limit).read_to_end(&mut bytes);
        read.context("cannot read standard input")?;

        let Options { stdin_filename, root, related, .. } = self.options;
        let default_name = root.clone().unwrap_or_default().join("stdin.html");
        let candidate = if stdin_filename.is_none() && root.is_none() && related.is_empty() {
            Candidate::in_memory(default_name, &*bytes)
        } else {
            let path = stdin_filename.as_ref().unwrap_or(&default_name);
            self.candidate(path).with_page_bytes(&*bytes)
        };
        let report = self.gate(page, &candidate);

        if self.mode == Mode::Fix {
            // A filter that printed nothing for a blocked page would empty an editor's buffer.
            let head = report.repair().map_or(&bytes, |repair| &repair.after);
            let mut stdout = Pipe(io::stdout().lock());
            let is_cut = bytes.len() as u64 == past_limit;
            let rest = stdin.take(if is_cut { u64::MAX } else { 0 });
            io::copy(&mut head.chain(rest), &mut stdout)
                .and_then(|_| stdout.flush())
                .context("cannot write the page to standard output")?;
        }
        Ok(self.output(page, &candidate, &report))
    }

    fn candidate(&self, path: &Path) -> Candidate {
        let related = self.options.related.iter().map(|path| self.current_dir.join(path));
        Candidate::at(path, self.options.root.as_deref(), &self.current_dir).with_related(related)
    }

    fn gate(&self, page: &ChosenPage, candidate: &Candidate) -> Report {
        let gate = Gate::new(page.settings.clone()).with_cache(self.cache.clone());
        match self.mode {
            Mode::Check | Mode::Diff => gate.preview(candidate),
            Mode::Fix => gate.fix(candidate),
        }
    }

    fn output(&self, page: &ChosenPage, candidate: &Candidate, report: &Report) -> PageOutput {
        let record = self.record_file.map(|_| pagegate_outcomes::project_page(&report.validation));
        let name = candidate.page_name();
        let subject = Subject { given: &page.path, root: candidate.root(), name: &name };
        PageOutput { rendered: self.renderer.render(subject, report), record }
    }

    fn deliver(&self, output: PageOutput, printer: &mut Printer) -> Result<()> {
        printer.print(output.rendered).context("cannot print the results")?;
        if let Some((path, record)) = self.record_file.zip(output.record) {
            pagegate_outcomes::append(path, &record).with_context(|| unwritable(path))?;
        }
        Ok(())
    }
}

fn unwritable(record_file: &Path) -> String {
    format!("cannot append records to {}", record_file.display())
}
