//! Writes rendered pages to the right streams, and ends the output.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice, StripStream};

use crate::groups::Groups;
use crate::summary::Tally;
use crate::{Format, Pipe, Rendered, Renderer, sarif};

pub struct Printer {
    format: Format,
    quiet: bool,
    reports: BufWriter<Pipe<Box<dyn Write>>>,
    tally: Tally,
    groups: Option<Groups>,
    sarif: Vec<serde_json::Value>,
    /// Pages that share a broken script offer the same diff, which applies only once.
    diffed: HashSet<String>,
}

impl Printer {
    /// Where standard output holds a page or a diff, the reports go to standard error.
    pub fn new(renderer: &Renderer, stdout_is_data: bool) -> Self {
        let Renderer { format, quiet, .. } = *renderer;
        // Only text is styled. The other formats must arrive byte for byte.
        let stream: Box<dyn Write> = match (format, stdout_is_data) {
            (Format::Text, false) => styled(io::stdout()),
            (Format::Text, true) => styled(io::stderr()),
            (_, false) => Box::new(io::stdout()),
            (_, true) => Box::new(io::stderr()),
        };
        let (reports, tally) = (BufWriter::new(Pipe(stream)), Tally::default());
        Self {
            format,
            quiet,
            reports,
            tally,
            groups: None,
            sarif: Vec::new(),
            diffed: HashSet::new(),
        }
    }

    /// Ends with a table of outcomes and causes, with a row for each value of `subject`.
    pub fn tabulate(&mut self, subject: Option<String>) {
        self.groups = Some(Groups::new(subject));
    }

    pub fn is_empty(&self) -> bool {
        self.tally.is_empty()
    }

    pub fn print(&mut self, page: Rendered) -> io::Result<()> {
        self.tally.add(page.heading);
        self.groups
            .iter_mut()
            .for_each(|it| it.add(page.group.clone(), page.heading, &page.causes));
        if let Some(notice) = page.notice {
            writeln!(Pipe(io::stderr()), "{notice}")?;
        }
        self.sarif.extend(page.sarif);
        // A diff shows a reader what the text would.
        if page.diff.is_none() || self.format != Format::Text {
            self.reports.write_all(page.text.as_bytes())?;
        }
        self.reports.write_all(page.explanation.as_bytes())?;
        let Some(diff) = page.diff else { return Ok(()) };
        self.flush()?;
        if self.diffed.insert(diff.path.clone()) { diff.print() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.reports.flush()
    }

    /// Ends the output, and tells whether every page can be delivered.
    pub fn finish(mut self) -> io::Result<bool> {
        let table = self.groups.filter(|_| !self.quiet && !self.tally.is_empty());
        let table = table.map(|it| format!("{it}\n")).unwrap_or_default();
        match self.format {
            Format::Sarif => writeln!(self.reports, "{:#}", sarif::log(self.sarif))?,
            Format::Text | Format::Github if !self.quiet => {
                writeln!(self.reports, "{table}{}", self.tally)?;
            }
            _ => {}
        }
        self.reports.flush()?;
        // Lines that a program reads get no summary among them.
        let wants_a_word = match self.format {
            Format::Text | Format::Github => false,
            Format::Concise => true,
            Format::Json | Format::Sarif => self.tally.is_empty() || !table.is_empty(),
            Format::Feedback => !table.is_empty(),
        };
        if wants_a_word && !self.quiet {
            writeln!(Pipe(io::stderr()), "{table}{}", self.tally)?;
        }
        Ok(self.tally.all_deliverable())
    }
}

/// Text whose styles are stripped goes on in many pieces, and each would be a system call.
fn styled(stream: impl RawStream + AsLockedWrite + 'static) -> Box<dyn Write> {
    match AutoStream::choice(&stream) {
        ColorChoice::Never => {
            Box::new(StripStream::new(Box::new(BufWriter::new(stream)) as Box<dyn Write>))
        }
        choice => Box::new(AutoStream::new(stream, choice)),
    }
}
