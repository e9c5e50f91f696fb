//! A repair as a unified diff.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use pagegate_core::Repair;
use similar::TextDiff;

use crate::view::View;
use crate::{Pipe, harmless};

pub(crate) struct Diff {
    pub(crate) path: String,
    bytes: Vec<u8>,
}

impl Diff {
    pub(crate) fn new(view: View<'_>, repair: &Repair) -> Self {
        let path = view.path(&repair.file);
        let name = harmless(path.trim_start_matches('/'));
        // As in git, a tab ends a name that has a space in it.
        let end = if name.contains(' ') { "\t" } else { "" };
        let mut bytes = format!("--- a/{name}{end}\n+++ b/{name}{end}\n").into_bytes();
        let (before, after) = (lines(&repair.before), lines(&repair.after));
        let diff = TextDiff::configure().newline_terminated(true).diff_slices(&before, &after);
        // Hunk by hunk, since the writer of a whole diff replaces bytes that are not UTF-8.
        for hunk in diff.unified_diff().iter_hunks() {
            hunk.to_writer(&mut bytes).expect("a vector takes any write");
        }
        Self { path, bytes }
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// Prints the exact bytes for `git apply`, or harmless, coloured text for a reader.
    pub(crate) fn print(&self) -> io::Result<()> {
        let stdout = io::stdout();
        let is_forced = anstream::ColorChoice::global() == anstream::ColorChoice::Always;
        if !stdout.is_terminal() && !is_forced {
            let mut stdout = Pipe(stdout);
            return stdout.write_all(&self.bytes).and_then(|()| stdout.flush());
        }
        let mut stdout = Pipe(anstream::stdout());
        self.text().lines().enumerate().try_for_each(|(index, line)| {
            let style = match line.chars().next() {
                _ if index < 2 => Style::new().bold(),
                Some('-') => AnsiColor::Red.on_default(),
                Some('+') => AnsiColor::Green.on_default(),
                Some('@') => AnsiColor::Cyan.on_default(),
                _ => Style::new(),
            };
            writeln!(stdout, "{style}{}{style:#}", harmless(line))
        })
    }
}

/// Lines as `patch` counts them, whatever the encoding.
fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}
