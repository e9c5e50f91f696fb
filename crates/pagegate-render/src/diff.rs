//! A repair as a unified diff.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use pagegate_core::Repair;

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
        let mut patch = Vec::new();
        (diffy::PatchFormatter::new().suppress_blank_empty(false))
            .write_patch_into(&diffy::create_patch_bytes(&repair.before, &repair.after), &mut patch)
            .expect("a vector takes any write");
        // Its own first lines would quote the names in a way of their own.
        bytes.extend(patch.splitn(3, |&byte| byte == b'\n').last().unwrap_or_default());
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
