//! A fault with its script and the markup around it.

use std::ops::Range;

use pagegate_syntax::{Edit, Fault, Host, Script, ServerTag};

use crate::broken_script::BrokenScript;
use crate::reading::Reading;

pub(crate) struct Scene<'a> {
    pub(crate) file: &'a str,
    pub(crate) fault: &'a Fault,
    pub(crate) script: &'a Script,
    /// `None` if the code has no fault of grammar.
    pub(crate) broken: Option<&'a BrokenScript<'a>>,
}

impl Scene<'_> {
    /// The script's text as the file has it.
    pub(crate) fn text(&self) -> &str {
        &self.file[self.script.range.clone()]
    }

    /// The readings that `propose` has for a fault of grammar.
    pub(crate) fn in_code(&self, propose: fn(&BrokenScript<'_>) -> Vec<Reading>) -> Vec<Reading> {
        self.broken.filter(|broken| !broken.tokens.is_empty()).map_or(Vec::new(), propose)
    }

    /// A server replaces its tags before a browser reads the code. What looks like a fault inside
    /// one is none, and an edit there changes the server's program.
    pub(crate) fn is_in_server_tag(&self, range: &Range<usize>) -> bool {
        ServerTag::at(self.file, range, self.script.grammar.has_jsx()).is_some()
    }

    /// The text that a reading's offsets count in.
    pub(crate) fn text_of(&self, reading: &Reading) -> &str {
        if reading.kind.edits_file() { self.file } else { self.script.code(self.file).as_str() }
    }

    pub(crate) fn place_of(&self, reading: &Reading) -> usize {
        let offset = reading.offset();
        if reading.kind.edits_file() { offset } else { self.script.code(self.file).to_file(offset) }
    }

    /// A reading's edits in the file, or `None` if their text cannot stand there.
    pub(crate) fn edits_of(&self, reading: &Reading) -> Option<Vec<Edit>> {
        if reading.kind.edits_file() {
            return Some(reading.edits.clone());
        }
        let code = self.script.code(self.file);
        let in_file = |Edit { range, text }: &Edit| {
            let fits = match self.script.host {
                Host::Attribute { quote: Some(quote) } => !text.contains(quote),
                Host::Attribute { quote: None } => !text.contains([' ', '>']),
                Host::SvgElement => !text.contains('<'),
                Host::Element { .. } | Host::File => true,
            };
            let is_decoded = matches!(self.script.host, Host::Attribute { .. } | Host::SvgElement);
            (fits && !(is_decoded && text.ends_with('&')))
                .then(|| Edit { range: code.range_to_file(range.clone()), text: text.clone() })
        };
        reading.edits.iter().map(in_file).collect()
    }

    /// Whether the page, or an attribute's quote, ended the code. The check has then said so, and
    /// guesses at brackets would mislead.
    pub(crate) fn was_ended(&self) -> bool {
        match self.script.host {
            Host::Element { end_tag: None, .. } => true,
            Host::Attribute { .. } => {
                self.broken.is_some_and(|it| it.error_token == it.tokens.len())
            }
            _ => false,
        }
    }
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
