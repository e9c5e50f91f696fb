//! A script with the markup around it, which the rules about its extent look at.

use pagegate_syntax::{Script, scan};

use crate::broken_script::BrokenScript;

/// A broken script in its file.
pub(crate) struct ScriptInFile<'a> {
    pub(crate) file: &'a str,
    pub(crate) script: &'a Script,
    /// `None` if the code has no fault of grammar.
    pub(crate) broken: Option<&'a BrokenScript<'a>>,
}

impl ScriptInFile<'_> {
    /// The script's text as the file has it.
    pub(crate) fn text(&self) -> &str {
        &self.file[self.script.range.clone()]
    }

    /// Whether `code`, put in the script's place, is valid up to the end of the line that holds
    /// `offset`. A later fault is left for a later patch.
    pub(crate) fn parses_past(&self, code: &str, offset: usize) -> bool {
        first_error(code, self.script).is_none_or(|error| error > scan::line_end(code, offset))
    }

    pub(crate) fn parses(&self, code: &str) -> bool {
        first_error(code, self.script).is_none()
    }
}

fn first_error(code: &str, script: &Script) -> Option<usize> {
    pagegate_syntax::with_program(code, script.grammar, |_| ()).err().map(|error| error.offset)
}

/// The next tag from `from` on that starts with `prefix`, such as `</script`, in any case.
pub(crate) fn find_tag(text: &str, from: usize, prefix: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'<', bytes.get(from..)?).map(|at| from + at).find(|&at| {
        let ends_name = bytes
            .get(at + prefix.len())
            .is_some_and(|byte| byte.is_ascii_whitespace() || matches!(byte, b'>' | b'/'));
        ends_name && bytes[at..at + prefix.len()].eq_ignore_ascii_case(prefix.as_bytes())
    })
}
