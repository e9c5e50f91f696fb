//! Pages on disk, or one on standard input.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use pagegate_gate::{Candidate, Obstacle, Report};
use pagegate_render::{Pipe, Printer, Subject};

use super::progress::Progress;
use super::select::{ChosenPage, STDIN};
use super::{Batch, CHUNK, Mode, Options, PageOutput};

impl Batch<'_> {
    pub(super) fn gate_pages(&self, pages: &[ChosenPage], printer: &mut Printer) -> Result<()> {
        // One page is the common call, and needs no threads.
        match pages {
            [page] if page.path == *STDIN => return self.deliver([self.gate_stdin(page)], printer),
            [page] => return self.deliver([self.gate_file(page)], printer),
            _ => {}
        }
        let progress = Progress::of_pages(pages.len(), self.options.quiet);
        for chunk in pages.chunks(CHUNK) {
            let outputs = progress.map(chunk, |_| 1, |page| self.gate_alone(page));
            let in_turn = chunk.iter().zip(outputs);
            let outputs =
                in_turn.map(|(page, output)| output.unwrap_or_else(|| self.gate_file(page)));
            progress.suspend(|| self.deliver(outputs, printer))?;
        }
        Ok(())
    }

    /// Gates a page beside others, unless its repair could change a file that they share. Such a
    /// page waits for its turn, so that the same page gets the credit in every run.
    fn gate_alone(&self, page: &ChosenPage) -> Option<Result<PageOutput>> {
        if self.mode != Mode::Fix {
            return Some(self.gate_file(page));
        }
        let candidate = self.candidate(&page.path);
        let own_file = [candidate.entry().to_owned()];
        let report = self.gate(page, &candidate.clone().repairing_only(own_file));
        let shares_files =
            report.validation.result.checked_files.len() > 1 || page.path.is_symlink();
        let may_mend = |it| !matches!(it, Obstacle::Incomplete | Obstacle::FailsInBrowser);
        let must_wait = shares_files && report.obstacle().is_some_and(may_mend);
        (!must_wait).then(|| self.output_of_page(page, &candidate, &report))
    }

    fn gate_file(&self, page: &ChosenPage) -> Result<PageOutput> {
        let candidate = self.candidate(&page.path);
        self.output_of_page(page, &candidate, &self.gate(page, &candidate))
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
        self.output_of_page(page, &candidate, &report)
    }

    fn candidate(&self, path: &Path) -> Candidate {
        let related = self.options.related.iter().map(|path| self.current_dir.join(path));
        Candidate::at(path, self.options.root.as_deref(), &self.current_dir).with_related(related)
    }

    fn gate(&self, page: &ChosenPage, candidate: &Candidate) -> Report {
        let gate = self.gate_for(page).with_cache(self.cache.clone());
        match self.mode {
            Mode::Check | Mode::Diff => gate.preview(candidate),
            Mode::Fix => gate.fix(candidate),
        }
    }

    fn output_of_page(
        &self,
        page: &ChosenPage,
        candidate: &Candidate,
        report: &Report,
    ) -> Result<PageOutput> {
        let (name, group) = (candidate.page_name(), self.group_of(page));
        let subject = Subject {
            given: &page.path,
            root: candidate.root(),
            name: &name,
            row: None,
            group: group.as_deref(),
        };
        self.output(page, subject, report, self.attribution.as_ref())
    }
}
