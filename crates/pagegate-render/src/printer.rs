//! Writes rendered pages to the right streams, and ends the output.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};

use crate::summary::Tally;
use crate::{Format, Pipe, Rendered, Renderer, sarif};

pub struct Printer {
    format: Format,
    quiet: bool,
    reports: BufWriter<Pipe<Box<dyn Write>>>,
    tally: Tally,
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
            (Format::Text, false) => Box::new(anstream::stdout()),
            (Format::Text, true) => Box::new(anstream::stderr()),
            (_, false) => Box::new(io::stdout()),
            (_, true) => Box::new(io::stderr()),
        };
        let (reports, tally) = (BufWriter::new(Pipe(stream)), Tally::default());
        Self { format, quiet, reports, tally, sarif: Vec::new(), diffed: HashSet::new() }
    }

    pub fn print(&mut self, page: Rendered) -> io::Result<()> {
        self.tally.add(page.heading);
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
        match self.format {
            Format::Sarif => writeln!(self.reports, "{:#}", sarif::log(self.sarif))?,
            Format::Text | Format::Github if !self.quiet => {
                writeln!(self.reports, "{}", self.tally)?;
            }
            _ => {}
        }
        self.reports.flush()?;
        // Lines that a program reads get no summary among them.
        let wants_a_word = self.format == Format::Concise
            || (matches!(self.format, Format::Json | Format::Sarif) && self.tally.is_empty());
        if wants_a_word && !self.quiet {
            writeln!(Pipe(io::stderr()), "{}", self.tally)?;
        }
        Ok(self.tally.all_deliverable())
    }
}
