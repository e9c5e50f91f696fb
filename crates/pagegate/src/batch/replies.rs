//! Models' replies, one to a file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use pagegate_contract::embed::Verb;
use pagegate_gate::{Report, Submission};
use pagegate_render::{Pipe, Printer, Subject, harmless};

use super::progress::Progress;
use super::select::{ChosenPage, STDIN};
use super::{Batch, CHUNK, Mode, PageOutput};

impl Batch<'_> {
    pub(super) fn gate_replies(
        &self,
        replies: &[ChosenPage],
        prints_page: bool,
        printer: &mut Printer,
    ) -> Result<()> {
        if let [reply] = replies {
            return self.deliver([self.gate_reply(reply, prints_page)], printer);
        }
        let progress = Progress::of_pages(replies.len(), self.options.quiet);
        for chunk in replies.chunks(CHUNK) {
            let outputs = progress.map(chunk, |_| 1, |reply| self.gate_reply(reply, false));
            progress.suspend(|| self.deliver(outputs, printer))?;
        }
        Ok(())
    }

    fn gate_reply(&self, reply: &ChosenPage, prints_page: bool) -> Result<PageOutput> {
        let (most, mut bytes) = (reply.settings.limits.max_total_bytes, Vec::new());
        let read = open(&reply.path)
            .and_then(|it| it.take(most.saturating_add(1)).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", reply.path.display()))?;
        let submission = Submission::reply(&*bytes, &reply.settings.limits);
        let report = self.submit(reply, &submission);

        let group = self.group_of(reply);
        // A place reads as if the reply were a folder that holds its files.
        let root = Some(&*reply.path).filter(|it| *it != STDIN);
        let subject = Subject {
            given: &reply.path,
            root,
            name: submission.page_name(),
            row: None,
            group: group.as_deref(),
        };
        let output = self.output(reply, subject, &report, self.attribution.as_ref())?;
        if let Some(out) = &self.out {
            out.write(reply, None, submission, &report)?;
        } else if prints_page {
            print_page(submission, &report).context("cannot write the page to standard output")?;
        }
        Ok(output)
    }

    pub(super) fn submit(&self, input: &ChosenPage, submission: &Submission) -> Report {
        let verb = if self.mode == Mode::Fix { Verb::Fix } else { Verb::Check };
        self.gate_for(input).submit(submission, verb)
    }
}

pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == STDIN { Box::new(io::stdin().lock()) } else { Box::new(File::open(path)?) })
}

fn print_page(submission: Submission, report: &Report) -> io::Result<()> {
    let Some(entry) = submission.entry().map(str::to_owned) else { return Ok(()) };
    let mut files = submission.into_files(report);
    let mut stdout = Pipe(io::stdout().lock());
    files.remove(&entry).iter().try_for_each(|page| stdout.write_all(page.bytes()))?;
    if !files.is_empty() {
        let others = files.into_keys().collect::<Vec<_>>().join(", ");
        writeln!(
            io::stderr(),
            "pagegate: the reply also has {}; --out DIR writes them",
            harmless(&others)
        )
        .ok();
    }
    stdout.flush()
}
